// Whether a site's content pages are posts, threads, products or a manual's.
import { findDate } from "../../extract/metadata/dates.ts";
import { layoutOf } from "../../extract/trafilatura/regions.ts";
import type { Block } from "../../html/block.ts";
import { isSameDay } from "../../selectors/likeness.ts";
import { LAST_CHANGE } from "../../selectors/template/readings.ts";
import type { PageFacts } from "./page-facts.ts";

const MIN_DATED_SHARE = 0.7;
const MAX_SHORT_LINE_CHARS = 80;
/** Unlike `$1`, which is a manual's first argument. */
const AMOUNT = /[$€£¥₹] ?\d[\d.,]|\d ?[€£]/;

/** A manual may show one date on every page, which is its build's. */
export function areDated(pages: readonly PageFacts[]): boolean {
  const days = pages.flatMap(({ article }) => article?.published_date?.slice(0, 10) ?? []);
  return days.length >= pages.length * MIN_DATED_SHARE && new Set(days).size > 1;
}

const isPriced = ({ record, page }: PageFacts) =>
  record !== undefined ||
  page.blocks.some(({ kind, text }) => kind !== "code" && text.length <= MAX_SHORT_LINE_CHARS && AMOUNT.test(text));

function hasByline({ page, article }: PageFacts): boolean {
  const { ofBlock } = layoutOf(page);
  const author = article?.author;
  return Boolean(
    author && page.blocks.some(({ text }, at) => ofBlock[at]?.pruned === "trimming" && text.includes(author)),
  );
}

/** A newspaper's sample may be one day's too, but its pages say that they are articles. */
function isBuiltOnOneDay(pages: readonly PageFacts[]): boolean {
  const days = pages.flatMap(({ article, declares }) =>
    declares ? [] : (article?.published_date?.slice(0, 10) ?? []),
  );
  return days.some((day) => days.filter((other) => other === day).length * 2 > pages.length);
}

/** Its date is only that of its last change, which a manual gives too. */
function isOnlyStamped({ article, declares, page }: PageFacts): boolean {
  const isItsStamp = ({ text }: Block) =>
    LAST_CHANGE.test(text) && isSameDay(findDate(text) ?? "", article?.published_date ?? "");
  return declares === undefined && page.blocks.some(isItsStamp);
}

/** Each post of a forum says when it was written, whatever its markup. */
function isDiscussion({ isThread, page }: PageFacts): boolean {
  const isMoment = ({ kind, text }: Block) =>
    kind === "paragraph" && text.length <= MAX_SHORT_LINE_CHARS && /\d:\d\d|\bago\b/.test(text);
  return isThread || page.named("time").length > 1 || page.blocks.filter(isMoment).length > 1;
}

export const isShop = (pages: readonly PageFacts[]) => pages.filter(isPriced).length * 2 > pages.length;

/** Posts, threads and products stand among comments, teasers and tags. A manual's page is all content but its template. */
export function isEditorial(pages: readonly PageFacts[]): boolean {
  const most = (test: (facts: PageFacts) => boolean) => pages.filter(test).length * 2 > pages.length;
  const authors = new Set(pages.filter(hasByline).map(({ article }) => article?.author));
  const arePosts =
    (areDated(pages) && !isBuiltOnOneDay(pages) && !most(isOnlyStamped)) || (authors.size > 1 && most(hasByline));
  return arePosts || most(isDiscussion) || isShop(pages);
}
