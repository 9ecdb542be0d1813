// The features that the rankers of titles, authors and dates all have.
import type { Page } from "../../html/page.ts";
import { densestBlocks } from "../trafilatura/density.ts";
import { layoutOf, proseChars } from "../trafilatura/regions.ts";
import { PRICE } from "../words.ts";
import { landmarksOf } from "./landmarks.ts";

/** A distance that cannot be measured. It is far below any real one. */
export const NO_DISTANCE = -9999;

const PLACE_FEATURE_COUNT = 8;
/** The model reads why a block's region is left out of the content as an index into this list. */
const PRUNING_REASONS = [undefined, "trimming", "comments", "aside"];
const MAX_PRICE_LINE_CHARS = 60;

/**
 * Turns named features into the list that a model reads. The names are only for people: a model knows a feature by
 * its position, and users keep their models, so no feature may be moved, removed or given another meaning.
 */
export function featureValues(features: Record<string, number | boolean>): number[] {
  const values: number[] = [];
  for (const name in features) values.push(Number(features[name]));
  return values;
}

function nearestTo(anchor: number, places: number[]): number {
  return places.reduce((nearest, place) => (Math.abs(place - anchor) < Math.abs(nearest - anchor) ? place : nearest));
}

/** Where a candidate stands. `places` are those of its own sightings, and `firstPlace` is the first of any candidate. */
export function placeFeatures(page: Page, places: number[], firstPlace: number): number[] {
  if (places.length === 0) return Array(PLACE_FEATURE_COUNT).fill(NO_DISTANCE);
  const { headline, start, end } = landmarksOf(page);
  const at = nearestTo(headline < 0 ? start : headline, places);
  const blocksAfter = (landmark: number) => (landmark < 0 ? NO_DISTANCE : at - landmark);
  return featureValues({
    blocksAfterHeadline: blocksAfter(headline),
    blocksAfterTextStart: blocksAfter(start),
    blocksAfterTextEnd: blocksAfter(end),
    shareOfPageAbove: at / page.blocks.length,
    pruningReason: PRUNING_REASONS.indexOf(layoutOf(page).ofBlock[at]?.pruned),
    blockChars: page.blocks[at]?.text.length ?? 0,
    placeCount: new Set(places).size,
    blocksAfterFirstCandidate: Math.min(...places) - firstPlace,
  });
}

function readPageKind(page: Page): number[] {
  const prose = densestBlocks(page, "balanced").reduce((sum, block) => sum + proseChars(block), 0);
  const { chars = 0, linkChars = 0 } = layoutOf(page).regions[0] ?? {};
  return featureValues({
    proseChars: prose,
    proseShare: prose / (chars || 1),
    linkShare: linkChars / (chars || 1),
    prices: page.blocks.filter(({ text }) => text.length < MAX_PRICE_LINE_CHARS && PRICE.test(text)).length,
    timeElements: page.named("time").length,
  });
}

/** What tells an article from a product or an index, on which dates and names mean other things. */
export const pageKindFeatures = (page: Page) => page.derive(readPageKind);
