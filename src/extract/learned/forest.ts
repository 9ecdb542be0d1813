// Gradient-boosted trees, as they are stored and as they are run.

/**
 * The trees' splits, one after another. A child below zero is a leaf: `~child` is its place in `leaves`.
 * A row goes left when its feature is at most the threshold.
 */
export interface StoredForest {
  base: number;
  roots: number[];
  features: number[];
  thresholds: number[];
  left: number[];
  right: number[];
  leaves: number[];
}

/** A child always comes after its parent, so that no file can make a walk endless. */
export function isForest({ base, roots, features, thresholds, left, right, leaves }: StoredForest): boolean {
  const leadsOn = (child: number, from: number) =>
    Number.isInteger(child) && (child < 0 ? ~child < leaves.length : child > from && child < features.length);
  const isWhole =
    [thresholds, left, right].every(({ length }) => length === features.length) &&
    [[base], thresholds, leaves].every((list) => list.every(Number.isFinite));
  return isWhole && roots.every((root) => leadsOn(root, -1)) && left.every(leadsOn) && right.every(leadsOn);
}

export const sigmoid = (logit: number) => 1 / (1 + Math.exp(-logit));
export const logitOf = (probability: number) => Math.log((probability + 1e-3) / (1 - probability + 1e-3));

/** Judges one row at a time. `BatchForest` is for many rows that are alike. */
export class Forest {
  readonly #base: number;
  readonly #roots: Int32Array;
  /** Four numbers for each split, side by side for the cache: feature, threshold, left, right. */
  readonly #nodes: Int32Array;
  readonly #thresholds: Float32Array;
  readonly #leaves: Float32Array;

  constructor({ base, roots, features, thresholds, left, right, leaves }: StoredForest) {
    const place = (child: number) => (child < 0 ? child : child * 4);
    this.#base = base;
    this.#roots = new Int32Array(roots.map(place));
    this.#nodes = new Int32Array(features.length * 4);
    this.#thresholds = new Float32Array(this.#nodes.buffer);
    this.#leaves = new Float32Array(leaves);
    for (let split = 0; split < features.length; split++) {
      this.#nodes[split * 4] = features[split] as number;
      this.#thresholds[split * 4 + 1] = thresholds[split] as number;
      this.#nodes[split * 4 + 2] = place(left[split] as number);
      this.#nodes[split * 4 + 3] = place(right[split] as number);
    }
  }

  /** The probability for the row that starts at `offset`. `start` is the logit of the forest that this one corrects. */
  predict(rows: Float32Array, offset = 0, start = 0): number {
    const roots = this.#roots;
    const nodes = this.#nodes;
    const thresholds = this.#thresholds;
    const leaves = this.#leaves;
    let logit = this.#base + start;
    for (let tree = 0; tree < roots.length; tree++) {
      let node = roots[tree] as number;
      while (node >= 0) {
        const goesRight = (rows[offset + (nodes[node] as number)] as number) > (thresholds[node + 1] as number);
        node = nodes[node + 2 + Number(goesRight)] as number;
      }
      logit += leaves[~node] as number;
    }
    return sigmoid(logit);
  }
}
