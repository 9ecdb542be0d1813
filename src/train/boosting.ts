// Trains gradient-boosted trees for a probability: histogram splits and leaf-wise growth (Ke et al., 2017), on rows
// drawn in proportion to their gradients (Ibragimov and Gusev, 2019). The same input gives the same trees.
import { seededRandom } from "../core/random.ts";
import { type StoredForest, sigmoid } from "../extract/learned/forest.ts";
import { BINS, type BinnedRows, binRows } from "./binning.ts";

export interface TrainingRow {
  /** The features are `width` numbers of this array, from `offset`, and `stride` apart. Default: side by side. */
  values: Float32Array;
  offset: number;
  stride?: number;
  /** From 0 to 1. */
  target: number;
  weight: number;
  /** The logit of an earlier model, which the trees are to correct. */
  start?: number | undefined;
}

export interface BoostingOptions {
  width: number;
  /** The columns that may be used. Default: all. */
  features?: readonly number[];
  trees: number;
  leaves: number;
  rate: number;
  /** The share of the features that each tree may use. */
  featureShare: number;
  rowsPerTree: number;
  /** Both in units of the samples' weights. */
  minLeafWeight: number;
  l2: number;
}

interface Leaf {
  rows: Int32Array;
  /** Gradient and hessian sums, for each chosen feature and bin. */
  histogram: Float64Array;
  gradient: number;
  hessian: number;
  best: { gain: number; feature: number; bin: number };
  attach(child: number): void;
}

const rounded = (value: number) => Number(value.toFixed(4));

class TreeGrower {
  readonly forest: StoredForest;
  /** Each split's threshold as a bin. */
  readonly #splitBins: number[] = [];
  readonly #data: BinnedRows;
  readonly #options: BoostingOptions;
  readonly gradients: Float32Array;
  #features = new Int32Array();

  constructor(data: BinnedRows, options: BoostingOptions, base: number) {
    this.#data = data;
    this.#options = options;
    this.gradients = new Float32Array(data.count * 2);
    this.forest = { base, roots: [], features: [], thresholds: [], left: [], right: [], leaves: [] };
  }

  grow(rows: Int32Array, features: Int32Array<ArrayBuffer>): void {
    const { forest } = this;
    const { leaves: maxLeaves, rate, l2 } = this.#options;
    this.#features = features;
    const open = [this.#leaf(rows, this.#histogram(rows), (child) => forest.roots.push(child))];
    while (open.length < maxLeaves) {
      const leaf = open.reduce((best, other) => (other.best.gain > best.best.gain ? other : best));
      if (leaf.best.gain <= 0) break;
      open.splice(open.indexOf(leaf), 1, ...this.#split(leaf));
    }
    for (const { attach, gradient, hessian } of open)
      attach(~(forest.leaves.push(rounded((-rate * gradient) / (hessian + l2))) - 1));
  }

  /** Adds the newest tree's output to each row's logit. */
  addLastTree(logits: Float32Array): void {
    const { roots, features, left, right, leaves } = this.forest;
    const { bins, width } = this.#data;
    const splitBins = this.#splitBins;
    const root = roots.at(-1) as number;
    for (let row = 0; row < logits.length; row++) {
      let node = root;
      while (node >= 0)
        node = (
          (bins[row * width + (features[node] as number)] as number) <= (splitBins[node] as number)
            ? left[node]
            : right[node]
        ) as number;
      (logits[row] as number) += leaves[~node] as number;
    }
  }

  #split({ rows, histogram, best: { feature, bin }, attach }: Leaf): Leaf[] {
    const { forest } = this;
    const { bins, width, thresholds } = this.#data;
    const node = forest.features.push(feature) - 1;
    forest.thresholds.push(thresholds[feature]?.[bin] as number);
    this.#splitBins.push(bin);
    attach(node);
    const goesLeft = (row: number) => (bins[row * width + feature] as number) <= bin;
    const sorted = new Int32Array(rows.length);
    let low = 0;
    let high = rows.length;
    for (const row of rows) sorted[goesLeft(row) ? low++ : --high] = row;
    const sides = [sorted.subarray(0, low), sorted.subarray(low)] as const;
    // The larger side's sums are what the smaller one leaves of the parent's.
    const smaller = low * 2 < rows.length ? 0 : 1;
    const counted = this.#histogram(sides[smaller]);
    for (let cell = 0; cell < counted.length; cell++) (histogram[cell] as number) -= counted[cell] as number;
    return [forest.left, forest.right].map((children, side) => {
      children.push(0);
      return this.#leaf(sides[side as 0 | 1], side === smaller ? counted : histogram, (child) => {
        children[node] = child;
      });
    });
  }

  #histogram(rows: Int32Array): Float64Array {
    const { bins, width } = this.#data;
    const features = this.#features;
    const gradients = this.gradients;
    const histogram = new Float64Array(features.length * BINS * 2);
    for (let index = 0; index < rows.length; index++) {
      const row = rows[index] as number;
      const gradient = gradients[row * 2] as number;
      const hessian = gradients[row * 2 + 1] as number;
      for (let slot = 0, start = row * width; slot < features.length; slot++) {
        const cell = (slot * BINS + (bins[start + (features[slot] as number)] as number)) * 2;
        (histogram[cell] as number) += gradient;
        (histogram[cell + 1] as number) += hessian;
      }
    }
    return histogram;
  }

  #leaf(rows: Int32Array, histogram: Float64Array, attach: Leaf["attach"]): Leaf {
    const { l2, minLeafWeight } = this.#options;
    let gradient = 0;
    let hessian = 0;
    for (let bin = 0; bin < BINS; bin++) {
      gradient += histogram[bin * 2] as number;
      hessian += histogram[bin * 2 + 1] as number;
    }
    const unsplit = gradient ** 2 / (hessian + l2);
    let best = { gain: 0, feature: 0, bin: 0 };
    for (const [slot, feature] of this.#features.entries()) {
      const cuts = this.#data.thresholds[feature]?.length ?? 0;
      for (let bin = 0, leftGradient = 0, leftHessian = 0; bin < cuts; bin++) {
        leftGradient += histogram[(slot * BINS + bin) * 2] as number;
        leftHessian += histogram[(slot * BINS + bin) * 2 + 1] as number;
        if (leftHessian < minLeafWeight || hessian - leftHessian < minLeafWeight) continue;
        const gain =
          leftGradient ** 2 / (leftHessian + l2) +
          (gradient - leftGradient) ** 2 / (hessian - leftHessian + l2) -
          unsplit;
        if (gain > best.gain) best = { gain, feature, bin };
      }
    }
    return { rows, histogram, gradient, hessian, best, attach };
  }
}

/** Draws the rows for one tree, and writes their gradients and hessians, scaled up for the rows left out. */
function drawRows(
  targets: Float32Array,
  weights: Float32Array,
  logits: Float32Array,
  gradients: Float32Array,
  wanted: number,
  random: () => number,
): Int32Array {
  const importance = (row: number) => Math.abs(gradients[row * 2] as number) + (gradients[row * 2 + 1] as number);
  let total = 0;
  for (let row = 0; row < logits.length; row++) {
    const probability = sigmoid(logits[row] as number);
    gradients[row * 2] = (probability - (targets[row] as number)) * (weights[row] as number);
    gradients[row * 2 + 1] = probability * (1 - probability) * (weights[row] as number);
    total += importance(row);
  }
  const drawn: number[] = [];
  for (let row = 0; row < logits.length; row++) {
    const chance = logits.length <= wanted ? 1 : Math.min(1, (importance(row) * wanted) / total);
    if (random() >= chance) continue;
    (gradients[row * 2] as number) /= chance;
    (gradients[row * 2 + 1] as number) /= chance;
    drawn.push(row);
  }
  return Int32Array.from(drawn);
}

export function trainForest(samples: readonly TrainingRow[], options: BoostingOptions): StoredForest {
  const random = seededRandom(1);
  const targets = Float32Array.from(samples, ({ target }) => target);
  const weights = Float32Array.from(samples, ({ weight }) => weight);
  const sum = (side: (target: number) => number) =>
    samples.reduce((total, { target, weight }) => total + side(target) * weight, options.l2);
  const base =
    samples[0]?.start !== undefined ? 0 : rounded(Math.log(sum((target) => target) / sum((target) => 1 - target)));
  const grower = new TreeGrower(binRows(samples, options.width), options, base);
  const logits = Float32Array.from(samples, ({ start }) => start ?? base);
  const all = Int32Array.from(options.features ?? Array(options.width).keys());
  for (let tree = 0; tree < options.trees; tree++) {
    const rows = drawRows(targets, weights, logits, grower.gradients, options.rowsPerTree, random);
    const features = all.filter(() => random() < options.featureShare);
    grower.grow(rows, features.length > 0 ? features : all);
    grower.addLastTree(logits);
  }
  return grower.forest;
}
