// Learns from several pages of a site where their text is, and what within that belongs to the site's template.
//
// 1. The pages are compared line by line, to tell each one's own text from what is repeated (`lines.ts`, `readings.ts`).
// 2. The regions beside that text get selectors (`names.ts`). One that finds only furniture on all of the pages, such as
//    navigation or a footer (`furniture.ts`), becomes a removal (`removals.ts`).
// 3. The container is the element around the text that is left (`container.ts`).
import type { Element } from "domhandler";
import { countOf, shareOf } from "../counting.ts";
import { firstMatch } from "../custom-fields.ts";
import { learnContainer } from "./container.ts";
import { type ExtractedPage, MIN_REPEATS, type PageLine } from "./lines.ts";
import { type ComparedPage, comparePages, type LineSpan } from "./readings.ts";
import { learnRemovals, linesRemovedBy, type TemplateRemoval } from "./removals.ts";

/** Two pages have one layout if they share this much of the furniture of the page that has less. */
const MIN_SHARED_FURNITURE = 0.5;

/** The pages that have one layout, and the selector for their text. */
interface LayoutContainer {
  css: string;
  members: ComparedPage[];
}

/**
 * The selectors of the page's furniture. A table of contents says nothing of a layout, since only long pages have one.
 */
function furnitureOn(reading: ComparedPage, removals: readonly TemplateRemoval[]): string[] {
  const isOnPage = ({ sightings }: TemplateRemoval) => sightings.some((sighting) => sighting.reading === reading);
  return removals.filter((removal) => removal.kind !== "table of contents" && isOnPage(removal)).map(({ css }) => css);
}

function isSameLayout(first: string[], second: string[]): boolean {
  const fewer = Math.min(first.length, second.length);
  if (fewer === 0) return first.length === second.length;
  return countOf(first, (css) => second.includes(css)) >= fewer * MIN_SHARED_FURNITURE;
}

/** Sorts the pages by their furniture. The layout with the most pages comes first. */
function byLayout(readings: readonly ComparedPage[], removals: readonly TemplateRemoval[]): ComparedPage[][] {
  const layouts: { furniture: string[]; members: ComparedPage[] }[] = [];
  for (const reading of readings) {
    const furniture = furnitureOn(reading, removals);
    const layout = layouts.find((other) => isSameLayout(furniture, other.furniture));
    if (layout) layout.members.push(reading);
    else layouts.push({ furniture, members: [reading] });
  }
  return layouts.map(({ members }) => members).sort((a, b) => b.length - a.length);
}

/** Whether, in a list of both selectors, this one would come first on some page of the other layout. */
function overshadows(css: string, other: LayoutContainer): boolean {
  const takesFirstPlace = ({ page }: ComparedPage) =>
    firstMatch(`${css}, ${other.css}`, page) !== firstMatch(other.css, page);
  return other.css !== css && other.members.some(takesFirstPlace);
}

/**
 * One list of selectors for all the layouts. Each steps back on the pages of another, as in `body:not(:has(#text))`.
 */
function joinContainers(containers: LayoutContainer[]): string {
  const distinct = [...new Set(containers.map(({ css }) => css))];
  const exclusive = distinct.map((css) => {
    const rivals = containers.filter((other) => overshadows(css, other));
    const relative = new Set(rivals.map((rival) => rival.css.replace(/^body > /, "> ")));
    return css + [...relative].map((rival) => `:not(:has(${rival}))`).join("");
  });
  return exclusive.join(", ");
}

const regionOf = (css: string, { page, byElement }: ComparedPage) => byElement.get(firstMatch(css, page) as Element);

const isWithin = (inner: LineSpan, outer: LineSpan | undefined) =>
  outer !== undefined && outer.start <= inner.start && inner.end <= outer.end;

/** The lines of the first span that come before or after the second. */
const linesOutside = ({ lines }: ComparedPage, span: LineSpan, excluded: LineSpan) => [
  ...lines.slice(span.start, excluded.start),
  ...lines.slice(excluded.end, span.end),
];

/**
 * Whether the selector's element has something before or after the text that the extractors refused, and that stays.
 */
function hasStray(reading: ComparedPage, content: string, removed: ReadonlySet<PageLine>): boolean {
  const { lines, text, headline } = reading;
  const region = regionOf(content, reading);
  if (!region || !text) return false;
  // The extractor may have stopped early, so what lies beside the paragraphs that it took is no stray.
  const parentsOfText = new Set(lines.slice(text.start, text.end).map(({ block }) => block.element.parent));
  return linesOutside(reading, region, text).some((line) => {
    const { block, linked, isExtracted } = line;
    const isAccountedFor = isExtracted || removed.has(line) || line === lines[headline ?? -1];
    const isScrap = block.text !== "" && (block.kind === "paragraph" || linked > 0);
    return !isAccountedFor && isScrap && !parentsOfText.has(block.element.parent);
  });
}

/** What a sample of a site's pages shows of its template. */
export class SiteTemplate {
  /** The pages are posts, threads or products, and not a manual's. */
  readonly isEditorial: boolean;
  readonly removals: TemplateRemoval[];
  readonly #readings: ComparedPage[];
  readonly #removed: ReadonlySet<PageLine>;

  constructor(sample: readonly ExtractedPage[], isEditorial: boolean) {
    this.isEditorial = isEditorial;
    this.#readings = comparePages(sample, isEditorial);
    this.removals = learnRemovals(this.#readings, { pages: this.#readings.length, isEditorial });
    this.#removed = linesRemovedBy(this.removals);
  }

  /** The selector for the content. Undefined if too few pages share a layout. */
  container(): string | undefined {
    const containers = byLayout(this.#readings, this.removals)
      .filter((members) => members.length >= MIN_REPEATS)
      .map((members) => ({ members, css: learnContainer(members, this.#removed, this.isEditorial) }));
    return containers.length > 0 ? joinContainers(containers) : undefined;
  }

  /** The removals that take something out of the content's element. */
  removalsWithin(content: string): TemplateRemoval[] {
    const containers = new Map(this.#readings.map((reading) => [reading, regionOf(content, reading)]));
    return this.removals.filter(({ sightings }) =>
      sightings.some(({ reading, region }) => isWithin(region, containers.get(reading))),
    );
  }

  /** Whether, on some page, the selector's element lacks prose from among the page's text. */
  isCutBy(content: string): boolean {
    return this.#readings.some((reading) => {
      const region = regionOf(content, reading);
      if (!region || !reading.text) return false;
      return linesOutside(reading, reading.text, region).some((line) => line.isProse && !this.#removed.has(line));
    });
  }

  /**
   * The share of the pages on which the selector's element has strays, such as a byline or tags, after the removals.
   */
  strayShare(content: string, removals: readonly TemplateRemoval[]): number {
    const removed = linesRemovedBy(removals);
    return shareOf(this.#readings, (reading) => hasStray(reading, content, removed));
  }
}
