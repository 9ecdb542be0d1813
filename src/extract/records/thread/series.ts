// Finds the elements that are the bodies of a thread's posts: alike, full of prose, each beside a name and a date.
import { appendTo } from "../../../core/lists.ts";
import { areSignedAlike, bodyScore, isNamedBody, isTeaser, MAX_HEAD_CHARS } from "./bodies.ts";
import { hasOwnBox, type PostPlace, placesOf } from "./frames.ts";
import type { Namings } from "./namings.ts";
import type { Box } from "./outline.ts";
import { isDeclaredBody } from "./parts.ts";
import type { Tallies } from "./tallies.ts";

/** A date is the better sign of a post, since fewer other things have one. */
const BYLINE_WEIGHTS = { stamp: 0.7, name: 0.3 };
const FACTORS = { teaser: 0.2, dateInside: 0.7, templatePiece: 0.94 };
/** What every body holds of the template lowers a series' score, up to this many pieces. */
const MAX_TEMPLATE_PIECES = 6;
/** A series in which one member outweighs the rest is more likely the parts of a page, so the best counts for less. */
const BEST_POST_WEIGHT = 0.7;
const MAX_PANEL_CHARS = 200;
const MIN_WRITING_CHARS = 30;
const MIN_POSTS_FOR_PATTERN = 3;

/** The likeness of the boxes that the markup declares to be a text. `Namings` counts from 1. */
const DECLARED = 0;

/** The ways in which a box may be like others. A program marks its bodies in at least one of them. */
function likenessesOf({ element, kinds, nearPlace, place }: Box, namings: Namings): number[] {
  const likenesses = [...kinds];
  const idKind = namings.idKindOf(element);
  if (idKind !== undefined) likenesses.push(idKind);
  if (isDeclaredBody(element)) likenesses.push(DECLARED);
  likenesses.push(nearPlace, place);
  return likenesses.filter((likeness, at) => likenesses.indexOf(likeness) === at);
}

/** A group with boxes inside one another is read in two ways: the outer ones are wrappers, or posts with replies. */
function readingsOf(group: Box[]): Box[][] {
  const upToNext = group.map((box, at) => {
    const next = group[at + 1]?.start ?? box.end;
    return next < box.end ? { ...box, end: next } : box;
  });
  const innermost = group.filter((box, at) => box === upToNext[at]);
  const mayBeReplies = innermost.length < group.length && group.every(({ named }) => named.words !== "");
  return mayBeReplies ? [upToNext.filter(({ start, end }) => end > start), innermost] : [innermost];
}

function groupsOf(bodies: readonly Box[], namings: Namings): Box[][] {
  const byLikeness = new Map<number, Box[]>();
  for (const box of bodies) for (const likeness of likenessesOf(box, namings)) appendTo(byLikeness, likeness, box);
  const groups: Box[][] = [];
  for (const alike of byLikeness.values()) if (alike.length > 1) groups.push(...readingsOf(alike));
  return groups.filter((group) => group.length > 1);
}

const hasByline = ({ frame }: PostPlace, tallies: Tallies) => tallies.stamps(frame) + tallies.names(frame) > 0;

function postScore(place: PostPlace, tallies: Tallies): number {
  const { body, frame } = place;
  const stamps = tallies.stamps(frame);
  const byline = (stamps > 0 ? BYLINE_WEIGHTS.stamp : 0) + (tallies.names(frame) > 0 ? BYLINE_WEIGHTS.name : 0);
  const dateInside = stamps > 0 && stamps === tallies.stamps(body) ? FACTORS.dateInside : 1;
  return bodyScore(body, tallies) * byline * dateInside * (isTeaser(place, tallies) ? FACTORS.teaser : 1);
}

/** The parts of a page, the parts of its only post and the entries of a list of topics are alike too. */
function arePosts(places: readonly PostPlace[], tallies: Tallies): boolean {
  const count = (test: (place: PostPlace) => boolean) => places.filter(test).length;
  const half = places.length / 2;
  if (count((place) => hasByline(place, tallies)) < 2) return false;
  const teasers = count((place) => isTeaser(place, tallies));
  if (places.every(({ body }) => isNamedBody(body))) return teasers < places.length;
  const isPanel = ({ body }: PostPlace) =>
    tallies.names(body) > 0 && tallies.stamps(body) === 0 && tallies.prose(body) < MAX_PANEL_CHARS;
  const hasWriting = count(({ body }) => tallies.prose(body) >= MIN_WRITING_CHARS) > 0;
  const areMostlyDated = count(({ frame }) => tallies.stamps(frame) > 0) > half;
  const areMostlyWriting = count(({ body }) => tallies.prose(body) >= MIN_WRITING_CHARS) > half;
  if (teasers > half || places.length - count(isPanel) < 2) return false;
  return (
    (areMostlyDated ? hasWriting : areMostlyWriting) && areSignedAlike(places, tallies).filter(Boolean).length > half
  );
}

function seriesScore(places: readonly PostPlace[], tallies: Tallies): number {
  if (!arePosts(places, tallies)) return 0;
  const signed = places.filter((place) => hasByline(place, tallies)).length;
  const scores = places.map((place) => postScore(place, tallies));
  const best = scores.reduce((most, score) => Math.max(most, score), 0);
  const total = scores.reduce((sum, score) => sum + score, 0) - (1 - BEST_POST_WEIGHT) * best;
  const templateInEach = places.reduce(
    (least, { body }) => Math.min(least, tallies.template(body)),
    MAX_TEMPLATE_PIECES,
  );
  return total * (signed / places.length) * FACTORS.templatePiece ** templateInEach;
}

/** In a plain table, the cell with a post's name and date is like the next one, which has its text. */
function withoutHeads(bodies: readonly Box[], tallies: Tallies): Box[] {
  const isHead = (box: Box, next: Box | undefined) =>
    next !== undefined && tallies.stamps(box) > 0 && tallies.stamps(next) === 0 && tallies.prose(box) < MAX_HEAD_CHARS;
  const rest = bodies.filter((box, at) => !isHead(box, bodies[at + 1]));
  const heads = bodies.length - rest.length;
  return heads > 1 && heads >= rest.length / 3 ? rest : [...bodies];
}

/** A sidebar or a footer may use the class of the bodies. Such a stranger is at an end, and is not signed like the rest. */
function withoutStrangers(bodies: readonly Box[], tallies: Tallies, isSecondLook = false): PostPlace[] {
  const inMain = bodies.filter(({ inMargin }) => !inMargin);
  const places = placesOf(inMain.length >= bodies.length / 2 ? inMain : bodies, tallies.stamps);
  const isUsual = (test: (place: PostPlace) => boolean) => places.filter(test).length > Math.max(1, places.length / 3);
  const tests = [
    ({ frame }: PostPlace) => tallies.stamps(frame) > 0,
    (place: PostPlace) => hasByline(place, tallies),
  ].filter(isUsual);
  const mostHaveOwnBox = places.filter(hasOwnBox).length > Math.max(1, places.length / 2);
  const belongs = (place: PostPlace) => tests.every((test) => test(place)) && (hasOwnBox(place) || !mostHaveOwnBox);
  const alike = areSignedAlike(places, tallies);
  // If it is a real first post after all, it is found again as the opening one.
  const opensUnlike = !alike[0] && alike.filter(Boolean).length >= MIN_POSTS_FOR_PATTERN;
  const first = places.findIndex((place, at) => belongs(place) && !(at === 0 && opensUnlike));
  const kept = first < 0 ? [] : places.slice(first, places.findLastIndex(belongs) + 1).map(({ body }) => body);
  if (kept.length === places.length) return places;
  // One stranger may have hidden another, which now takes its date.
  return isSecondLook ? placesOf(kept, tallies.stamps) : withoutStrangers(kept, tallies, true);
}

const areSame = (one: readonly Box[], other: readonly Box[]) =>
  one.length === other.length && one.every((box, at) => box === other[at]);

/** The likeliest series of two posts or more. Empty if the page has none. */
export function bestSeries(bodies: readonly Box[], tallies: Tallies, namings: Namings): PostPlace[] {
  // No series scores more than its bodies do together. So the promising groups come first, and most need no look.
  const trials = groupsOf(bodies, namings)
    .map((group, order) => ({ group, order, ceiling: group.reduce((sum, box) => sum + bodyScore(box, tallies), 0) }))
    .sort((a, b) => b.ceiling - a.ceiling || b.order - a.order);
  let best = { places: [] as PostPlace[], score: 0, order: 0 };
  let previous: Box[] = [];
  for (const { group, order, ceiling } of trials) {
    if (ceiling <= best.score) break;
    if (areSame(group, previous)) continue;
    previous = group;
    const places = withoutStrangers(withoutHeads(group, tallies), tallies);
    const score = seriesScore(places, tallies);
    // Of two that hold the same prose, the later is the inner one.
    const winsTie = score > 0 && score === best.score && order > best.order;
    if (score > best.score || winsTie) best = { places, score, order };
  }
  return best.places;
}
