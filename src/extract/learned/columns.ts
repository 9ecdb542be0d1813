// Features are made a column at a time, by these few short loops. A new process optimises them within its first page,
// while code that made a row at a time would run slowly for hundreds of pages, and then be costly to compile.

/** A number for each row, region or family. */
export type Numbers = Float64Array | Float32Array | Int32Array;

/** For each row, the rows from `starts[row]` up to `ends[row]`. */
export interface Spans {
  starts: Int32Array;
  ends: Int32Array;
}

const SLAB_BYTES = 64 * 1024;
let slab = new ArrayBuffer(SLAB_BYTES);
let usedBytes = 0;

/**
 * Zeros. A page needs hundreds of short-lived columns, and an array with memory of its own is slow to make, so they are
 * cut from larger slabs. No part of a slab is used twice. Copy a column that is to be kept, or it keeps its whole slab.
 */
export function newColumn(length: number): Float64Array {
  const bytes = length * Float64Array.BYTES_PER_ELEMENT;
  if (bytes > SLAB_BYTES / 2) return new Float64Array(length);
  if (usedBytes + bytes > SLAB_BYTES) {
    slab = new ArrayBuffer(SLAB_BYTES);
    usedBytes = 0;
  }
  usedBytes += bytes;
  return new Float64Array(slab, usedBytes - bytes, length);
}

/** Zero where the whole is. */
export const share = (part: number, whole: number) => (whole > 0 ? part / whole : 0);

export function shares(parts: Numbers, wholes: Numbers): Float64Array {
  const result = newColumn(parts.length);
  for (let at = 0; at < result.length; at++) result[at] = share(parts[at] as number, wholes[at] as number);
  return result;
}

export function sharesOf(parts: Numbers, whole: number): Float64Array {
  const result = newColumn(parts.length);
  for (let at = 0; at < result.length; at++) result[at] = share(parts[at] as number, whole);
  return result;
}

export function products(first: Numbers, second: Numbers): Float64Array {
  const result = newColumn(first.length);
  for (let at = 0; at < result.length; at++) result[at] = (first[at] as number) * (second[at] as number);
  return result;
}

export function differences(first: Numbers, second: Numbers): Float64Array {
  const result = newColumn(first.length);
  for (let at = 0; at < result.length; at++) result[at] = (first[at] as number) - (second[at] as number);
  return result;
}

export function plus(values: Numbers, amount: number): Float64Array {
  const result = newColumn(values.length);
  for (let at = 0; at < result.length; at++) result[at] = (values[at] as number) + amount;
  return result;
}

/** A place of -1 stands for none. It is never read, since a read outside an array slows all later reads in that code. */
export const valueAt = (values: Numbers, place: number, missing: number) =>
  place < 0 ? missing : (values[place] as number);

export function picked(values: Numbers, places: Int32Array, missing = 0): Float64Array {
  const result = newColumn(places.length);
  for (let at = 0; at < result.length; at++) result[at] = valueAt(values, places[at] as number, missing);
  return result;
}

/** The same, for values that are places themselves. */
export function pickedPlaces(values: Int32Array, places: Int32Array, missing = -1): Int32Array {
  const result = new Int32Array(places.length);
  for (let at = 0; at < result.length; at++) result[at] = valueAt(values, places[at] as number, missing);
  return result;
}

/** A column from a list of blocks or regions. */
export function measured<Item>(items: readonly Item[], measure: (item: Item) => number | boolean): Float64Array {
  const result = newColumn(items.length);
  for (let at = 0; at < result.length; at++) result[at] = Number(measure(items[at] as Item));
  return result;
}

/** Running sums: `sums[n]` is the total of the first `n` values. */
export function summed(values: Numbers): Float64Array {
  const sums = newColumn(values.length + 1);
  for (let at = 0; at < values.length; at++) sums[at + 1] = (sums[at] as number) + (values[at] as number);
  return sums;
}

export const totalOf = (sums: Float64Array) => sums[sums.length - 1] as number;

export function sumsOver(sums: Float64Array, { starts, ends }: Spans): Float64Array {
  const result = newColumn(starts.length);
  for (let at = 0; at < result.length; at++)
    result[at] = (sums[ends[at] as number] as number) - (sums[starts[at] as number] as number);
  return result;
}

/** For each row, the number of the row that is `step` further down, held between 0 and `count`. */
export function rowsAt(count: number, step: number): Int32Array {
  const rows = new Int32Array(count);
  for (let row = 0; row < count; row++) rows[row] = Math.max(0, Math.min(row + step, count));
  return rows;
}

/** For each row, up to `size` rows above it (`side` is -1) or below it (1). */
export function windowsOf(count: number, side: -1 | 1, size: number): Spans {
  const from = side < 0 ? -size : 1;
  return { starts: rowsAt(count, from), ends: rowsAt(count, from + size) };
}
