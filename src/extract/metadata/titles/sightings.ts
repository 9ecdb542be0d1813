// Collects the texts that may be a page's title: those that it declares, and the headings that it shows.
import { startOf } from "../../../core/well-formed.ts";
import type { Block } from "../../../html/block.ts";
import type { Page } from "../../../html/page.ts";
import { collapse } from "../../../html/tree.ts";
import { essence } from "../../words.ts";
import { documentTitle, MAX_TITLE_CHARS, runsOf, withoutSiteName } from "../headline.ts";
import { landmarksOf } from "../landmarks.ts";
import { linkedTexts, plainText } from "../markup/json-ld.ts";
import { metaValues } from "../markup/meta-tags.ts";
import { elementValue, itemProperties } from "../markup/microdata.ts";
import type { FieldSighting } from "../ranking.ts";
import { titleInManual } from "./manual-name.ts";
import { overlapOf, tokensOf } from "./tokens.ts";

/** Where a title can be seen, the most trusted first, each with the origin that is reported. Models rely on the order. */
export const TITLE_SOURCES = {
  h1: "page",
  /** An `<h2>` or a lower heading. */
  heading: "page",
  /** One line of a heading that has several. */
  headingLine: "page",
  /** A block that is no heading, but has the very text of a declared title. */
  line: "page",
  /** JSON-LD's `headline`. */
  headline: "json-ld",
  itemHeadline: "microdata",
  /** The `og:title` tag. */
  og: "meta",
  otherMeta: "meta",
  /** The `<title>`, without the site's name. */
  document: "title",
  /** A part of the `<title>`, between separators. */
  documentPart: "title",
  /** A part of any other declared title. */
  metaPart: "meta",
} as const;

export type TitleSource = keyof typeof TITLE_SOURCES;
export type TitleSighting = FieldSighting<TitleSource>;

const OTHER_META = ["citation_title", "twitter:title", "dc.title", "title"];
const MAX_OTHER_META = 2;
const MAX_PARTS = 12;
const MAX_SHOWN_TITLES = 24;
const MAX_HEADING_LINES = 3;
/** A heading below `<h1>` is considered if it stands within this many blocks before the text's start… */
const NEAR_START_BLOCKS = 8;
/** …or if the declared titles have more than this share of its words, while few headings have been found. */
const RESEMBLANCE = { share: 0.7, whileFewerThan: 12 };

function sighting(source: TitleSource, text: string, at?: number): TitleSighting {
  const value = collapse(startOf(text, MAX_TITLE_CHARS));
  return { source, value, key: essence(value), at };
}

/** A declared title without the site's name, and its other parts: any of them may be the headline. */
function withParts(page: Page, { source, value }: TitleSighting): TitleSighting[] {
  const isDocumentTitle = source === "document";
  const bare = (isDocumentTitle && titleInManual(page)) || withoutSiteName(page, value);
  const parts = runsOf(value)
    .slice(-MAX_PARTS)
    .filter((run) => run !== bare);
  const partSource = isDocumentTitle ? "documentPart" : "metaPart";
  return [sighting(source, bare), ...parts.map((part) => sighting(partSource, part))];
}

function declaredTitles(page: Page): TitleSighting[] {
  const from = (source: TitleSource, texts: string[]) => texts.map((text) => sighting(source, text));
  const wholeTitles = [
    ...from("headline", linkedTexts(page, "headline").slice(0, 1)),
    ...from("itemHeadline", itemProperties(page, "headline").slice(0, 1).map(elementValue)),
    ...from("og", metaValues(page, "og:title").slice(0, 1).map(plainText)),
    ...from(
      "otherMeta",
      metaValues(page, ...OTHER_META)
        .slice(0, MAX_OTHER_META)
        .map(plainText),
    ),
    sighting("document", documentTitle(page)),
  ];
  return wholeTitles.flatMap((title) => withParts(page, title));
}

function headingWithLines(source: TitleSource, text: string, at: number): TitleSighting[] {
  const lines = text.includes("\n") ? text.split("\n", MAX_HEADING_LINES) : [];
  return [sighting(source, text, at), ...lines.map((line) => sighting("headingLine", line, at))];
}

/** The one loop over all blocks stands alone, so that V8 does not optimise the rarer work along with it. */
function placesOfPossibleTitles(blocks: readonly Block[], declaredTexts: ReadonlySet<string>): number[] {
  const places: number[] = [];
  for (let at = 0; at < blocks.length; at++) {
    const { kind, text } = blocks[at] as Block;
    if (text.length <= MAX_TITLE_CHARS && (kind === "heading" || declaredTexts.has(text))) places.push(at);
  }
  return places;
}

function shownTitles(page: Page, declared: TitleSighting[]): TitleSighting[] {
  const declaredTexts = declared.map(({ value }) => value);
  const declaredTokens = tokensOf(declaredTexts.join(" "));
  const { start } = landmarksOf(page);
  const found: TitleSighting[] = [];
  const isJustBeforeText = (at: number) => at < start && at >= start - NEAR_START_BLOCKS;
  const resemblesDeclared = (text: string) =>
    found.length < RESEMBLANCE.whileFewerThan && overlapOf(tokensOf(text), declaredTokens).ofOwn > RESEMBLANCE.share;
  const { blocks } = page;
  for (const at of placesOfPossibleTitles(blocks, new Set(declaredTexts))) {
    if (found.length >= MAX_SHOWN_TITLES) break;
    const block = blocks[at] as Block;
    const { text } = block;
    if (block.kind !== "heading") found.push(sighting("line", text, at));
    else if (block.level === 1) found.push(...headingWithLines("h1", text, at));
    else if (isJustBeforeText(at) || resemblesDeclared(text)) found.push(...headingWithLines("heading", text, at));
  }
  return found;
}

export function titleSightings(page: Page): TitleSighting[] {
  const declared = declaredTitles(page);
  return [...shownTitles(page, declared), ...declared];
}
