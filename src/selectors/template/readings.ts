// Reads each sampled page in the light of the others: where its headline and its own text are.
import { headlineOf } from "../../extract/metadata/headline.ts";
import { type Layout, layoutOf, type Region } from "../../extract/trafilatura/regions.ts";
import { essence } from "../../extract/words.ts";
import type { Page } from "../../html/page.ts";
import { differsByPage, type ExtractedPage, measureLines, type PageLine } from "./lines.ts";

/** Some of a page's lines, from `start` up to but not including `end`. A region is one too. */
export interface LineSpan {
  start: number;
  end: number;
}

export interface ComparedPage {
  page: Page;
  lines: PageLine[];
  /** The elements that hold lines. */
  regions: readonly Region[];
  byElement: Layout["byElement"];
  /** The index of the line with the page's own headline. */
  headline: number | undefined;
  /** The lines from the first prose of the page's text to its last. Undefined if it has no prose. */
  text: LineSpan | undefined;
}

/** What is known of a sample as a whole. */
export interface SampleTraits {
  pages: number;
  /** They are posts, stories or products, around which a site puts text that differs by page and is no content. */
  isEditorial: boolean;
}

/** A region of one sampled page. */
export interface RegionSighting {
  reading: ComparedPage;
  region: Region;
}

/** `above` the headline, `opening` between that and the text, `within` the text, or `below` it. */
export type RegionPlace = "above" | "opening" | "within" | "below";

/** On a short page, a menu's few sentences can outweigh the text, and then the layout does not prune it. */
function isInMenu(region: Region | undefined): boolean {
  if (!region) return false;
  const isMenu = region.role === "aside" && region.linkChars * 2 > region.chars && region.prose * 2 < region.chars;
  return isMenu || isInMenu(region.parent);
}

/** Prose in what the markup calls furniture counts only on a page that has no other. */
function textSpanOf(page: Page, lines: readonly PageLine[], trustsExtractors: boolean): LineSpan | undefined {
  const { ofBlock } = layoutOf(page);
  const isInFurniture = (index: number) => Boolean(ofBlock[index]?.pruned) || isInMenu(ofBlock[index]);
  const isPlainProse = (line: PageLine, index: number) =>
    line.isProse && !isInFurniture(index) && (line.isExtracted || !trustsExtractors);
  const isExtractedProse = (line: PageLine) => line.isProse && line.isExtracted;
  const isText = lines.some(isPlainProse) ? isPlainProse : isExtractedProse;
  const start = lines.findIndex(isText);
  return start < 0 ? undefined : { start, end: lines.findLastIndex(isText) + 1 };
}

/** It must stand before the text. A heading that many pages have is the site's name, and no headline. */
function headlineIn(page: Page, lines: readonly PageLine[], text: LineSpan | undefined): number | undefined {
  const { ofBlock } = layoutOf(page);
  const { heading, title } = headlineOf(page);
  const opening = lines.slice(0, text?.start);
  const isKnownHeadline = (line: PageLine) => line.block === heading && differsByPage(line);
  const isOwnHeading = (line: PageLine, index: number) =>
    line.block.kind === "heading" && line.linked === 0 && ofBlock[index]?.pruned !== "aside" && differsByPage(line);
  const repeatsTitle = ({ block, linked }: PageLine) =>
    linked === 0 && title !== "" && essence(block.text) === essence(title);
  const guesses = [
    opening.findIndex(isKnownHeadline),
    opening.findIndex(isOwnHeading),
    opening.findLastIndex(repeatsTitle),
  ];
  return guesses.find((index) => index >= 0);
}

/** With `trustsExtractors`, only what they take can be a page's text. Pages with the same text count once. */
export function comparePages(sample: readonly ExtractedPage[], trustsExtractors: boolean): ComparedPage[] {
  const wholeTextOf = ({ page }: ExtractedPage) => page.blocks.map(({ text }) => text).join("\n");
  const distinct = [...new Map(sample.map((extracted) => [wholeTextOf(extracted), extracted])).values()];
  return measureLines(distinct).map(({ page, lines }) => {
    const text = textSpanOf(page, lines, trustsExtractors);
    const { regions, byElement } = layoutOf(page);
    return { page, lines, regions, byElement, text, headline: headlineIn(page, lines, text) };
  });
}

export const linesOf = ({ reading, region }: RegionSighting) => reading.lines.slice(region.start, region.end);

/** On how many pages the regions are. */
export const pageCountOf = (sightings: readonly RegionSighting[]) =>
  new Set(sightings.map(({ reading }) => reading)).size;

/** Whether the extractor took all of the region's text. */
export function isExtracted(sighting: RegionSighting): boolean {
  const lines = linesOf(sighting).filter(({ block }) => block.text !== "");
  return lines.length > 0 && lines.every((line) => line.isExtracted);
}

/** Undefined on a page without prose, unless the region is above the headline. */
export function placeOf({ reading, region }: RegionSighting): RegionPlace | undefined {
  const { headline, text, lines } = reading;
  if (headline !== undefined && region.end <= headline) return "above";
  if (!text) return undefined;
  if (region.end <= text.start) return "opening";
  // A licence's terms may follow the notice of copyright, and read like the page's text.
  const startsWithStamp = lines[region.start]?.stamp !== undefined;
  const isClosingNotice = startsWithStamp && region.start > text.start && region.end >= text.end;
  return region.start >= text.end || isClosingNotice ? "below" : "within";
}
