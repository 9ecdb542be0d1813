// Runs a forest over all of a page's rows, 32 at a time. A set of rows is the bits of one integer, so one step sends
// all the rows that have reached a split left or right. Neighbouring rows are alike, and mostly go the same way.
import { type StoredForest, sigmoid } from "./forest.ts";

const BATCH_ROWS = 32;
/** Most of a page's blocks are plainly menus. Past this, the later trees would not change the verdict. */
const HOPELESS_LOGIT = -5;
const TREES_PER_CHECK = 16;
/** A row is at one node of each tree, so no more than 32 nodes of a tree wait at once. Each takes two numbers. */
const QUEUE_SIZE = 2 * (BATCH_ROWS * TREES_PER_CHECK) * 2;
const QUEUE_MASK = QUEUE_SIZE - 1;
const SPLIT_SIZE = 3;

/** The set of the rows from `start` up to `end`, which is greater. */
const rowsBetween = (start: number, end: number) => (-1 >>> (BATCH_ROWS - (end - start))) << start;
const lowestRow = (rows: number) => 31 - Math.clz32(rows & -rows);
/** 1 or 0, without a branch. */
const hasAny = (rows: number) => (rows | -rows) >>> 31;

/** The place of the first of these rising thresholds that the value is not above. The last of them is infinite. */
function rankOf(value: number, thresholds: Float32Array, start: number, end: number): number {
  let rank = start;
  for (let left = end - start; left > 1; left -= left >> 1) {
    const half = left >> 1;
    // A branch here would be guessed wrong half the time.
    rank += half & -Number(value > (thresholds[rank + half - 1] as number));
  }
  return rank;
}

/** The different things that a forest's splits ask: whether a column's value is above a threshold. */
class Questions {
  /** For each question, the rows of the batch at hand that are above its threshold. */
  readonly rowsAbove: Int32Array;
  readonly #columns: number[];
  /** The questions on `columns[n]` are those from `starts[n]` up to `starts[n + 1]`, by rising threshold. */
  readonly #starts = [0];
  readonly #thresholds: Float32Array;
  readonly #placeOfColumn = new Map<number, number>();

  constructor({ features, thresholds }: StoredForest) {
    const byColumn = new Map<number, Set<number>>();
    for (const column of new Set(features)) byColumn.set(column, new Set([Number.POSITIVE_INFINITY]));
    for (let split = 0; split < features.length; split++)
      byColumn.get(features[split] as number)?.add(thresholds[split] as number);
    const all: number[] = [];
    for (const [column, ofColumn] of byColumn) {
      this.#placeOfColumn.set(column, this.#placeOfColumn.size);
      for (const threshold of new Float32Array([...ofColumn]).sort()) all.push(threshold);
      this.#starts.push(all.length);
    }
    this.#columns = [...byColumn.keys()];
    this.#thresholds = new Float32Array(all);
    this.rowsAbove = new Int32Array(all.length);
  }

  numberOf(column: number, threshold: number): number {
    const place = this.#placeOfColumn.get(column) as number;
    const starts = this.#starts;
    return rankOf(Math.fround(threshold), this.#thresholds, starts[place] as number, starts[place + 1] as number);
  }

  /** Answers them all, for the `size` rows from `firstRow` on. */
  answer(values: Float32Array, count: number, firstRow: number, size: number): void {
    this.rowsAbove.fill(0);
    for (let place = 0; place < this.#columns.length; place++)
      this.#answerColumn(place, values, (this.#columns[place] as number) * count + firstRow, size);
  }

  #answerColumn(place: number, values: Float32Array, offset: number, size: number): void {
    const { rowsAbove } = this;
    const start = this.#starts[place] as number;
    const end = this.#starts[place + 1] as number;
    // Each run of rows with one value is noted at the first threshold that it is not above.
    for (let row = 0; row < size; ) {
      const runStart = row;
      const value = values[offset + row++] as number;
      while (row < size && values[offset + row] === value) row++;
      (rowsAbove[rankOf(value, this.#thresholds, start, end)] as number) |= rowsBetween(runStart, row);
    }
    // So the rows above a threshold are those that were noted at any higher one.
    let higher = 0;
    for (let question = end - 1; question >= start; question--) {
      const noted = rowsAbove[question] as number;
      rowsAbove[question] = higher;
      higher |= noted;
    }
  }
}

export class BatchForest {
  readonly #base: number;
  readonly #floor: number;
  readonly #questions: Questions;
  readonly #roots: Int32Array;
  /** Three numbers for each split: its question, and its left and right child. */
  readonly #splits: Int32Array;
  readonly #leaves: Float32Array;
  /** Those of the batch at hand. */
  readonly #logits = new Float64Array(BATCH_ROWS);
  /** A ring of the nodes that are yet to be visited, each followed by the rows that have reached it. */
  readonly #queue = new Int32Array(QUEUE_SIZE);

  /** A forest that `givesUp` leaves out the later trees for a row that has become hopeless. */
  constructor(stored: StoredForest, { givesUp = false } = {}) {
    const { base, roots, features, thresholds, left, right, leaves } = stored;
    const place = (child: number) => (child < 0 ? child : child * SPLIT_SIZE);
    this.#base = base;
    this.#floor = givesUp ? HOPELESS_LOGIT : Number.NEGATIVE_INFINITY;
    this.#questions = new Questions(stored);
    this.#roots = new Int32Array(roots.map(place));
    this.#leaves = new Float32Array(leaves);
    this.#splits = new Int32Array(features.length * SPLIT_SIZE);
    for (let split = 0; split < features.length; split++) {
      this.#splits[place(split)] = this.#questions.numberOf(features[split] as number, thresholds[split] as number);
      this.#splits[place(split) + 1] = place(left[split] as number);
      this.#splits[place(split) + 2] = place(right[split] as number);
    }
  }

  /**
   * Each row's probability. `values` has one column of `count` rows after another.
   * `starts` are the logits of the forest that this one corrects.
   */
  predict(values: Float32Array, count: number, starts = new Float64Array(count)): Float32Array {
    const probabilities = new Float32Array(count);
    const logits = this.#logits;
    for (let firstRow = 0; firstRow < count; firstRow += BATCH_ROWS) {
      const size = Math.min(BATCH_ROWS, count - firstRow);
      for (let row = 0; row < size; row++) logits[row] = this.#base + (starts[firstRow + row] as number);
      this.#questions.answer(values, count, firstRow, size);
      this.#addAllTrees(size);
      for (let row = 0; row < size; row++) probabilities[firstRow + row] = sigmoid(logits[row] as number);
    }
    return probabilities;
  }

  /** Hopeless rows are dropped after the first tree, and then after every sixteenth. */
  #addAllTrees(size: number): void {
    const trees = this.#roots.length;
    let rows = rowsBetween(0, size);
    for (let start = 0, end = 1; start < trees && rows !== 0; start = end, end += TREES_PER_CHECK) {
      this.#addTrees(start, Math.min(end, trees), rows);
      for (let row = 0; row < size; row++) if ((this.#logits[row] as number) < this.#floor) rows &= ~(1 << row);
    }
  }

  /** Walks these trees side by side, so that the processor need not wait for one step before it takes the next. */
  #addTrees(start: number, end: number, allRows: number): void {
    const { rowsAbove } = this.#questions;
    const splits = this.#splits;
    const leaves = this.#leaves;
    const logits = this.#logits;
    const queue = this.#queue;
    let tail = 0;
    for (let tree = start; tree < end; tree++) {
      queue[tail++] = this.#roots[tree] as number;
      queue[tail++] = allRows;
    }
    for (let head = 0; head !== tail; head = (head + 2) & QUEUE_MASK) {
      const node = queue[head] as number;
      const rows = queue[head + 1] as number;
      if (node < 0) {
        const leaf = leaves[~node] as number;
        for (let rest = rows; rest !== 0; rest &= rest - 1) (logits[lowestRow(rest)] as number) += leaf;
        continue;
      }
      const goRight = rows & (rowsAbove[splits[node] as number] as number);
      const goLeft = rows ^ goRight;
      // A child that no row reaches is written too, and then written over.
      queue[tail] = splits[node + 1] as number;
      queue[tail + 1] = goLeft;
      tail = (tail + 2 * hasAny(goLeft)) & QUEUE_MASK;
      queue[tail] = splits[node + 2] as number;
      queue[tail + 1] = goRight;
      tail = (tail + 2 * hasAny(goRight)) & QUEUE_MASK;
    }
  }
}
