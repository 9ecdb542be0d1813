// What the choices of a price and of a SKU have in common. Each gathers candidates, describes them with features, and
// takes the one that the model finds likeliest, if that is likely enough.
import type { Origin } from "../../../core/article.ts";
import type { Features, Scorer } from "./model.ts";

export interface Found<Value> {
  value: Value;
  origin: Origin;
}

export interface Candidate<Value> extends Found<Value> {
  features: Features;
}

/** A distance or a rank that cannot be measured. It is above any real one. */
export const FAR = 1e6;

export function likeliest<Value>(
  candidates: Candidate<Value>[],
  score: Scorer,
  minProbability: number,
): Found<Value> | undefined {
  const probabilities = candidates.map(({ features }) => score(features));
  const best = Math.max(...probabilities);
  return best >= minProbability ? candidates[probabilities.indexOf(best)] : undefined;
}

/** 1 if a source gives the value first, less if it gives it among others, -1 if it gives only others, and 0 if none. */
export function voteOf<Value>(given: readonly Value[], value: Value): number {
  if (given[0] === value) return 1;
  return given.includes(value) ? 0.5 : -Math.sign(given.length);
}

export const found = <Value>(value: Value | undefined, origin: Origin): Found<Value> | undefined =>
  value === undefined ? undefined : { value, origin };
