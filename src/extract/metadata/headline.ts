import { startOf } from "../../core/well-formed.ts";
import { type Block, linkShare } from "../../html/block.ts";
import type { Page } from "../../html/page.ts";
import { closest, collapse, textPieces } from "../../html/tree.ts";
import { essence } from "../words.ts";
import { linkedTexts, plainText } from "./json-ld.ts";
import { metaValues } from "./meta-tags.ts";
import { isSiteName } from "./site.ts";

export const MAX_TITLE_CHARS = 400;
const MAX_HEADINGS = 300;
/** A hyphen or a dash parts a title only with spaces around it. */
export const SEPARATOR = /\s+(?:[-–—·•»«>/~]|::|--)\s+|\s*[|｜]\s*|(?<=\p{Script=Han})(?:_|--?)(?=\p{Script=Han})/gu;

/** A manual's title may leave out its heading's number, as in "4.2 Ranges", and add the manual's name in brackets. */
const SECTION_NUMBER = /^(?:\d+|[A-Z](?=\.\d))(?:\.\d+)*\.?\s+/;
const BRACKETED_ENDING = /\s\(.*\)$/;

export function documentTitle(page: Page): string {
  const title = page.named("title").find((element) => !closest(element, ({ name }) => name === "svg"));
  return title ? collapse(textPieces(title).join("")) : "";
}

/** Every run of consecutive parts of a title, longest first: `A - B | C` gives itself, `A - B`, `B | C`, `A`… */
export function runsOf(title: string): string[] {
  const separators = [...title.matchAll(SEPARATOR)].slice(0, 8);
  const starts = [0, ...separators.map((found) => found.index + found[0].length)];
  const ends = [...separators.map((found) => found.index), title.length];
  return starts
    .flatMap((start) => ends.filter((end) => end > start).map((end) => title.slice(start, end)))
    .sort((a, b) => b.length - a.length);
}

export function withoutSiteName(page: Page, title: string): string {
  const [, prefix, rest] = /^([^:]+): (.+)/.exec(title) ?? [];
  if (prefix && rest && isSiteName(page, prefix)) return rest;
  const separators = [...title.matchAll(SEPARATOR)];
  const [first, last] = [separators[0], separators.at(-1)];
  if (!first || !last) return title;
  for (const found of separators)
    if (isSiteName(page, title.slice(found.index + found[0].length))) return title.slice(0, found.index);
  if (isSiteName(page, title.slice(0, first.index))) return title.slice(first.index + first[0].length);
  // A bar is never part of a headline, but a dash may be.
  const bar = separators.find((found) => /[|｜]/.test(found[0]));
  return bar && bar.index * 2 >= title.length ? title.slice(0, bar.index) : title;
}

/** The heading that a declared title also holds, as a whole or between separators. */
function confirmedHeading(page: Page, headings: Block[], declared: string[]): Block | undefined {
  const titles = declared.flatMap((title) => [title, title.replace(BRACKETED_ENDING, "")]);
  const runs = new Set(titles.flatMap(runsOf).map(essence));
  runs.delete("");
  const isDeclared = (text: string) => runs.has(essence(text)) || runs.has(essence(text.replace(SECTION_NUMBER, "")));
  const confirmed = headings.filter(({ text }) => isDeclared(text) && !isSiteName(page, text));
  const weight = (heading: Block) => heading.text.length * (heading.kind === "heading" && heading.level === 1 ? 2 : 1);
  return confirmed.reduce<Block | undefined>(
    (best, heading) => (best && weight(best) >= weight(heading) ? best : heading),
    undefined,
  );
}

function readHeadline(page: Page): { title: string; heading?: Block | undefined } {
  const declared = [
    ...linkedTexts(page, "headline"),
    ...metaValues(page, "og:title", "twitter:title").map(plainText),
    documentTitle(page),
  ]
    .map((title) => startOf(title, MAX_TITLE_CHARS))
    .filter(Boolean);
  const headings = page.blocks
    .filter((block) => block.kind === "heading" && block.text.length <= MAX_TITLE_CHARS)
    .slice(0, MAX_HEADINGS);
  const topLevel = headings.filter(
    (block) => block.kind === "heading" && block.level === 1 && !isSiteName(page, block.text),
  );
  const confirmed = confirmedHeading(page, headings, declared);
  const stated = declared.map((title) => withoutSiteName(page, title)).find((title) => !isSiteName(page, title));
  const heading = confirmed ?? topLevel.find((block) => linkShare(block) < 0.5) ?? topLevel[0];
  return { title: collapse(confirmed?.text ?? stated ?? heading?.text ?? declared[0] ?? ""), heading };
}

/** A first guess at the title, made without a model, and the heading that shows it. Models measure places from there. */
export function headlineOf(page: Page): { title: string; heading?: Block | undefined } {
  return page.derive(readHeadline);
}
