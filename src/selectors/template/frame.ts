// Learns from several pages of a site where their text is, and what within that belongs to the site's template.
import type { Element } from "domhandler";
import { selectorOf } from "../custom-fields.ts";
import { learnContainer } from "./container.ts";
import type { Site } from "./furniture.ts";
import { type Line, linesOf, MIN_REPEATS, type Reading, readPages, type SampledPage } from "./readings.ts";
import { learnRemovals, type Removal } from "./removals.ts";

type Span = { start: number; end: number };

const SAME_SKELETON_SHARE = 0.5;

/** For each page, the selectors of its furniture. */
function skeletonsOf(readings: readonly Reading[], removals: readonly Removal[]): Set<string>[] {
  return readings.map((reading) => {
    const own = removals.filter(
      ({ kind, sightings }) => kind !== "table of contents" && sightings.some((one) => one.reading === reading),
    );
    return new Set(own.map(({ css }) => css));
  });
}

/** Pages of one template have the same furniture. Largest first. */
function byTemplate(readings: readonly Reading[], removals: readonly Removal[]): Reading[][] {
  const skeletons = skeletonsOf(readings, removals);
  const templates: { skeleton: Set<string>; members: Reading[] }[] = [];
  for (const [index, reading] of readings.entries()) {
    const skeleton = skeletons[index] as Set<string>;
    const isAlike = (other: Set<string>) => {
      const shared = [...skeleton].filter((name) => other.has(name)).length;
      const smaller = Math.min(skeleton.size, other.size);
      return smaller === 0 ? skeleton.size === other.size : shared >= smaller * SAME_SKELETON_SHARE;
    };
    const same = templates.find((template) => isAlike(template.skeleton));
    if (!same?.members.push(reading)) templates.push({ skeleton, members: [reading] });
  }
  return templates.map(({ members }) => members).sort((a, b) => b.length - a.length);
}

const firstMatch = (css: string, { page }: Reading) =>
  selectorOf(css).select(page.document, 1)[0] as Element | undefined;

const regionOf = (css: string, reading: Reading) => reading.byElement.get(firstMatch(css, reading) as Element);

/** Each template's container, written so that it does not come first on the pages of another. */
function joined(containers: { css: string; members: Reading[] }[]): string {
  const distinct = [...new Set(containers.map(({ css }) => css))];
  const exclusive = distinct.map((css) => {
    const rivals = containers.filter(
      (other) =>
        other.css !== css &&
        other.members.some((reading) => firstMatch(`${css}, ${other.css}`, reading) !== firstMatch(other.css, reading)),
    );
    const inner = [...new Set(rivals.map((rival) => rival.css.replace(/^body > /, "> ")))];
    return css + inner.map((rival) => `:not(:has(${rival}))`).join("");
  });
  return exclusive.join(", ");
}

const isWithin = (inner: Span, outer: Span | undefined) =>
  outer !== undefined && outer.start <= inner.start && inner.end <= outer.end;

/** What a sample of a site's pages shows of its template. */
export class Frame {
  readonly site: Site;
  readonly #readings: Reading[];
  readonly removals: Removal[];
  readonly #removed: ReadonlySet<Line>;

  constructor(sample: readonly SampledPage[], isEditorial: boolean) {
    this.#readings = readPages(sample, isEditorial);
    this.site = { pages: this.#readings.length, isEditorial };
    this.removals = learnRemovals(this.#readings, this.site);
    this.#removed = new Set(this.removals.flatMap(({ sightings }) => sightings.flatMap(linesOf)));
  }

  /** The selector for the content. Nothing if too few pages share a template. */
  container(): string | undefined {
    const containers = byTemplate(this.#readings, this.removals)
      .filter((members) => members.length >= MIN_REPEATS)
      .map((members) => ({ members, css: learnContainer(members, this.#removed, this.site) }));
    return containers.length > 0 ? joined(containers) : undefined;
  }

  /** Those that take something out of the content's element. */
  removalsWithin(content: string): Removal[] {
    const containers = new Map(this.#readings.map((reading) => [reading, regionOf(content, reading)]));
    return this.removals.filter(({ sightings }) =>
      sightings.some(({ reading, region }) => isWithin(region, containers.get(reading))),
    );
  }

  /** Whether, on some page, the selector's element lacks prose from among the page's text. */
  isCutBy(content: string): boolean {
    return this.#readings.some((reading) => {
      const { lines, text } = reading;
      const region = regionOf(content, reading);
      if (!region || !text) return false;
      const outside = [...lines.slice(text.start, region.start), ...lines.slice(region.end, text.end)];
      return outside.some((line) => line.isProse && !this.#removed.has(line));
    });
  }

  /** The share of the pages on which the selector's element has something before or after the text that the extractor refused. */
  strayShare(content: string, removals: readonly Removal[]): number {
    const removed = new Set(removals.flatMap(({ sightings }) => sightings.flatMap(linesOf)));
    const hasStray = (reading: Reading) => {
      const { lines, text, headline } = reading;
      const region = regionOf(content, reading);
      if (!region || !text) return false;
      // The extractor may have stopped early, so what lies beside the paragraphs that it took is no stray.
      const parents = new Set(lines.slice(text.start, text.end).map(({ block }) => block.element.parent));
      const isStray = (line: Line) =>
        !line.isExtracted &&
        !removed.has(line) &&
        line !== lines[headline ?? -1] &&
        line.block.text !== "" &&
        (line.block.kind === "paragraph" || line.linked > 0) &&
        !parents.has(line.block.element.parent);
      return [...lines.slice(region.start, text.start), ...lines.slice(text.end, region.end)].some(isStray);
    };
    return this.#readings.filter(hasStray).length / this.#readings.length;
  }
}
