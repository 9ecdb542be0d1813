// Tells from a site's content pages whether it is editorial (posts, threads or products) or else a manual.
import { findDate } from "../../extract/metadata/date-text/find-date.ts";
import { layoutOf } from "../../extract/trafilatura/regions.ts";
import type { Block } from "../../html/block.ts";
import { countOf, holdsForMost, tally } from "../../selectors/counting.ts";
import { dayOf, isSameDay } from "../../selectors/likeness.ts";
import { LAST_CHANGE } from "../../selectors/template/lines.ts";
import type { PageProfile } from "./profile.ts";

const MIN_DATED_SHARE = 0.7;
const MAX_SHORT_LINE_CHARS = 80;
/** A sum of money. It needs two digits, since `$1` is a script's first argument. */
const AMOUNT = /[$€£¥₹] ?\d[\d.,]|\d ?[€£]/;
const TIME_OF_POST = /\d:\d\d|\bago\b/;

const daysOf = (pages: readonly PageProfile[]) =>
  pages.flatMap(({ article }) => (article?.published_date ? dayOf(article.published_date) : []));

/** Whether most pages have a date, and not all the same: a manual may show the day of its build on every page. */
export function areDated(pages: readonly PageProfile[]): boolean {
  const days = daysOf(pages);
  return days.length >= pages.length * MIN_DATED_SHARE && new Set(days).size > 1;
}

/** A newspaper's sample may be of one day too, but its pages declare that they are articles. */
function wereBuiltOnOneDay(pages: readonly PageProfile[]): boolean {
  const pagesByDay = tally(daysOf(pages.filter(({ declares }) => !declares)));
  return [...pagesByDay.values()].some((count) => count * 2 > pages.length);
}

/** Whether the page's date is only that of its last change, which a manual gives too. */
function isDatedByLastChange({ article, declares, page }: PageProfile): boolean {
  const givesThatDate = ({ text }: Block) =>
    LAST_CHANGE.test(text) && isSameDay(findDate(text) ?? "", article?.published_date ?? "");
  return declares === undefined && page.blocks.some(givesThatDate);
}

function areDatedPosts(pages: readonly PageProfile[]): boolean {
  return areDated(pages) && !wereBuiltOnOneDay(pages) && !holdsForMost(pages, isDatedByLastChange);
}

function hasByline({ page, article }: PageProfile): boolean {
  const author = article?.author;
  if (!author) return false;
  const { ofBlock } = layoutOf(page);
  return page.blocks.some(({ text }, index) => ofBlock[index]?.pruned === "trimming" && text.includes(author));
}

function areBySeveralAuthors(pages: readonly PageProfile[]): boolean {
  const signed = pages.filter(hasByline);
  const authors = new Set(signed.map(({ article }) => article?.author));
  return authors.size > 1 && signed.length * 2 > pages.length;
}

/** Each post of a forum says when it was written, whatever its markup. */
function isDiscussion({ isThread, page }: PageProfile): boolean {
  const givesTime = ({ kind, text }: Block) =>
    kind === "paragraph" && text.length <= MAX_SHORT_LINE_CHARS && TIME_OF_POST.test(text);
  return isThread || page.named("time").length > 1 || countOf(page.blocks, givesTime) > 1;
}

function isPriced({ record, pageRecord, page }: PageProfile): boolean {
  const givesPrice = ({ kind, text }: Block) =>
    kind !== "code" && text.length <= MAX_SHORT_LINE_CHARS && AMOUNT.test(text);
  return record !== undefined || pageRecord?.type === "product" || page.blocks.some(givesPrice);
}

export const isShop = (pages: readonly PageProfile[]) => holdsForMost(pages, isPriced);

export const hasThreads = (pages: readonly PageProfile[]) => pages.some(({ isThread }) => isThread);

/**
 * It matters because an editorial page has comments, teasers and tags around its text, while a manual's page is all
 * content but for its template.
 */
export function isEditorial(pages: readonly PageProfile[]): boolean {
  return areDatedPosts(pages) || areBySeveralAuthors(pages) || holdsForMost(pages, isDiscussion) || isShop(pages);
}
