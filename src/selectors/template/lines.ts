// Measures each block of a sampled page: how much of it is the page's own, and how much is links or is repeated.
import { findDate } from "../../extract/metadata/date-text/find-date.ts";
import { headlineOf } from "../../extract/metadata/headline.ts";
import { weightedLength } from "../../extract/trafilatura/regions.ts";
import { essence } from "../../extract/words.ts";
import { type Block, type Inline, inlinesOf } from "../../html/block.ts";
import type { Page } from "../../html/page.ts";
import { sumOf, tally } from "../counting.ts";

export interface ExtractedPage {
  page: Page;
  /** The page's blocks that the generic extractors take. */
  extracted: ReadonlySet<Block>;
}

/** A stretch of a block's text that is one link or has none; or else an image, which has no text. */
export interface TextRun {
  text: string;
  /** What it is compared by: its letters and digits, or an image's file name. */
  key: string;
  href: string | undefined;
  /** How many of the sampled pages have it. */
  pages: number;
}

/** One of a page's blocks. Sizes are in letters and digits. */
export interface PageLine {
  block: Block;
  runs: TextRun[];
  size: number;
  /** The size of its links. */
  linked: number;
  /** The size of what is no link, no date, no page's title, and not on several other pages. */
  own: number;
  /** It is code, or a sentence or so, of the page's own. */
  isProse: boolean;
  /** The words that make it a notice of copyright or of the page's last change. */
  stamp: string | undefined;
  isExtracted: boolean;
}

/** Text counts as repeated once this many pages have it. */
export const MIN_REPEATS = 3;
const MIN_PROSE_SIZE = 45;
const MAX_DATE_LINE_CHARS = 100;
const MAX_STAMP_CHARS = 600;
/** An image counts as so many letters. */
const IMAGE_SIZE = 3;
const COPYRIGHT = /Copyright(?= ?(?:©|\(c\)|\d{4}))|©(?= ?\d{4})/i;
export const LAST_CHANGE =
  /(?<=^(?:This \w+ (?:was )?|Page )?)(?:last (?:modified|updated?|changed|edited)|generated (?:on|by))\b/i;

export const sizeOf = ({ text, key }: TextRun) => (text === "" ? IMAGE_SIZE : key.length);

/** Whether some of the line is on too few pages to count as repeated. */
export const differsByPage = ({ runs }: PageLine) => runs.some(({ pages }) => pages < MIN_REPEATS);

type UncountedRun = Omit<TextRun, "pages">;

/** The text of an inline, with its link. Undefined for an image or a line break. */
function pieceOf(inline: Inline): Pick<TextRun, "text" | "href"> | undefined {
  if (inline.kind === "text") return { text: inline.text, href: inline.marks.href };
  return inline.kind === "math" ? { text: inline.tex, href: undefined } : undefined;
}

function runsOfInlines(inlines: readonly Inline[]): UncountedRun[] {
  const runs: UncountedRun[] = [];
  let open: UncountedRun | undefined;
  for (const inline of inlines) {
    if (inline.kind === "image") runs.push({ text: "", key: inline.src.replace(/.*\//, ""), href: undefined });
    if (inline.kind === "break") open = undefined;
    const piece = pieceOf(inline);
    if (!piece) continue;
    if (!open || open.href !== piece.href) {
      open = { text: "", key: "", href: piece.href };
      runs.push(open);
    }
    open.text += piece.text;
  }
  return runs;
}

function runsOf(block: Block): UncountedRun[] {
  const code = block.kind === "code" ? [{ text: block.text, key: "", href: undefined }] : [];
  const cells = block.kind === "row" ? block.cells.map((cell) => cell.inlines) : [inlinesOf(block)];
  return [...code, ...cells.flatMap(runsOfInlines)]
    .map((run) => ({ ...run, key: run.key || essence(run.text) }))
    .filter(({ key }) => key !== "");
}

/** The titles of this page and of those that it links to. Navigation names them, often without a link. */
function titlesOn(page: Page): Set<string> {
  const linked = [...page.named("link"), ...page.named("a")].map(({ attribs }) => attribs.title ?? "");
  return new Set([headlineOf(page).title, ...linked].map(essence));
}

function stampIn({ kind, text }: Block): string | undefined {
  if (kind === "code" || text.length > MAX_STAMP_CHARS) return undefined;
  return (COPYRIGHT.exec(text) ?? LAST_CHANGE.exec(text))?.[0];
}

const isDateLine = ({ kind, text }: Block) =>
  kind === "paragraph" && text.length <= MAX_DATE_LINE_CHARS && findDate(text) !== undefined;

function ownSizeOf(block: Block, runs: TextRun[], titles: ReadonlySet<string>): number {
  const isOwn = ({ text, key, href, pages }: TextRun) =>
    text !== "" && href === undefined && pages < MIN_REPEATS && !titles.has(key);
  const letters = sumOf(runs.filter(isOwn), sizeOf);
  if (letters === 0 || isDateLine(block)) return 0;
  // A character of Chinese or Japanese counts for more than a letter.
  return (letters * weightedLength(block)) / (block.text.length || 1);
}

function lineOf(block: Block, runs: TextRun[], titles: ReadonlySet<string>, isExtracted: boolean): PageLine {
  const stamp = stampIn(block);
  const own = stamp ? 0 : ownSizeOf(block, runs, titles);
  const links = runs.filter(({ href }) => href !== undefined);
  const isProse = block.kind === "code" ? own > 0 : block.kind !== "heading" && own >= MIN_PROSE_SIZE;
  return { block, runs, size: sumOf(runs, sizeOf), linked: sumOf(links, sizeOf), own, isProse, stamp, isExtracted };
}

/** Each page with its lines, one for each of its blocks. */
export function measureLines(sample: readonly ExtractedPage[]): { page: Page; lines: PageLine[] }[] {
  const pages = sample.map(({ page, extracted }) => ({
    page,
    blocks: page.blocks.map((block) => ({ block, runs: runsOf(block), isExtracted: extracted.has(block) })),
  }));
  const keysByPage = pages.map(({ blocks }) => new Set(blocks.flatMap(({ runs }) => runs.map(({ key }) => key))));
  const pagesWith = tally(keysByPage.flatMap((keys) => [...keys]));
  const counted = (run: UncountedRun) => ({ ...run, pages: pagesWith.get(run.key) ?? 0 });
  return pages.map(({ page, blocks }) => {
    const titles = titlesOn(page);
    const lines = blocks.map(({ block, runs, isExtracted }) => lineOf(block, runs.map(counted), titles, isExtracted));
    return { page, lines };
  });
}
