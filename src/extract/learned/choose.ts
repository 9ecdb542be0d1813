import type { Leaning } from "../../core/extractor-names.ts";

/** How many times more a missed word costs than an extra one: the β² of an F-measure. */
const RECALL_WEIGHT = { precision: 0.3, balanced: 0.9, recall: 4 } satisfies Record<Leaning, number>;
/** On a page without content, the best of the menus is still no content. */
const LOWEST_THRESHOLD = 0.08;

/** The probability from which blocks are kept: the one that gives this page the best expected F-measure. */
export function thresholdFor(probabilities: Float32Array, sizes: Int32Array, focus: Leaning): number {
  const weight = RECALL_WEIGHT[focus];
  let expected = 0;
  const rows: number[] = [];
  for (let row = 0; row < probabilities.length; row++) {
    expected += (probabilities[row] as number) * (sizes[row] as number);
    if ((probabilities[row] as number) >= LOWEST_THRESHOLD) rows.push(row);
  }
  let kept = 0;
  let right = 0;
  let best = 0;
  for (const row of rows.sort((a, b) => (probabilities[b] as number) - (probabilities[a] as number))) {
    kept += sizes[row] as number;
    right += (sizes[row] as number) * (probabilities[row] as number);
    best = Math.max(best, right / (kept + weight * expected || 1));
  }
  // A block raises that ratio exactly when its probability is above it.
  return Math.max(best, LOWEST_THRESHOLD);
}
