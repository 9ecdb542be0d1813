import { share } from "./columns.ts";
import type { PageView } from "./view.ts";

/** Fills one group of features a row at a time, for those that are read from a block itself. */
export class RowWriter {
  readonly #values: Float32Array;
  readonly #count: number;
  readonly #from: number;
  readonly #to: number;
  #at = 0;
  #end = 0;

  constructor({ values, count }: PageView, [from, to]: readonly [number, number]) {
    this.#values = values;
    this.#count = count;
    this.#from = from;
    this.#to = to;
  }

  startRow(row: number): void {
    this.#at = this.#from * this.#count + row;
    this.#end = this.#to * this.#count + row;
  }

  add(value: number): void {
    this.#values[this.#at] = value;
    this.#at += this.#count;
  }

  flag(value: boolean): void {
    this.add(value ? 1 : 0);
  }

  share(part: number, whole: number): void {
    this.add(share(part, whole));
  }

  endRow(): void {
    if (this.#at !== this.#end)
      throw new Error(`columns ${this.#from} to ${this.#to} are off by ${(this.#at - this.#end) / this.#count}`);
  }
}
