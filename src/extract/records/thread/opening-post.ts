// Finds a post that is like no other on its page: a question above its answers, or a post with no replies.
import { bodyScore, holdsByline, isNamedBody, isSigned, purityOf } from "./bodies.ts";
import { MAX_BYLINE_PIECES, type PostPlace } from "./frames.ts";
import { type Box, boxesAround, holds, type Span, type Tally } from "./outline.ts";
import type { Tallies } from "./tallies.ts";

const MAX_FRAME_STEPS = 12;
const MIN_PROSE_CHARS = 20;
const MIN_PURITY = 0.6;
/** With no series to confirm a body, its name counts for more. */
const NAMED_FACTOR = 1.5;
const ABOVE_HEADLINE_FACTOR = 0.4;
/** This much prose between the headline and a body halves its score. */
const HALVING_GAP_CHARS = 200;

/** The smallest box around the body that has a name and a date, or else a date. Failing both, what is near the body. */
function frameOf(body: Box, room: Span, tallies: Tallies): Span {
  const near = {
    start: Math.max(room.start, body.start - MAX_BYLINE_PIECES),
    end: Math.min(room.end, body.end + MAX_BYLINE_PIECES),
  };
  const around = boxesAround(body, MAX_FRAME_STEPS).filter((box) => holds(room, box));
  const clipped = around.map(({ start, end }) => ({
    start: Math.max(start, near.start),
    end: Math.min(end, near.end),
  }));
  const adds = (span: Span, tally: Tally) => tally(span) > tally(body);
  return (
    clipped.find((span) => adds(span, tallies.stamps) && adds(span, tallies.names)) ??
    clipped.find((span) => isSigned(span, tallies)) ??
    clipped.find((span) => adds(span, tallies.stamps)) ??
    near
  );
}

function mayStandAlone(body: Box, tallies: Tallies): boolean {
  if (body.inMargin) return false;
  if (isNamedBody(body)) return true;
  const holdsSeveralPosts = tallies.names(body) > 1 && tallies.stamps(body) > 2;
  const hasBylineInMiddle = isSigned(body, tallies) && !holdsByline(body, tallies);
  return (
    !holdsSeveralPosts &&
    !hasBylineInMiddle &&
    tallies.prose(body) >= MIN_PROSE_CHARS &&
    purityOf(body, tallies) >= MIN_PURITY
  );
}

/** A thread opens right under its headline. What is taken for the headline may also be a heading further down. */
function nearness(body: Box, headlineEnd: number, tallies: Tallies): number {
  if (body.start < headlineEnd) return isNamedBody(body) && body.end < headlineEnd ? ABOVE_HEADLINE_FACTOR : 0;
  const gap = headlineEnd > 0 ? tallies.mainProse({ start: headlineEnd, end: body.start }) : 0;
  return 1 / (1 + gap / HALVING_GAP_CHARS);
}

/** The best body in this part of the page that has a date near it. `headlineEnd` is 0 if there is no headline. */
export function lonePostIn(
  room: Span,
  headlineEnd: number,
  bodies: readonly Box[],
  tallies: Tallies,
): PostPlace | undefined {
  let best: PostPlace | undefined;
  let bestScore = 0;
  for (const body of bodies.filter((box) => holds(room, box) && mayStandAlone(box, tallies))) {
    const naming = isNamedBody(body) ? NAMED_FACTOR : 1;
    const score = bodyScore(body, tallies) * naming * nearness(body, headlineEnd, tallies);
    if (score === 0 || score < bestScore) continue;
    const below = frameOf(body, { start: Math.min(headlineEnd, body.start), end: room.end }, tallies);
    // Some pages put the byline above the headline.
    const isOwn = tallies.stamps(below) > 0 && (tallies.names(below) > 0 || below.start > headlineEnd);
    const frame = isOwn ? below : frameOf(body, room, tallies);
    if (tallies.stamps(frame) === 0) continue;
    best = { body, frame };
    bestScore = score;
  }
  return best;
}
