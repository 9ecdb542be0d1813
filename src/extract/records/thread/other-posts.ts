// Finds the posts that are laid out unlike the main series, such as the comments under a question's answers.
import { bodyScore, holdsByline, isNamedBody, isSigned, isTeaser, MAX_HEAD_CHARS } from "./bodies.ts";
import { hasOwnBox, type PostPlace, placesOf } from "./frames.ts";
import { type Box, boxesAround } from "./outline.ts";
import type { Tallies } from "./tallies.ts";

const byStart = (a: Box, b: Box) => a.start - b.start;

/** Both lists are in document order. */
function apartFrom(known: readonly Box[], boxes: readonly Box[]): Box[] {
  let next = 0;
  return boxes.filter((box) => {
    while ((known[next]?.end ?? Number.POSITIVE_INFINITY) <= box.start) next++;
    return box.end <= (known[next]?.start ?? box.end);
  });
}

/** Of boxes inside one another, the outer one or the inner ones, whichever score more. */
function withoutOverlaps(boxes: readonly Box[], tallies: Tallies): Box[] {
  const chosen: { bodies: Box[]; start: number; score: number }[] = [];
  for (const box of boxes.toReversed()) {
    const inner = chosen.splice(chosen.findLastIndex(({ start }) => start >= box.end) + 1);
    const innerScore = inner.reduce((sum, { score }) => sum + score, 0);
    const score = bodyScore(box, tallies);
    const bodies = score > innerScore ? [box] : inner.flatMap((choice) => choice.bodies);
    chosen.push({ bodies, start: box.start, score: Math.max(score, innerScore) });
  }
  return chosen.flatMap(({ bodies }) => bodies).sort(byStart);
}

const REPLY = /\b(?:comment|reply|answer)\b/;
const REPLY_STEPS = 3;

function isNamedReply(box: Box): boolean {
  if (isNamedBody(box)) return true;
  return box.named.isText && boxesAround(box, REPLY_STEPS).some(({ named }) => REPLY.test(named.words));
}

/** The known posts, and each later box that is named as a reply's text and has a name and a date of its own. */
export function withOtherPosts(known: readonly PostPlace[], bodies: readonly Box[], tallies: Tallies): PostPlace[] {
  const knownPlaces = new Map(known.map((place) => [place.body, place]));
  const knownBodies = [...knownPlaces.keys()];
  const start = knownBodies[0]?.end ?? Number.POSITIVE_INFINITY;
  const isHeader = (box: Box) => holdsByline(box, tallies) && tallies.prose(box) < MAX_HEAD_CHARS;
  const named = bodies.filter((box) => box.start >= start && isNamedReply(box) && !box.inMargin && !isHeader(box));
  const others = withoutOverlaps(apartFrom(knownBodies, named), tallies);
  const tried = placesOf([...knownBodies, ...others].sort(byStart), tallies.stamps);
  const isOwnPost = (place: PostPlace, before: PostPlace | undefined) => {
    if (!hasOwnBox(place) || !isSigned(place.frame, tallies) || isTeaser(place, tallies)) return false;
    // A part of a known post, such as its signature, would take that post's date.
    const earlier = before && knownPlaces.get(before.body)?.frame;
    return (
      !earlier ||
      earlier.end <= place.frame.start ||
      tallies.stamps({ start: earlier.start, end: place.frame.start }) > 0
    );
  };
  const kept = tried.filter((place, at) => knownPlaces.has(place.body) || isOwnPost(place, tried[at - 1]));
  const newFrameAt = (at: number) => (kept[at] && !knownPlaces.has(kept[at].body) ? kept[at].frame : undefined);
  return kept.map((place, at) => {
    const { body, frame } = knownPlaces.get(place.body) ?? place;
    const frameStart = Math.max(frame.start, newFrameAt(at - 1)?.end ?? 0);
    const frameEnd = Math.min(frame.end, newFrameAt(at + 1)?.start ?? frame.end);
    return { body, frame: { start: frameStart, end: frameEnd } };
  });
}
