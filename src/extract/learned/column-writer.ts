import { type Numbers, type Spans, share, valueAt } from "./columns.ts";
import type { PageView } from "./view.ts";

/** Fills one group of features. Each call fills the next column, and a model knows its features by that order. */
export class ColumnWriter {
  readonly #values: Float32Array;
  readonly #count: number;
  readonly #to: number;
  #column: number;

  constructor({ values, count }: PageView, [from, to]: readonly [number, number]) {
    this.#values = values;
    this.#count = count;
    this.#column = from;
    this.#to = to;
  }

  /** The next column, for the caller to fill. */
  next(): Float32Array {
    const start = this.#column++ * this.#count;
    return this.#values.subarray(start, start + this.#count);
  }

  add(values: Numbers): void {
    this.next().set(values);
  }

  /** For what is true of the whole page. */
  addForAll(value: number | boolean): void {
    this.next().fill(Number(value));
  }

  /** Each row's value is that of its region, its family or another row. `missing` is for a place of -1. */
  addPicked(values: Numbers, places: Int32Array, missing = 0): void {
    const column = this.next();
    for (let row = 0; row < column.length; row++) column[row] = valueAt(values, places[row] as number, missing);
  }

  /** The value of the row that is `step` further down. */
  addNeighbours(values: Numbers, step: number, missing = 0): void {
    const column = this.next();
    for (let row = 0; row < column.length; row++)
      column[row] = valueAt(values, row + step < column.length ? row + step : -1, missing);
  }

  /** One running sum's share of another, within each row's span. */
  addShares(parts: Float64Array, wholes: Float64Array, { starts, ends }: Spans): void {
    const column = this.next();
    for (let row = 0; row < column.length; row++) {
      const start = starts[row] as number;
      const end = ends[row] as number;
      const part = (parts[end] as number) - (parts[start] as number);
      column[row] = share(part, (wholes[end] as number) - (wholes[start] as number));
    }
  }

  addBit(flags: Int32Array, bit: number): void {
    const column = this.next();
    for (let row = 0; row < column.length; row++) column[row] = ((flags[row] as number) >> bit) & 1;
  }

  end(): void {
    if (this.#column !== this.#to) throw new Error(`the columns up to ${this.#to} end at ${this.#column}`);
  }
}
