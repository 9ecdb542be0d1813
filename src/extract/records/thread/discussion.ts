// Whether the posts that were found are a thread, and not comments under an article, reviews or a live blog.
import type { Post } from "../../../core/records.ts";
import { areSignedAlike } from "./bodies.ts";
import type { PostPlace } from "./frames.ts";
import { boxesAround, type Span } from "./outline.ts";
import type { ForumSign } from "./signs.ts";
import type { Tallies } from "./tallies.ts";

export type Byline = Omit<Post, "text">;

interface Findings {
  places: readonly PostPlace[];
  bylines: readonly Byline[];
  /** The page from its headline on. */
  content: Span;
  /** Whether the page calls itself an article, as many forums' pages do too. */
  isArticle: boolean;
}

/** More than this above the first post, on a page that is not known to be a forum's, is an article. */
const MAX_PREAMBLE_CHARS = 300;
/** On such a page, a first post that is laid out differently must also be short. */
const MAX_QUESTION_CHARS = 1500;
const MIN_SIGNED_SHARE = 0.7;
/** The posts' share of the prose around them. The rest is signatures, user panels and notices. */
const MIN_PROSE_SHARE = 0.4;
const OTHER_GENRE = /\b(?:reviews?|testimonials?|live ?(?:blog|post|update|entry))\b/;
const FORUM_GENRE = /\b(?:forum|question|frage|topic|thread|posting|postbit|postbody|post message)\b/;
const GENRE_STEPS = 4;

export const shareOf = <T>(list: readonly T[], test: (member: T, at: number) => boolean) =>
  list.filter(test).length / list.length;

const isOtherGenre = ({ body }: PostPlace) =>
  boxesAround(body, GENRE_STEPS).some(({ named }) => OTHER_GENRE.test(named.words));

/** As a blog's front page and a live blog are. */
function isNewestFirst(bylines: readonly Byline[]): boolean {
  const dates = bylines.flatMap(({ date }) => date ?? []);
  return new Set(dates).size > 1 && dates.every((date, at) => date <= (dates[at - 1] ?? date));
}

/** A news site has a "community" too, but its writers have no member's profile and its stories are not named questions. */
function isMembersPost({ body, frame }: PostPlace, tallies: Tallies): boolean {
  return (
    tallies.members(frame) > 0 || boxesAround(body, GENRE_STEPS).some(({ named }) => FORUM_GENRE.test(named.words))
  );
}

/** Whether `isDiscussion` takes only dated posts on a page with this sign. */
export const needsDates = (sign: ForumSign) => sign === "forum" || sign === "layout";

/** The weaker the page's sign of being a forum's, the more is asked of its posts. */
export function isDiscussion(findings: Findings, tallies: Tallies, sign: ForumSign): boolean {
  const { places, bylines, content, isArticle } = findings;
  const [first] = places;
  if (!first) return false;
  if (sign === "declared") return true;
  const isDated = ({ frame }: PostPlace) => tallies.stamps(frame) > 0;
  const isNamed = (_place: PostPlace, at: number) => Boolean(bylines[at]?.author);
  if (sign === "thread") return Math.max(shareOf(places, isDated), shareOf(places, isNamed)) >= MIN_SIGNED_SHARE;

  const areSigned = shareOf(places, (place, at) => isDated(place) && isNamed(place, at)) >= MIN_SIGNED_SHARE;
  // An article may share a class with its comments, but not the place of its byline.
  const [opensAlike = false] = areSignedAlike(places, tallies);
  if (!areSigned || shareOf(places, isOtherGenre) > 1 / 2 || !(opensAlike || isMembersPost(first, tallies)))
    return false;
  const written = places.reduce((chars, { body }) => chars + tallies.prose(body), 0);
  const fill = (span: Span) => written >= MIN_PROSE_SHARE * tallies.mainProse(span);
  const { start } = first.frame;
  const hasPreamble = tallies.mainProse({ start: content.start, end: start }) > MAX_PREAMBLE_CHARS;
  // Without a headline, what is above the posts may be the forum's own header.
  const isUnderHeadline = content.start > 0;
  const thread = { start: isUnderHeadline ? content.start : start, end: places.at(-1)?.body.end ?? 0 };
  if (sign === "forum") return fill(thread) && !(isArticle && isUnderHeadline && hasPreamble);

  const mayOpen = opensAlike || (!isArticle && tallies.prose(first.body) <= MAX_QUESTION_CHARS);
  const hasSeveralAuthors = new Set(bylines.map(({ author }) => author)).size > 1;
  return mayOpen && fill(content) && !hasPreamble && hasSeveralAuthors && !isNewestFirst(bylines);
}
