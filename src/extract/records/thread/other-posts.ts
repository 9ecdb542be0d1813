// Finds the posts that are laid out unlike the main series, such as the comments under a question's answers.
import { bodyScore, isNamedBody, isSigned, isTeaser } from "./bodies.ts";
import { type PostPlace, placesOf } from "./frames.ts";
import type { Box } from "./outline.ts";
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

/** The known posts, and each later box that is named as a body and has a name and a date of its own. */
export function withOtherPosts(known: readonly PostPlace[], bodies: readonly Box[], tallies: Tallies): PostPlace[] {
  const frames = new Map(known.map(({ body, frame }) => [body, frame]));
  const knownBodies = [...frames.keys()];
  const start = knownBodies[0]?.end ?? Number.POSITIVE_INFINITY;
  const named = bodies.filter((box) => box.start >= start && isNamedBody(box) && !box.inMargin);
  const others = withoutOverlaps(apartFrom(knownBodies, named), tallies);
  const isOwnPost = (place: PostPlace) =>
    "element" in place.frame && isSigned(place.frame, tallies) && !isTeaser(place, tallies);
  const tried = placesOf([...knownBodies, ...others].sort(byStart), tallies.stamps);
  // A part of a known post, such as its signature, would take that post's date.
  const robs = (neighbour: PostPlace | undefined) =>
    neighbour !== undefined && frames.has(neighbour.body) && tallies.stamps(neighbour.frame) === 0;
  const kept = tried.filter((place, at) => frames.has(place.body) || (isOwnPost(place) && !robs(tried[at - 1])));
  if (kept.length === known.length) return [...known];
  const places = placesOf(
    kept.map(({ body }) => body),
    tallies.stamps,
  );
  return places.map(({ body, frame }) => {
    const earlier = frames.get(body) ?? frame;
    return { body, frame: { start: Math.max(frame.start, earlier.start), end: Math.min(frame.end, earlier.end) } };
  });
}
