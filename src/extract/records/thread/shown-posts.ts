// The posts in a page's visible text, if they are what the page is for.
import type { Post } from "../../../core/records.ts";
import type { Page } from "../../../html/page.ts";
import { headlineOf } from "../../metadata/headline.ts";
import { declaredLanguage } from "../../metadata/markup/meta-tags.ts";
import { isNamedBody, isTeaser, possibleBodies } from "./bodies.ts";
import type { PostPlace } from "./frames.ts";
import { lonePostIn } from "./opening-post.ts";
import { withOtherPosts } from "./other-posts.ts";
import { boxesAround, type Outline } from "./outline.ts";
import { authorsOf } from "./post-author.ts";
import { datesOf } from "./post-date.ts";
import { textsOf } from "./post-text.ts";
import { bestSeries } from "./series.ts";
import type { ForumSign } from "./signs.ts";
import { type Tallies, talliesOf } from "./tallies.ts";

/** More than this above the first post, on a page that is not known to be a forum's, is an article. */
const MAX_PREAMBLE_CHARS = 300;
/** Unless its address or its markup says that the page is a thread, this share of posts must have a name and a date. */
const MIN_SIGNED_SHARE = 0.7;
/** The posts' share of the prose from the headline to the last of them. The rest is signatures and user panels. */
const MIN_PROSE_SHARE = 0.4;
const OTHER_GENRE = /\b(?:reviews?|testimonials?|live ?(?:blog|post|update|entry))\b/;
const GENRE_STEPS = 4;
const DAY_CHARS = "YYYY-MM-DD".length;

interface Layout {
  page: Page;
  outline: Outline;
  tallies: Tallies;
}

type Byline = Omit<Post, "text">;

function bylinesOf(places: readonly PostPlace[], { page, outline }: Layout): Byline[] {
  const dates = datesOf(places, outline, declaredLanguage(page));
  return authorsOf(places, outline).map((author, at) => ({ author: author ?? null, date: dates[at] ?? null }));
}

/** Where the headline ends, if it is above `limit`. Otherwise 0. */
function headlineEnd({ page, outline }: Layout, limit: number): number {
  const heading = headlineOf(page).heading?.element;
  const above = outline.boxes.filter(({ start, end }) => end > start && end <= limit);
  const box =
    above.find(({ element }) => element === heading) ?? above.findLast(({ element }) => element.name === "h1");
  return box?.end ?? 0;
}

/** A notice above a thread has no author or has today's date, and the thread's header repeats the first post's byline. */
function opensThread(opening: PostPlace, first: PostPlace, layout: Layout): boolean {
  const [own, next] = bylinesOf([opening, first], layout) as [Byline, Byline];
  if (isNamedBody(opening.body)) return true;
  if (own.author === null || layout.tallies.names(opening.frame) === 0) return false;
  if (own.date === null || next.date === null) return own.author !== next.author;
  const isSameTime = own.date === next.date && own.date.length > DAY_CHARS;
  const day = own.date.slice(0, DAY_CHARS);
  const nextDay = next.date.slice(0, DAY_CHARS);
  return day < nextDay || (day === nextDay && !isSameTime && own.author !== next.author);
}

const shareOf = <T>(list: readonly T[], test: (member: T) => boolean) => list.filter(test).length / list.length;

function placesOnPage(layout: Layout, sign: ForumSign): PostPlace[] {
  const { outline, tallies } = layout;
  const bodies = possibleBodies(outline, tallies);
  const series = bestSeries(bodies, tallies);
  const isListOfTopics = shareOf(series.places, (place) => isTeaser(place, tallies)) > 1 / 2;
  const replies = isListOfTopics ? [] : series.places;
  if (sign === "layout") return replies;
  const loneAbove = (end: number) => lonePostIn({ start: 0, end }, headlineEnd(layout, end), bodies, tallies);
  const [first] = replies;
  if (!first) {
    const lone = sign === "forum" && isListOfTopics ? undefined : loneAbove(outline.pieces.length);
    return lone && (sign !== "forum" || isNamedBody(lone.place.body))
      ? withOtherPosts([lone.place], bodies, tallies)
      : [];
  }
  const opening = loneAbove(first.frame.start)?.place;
  return withOtherPosts(
    opening && opensThread(opening, first, layout) ? [opening, ...replies] : replies,
    bodies,
    tallies,
  );
}

function isOtherGenre({ body }: PostPlace): boolean {
  return boxesAround(body, GENRE_STEPS).some(({ naming }) => OTHER_GENRE.test(naming));
}

/** Whether the posts are the page's content, and not comments under an article, reviews or a live blog's entries. */
function isDiscussion(
  places: readonly PostPlace[],
  bylines: readonly Byline[],
  layout: Layout,
  sign: ForumSign,
): boolean {
  const { tallies } = layout;
  const first = places[0]?.frame.start ?? 0;
  const start = headlineEnd(layout, first);
  const written = places.reduce((chars, { body }) => chars + tallies.prose(body), 0);
  const preamble = tallies.prose({ start, end: first });
  const all = tallies.prose({ start: start || first, end: places.at(-1)?.body.end ?? 0 });
  const signed = places.filter(({ frame }, at) => tallies.stamps(frame) > 0 && bylines[at]?.author);
  if (sign === "declared") return true;
  if (sign === "thread")
    return signed.length > 0 || shareOf(places, ({ frame }) => tallies.stamps(frame) > 0) > MIN_SIGNED_SHARE;
  if (signed.length < MIN_SIGNED_SHARE * places.length || shareOf(places, isOtherGenre) > 1 / 2) return false;
  if (written < MIN_PROSE_SHARE * all) return false;
  if (sign === "forum") return true;
  const isNewestFirst =
    (bylines[0]?.date ?? "") > (bylines.at(-1)?.date ?? "~") &&
    shareOf(bylines, ({ date }) => date !== null) === 1 &&
    bylines.every(({ date }, at) => (date ?? "") <= (bylines[at - 1]?.date ?? "~"));
  return preamble <= MAX_PREAMBLE_CHARS && new Set(bylines.map(({ author }) => author)).size > 1 && !isNewestFirst;
}

/** A post that is only a picture has an empty text. */
export function shownPosts(page: Page, outline: Outline, sign: ForumSign): Post[] {
  const layout = { page, outline, tallies: talliesOf(outline) };
  const places = placesOnPage(layout, sign);
  const bylines = bylinesOf(places, layout);
  if (places.length === 0 || !isDiscussion(places, bylines, layout, sign)) return [];
  const texts = textsOf(
    places,
    bylines.map(({ author }) => author ?? undefined),
    outline,
    layout.tallies,
  );
  return bylines.map((byline, at) => ({ text: texts[at] ?? "", ...byline }));
}
