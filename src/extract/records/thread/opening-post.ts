// Finds a post that is like no other on its page: a question above its answers, or a post with no replies.
import { bodyScore, isNamedBody, isSigned, isTeaser } from "./bodies.ts";
import { MAX_BYLINE_PIECES, type PostPlace, widestBox } from "./frames.ts";
import { type Box, holds, type Span } from "./outline.ts";
import type { Tallies } from "./tallies.ts";

const MIN_PROSE_CHARS = 20;
/** A thread opens right under its headline. This much prose between them halves a body's score. */
const HALVING_GAP_CHARS = 200;

/** The smallest box around the body that has a name and a date, or else what is near the body. */
function frameOf(body: Box, room: Span, tallies: Tallies): Span {
  const widest = widestBox(body, room);
  const isSignedOutside = (box: Box) =>
    tallies.stamps(box) > tallies.stamps(body) && tallies.names(box) > tallies.names(body);
  let box = body;
  while (box !== widest && box.parent && !isSignedOutside(box)) box = box.parent;
  const limit = isSigned(box, tallies) ? box : room;
  return {
    start: Math.max(limit.start, body.start - MAX_BYLINE_PIECES),
    end: Math.min(limit.end, body.end + MAX_BYLINE_PIECES),
  };
}

/** The best body in this part of the page, if a date is near it. `headlineEnd` is where the page's headline ends. */
export function lonePostIn(
  room: Span,
  headlineEnd: number,
  bodies: readonly Box[],
  tallies: Tallies,
): PostPlace | undefined {
  const belowHeadline = { start: headlineEnd, end: room.end };
  let best: Box | undefined;
  let bestScore = 0;
  for (const body of bodies) {
    if (!holds(belowHeadline, body) || (tallies.prose(body) < MIN_PROSE_CHARS && !isNamedBody(body))) continue;
    const gap = headlineEnd > 0 ? tallies.prose({ start: headlineEnd, end: body.start }) : 0;
    const score = bodyScore(body, tallies) / (1 + gap / HALVING_GAP_CHARS);
    if (score === 0 || score < bestScore) continue;
    best = body;
    bestScore = score;
  }
  if (!best || best.inMargin) return undefined;
  const near = frameOf(best, belowHeadline, tallies);
  const place = { body: best, frame: isSigned(near, tallies) ? near : frameOf(best, room, tallies) };
  const isEntry = isTeaser(
    { body: best, frame: { start: Math.max(headlineEnd, best.start - 2), end: best.end } },
    tallies,
  );
  return tallies.stamps(place.frame) > 0 && (!isEntry || isNamedBody(best)) ? place : undefined;
}
