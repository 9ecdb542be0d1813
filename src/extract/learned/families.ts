// Rows that are marked up alike, such as an article's paragraphs or the texts of a thread's posts, share their fate.

export interface Families {
  /** Each row's family. Families are numbered in the order of their first rows. */
  ofRow: Int32Array;
  firstRows: Int32Array;
  /** Each family's number of rows. */
  counts: Int32Array;
}

/** Rows with the same key are one family. */
export function familiesOf(keys: Int32Array): Families {
  const numbers = new Map<number, number>();
  const firstRows: number[] = [];
  const counts: number[] = [];
  const ofRow = keys.map((key, row) => {
    let family = numbers.get(key);
    if (family === undefined) {
      family = firstRows.push(row) - 1;
      numbers.set(key, family);
    }
    counts[family] = (counts[family] ?? 0) + 1;
    return family;
  });
  return { ofRow, firstRows: Int32Array.from(firstRows), counts: Int32Array.from(counts) };
}

/** Each family's mean of a value, where each row counts as much as its weight. */
export function familyMeans(
  { ofRow, counts }: Families,
  valueAt: (row: number) => number,
  weightOf: (row: number) => number = () => 1,
): Float32Array {
  const sums = new Float32Array(counts.length);
  const weights = new Float32Array(counts.length);
  for (let row = 0; row < ofRow.length; row++) {
    const family = ofRow[row] as number;
    const weight = weightOf(row);
    (sums[family] as number) += valueAt(row) * weight;
    (weights[family] as number) += weight;
  }
  return sums.map((sum, family) => sum / ((weights[family] as number) || 1));
}
