// Finds a few selectors that take a site's template out of its pages.
import type { Element } from "domhandler";
import { essence } from "../../extract/words.ts";
import { matchText } from "../../html/match.ts";
import { closest } from "../../html/tree.ts";
import { isUnread } from "../../html/visibility.ts";
import { selectorOf } from "../custom-fields.ts";
import { type Furniture, furnitureOf, type Site } from "./furniture.ts";
import { hasTellingName, removalSelectors } from "./names.ts";
import { type Line, linesOf, type Reading, type Sighting, sumOf } from "./readings.ts";
import { holdsText } from "./signs.ts";

export interface Removal {
  css: string;
  kind: Furniture;
  /** How many of the sampled pages have it. */
  pages: number;
  sightings: Sighting[];
}

/** A selector that adds less than this share of what it finds only repeats the others. */
const MIN_NEW_SHARE = 0.02;
const PART_OF_LIST = /^(?:li|dd|dt|tr|tbody)$/;

interface Nominee {
  css: string;
  isByName: boolean;
  sightings: Sighting[];
}

/** The regions that stand beside some of the page's text, and those deeper down whose names give them away. */
function suspectsOn(reading: Reading): Sighting[] {
  const holders = new Set(reading.regions.filter((region) => holdsText({ reading, region })));
  return reading.regions
    .filter((region) => !holders.has(region) && !PART_OF_LIST.test(region.element.name))
    .filter(({ parent, element }) => !parent?.parent?.parent || holders.has(parent) || hasTellingName(element))
    .map((region) => ({ reading, region }));
}

function nominate(readings: readonly Reading[]): Nominee[] {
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

/** Such as a few words of a sentence, or of a table's cell, which are no region of their own. */
function isPartOfProse(element: Element, reading: Reading): boolean {
  if (element.name === "button" || closest(element, isUnread) || essence(matchText(element)) === "") return false;
  const region = reading.byElement.get(closest(element, (outer) => reading.byElement.has(outer)) as Element);
  return region !== undefined && holdsText({ reading, region });
}

/** All that the selector really finds. Nothing if some of that is the page's text. */
function sightingsOf(css: string, readings: readonly Reading[]): Sighting[] | undefined {
  const sightings: Sighting[] = [];
  for (const reading of readings) {
    for (const element of selectorOf(css).select(reading.page.document) as Element[]) {
      const region = reading.byElement.get(element);
      if (region ? holdsText({ reading, region }) : isPartOfProse(element, reading)) return undefined;
      if (region) sightings.push({ reading, region });
    }
  }
  return sightings;
}

const sizeOfAll = (lines: readonly Line[]) => sumOf(lines, ({ size }) => size);

/** Names before places, then the largest regions first, each by the safest selector that finds it on all its pages. */
export function learnRemovals(readings: readonly Reading[], site: Site): Removal[] {
  const nominees = nominate(readings)
    .filter(({ sightings }) => furnitureOf(sightings, site))
    .map(({ css, isByName, sightings }) => ({ css, isByName, lines: [...new Set(sightings.flatMap(linesOf))] }))
    .map((nominee) => ({ ...nominee, size: sizeOfAll(nominee.lines) }))
    .sort((a, b) => Number(b.isByName) - Number(a.isByName) || b.size - a.size);
  const removed = new Set<Line>();
  const removals: Removal[] = [];
  for (const { css, lines, size } of nominees) {
    if (sizeOfAll(lines.filter((line) => !removed.has(line))) <= size * MIN_NEW_SHARE) continue;
    const sightings = sightingsOf(css, readings);
    const kind = sightings && furnitureOf(sightings, site);
    if (!kind) continue;
    removals.push({ css, kind, sightings, pages: new Set(sightings.map(({ reading }) => reading)).size });
    for (const line of sightings.flatMap(linesOf)) removed.add(line);
  }
  return removals;
}
