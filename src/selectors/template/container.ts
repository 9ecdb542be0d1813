// Finds the container: the element that holds all of a page's own text, and little else that would stay.
// Each line gets a worth, above zero if the container should hold it. The selector whose elements are worth most wins.
import type { Element } from "domhandler";
import { layoutOf, type Region } from "../../extract/trafilatura/regions.ts";
import { countOf, sumOf, tally } from "../counting.ts";
import { selectorOf } from "../custom-fields.ts";
import { differsByPage, type PageLine } from "./lines.ts";
import { containerSelectors } from "./names.ts";
import type { ComparedPage, LineSpan } from "./readings.ts";

/** Outside the text's span, a line needs this much of its own to count as text. */
const MIN_OWN_SIZE = 15;
const MIN_LISTED_LINKS = 3;
/** Losing a letter of the text is this many times worse than keeping a letter of something else. */
const LOSS_WEIGHT = 20;
/** So many characters make a selector as clumsy as one more step does. */
const CHARS_PER_STEP = 100;
/** Parts of a document rather than of the site: the next page may have two, or one within something else. */
const DOCUMENT_PART =
  /[.#](?:(?:sub)*(?:section|sect|refsect|chapter|appendix)[\w-]*|refentry|part|preface|book|paragraph|textblock|preamble)$/i;
const CONTAINER_NAME = /content|main|body|article|entry|story|text|prose|markdown/i;

/** The index of the line that a page's own part begins with. */
const topOf = ({ headline, text }: ComparedPage) => headline ?? text?.start ?? 0;

const isInFurniture = ({ page }: ComparedPage, index: number) => Boolean(layoutOf(page).ofBlock[index]?.pruned);

/** Whether the line is text that the container must not lose. */
function isNeeded(reading: ComparedPage, index: number, isEditorial: boolean): boolean {
  const { own, isExtracted } = reading.lines[index] as PageLine;
  const { text } = reading;
  if (text && index >= text.start && index < text.end) return own > 0;
  if (own < MIN_OWN_SIZE) return false;
  if (isEditorial) return isExtracted && text !== undefined && index >= text.end;
  return index > topOf(reading) && !isInFurniture(reading, index);
}

/** A closing section or list of links, such as "See also", is content although none of its words are the page's own. */
function isClosingSection(lines: PageLine[]): boolean {
  const ownLinks = countOf(lines, (line) => line.linked > 0 && differsByPage(line));
  return lines[0]?.block.kind === "heading" || ownLinks >= MIN_LISTED_LINKS;
}

/** Gives a test for a manual's lines before and after those that it needs: whether one is content all the same. */
function besideTextTest(reading: ComparedPage, first: number, last: number, removed: ReadonlySet<PageLine>) {
  const top = topOf(reading);
  // The innermost region around both the headline and the needed lines.
  const around = reading.regions.findLast(({ start, end }) => start <= Math.min(top, first) && last < end);
  const tail = reading.lines.slice(last + 1, around?.end).filter((line) => !removed.has(line));
  const isTailContent = isClosingSection(tail);
  return (line: PageLine, index: number) => {
    const isWithinReach = index > top && index < (around?.end ?? 0) && !isInFurniture(reading, index);
    return isWithinReach && (index > last ? isTailContent : line.linked === 0 && differsByPage(line));
  };
}

/** For each line: above zero if the container should hold it, below zero if it should not. */
function worthsOf(reading: ComparedPage, removed: ReadonlySet<PageLine>, isEditorial: boolean): number[] {
  // The headline and the removed lines stay out of the content wherever they are.
  const isIndifferent = (line: PageLine, index: number) => removed.has(line) || index === reading.headline;
  const needed = reading.lines.map(
    (line, index) => !isIndifferent(line, index) && isNeeded(reading, index, isEditorial),
  );
  const first = needed.indexOf(true);
  const last = needed.lastIndexOf(true);
  const belongsBesideText = isEditorial ? () => false : besideTextTest(reading, first, last, removed);
  return reading.lines.map((line, index) => {
    if (isIndifferent(line, index)) return 0;
    if (needed[index]) return line.own * LOSS_WEIGHT;
    const isAmongText = index > first && index < last;
    return isAmongText || belongsBesideText(line, index) ? line.size : -line.size;
  });
}

function holdsMostOf(text: LineSpan, region: LineSpan): boolean {
  const sharedLines = Math.min(region.end, text.end) - Math.max(region.start, text.start);
  return sharedLines > (text.end - text.start) / 2;
}

/** The selectors for the elements around a page's text that most pages have. */
function candidatesOn(readings: readonly ComparedPage[]): string[] {
  const holders = readings.flatMap(({ regions, text }) =>
    regions.filter((region) => text && holdsMostOf(text, region)),
  );
  const counts = tally(holders.flatMap(({ element }) => containerSelectors(element)));
  const pagesWithText = countOf(readings, ({ text }) => text);
  return [...counts]
    .filter(([css, count]) => count * 2 > pagesWithText && !DOCUMENT_PART.test(css))
    .map(([css]) => css);
}

/** `custom` reads only the first match, so a selector with a second would cut the text. */
function onlyMatch(css: string, { page, byElement }: ComparedPage): Region | undefined {
  const matches = selectorOf(css).select(page.document, 2) as Element[];
  return matches.length === 1 ? byElement.get(matches[0] as Element) : undefined;
}

/** An id or a name for content outlasts a redesign better than a layout's wrapper does. */
function clumsinessOf(css: string): number {
  const lastStep = css.replace(/.* /, "");
  const lacksName = CONTAINER_NAME.test(lastStep) ? 0 : 1;
  return lacksName + css.split(" > ").length + css.length / CHARS_PER_STEP;
}

/** One selector for all the pages, which is `body` if they have no element of their own for the text. */
export function learnContainer(
  readings: readonly ComparedPage[],
  removed: ReadonlySet<PageLine>,
  isEditorial: boolean,
): string {
  const pages = readings.map((reading) => ({ reading, worths: worthsOf(reading, removed, isEditorial) }));
  const rated = candidatesOn(readings).flatMap((css) => {
    const rating = { css, worth: 0, linesToRemove: 0, clumsiness: clumsinessOf(css) };
    for (const { reading, worths } of pages) {
      const region = onlyMatch(css, reading);
      if (!region) return [];
      rating.worth += sumOf(worths.slice(region.start, region.end), (worth) => worth);
      rating.linesToRemove += countOf(reading.lines.slice(region.start, region.end), (line) => removed.has(line));
    }
    return rating;
  });
  rated.sort((a, b) => b.worth - a.worth || a.linesToRemove - b.linesToRemove || a.clumsiness - b.clumsiness);
  return rated[0]?.css ?? "body";
}
