// Finds what belongs to each body: the user panel, the date and the buttons around it.
import { type Box, holds, type Span, type Tally } from "./outline.ts";

/** Where a post is on the page. Its frame is all that belongs to it, the body included. */
export interface PostPlace {
  body: Box;
  frame: Span;
}

/** A post that has no element of its own is a few siblings, such as the rows of a table. */
export const MAX_BYLINE_PIECES = 40;
/** A body that holds its own byline has it in this many pieces at one end. */
export const EDGE_PIECES = 8;

/** Whether one element holds the whole post, its byline included. */
export const hasOwnBox = ({ frame }: PostPlace) => "element" in frame;

/** The outermost box around the body that stays within the room. */
function widestBox(body: Box, room: Span): Box {
  let box = body;
  while (box.parent && holds(room, box.parent)) box = box.parent;
  return box;
}

/** What stands between a box and the post before it, within its parent. An undated first child looks further back. */
function headOf(box: Box, before: Box | undefined, stamps: Tally): Span {
  const start = Math.max(before?.end ?? 0, box.start - MAX_BYLINE_PIECES);
  const parentStart = box.parent?.start ?? 0;
  const looksFurther = parentStart === box.start && stamps(box) === 0;
  return { start: looksFurther ? start : Math.max(start, parentStart), end: box.start };
}

function tailOf(box: Box, after: Box | undefined): Span {
  const limit = Math.min(after?.start ?? Number.POSITIVE_INFINITY, box.parent?.end ?? box.end);
  return { start: box.end, end: Math.min(limit, box.end + MAX_BYLINE_PIECES) };
}

/** `bodies` are in document order, and none overlaps another. `stamps` counts the dates in a span. */
export function placesOf(bodies: readonly Box[], stamps: Tally): PostPlace[] {
  const boxes = bodies.map((body, at) =>
    widestBox(body, { start: bodies[at - 1]?.end ?? 0, end: bodies[at + 1]?.start ?? Number.POSITIVE_INFINITY }),
  );
  const dated = (spans: readonly Span[]) => spans.filter((span) => stamps(span) > 0).length;
  const heads = boxes.map((box, at) => headOf(box, boxes[at - 1], stamps));
  const tails = boxes.map((box, at) => tailOf(box, boxes[at + 1]));
  // A date between two posts belongs to the later, unless it is the last post that has one to spare.
  const areSignedBelow = dated(tails) > dated(heads) && dated(tails) > dated(boxes);
  const areSignedOutside = dated(boxes) < boxes.length / 2;
  return boxes.map((box, at) => {
    const body = bodies[at] as Box;
    if (stamps(box) > 0 && !areSignedOutside) return { body, frame: box };
    const outside = (areSignedBelow ? tails[at] : heads[at]) as Span;
    return { body, frame: { start: Math.min(box.start, outside.start), end: Math.max(box.end, outside.end) } };
  });
}
