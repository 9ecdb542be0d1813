// The posts in a page's visible text, if they are what the page is for.
import type { Post } from "../../../core/records.ts";
import type { Page } from "../../../html/page.ts";
import { headlineOf } from "../../metadata/headline.ts";
import { declaredLanguage, declaresArticle } from "../../metadata/markup/meta-tags.ts";
import { isNamedBody, isSigned, possibleBodies } from "./bodies.ts";
import { type Byline, isDiscussion, needsDates } from "./discussion.ts";
import type { PostPlace } from "./frames.ts";
import { lonePostIn } from "./opening-post.ts";
import { withOtherPosts } from "./other-posts.ts";
import type { Outline } from "./outline.ts";
import { authorsOf } from "./post-author.ts";
import { datesOf } from "./post-date.ts";
import { textsOf } from "./post-text.ts";
import { bestSeries } from "./series.ts";
import type { ForumSign } from "./signs.ts";
import { type Tallies, talliesOf } from "./tallies.ts";

/** A longer dated text above the posts is more than a notice. */
const MAX_NOTICE_CHARS = 150;
const DAY_CHARS = "YYYY-MM-DD".length;

interface Layout {
  page: Page;
  outline: Outline;
  tallies: Tallies;
}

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
  if (opening.body.place === first.body.place) return true;
  if (own.author === null) return false;
  if (isNamedBody(opening.body)) return true;
  if (layout.tallies.names(opening.frame) === 0) return false;
  if (own.date === null || next.date === null) return own.author !== next.author;
  const isSameTime = own.date === next.date && own.date.length > DAY_CHARS;
  const day = own.date.slice(0, DAY_CHARS);
  const nextDay = next.date.slice(0, DAY_CHARS);
  return day < nextDay || (day === nextDay && !isSameTime && own.author !== next.author);
}

/** Above a list of topics, a forum describes itself. The nearest name and date are then a topic's, beside its title. */
function hasOwnByline({ body, frame }: PostPlace, tallies: Tallies): boolean {
  return isSigned(frame, tallies) && tallies.titles(frame) === tallies.titles(body);
}

function placesOnPage(layout: Layout, sign: ForumSign): PostPlace[] {
  const { outline, tallies } = layout;
  const bodies = possibleBodies(outline, tallies);
  const loneAbove = (end: number) => lonePostIn({ start: 0, end }, headlineEnd(layout, end), bodies, tallies);
  let places = bestSeries(bodies, tallies, outline.namings);
  if (places.length === 0 && sign !== "layout") {
    const lone = loneAbove(outline.pieces.length);
    if (lone && (sign !== "forum" || hasOwnByline(lone, tallies))) places = [lone];
  }
  const [first] = places;
  if (!first) return [];
  const opening = loneAbove(first.frame.start);
  if (opening && opensThread(opening, first, layout)) places = [opening, ...places];
  // Nothing says that this page is a forum's, so the posts may be comments on that text.
  else if (opening && sign === "layout" && tallies.prose(opening.body) > MAX_NOTICE_CHARS) return [];
  return withOtherPosts(places, bodies, tallies);
}

/** A post that is only a picture has an empty text. */
export function shownPosts(page: Page, outline: Outline, sign: ForumSign): Post[] {
  const layout = { page, outline, tallies: talliesOf(outline) };
  if (needsDates(sign) && layout.tallies.stamps({ start: 0, end: outline.pieces.length }) === 0) return [];
  const places = placesOnPage(layout, sign);
  const [first] = places;
  if (!first) return [];
  const bylines = bylinesOf(places, layout);
  const content = { start: headlineEnd(layout, first.frame.start), end: outline.pieces.length };
  if (!isDiscussion({ places, bylines, content, isArticle: declaresArticle(page) }, layout.tallies, sign)) return [];
  const texts = textsOf(places, outline);
  return bylines.map((byline, at) => ({ text: texts[at] ?? "", ...byline }));
}
