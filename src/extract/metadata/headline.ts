// A first guess at the title, made by rules alone. Extractors and models measure places on the page from its heading.
import { startOf } from "../../core/well-formed.ts";
import { type Block, linkShare } from "../../html/block.ts";
import type { Page } from "../../html/page.ts";
import { closest, collapse, textPieces } from "../../html/tree.ts";
import { matchesOf } from "../matches.ts";
import { essence } from "../words.ts";
import { linkedTexts, plainText } from "./markup/json-ld.ts";
import { metaValues } from "./markup/meta-tags.ts";
import { isSiteName } from "./site.ts";

export const MAX_TITLE_CHARS = 400;
const MAX_HEADINGS = 300;
const MAX_SEPARATORS = 8;
/** Among the headings that a declared title confirms, the longest wins, and an `<h1>` counts this many times. */
const H1_WEIGHT = 2;
const MOSTLY_LINKS = 0.5;

export const BAR = /[|｜]/;
/** What parts a title from the site's name. A hyphen or a dash does so only between spaces or Chinese signs. */
export const SEPARATOR = /\s+(?:[-–—·•»«>/~]|::|--)\s+|\s*[|｜]\s*|(?<=\p{Script=Han})(?:_|--?)(?=\p{Script=Han})/gu;

/** A manual's title may leave out its heading's number, as in "4.2 Ranges", and add the manual's name in brackets. */
const SECTION_NUMBER = /^(?:\d+|[A-Z](?=\.\d))(?:\.\d+)*\.?\s+/;
const BRACKETED_ENDING = /\s\(.*\)$/;

interface Headline {
  title: string;
  /** The heading that shows the title, or else the page's likeliest `<h1>`. */
  heading?: Block | undefined;
}

const isH1 = (block: Block) => block.kind === "heading" && block.level === 1;

function readDocumentTitle(page: Page): string {
  const title = page.named("title").find((element) => !closest(element, ({ name }) => name === "svg"));
  return title ? collapse(textPieces(title).join("")) : "";
}

/** The text of the `<title>`. An SVG image may have one too, which is not the page's. */
export const documentTitle = (page: Page) => page.derive(readDocumentTitle);

/** Every run of consecutive parts of a title, longest first: `A - B | C` gives itself, `A - B`, `B | C`, `A`… */
export function runsOf(title: string): string[] {
  const separators = matchesOf(SEPARATOR, title, MAX_SEPARATORS);
  const starts = [0, ...separators.map((found) => found.index + found[0].length)];
  const ends = [...separators.map((found) => found.index), title.length];
  const runs: string[] = [];
  for (const start of starts) for (const end of ends) if (end > start) runs.push(title.slice(start, end));
  return runs.sort((a, b) => b.length - a.length);
}

/** "Headline" of "Site: Headline", "Headline - Site" or "Site - Headline". */
export function withoutSiteName(page: Page, title: string): string {
  const [, prefix, rest] = /^([^:]+): (.+)/.exec(title) ?? [];
  if (prefix && rest && isSiteName(page, prefix)) return rest;
  const splits = matchesOf(SEPARATOR, title).map((found) => ({
    before: title.slice(0, found.index),
    separator: found[0],
    after: title.slice(found.index + found[0].length),
  }));
  const atSiteName = splits.find(({ after }) => isSiteName(page, after));
  if (atSiteName) return atSiteName.before;
  const [first] = splits;
  if (first && isSiteName(page, first.before)) return first.after;
  // A dash may be part of a headline, but a bar never is. The headline is before the bar if that is the longer side.
  const atBar = splits.find(({ separator }) => BAR.test(separator));
  return atBar && atBar.before.length >= title.length / 2 ? atBar.before : title;
}

/** The heading that a declared title also holds, as a whole or between separators. */
function confirmedHeading(page: Page, headings: Block[], declared: string[]): Block | undefined {
  const titles = new Set([...declared, ...declared.map((title) => title.replace(BRACKETED_ENDING, ""))]);
  const runs = new Set<string>();
  for (const title of titles) for (const run of runsOf(title)) runs.add(essence(run));
  runs.delete("");
  const isDeclared = (text: string) =>
    runs.has(essence(text)) || (SECTION_NUMBER.test(text) && runs.has(essence(text.replace(SECTION_NUMBER, ""))));
  const confirmed = headings.filter(({ text }) => isDeclared(text) && !isSiteName(page, text));
  const weight = (heading: Block) => heading.text.length * (isH1(heading) ? H1_WEIGHT : 1);
  return confirmed.sort((a, b) => weight(b) - weight(a))[0];
}

function readHeadline(page: Page): Headline {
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
  const topLevel = headings.filter((block) => isH1(block) && !isSiteName(page, block.text));
  const confirmed = confirmedHeading(page, headings, declared);
  const bareTitle = () =>
    declared.map((title) => withoutSiteName(page, title)).find((title) => !isSiteName(page, title));
  const heading = confirmed ?? topLevel.find((block) => linkShare(block) < MOSTLY_LINKS) ?? topLevel[0];
  return { title: collapse(confirmed?.text ?? bareTitle() ?? heading?.text ?? declared[0] ?? ""), heading };
}

export function headlineOf(page: Page): Headline {
  return page.derive(readHeadline);
}
