// A field's value is chosen by a small model, from all the places on the page that could be giving it.
import type { Element } from "domhandler";
import type { Origin } from "../../core/article.ts";
import type { Block } from "../../html/block.ts";
import type { Page } from "../../html/page.ts";
import { closest } from "../../html/tree.ts";
import type { Forest } from "../learned/forest.ts";
import { densestBlocks } from "../trafilatura/density.ts";
import { layoutOf, proseChars } from "../trafilatura/regions.ts";
import { PRICE } from "../words.ts";
import { headlineOf } from "./headline.ts";

export interface Choice {
  value: string;
  origin: Origin;
}

export interface Candidate extends Choice {
  features: number[];
  /** Every kind of place that gave it. */
  sources: string[];
}

export interface Sighting<Source extends string> {
  source: Source;
  value: string;
  /** Sightings with one key are one candidate. */
  key: string;
  /** Its place among the page's blocks, if it is in the body. */
  at?: number | undefined;
}

export type Rankers = Record<"title" | "author" | "date", Forest>;

const NOWHERE = -9999;
const PRUNED_ORDER = [undefined, "trimming", "comments", "aside"];

function readLandmarks(page: Page): { headline: number; start: number; end: number } {
  const body = densestBlocks(page, "balanced").filter(({ text }) => text.length > 100);
  const placeOf = (block: Block | undefined) => (block ? page.blocks.indexOf(block) : -1);
  return { headline: placeOf(headlineOf(page).heading), start: placeOf(body[0]), end: placeOf(body.at(-1)) };
}

/** The places of the headline and of the first and last long paragraph, or -1. */
export const landmarksOf = (page: Page) => page.derive(readLandmarks);

/** What tells an article from a product or an index, on which dates and names mean other things. */
function readKind(page: Page): number[] {
  const body = densestBlocks(page, "balanced");
  const prose = body.reduce((sum, block) => sum + proseChars(block), 0);
  const { chars = 0, linkChars = 0 } = layoutOf(page).regions[0] ?? {};
  const prices = page.blocks.filter(({ text }) => text.length < 60 && PRICE.test(text)).length;
  return [prose, prose / (chars || 1), linkChars / (chars || 1), prices, page.named("time").length];
}

export function placeOfElement(page: Page, element: Element): number | undefined {
  const { byElement } = layoutOf(page);
  const holder = closest(element, (outer) => byElement.has(outer));
  return holder && holder.name !== "html" ? byElement.get(holder)?.start : undefined;
}

function placeFeatures(page: Page, places: number[], firstOfAll: number): number[] {
  const { headline, start, end } = landmarksOf(page);
  const anchor = headline < 0 ? start : headline;
  const at = places.reduce<number | undefined>(
    (best, place) => (best === undefined || Math.abs(place - anchor) < Math.abs(best - anchor) ? place : best),
    undefined,
  );
  if (at === undefined) return Array(8).fill(NOWHERE);
  const from = (landmark: number) => (landmark < 0 ? NOWHERE : at - landmark);
  const pruned = PRUNED_ORDER.indexOf(layoutOf(page).ofBlock[at]?.pruned);
  return [
    from(headline),
    from(start),
    from(end),
    at / page.blocks.length,
    pruned,
    page.blocks[at]?.text.length ?? 0,
    new Set(places).size,
    Math.min(...places) - firstOfAll,
  ];
}

/**
 * Joins sightings into candidates. `sources` gives each source's origin, most trusted first: a candidate's value is
 * that of its first source. `describe` adds the field's own features.
 */
export function candidatesOf<Source extends string>(
  page: Page,
  sources: Record<Source, Origin>,
  sightings: Sighting<Source>[],
  describe: (best: Sighting<Source>, same: Sighting<Source>[]) => number[],
): Candidate[] {
  const order = Object.keys(sources) as Source[];
  const groups = new Map<string, Sighting<Source>[]>();
  for (const sighting of sightings.toSorted((a, b) => order.indexOf(a.source) - order.indexOf(b.source))) {
    if (sighting.key !== "" && !groups.get(sighting.key)?.push(sighting)) groups.set(sighting.key, [sighting]);
  }
  const firstOfAll = sightings.reduce((least, { at }) => Math.min(least, at ?? least), page.blocks.length);
  const support = (same: Sighting<Source>[]) => new Set(same.map(({ source }) => source)).size;
  const bestSupport = Math.max(...Array.from(groups.values(), support));
  const rivals = order.map(
    (source) => new Set(sightings.filter((sighting) => sighting.source === source).map(({ key }) => key)).size,
  );
  return Array.from(groups.values(), (same, rank) => {
    const best = same[0] as Sighting<Source>;
    // For each source: its share of that source's values, or below zero if the source gives only others.
    const votes = order.map((source, index) =>
      same.some((sighting) => sighting.source === source)
        ? 1 / (rivals[index] as number)
        : -Math.sign(rivals[index] as number),
    );
    const places = same.flatMap(({ at }) => at ?? []);
    const features = [
      ...votes,
      rank,
      groups.size,
      support(same),
      support(same) - bestSupport,
      ...placeFeatures(page, places, firstOfAll),
      ...page.derive(readKind),
      ...describe(best, same),
    ];
    return { value: best.value, origin: sources[best.source], features, sources: same.map(({ source }) => source) };
  });
}

export function ranked(candidates: Candidate[], ranker: Forest): (Choice & { probability: number })[] {
  return candidates
    .map(({ value, origin, features }) => ({ value, origin, probability: ranker.predict(new Float32Array(features)) }))
    .sort((a, b) => b.probability - a.probability);
}

const LINES_BEFORE = 6;
const LINES_AFTER = 14;
const MAX_LINE_CHARS = 200;

function readBylineArea(page: Page): { block: Block; at: number }[] {
  const { headline, start, end } = landmarksOf(page);
  const lines = page.blocks.map((block, at) => ({ block, at })).filter(({ block }) => block.text !== "");
  const centres = [headline, start, end].map((landmark) => lines.findIndex(({ at }) => at >= landmark));
  const isNear = (line: number) =>
    centres.some((centre) => line >= centre - LINES_BEFORE && line <= centre + LINES_AFTER);
  return lines.filter(
    ({ block }, line) => isNear(line) && block.kind !== "code" && block.text.length <= MAX_LINE_CHARS,
  );
}

/** The short lines around the headline and around the text's start and end, where bylines and dates stand. */
export const bylineArea = (page: Page) => page.derive(readBylineArea);
