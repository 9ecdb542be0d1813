// What an article lacks of its page, and when that is worth a warning. `extract/left-out.ts` measures it.
import { type Advised, askingWhy } from "./next-steps.ts";

/** An item's metadata. */
type Values = Record<string, unknown>;

export type Loss = {
  /** The share of the text that was left out, from 0 to 1. */
  text: number;
  /** The length of that text. */
  chars: number;
  code_blocks: number;
  tables: number;
};

/**
 * What was not kept of all but the page's navigation. That includes comments, teasers and footers, so `body` gives
 * the part that looks like the article's own text.
 */
export type LeftOut = Loss & { body: Loss };

const isLoss = (value: unknown): value is Loss =>
  ["text", "chars", "code_blocks", "tables"].every((key) => typeof (value as Values | null)?.[key] === "number");

/** Nothing for a callback's item, a PDF or an item of an earlier release, nor for a spider's own field of that name. */
export function leftOutOf({ metadata }: { metadata: Values }): LeftOut | undefined {
  const value = metadata.left_out;
  return isLoss(value) && isLoss((value as Values).body) ? (value as LeftOut) : undefined;
}

/** The metadata that was read from the page. `left_out` follows from the extraction, so it is no change to an item. */
export function withoutLeftOut<T extends Values>(metadata: T): T {
  const { left_out: _leftOut, ...others } = metadata;
  return leftOutOf({ metadata }) ? (others as T) : metadata;
}

const MUCH_SHARE = 0.25;
/** A quarter of a short page may be no more than a caption and a note on its author. */
const MIN_MUCH_CHARS = 500;
/** A chapter is much, although it is a small share of its book. */
const CHAPTER = { share: 0.05, chars: 10_000 };
const MUCH_CODE_BLOCKS = 2;

export function lostMuch({ body }: LeftOut): boolean {
  const isLargeShare = body.text >= MUCH_SHARE && body.chars >= MIN_MUCH_CHARS;
  const isChapter = body.text >= CHAPTER.share && body.chars >= CHAPTER.chars;
  return isLargeShare || isChapter || body.code_blocks >= MUCH_CODE_BLOCKS;
}

const counted = (count: number, noun: string) => (count === 0 ? [] : `${count} ${noun}${count === 1 ? "" : "s"}`);

/** Such as "88% of the text, 3 code blocks and 1 table". */
export function describeLoss({ text, code_blocks, tables }: Loss): string {
  const percent = text > 0 && text < 0.01 ? "under 1" : Math.round(text * 100);
  const parts = [`${percent}% of the text`, counted(code_blocks, "code block"), counted(tables, "table")].flat();
  return new Intl.ListFormat("en-GB").format(parts);
}

/** In a sentence, and a second if much was lost. */
export function describeLeftOut(leftOut: LeftOut): string {
  const all = `Left out, apart from navigation: ${describeLoss(leftOut)}.`;
  if (!lostMuch(leftOut)) return all;
  const body = describeLoss(leftOut.body);
  return `${all} ${body === describeLoss(leftOut) ? "That looks like a part of the article" : `The article seems to lack ${body}`}.`;
}

/** The change to a spider that keeps more. `source` is the extractor that won. */
export function lossFix(source: string): string {
  return source === "custom"
    ? 'Widen the "content" selector of CUSTOM_SELECTORS.'
    : 'Name the element that holds the text as "content" in CUSTOM_SELECTORS, with "custom" first in EXTRACTOR_ORDER, or set EXTRACTION_FOCUS to "all".';
}

export interface LostPage {
  url: string;
  source: string;
  left_out: LeftOut;
}

/** The pages that lost much. */
export interface LostPages {
  count: number;
  /** The few that lost the most text, worst first. */
  worst: LostPage[];
}

export const NO_LOST_PAGES: LostPages = { count: 0, worst: [] };
const NAMED_PAGES = 5;

/** Counts the item in, if it lost much. For `items.reduce(withLostPage, NO_LOST_PAGES)`. */
export function withLostPage(
  lost: LostPages,
  item: { url: string | null; source: string; metadata: Values },
): LostPages {
  const leftOut = leftOutOf(item);
  if (!leftOut || !lostMuch(leftOut)) return lost;
  const pages = [...lost.worst, { url: item.url ?? "", source: item.source, left_out: leftOut }];
  pages.sort((a, b) => b.left_out.body.chars - a.left_out.body.chars || a.url.localeCompare(b.url));
  return { count: lost.count + 1, worst: pages.slice(0, NAMED_PAGES) };
}

/** The same for what a crawl made of a page. The item itself lacks `left_out` if its project's fields do. */
export function withLostResult(
  lost: LostPages,
  { item, leftOut }: { item?: { url: string; source: string } | undefined; leftOut?: LeftOut | undefined },
): LostPages {
  return item ? withLostPage(lost, { url: item.url, source: item.source, metadata: { left_out: leftOut } }) : lost;
}

/** A heading, and a line for each page that is named. */
export function describeLostPages({ count, worst }: LostPages): { heading: string; lines: string[] } {
  const lines = worst.map(({ url, left_out }) => `${url} lacks ${describeLoss(left_out.body)}`);
  if (count > worst.length) lines.push(`and ${count - worst.length} more`);
  return { heading: `${count} ${count === 1 ? "page" : "pages"} lost much:`, lines };
}

/** What to do about a spider's pages that lost much, if it has any. */
export function lossAdvice(spider: Advised, { worst: [page] }: LostPages): string | undefined {
  if (!page) return undefined;
  const why = `${askingWhy(spider, page.url)} gives the exact change.`;
  return `${lossFix(page.source)} ${why} If the text is not wanted, name it in REMOVE_SELECTORS.`;
}
