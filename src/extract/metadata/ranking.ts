// How a title, an author and a date are chosen. All three take the same steps:
//
// 1. Collect sightings: every spot on the page that may be giving the value, such as a meta tag or a line of text.
// 2. Join the sightings that agree into one candidate, and describe each candidate with numbers, its features.
// 3. Let a small model, the field's ranker, give each candidate a probability.
//
// This file has steps 2 and 3. title.ts, author.ts and date.ts each run the steps and have the last word.
import type { Origin } from "../../core/article.ts";
import { appendTo } from "../../core/lists.ts";
import type { Page } from "../../html/page.ts";
import type { Forest } from "../learned/forest.ts";
import { featureValues, pageKindFeatures, placeFeatures } from "./shared-features.ts";

/** A field's value, and the kind of markup that it came from. */
export interface FieldChoice {
  value: string;
  origin: Origin;
}

export interface FieldSighting<SourceName extends string> {
  source: SourceName;
  value: string;
  /** Sightings with the same key agree, and become one candidate. One with an empty key is dropped. */
  key: string;
  /** Its index in `page.blocks`, if it is in the body. */
  at?: number | undefined;
}

export interface FieldCandidate extends FieldChoice {
  features: number[];
  /** The source of each of its sightings. */
  sources: string[];
}

interface RankedChoice extends FieldChoice {
  probability: number;
}

export type Rankers = Record<"title" | "author" | "date", Forest>;

/** How many different sources agree on a candidate. */
const supportOf = (agreeing: FieldSighting<string>[]) => new Set(agreeing.map(({ source }) => source)).size;

/** A source splits one vote among the values that it gives. It votes -1 if it gives only others, and 0 if none. */
function voteOf(givesCandidate: boolean, valuesGiven: number): number {
  return givesCandidate ? 1 / valuesGiven : -Math.sign(valuesGiven);
}

/**
 * Joins sightings into candidates.
 *
 * `origins` lists the field's sources, the most trusted first. A candidate is spelled as in its most trusted sighting.
 * `ownFeatures` gives the features that only this field has, from that sighting and all that agree with it.
 */
export function candidatesOf<SourceName extends string>(
  page: Page,
  origins: Record<SourceName, Origin>,
  sightings: FieldSighting<SourceName>[],
  ownFeatures: (best: FieldSighting<SourceName>, agreeing: FieldSighting<SourceName>[]) => number[],
): FieldCandidate[] {
  const byTrust = Object.keys(origins) as SourceName[];
  const byKey = new Map<string, FieldSighting<SourceName>[]>();
  for (const sighting of sightings.toSorted((a, b) => byTrust.indexOf(a.source) - byTrust.indexOf(b.source))) {
    if (sighting.key !== "") appendTo(byKey, sighting.key, sighting);
  }
  const firstPlace = sightings.reduce((least, { at }) => Math.min(least, at ?? least), page.blocks.length);
  const bestSupport = Math.max(...Array.from(byKey.values(), supportOf));
  const voters = byTrust.map((source) => {
    const keys = sightings.filter((sighting) => sighting.source === source).map(({ key }) => key);
    return { source, valuesGiven: new Set(keys).size };
  });
  return Array.from(byKey.values(), (agreeing, rankByTrust) => {
    const best = agreeing[0] as FieldSighting<SourceName>;
    const sources = agreeing.map(({ source }) => source);
    const places = agreeing.map(({ at }) => at).filter((at) => at !== undefined);
    const support = supportOf(agreeing);
    const votes = voters.map(({ source, valuesGiven }) => voteOf(sources.includes(source), valuesGiven));
    const features = votes.concat(
      featureValues({ rankByTrust, candidates: byKey.size, support, supportBehindBest: support - bestSupport }),
      placeFeatures(page, places, firstPlace),
      pageKindFeatures(page),
      ownFeatures(best, agreeing),
    );
    return { value: best.value, origin: origins[best.source], features, sources };
  });
}

/** The candidates with their probabilities, the likeliest first. */
export function ranked(candidates: FieldCandidate[], ranker: Forest): RankedChoice[] {
  return candidates
    .map(({ value, origin, features }) => ({ value, origin, probability: ranker.predict(new Float32Array(features)) }))
    .sort((a, b) => b.probability - a.probability);
}
