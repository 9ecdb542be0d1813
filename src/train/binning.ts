// Replaces each feature's values by their quantile, so that a split is a scan over a few sums.

export const BINS = 48;
const SAMPLED_ROWS = 20_000;

export interface BinnedRows {
  count: number;
  width: number;
  bins: Uint8Array;
  /** A value is in bin `b` if it is above `b` of its feature's thresholds. */
  thresholds: number[][];
}

type FeatureRow = { values: Float32Array; offset: number; stride?: number };

const featureOf = ({ values, offset, stride = 1 }: FeatureRow, feature: number) =>
  values[offset + feature * stride] as number;

/** Midway between two values, in as few digits as keep it between them. */
function between(low: number, high: number): number {
  for (let digits = 2; digits < 9; digits++) {
    const middle = Number(((low + high) / 2).toPrecision(digits));
    if (Math.fround(middle) >= low && Math.fround(middle) < high) return middle;
  }
  return low;
}

function thresholdsOf(sorted: Float32Array): number[] {
  const steps = Array.from(sorted.keys()).filter((index) => index > 0 && sorted[index] !== sorted[index - 1]);
  const cuts: number[] = [];
  for (const index of steps) {
    // A value that fills many rows, as zero does, leaves more bins for the others.
    const last = cuts.at(-1) ?? 0;
    const isDue = steps.length < BINS || index - last >= (sorted.length - last) / (BINS - cuts.length);
    if (isDue && cuts.length < BINS - 1) cuts.push(index);
  }
  return cuts.map((index) => between(sorted[index - 1] as number, sorted[index] as number));
}

export function binRows(rows: readonly FeatureRow[], width: number): BinnedRows {
  const step = Math.ceil(rows.length / SAMPLED_ROWS);
  const sample = rows.filter((_, index) => index % step === 0);
  const thresholds = Array.from({ length: width }, (_, feature) =>
    thresholdsOf(Float32Array.from(sample, (row) => featureOf(row, feature)).sort()),
  );
  const exact = thresholds.map((cuts) => Float32Array.from(cuts));
  const bins = new Uint8Array(rows.length * width);
  for (const [row, features] of rows.entries()) {
    for (let feature = 0; feature < width; feature++) {
      const cuts = exact[feature] as Float32Array;
      const value = featureOf(features, feature);
      let low = 0;
      for (let high = cuts.length; low < high; ) {
        const middle = (low + high) >> 1;
        if (value > (cuts[middle] as number)) low = middle + 1;
        else high = middle;
      }
      bins[row * width + feature] = low;
    }
  }
  return { count: rows.length, width, bins, thresholds };
}
