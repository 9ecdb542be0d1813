import { seededRandom } from "../core/random.ts";

const RESAMPLES = 1000;

export const sum = (values: readonly number[]) => values.reduce((total, value) => total + value, 0);

/** `null` for no values, which JSON can hold. */
export const mean = (values: readonly number[]) => (values.length === 0 ? null : sum(values) / values.length);

export function median(values: readonly number[]): number | null {
  const sorted = values.toSorted((a, b) => a - b);
  return mean(sorted.slice(Math.ceil(sorted.length / 2) - 1, Math.floor(sorted.length / 2) + 1));
}

/**
 * The 95% percentile interval of a statistic, over resamples of the places from 0 up to `count`.
 * The resamples are the same in every call, so a statistic that compares two tools is a paired test.
 */
export function bootstrap(
  count: number,
  statistic: (places: number[]) => number | null,
): [low: number, high: number] | null {
  const random = seededRandom(1);
  const draw = () => Array.from({ length: count }, () => Math.floor(random() * count));
  const values = Array.from({ length: RESAMPLES }, () => statistic(draw()))
    .filter((value) => value !== null)
    .sort((a, b) => a - b);
  const at = (share: number) => values[Math.floor(share * values.length)] as number;
  return values.length === 0 ? null : [at(0.025), at(0.975)];
}
