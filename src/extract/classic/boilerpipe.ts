// Boilerpipe (Kohlschütter, Fankhauser and Nejdl, 2010): small decision trees over a block's words, links and text
// density and those of its two neighbours, followed by a few filters.
import { type Block, linkShare } from "../../html/block.ts";
import type { Page } from "../../html/page.ts";
import { parentElement } from "../../html/tree.ts";
import { headlineOf } from "../metadata/headline.ts";
import { wordsOf } from "../words.ts";

interface BlockRun {
  blocks: Block[];
  words: number;
  links: number;
  /** Words to a full line, when the text is wrapped at `LINE_CHARS`. */
  density: number;
  depth: number;
  isContent: boolean;
}

type ContentRule = (previous: BlockRun, run: BlockRun, next: BlockRun) => boolean;

const LINE_CHARS = 80;
const NOTHING: BlockRun = { blocks: [], words: 0, links: 0, density: 0, depth: 0, isContent: false };

function densityOf(text: string): number {
  const lines = [0];
  let used = 0;
  for (const word of text.split(/\s+/)) {
    used += word.length + 1;
    if (used > LINE_CHARS) {
      lines.push(0);
      used = word.length;
    }
    (lines[lines.length - 1] as number)++;
  }
  const full = lines.length > 1 ? lines.slice(0, -1) : lines;
  return full.reduce((sum, words) => sum + words, 0) / full.length;
}

function runsOf(page: Page): BlockRun[] {
  return page.blocks
    .filter(({ text }) => text !== "")
    .map((block) => {
      let depth = 0;
      for (let outer = parentElement(block.element); outer; outer = parentElement(outer)) depth++;
      return {
        blocks: [block],
        words: wordsOf(block.text).length,
        links: linkShare(block),
        density: densityOf(block.text),
        depth,
        isContent: false,
      };
    });
}

function classified(runs: BlockRun[], rule: ContentRule): BlockRun[] {
  return runs.map((run, index) => ({
    ...run,
    isContent: rule(runs[index - 1] ?? NOTHING, run, runs[index + 1] ?? NOTHING),
  }));
}

const byWords: ContentRule = (previous, run, next) => {
  if (run.links > 1 / 3) return false;
  return previous.links <= 5 / 9
    ? run.words > 16 || next.words > 15 || previous.words > 4
    : run.words > 40 || next.words > 17;
};

const byDensity: ContentRule = (previous, run, next) => {
  if (run.links > 1 / 3) return false;
  if (previous.links > 5 / 9) return next.density > 11;
  return run.density <= 9 ? next.density > 10 || previous.density > 4 : next.density > 0;
};

/** The tree that was trained on the Canola corpus. */
const byCanola: ContentRule = (previous, run, next) => {
  if ((run.links > 0 && next.words > 11) || run.words > 19) return true;
  return (
    next.words > 6 &&
    next.links === 0 &&
    previous.links === 0 &&
    (run.words > 6 || previous.words > 7 || next.words > 19)
  );
};

function fused(runs: BlockRun[], belongTogether: (earlier: BlockRun, later: BlockRun) => boolean): BlockRun[] {
  const joined: BlockRun[] = [];
  for (const run of runs) {
    const last = joined.at(-1);
    if (!last || !belongTogether(last, run)) joined.push({ ...run, blocks: [...run.blocks] });
    else {
      last.links = (last.links * last.words + run.links * run.words) / (last.words + run.words || 1);
      last.words += run.words;
      last.depth = Math.min(last.depth, run.depth);
      last.blocks.push(...run.blocks);
    }
  }
  return joined;
}

const adjacentContent = (runs: BlockRun[]) => fused(runs, (earlier, later) => earlier.isContent && later.isContent);
const contentOf = (runs: BlockRun[]) => runs.filter(({ isContent }) => isContent);
const largestOf = (runs: BlockRun[]) => runs.reduce((best, run) => (run.words > best.words ? run : best), NOTHING);

const END_OF_TEXT =
  /^(?:comments|\d+ (?:comments|users responded in)|© reuters|please rate this|post a comment)|what you think\.\.\.|add (?:your )?comment|reader views|have your say|reader comments/i;
const MAX_END_MARK_WORDS = 15;
const MIN_WORDS_BEFORE_END = 60;
/** Other runs this long, at the largest one's depth, are parts of the same text. */
const MIN_PART_WORDS = 100;

function beforeComments(runs: BlockRun[]): BlockRun[] {
  let words = 0;
  const end = runs.findIndex((run) => {
    if (run.isContent && run.density >= 9) words += run.words;
    return (
      words >= MIN_WORDS_BEFORE_END && run.words < MAX_END_MARK_WORDS && END_OF_TEXT.test(run.blocks[0]?.text ?? "")
    );
  });
  return end < 0 ? runs : runs.slice(0, end);
}

function articleRuns(page: Page): BlockRun[] {
  const all = adjacentContent(beforeComments(classified(runsOf(page), byWords)));
  const largest = largestOf(contentOf(all));
  const headline = all.findIndex(({ blocks }) => blocks.includes(headlineOf(page).heading as Block));
  const isAfterHeadline = (index: number) => headline >= 0 && index >= headline && index < all.indexOf(largest);
  return all.filter(
    (run, index) =>
      run.isContent &&
      (run === largest || isAfterHeadline(index) || (run.words >= MIN_PART_WORDS && run.depth === largest.depth)),
  );
}

const MODES = {
  article: articleRuns,
  default: (page: Page) =>
    contentOf(
      classified(
        fused(runsOf(page), (earlier, later) => earlier.density === later.density),
        byDensity,
      ),
    ),
  canola: (page: Page) => contentOf(classified(runsOf(page), byCanola)),
  largest: (page: Page) => [largestOf(contentOf(adjacentContent(classified(runsOf(page), byWords))))],
};

export function boilerpipe(mode: keyof typeof MODES): (page: Page) => Block[] {
  return (page) => MODES[mode](page).flatMap(({ blocks }) => blocks);
}
