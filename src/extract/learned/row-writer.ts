/** Fills one group of columns, a row at a time. A model knows its features by their order. */
export class RowWriter {
  readonly #values: Float32Array;
  readonly #width: number;
  readonly #from: number;
  readonly #to: number;
  #at = 0;
  #end = 0;

  constructor(values: Float32Array, width: number, [from, to]: readonly [number, number]) {
    this.#values = values;
    this.#width = width;
    this.#from = from;
    this.#to = to;
  }

  startRow(row: number): void {
    this.#at = row * this.#width + this.#from;
    this.#end = row * this.#width + this.#to;
  }

  add(value: number): void {
    this.#values[this.#at++] = value;
  }

  flag(value: unknown): void {
    this.#values[this.#at++] = value ? 1 : 0;
  }

  /** Zero where the whole is. */
  share(part: number, whole: number): void {
    this.#values[this.#at++] = whole > 0 ? part / whole : 0;
  }

  /** Ends the row with this value in every column that is left. */
  fill(value: number): void {
    this.#values.fill(value, this.#at, this.#end);
  }

  /** For what is true of the whole page. */
  copyFirstRow(count: number): void {
    for (let row = 1; row < count; row++) this.#values.copyWithin(row * this.#width + this.#from, this.#from, this.#to);
  }

  endRow(): void {
    if (this.#at !== this.#end)
      throw new Error(`columns ${this.#from} to ${this.#to} are off by ${this.#at - this.#end}`);
  }
}
