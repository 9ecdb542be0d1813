// What several pages of a site say about each other's text: which of it is a page's own, and which is repeated.
import type { Element } from "domhandler";
import { findDate } from "../../extract/metadata/dates.ts";
import { headlineOf } from "../../extract/metadata/headline.ts";
import { layoutOf, type Region, weightedLength } from "../../extract/trafilatura/regions.ts";
import { essence } from "../../extract/words.ts";
import { type Block, inlinesOf } from "../../html/block.ts";
import type { Page } from "../../html/page.ts";

export interface SampledPage {
  page: Page;
  /** The page's blocks that the generic extractors take. */
  extracted: ReadonlySet<Block>;
}

/** A stretch of a block that is all link, or has none. */
export interface Run {
  text: string;
  /** Its letters and digits, or an image's name. */
  key: string;
  href: string | undefined;
  /** How many of the sampled pages have it. */
  pages: number;
}

/** One of a page's blocks. Sizes are in letters and digits. */
export interface Line {
  block: Block;
  runs: Run[];
  size: number;
  linked: number;
  /** What is no link, no date, no page's title, and not on several other pages. */
  own: number;
  /** Code, or a sentence or so, of the page's own. */
  isProse: boolean;
  /** The words that make it a notice of copyright or of the page's last change. */
  stamp: string | undefined;
  isExtracted: boolean;
}

export interface Reading {
  page: Page;
  lines: Line[];
  regions: readonly Region[];
  byElement: ReadonlyMap<Element, Region>;
  /** The line of the page's own headline. */
  headline: number | undefined;
  /** The lines from the first prose of the page's text to its last. Nothing if it has no prose. */
  text: { start: number; end: number } | undefined;
}

/** Text is repeated once this many pages have it. */
export const MIN_REPEATS = 3;
const MIN_PROSE_SIZE = 45;
const MAX_DATE_LINE_CHARS = 100;
const MAX_STAMP_CHARS = 600;
const IMAGE_SIZE = 3;
const COPYRIGHT = /Copyright(?= ?(?:©|\(c\)|\d{4}))|©(?= ?\d{4})/i;
export const LAST_CHANGE =
  /(?<=^(?:This \w+ (?:was )?|Page )?)(?:last (?:modified|updated?|changed|edited)|generated (?:on|by))\b/i;

function runsOf(block: Block): Run[] {
  const runs: Run[] = [];
  if (block.kind === "code") runs.push({ text: block.text, key: "", href: undefined, pages: 0 });
  const cells = block.kind === "row" ? block.cells.map((cell) => cell.inlines) : [inlinesOf(block)];
  for (const inlines of cells) {
    let open: Run | undefined;
    for (const inline of inlines) {
      if (inline.kind === "image")
        runs.push({ text: "", key: inline.src.replace(/.*\//, ""), href: undefined, pages: 0 });
      if (inline.kind === "break") open = undefined;
      if (inline.kind !== "text" && inline.kind !== "math") continue;
      const text = inline.kind === "text" ? inline.text : inline.tex;
      const href = inline.kind === "text" ? inline.marks.href : undefined;
      if (open && open.href === href) open.text += text;
      else {
        open = { text, key: "", href, pages: 0 };
        runs.push(open);
      }
    }
  }
  for (const run of runs) run.key ||= essence(run.text);
  return runs.filter(({ key }) => key !== "");
}

export const sizeOf = ({ text, key }: Run) => (text === "" ? IMAGE_SIZE : key.length);

export const sumOf = <T>(list: readonly T[], measure: (entry: T) => number) =>
  list.reduce((sum, entry) => sum + measure(entry), 0);

/** Navigation names this page and its neighbours, often without a link. */
function titlesOn(page: Page): Set<string> {
  const linked = [...page.named("link"), ...page.named("a")].map(({ attribs }) => attribs.title ?? "");
  return new Set([headlineOf(page).title, ...linked].map(essence));
}

function stampIn({ kind, text }: Block): string | undefined {
  if (kind === "code" || text.length > MAX_STAMP_CHARS) return undefined;
  return (COPYRIGHT.exec(text) ?? LAST_CHANGE.exec(text))?.[0];
}

function lineOf(block: Block, runs: Run[], titles: ReadonlySet<string>, isExtracted: boolean): Line {
  const isOwn = ({ text, key, href, pages }: Run) =>
    text !== "" && href === undefined && pages < MIN_REPEATS && !titles.has(key);
  const letters = sumOf(runs.filter(isOwn), sizeOf);
  const stamp = stampIn(block);
  const isDateLine = () =>
    block.kind === "paragraph" && block.text.length <= MAX_DATE_LINE_CHARS && findDate(block.text) !== undefined;
  const own = letters === 0 || stamp || isDateLine() ? 0 : (letters * weightedLength(block)) / (block.text.length || 1);
  return {
    block,
    runs,
    size: sumOf(runs, sizeOf),
    linked: sumOf(runs, (run) => (run.href === undefined ? 0 : sizeOf(run))),
    own,
    isProse: block.kind === "code" ? own > 0 : block.kind !== "heading" && own >= MIN_PROSE_SIZE,
    stamp,
    isExtracted,
  };
}

/** On a short page, a menu's few sentences can outweigh the text, and then the layout does not prune it. */
function isInMenu(region: Region | undefined): boolean {
  if (!region) return false;
  const isMenu = region.role === "aside" && region.linkChars * 2 > region.chars && region.prose * 2 < region.chars;
  return isMenu || isInMenu(region.parent);
}

/** What the markup calls furniture counts only on a page that has no other prose. */
function textOf(page: Page, lines: readonly Line[], trustsExtractors: boolean): Reading["text"] {
  const { ofBlock } = layoutOf(page);
  const isPlain = (line: Line, at: number) =>
    line.isProse && !ofBlock[at]?.pruned && !isInMenu(ofBlock[at]) && (line.isExtracted || !trustsExtractors);
  const isText = lines.some(isPlain) ? isPlain : (line: Line) => line.isProse && line.isExtracted;
  const start = lines.findIndex(isText);
  return start < 0 ? undefined : { start, end: lines.findLastIndex(isText) + 1 };
}

/** A heading that many pages have is the site's name. */
function headlineIn(page: Page, lines: readonly Line[], text: Reading["text"]): number | undefined {
  const { ofBlock } = layoutOf(page);
  const { heading, title } = headlineOf(page);
  const opening = lines.slice(0, text?.start);
  const isOwn = ({ runs }: Line) => runs.some(({ pages }) => pages < MIN_REPEATS);
  const isHeading = ({ block, linked }: Line, index: number) =>
    block.kind === "heading" && linked === 0 && ofBlock[index]?.pruned !== "aside";
  return [
    opening.findIndex((line) => line.block === heading && isOwn(line)),
    opening.findIndex((line, index) => isHeading(line, index) && isOwn(line)),
    opening.findLastIndex(
      ({ block, linked }) => linked === 0 && title !== "" && essence(block.text) === essence(title),
    ),
  ].find((index) => index >= 0);
}

/** With `trustsExtractors`, only what they take can be a page's text. Pages with the same text count once. */
export function readPages(given: readonly SampledPage[], trustsExtractors: boolean): Reading[] {
  const sample = [...new Map(given.map((one) => [one.page.blocks.map(({ text }) => text).join("\n"), one])).values()];
  const runs = sample.map(({ page }) => page.blocks.map(runsOf));
  const pagesWith = new Map<string, number>();
  for (const own of runs)
    for (const key of new Set(own.flat().map((run) => run.key))) pagesWith.set(key, (pagesWith.get(key) ?? 0) + 1);
  for (const run of runs.flat(2)) run.pages = pagesWith.get(run.key) ?? 0;
  return sample.map(({ page, extracted }, number) => {
    const titles = titlesOn(page);
    const lines = page.blocks.map((block, at) => lineOf(block, runs[number]?.[at] ?? [], titles, extracted.has(block)));
    const text = textOf(page, lines, trustsExtractors);
    const { regions, byElement } = layoutOf(page);
    return { page, lines, regions, byElement, text, headline: headlineIn(page, lines, text) };
  });
}

/** A region of one sampled page. */
export interface Sighting {
  reading: Reading;
  region: Region;
}

export const linesOf = ({ reading, region }: Sighting) => reading.lines.slice(region.start, region.end);

/** Whether the extractor took all of the region's text. */
export function isExtracted(sighting: Sighting): boolean {
  const lines = linesOf(sighting).filter(({ block }) => block.text !== "");
  return lines.length > 0 && lines.every((line) => line.isExtracted);
}

/** `above` the headline, `opening` between that and the text, `within` the text, or `below` it. */
export type Place = "above" | "opening" | "within" | "below";

/** Nothing on a page without prose, unless the region is above the headline. */
export function placeOf({ reading: { headline, text, lines }, region: { start, end } }: Sighting): Place | undefined {
  if (headline !== undefined && end <= headline) return "above";
  if (!text) return undefined;
  if (end <= text.start) return "opening";
  // A licence's terms may follow the notice of copyright, and read like the page's text.
  const isClosingNotice = start > text.start && end >= text.end && lines[start]?.stamp !== undefined;
  return start >= text.end || isClosingNotice ? "below" : "within";
}
