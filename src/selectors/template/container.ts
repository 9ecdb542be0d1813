// Finds the element that holds all of a page's own text, and little else that would stay.
import type { Element } from "domhandler";
import { layoutOf, type Region } from "../../extract/trafilatura/regions.ts";
import { selectorOf } from "../custom-fields.ts";
import type { Site } from "./furniture.ts";
import { containerSelectors } from "./names.ts";
import { type Line, MIN_REPEATS, type Reading, sumOf } from "./readings.ts";

const MIN_OWN_SIZE = 15;
const MIN_LISTED_LINKS = 3;
/** Losing a letter of the text is this many times worse than keeping a letter of something else. */
const LOSS_WEIGHT = 20;
/** Parts of a document rather than of the site: the next page may have two, or one within something else. */
const DOCUMENT_PART =
  /[.#](?:(?:sub)*(?:section|sect|refsect|chapter|appendix)[\w-]*|refentry|part|preface|book|paragraph|textblock|preamble)$/i;
const CONTAINER_NAME = /content|main|body|article|entry|story|text|prose|markdown/i;

const differs = ({ runs }: Line) => runs.some(({ pages }) => pages < MIN_REPEATS);

/** For each line: above zero if the container should hold it, below zero if it should not. */
function worthsOf(reading: Reading, removed: ReadonlySet<Line>, { isEditorial }: Site): number[] {
  const { lines, regions, text, headline, page } = reading;
  const { ofBlock } = layoutOf(page);
  const top = headline ?? text?.start ?? 0;
  const isNeeded = (line: Line, at: number) => {
    if (removed.has(line) || at === headline) return false;
    if (text && at >= text.start && at < text.end) return line.own > 0;
    if (isEditorial) return line.isExtracted && line.own >= MIN_OWN_SIZE && text !== undefined && at >= text.end;
    return at > top && line.own >= MIN_OWN_SIZE && !ofBlock[at]?.pruned;
  };
  const needed = lines.map(isNeeded);
  const first = needed.indexOf(true);
  const last = needed.lastIndexOf(true);
  const around = regions.findLast(({ start, end }) => start <= Math.min(top, first) && last < end);
  const tail = lines.slice(last + 1, isEditorial ? 0 : around?.end).filter((line) => !removed.has(line));
  // A closing section or list of links, such as "See also", is content although none of its words are the page's own.
  const isOwnLink = (line: Line) => line.linked > 0 && differs(line);
  const isTailContent = tail[0]?.block.kind === "heading" || tail.filter(isOwnLink).length >= MIN_LISTED_LINKS;
  return lines.map((line, at) => {
    if (removed.has(line) || at === headline) return 0;
    if (needed[at]) return line.own * LOSS_WEIGHT;
    const isAmongText = at > first && at < last;
    const isBesideText = !isEditorial && at > top && at < (around?.end ?? 0) && !ofBlock[at]?.pruned;
    const belongs = at > last ? isTailContent : line.linked === 0 && differs(line);
    return isAmongText || (isBesideText && belongs) ? line.size : -line.size;
  });
}

/** An id or a name for content outlasts a redesign better than a layout's wrapper does. */
const clumsiness = (css: string) =>
  Number(!CONTAINER_NAME.test(css.replace(/.* /, ""))) + css.split(" > ").length + css.length / 100;

/** One selector for all the pages, which is `body` if they have no element of their own for the text. */
export function learnContainer(readings: readonly Reading[], removed: ReadonlySet<Line>, site: Site): string {
  const worths = readings.map((reading) => worthsOf(reading, removed, site));
  const nominees = readings.flatMap(({ regions, text }) =>
    regions
      .filter(
        ({ start, end }) => text && Math.min(end, text.end) - Math.max(start, text.start) > (text.end - text.start) / 2,
      )
      .flatMap(({ element }) => containerSelectors(element)),
  );
  const pagesWith = new Map<string, number>();
  for (const css of nominees) pagesWith.set(css, (pagesWith.get(css) ?? 0) + 1);
  const withText = readings.filter(({ text }) => text).length;
  const ranked = [...pagesWith]
    .filter(([css, pages]) => pages * 2 > withText && !DOCUMENT_PART.test(css))
    .flatMap(([css]) => {
      const regions = readings.map((reading) => onlyMatch(css, reading));
      if (regions.includes(undefined)) return [];
      const sumWithin = (measure: (page: number, start: number, end: number) => number) =>
        sumOf([...regions.entries()], ([page, region]) => measure(page, region?.start ?? 0, region?.end ?? 0));
      return {
        css,
        worth: sumWithin((page, start, end) => sumOf(worths[page]?.slice(start, end) ?? [], (worth) => worth)),
        toRemove: sumWithin(
          (page, start, end) => readings[page]?.lines.slice(start, end).filter((line) => removed.has(line)).length ?? 0,
        ),
      };
    })
    .sort((a, b) => b.worth - a.worth || a.toRemove - b.toRemove || clumsiness(a.css) - clumsiness(b.css));
  return ranked[0]?.css ?? "body";
}

/** `custom` reads only the first match, so a selector with a second would cut the text. */
function onlyMatch(css: string, { page, byElement }: Reading): Region | undefined {
  const matches = selectorOf(css).select(page.document, 2) as Element[];
  return matches.length === 1 ? byElement.get(matches[0] as Element) : undefined;
}
