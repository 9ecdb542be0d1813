// Finds a few selectors that take a site's template out of its pages.
import type { Element } from "domhandler";
import { essence } from "../../extract/words.ts";
import { matchText } from "../../html/match.ts";
import { closest } from "../../html/tree.ts";
import { isUnread } from "../../html/visibility.ts";
import { sumOf } from "../counting.ts";
import { selectorOf } from "../custom-fields.ts";
import { type FurnitureKind, furnitureOf } from "./furniture.ts";
import type { PageLine } from "./lines.ts";
import { hasTellingName, removalSelectors } from "./names.ts";
import { type ComparedPage, linesOf, pageCountOf, type RegionSighting, type SampleTraits } from "./readings.ts";
import { holdsText } from "./signs.ts";

export interface TemplateRemoval {
  css: string;
  kind: FurnitureKind;
  /** How many of the sampled pages have it. */
  pages: number;
  sightings: RegionSighting[];
}

/** A selector that may become a removal, and the regions that it was made from. */
interface Nominee {
  css: string;
  isByName: boolean;
  sightings: RegionSighting[];
}

/** A selector that adds less than this share of what it finds only repeats the others. */
const MIN_NEW_SHARE = 0.02;
const PART_OF_LIST = /^(?:li|dd|dt|tr|tbody)$/;

const sizeOfAll = (lines: readonly PageLine[]) => sumOf(lines, ({ size }) => size);

export const linesRemovedBy = (removals: readonly TemplateRemoval[]): ReadonlySet<PageLine> =>
  new Set(removals.flatMap(({ sightings }) => sightings.flatMap(linesOf)));

/** The regions that stand beside some of the page's text, and those deeper down whose names give them away. */
function suspectsOn(reading: ComparedPage): RegionSighting[] {
  const textHolders = new Set(reading.regions.filter((region) => holdsText({ reading, region })));
  return reading.regions.flatMap((region) => {
    const { parent, element } = region;
    if (textHolders.has(region) || PART_OF_LIST.test(element.name)) return [];
    // The top regions are suspects even on a page with no text to stand beside.
    const isNearRoot = !parent?.parent?.parent;
    return isNearRoot || textHolders.has(parent) || hasTellingName(element) ? { reading, region } : [];
  });
}

function nominate(readings: readonly ComparedPage[]): Nominee[] {
  const nominees = new Map<string, Nominee>();
  for (const sighting of readings.flatMap(suspectsOn)) {
    const { byName, byPlace } = removalSelectors(sighting);
    for (const css of new Set([...byName, ...byPlace])) {
      const nominee = nominees.get(css) ?? { css, isByName: byName.includes(css), sightings: [] };
      nominee.sightings.push(sighting);
      nominees.set(css, nominee);
    }
  }
  return [...nominees.values()];
}

/** For an element that is no region of its own, such as a few words of a sentence or of a table's cell. */
function isPartOfProse(element: Element, reading: ComparedPage): boolean {
  if (element.name === "button" || closest(element, isUnread) || essence(matchText(element)) === "") return false;
  const region = reading.byElement.get(closest(element, (outer) => reading.byElement.has(outer)) as Element);
  return region !== undefined && holdsText({ reading, region });
}

/** All that the selector really finds, which may be more than it was made from. Undefined if some of that is text. */
function sightingsOf(css: string, readings: readonly ComparedPage[]): RegionSighting[] | undefined {
  const sightings: RegionSighting[] = [];
  for (const reading of readings) {
    for (const element of selectorOf(css).select(reading.page.document) as Element[]) {
      const region = reading.byElement.get(element);
      const costsText = region ? holdsText({ reading, region }) : isPartOfProse(element, reading);
      if (costsText) return undefined;
      if (region) sightings.push({ reading, region });
    }
  }
  return sightings;
}

/** The nominees that look like furniture: names before places, and then those that take out most. */
function rankedNominees(readings: readonly ComparedPage[], sample: SampleTraits) {
  const furniture = nominate(readings).filter(({ sightings }) => furnitureOf(sightings, sample));
  const measured = furniture.map(({ css, isByName, sightings }) => {
    const lines = [...new Set(sightings.flatMap(linesOf))];
    return { css, isByName, lines, size: sizeOfAll(lines) };
  });
  return measured.sort((a, b) => Number(b.isByName) - Number(a.isByName) || b.size - a.size);
}

/** Each region goes by the first selector for it that finds only furniture, on all of the pages. */
export function learnRemovals(readings: readonly ComparedPage[], sample: SampleTraits): TemplateRemoval[] {
  const removed = new Set<PageLine>();
  const removals: TemplateRemoval[] = [];
  for (const { css, lines, size } of rankedNominees(readings, sample)) {
    const newSize = sizeOfAll(lines.filter((line) => !removed.has(line)));
    if (newSize <= size * MIN_NEW_SHARE) continue;
    const sightings = sightingsOf(css, readings);
    const kind = sightings && furnitureOf(sightings, sample);
    if (!kind) continue;
    removals.push({ css, kind, sightings, pages: pageCountOf(sightings) });
    for (const line of sightings.flatMap(linesOf)) removed.add(line);
  }
  return removals;
}
