// Rows that are marked up alike, such as an article's paragraphs or the texts of a thread's posts, share their fate.
import { type Numbers, newColumn } from "./columns.ts";

/** Families of rows, or of regions. */
export interface Families {
  /** Each member's family. Families are numbered in the order of their first members. */
  ofMember: Int32Array;
  firsts: Int32Array;
  /** Each family's number of members. */
  counts: Int32Array;
}

/** Members with the same key are one family. */
export function familiesOf(keys: Int32Array): Families {
  const numbers = new Map<number, number>();
  const ofMember = new Int32Array(keys.length);
  const firsts: number[] = [];
  const counts: number[] = [];
  for (let member = 0; member < keys.length; member++) {
    const key = keys[member] as number;
    let family = numbers.get(key);
    if (family === undefined) {
      family = firsts.length;
      numbers.set(key, family);
      firsts.push(member);
      counts.push(0);
    }
    (counts[family] as number)++;
    ofMember[member] = family;
  }
  return { ofMember, firsts: new Int32Array(firsts), counts: new Int32Array(counts) };
}

export function familySums({ ofMember, counts }: Families, values: Numbers): Float64Array {
  const sums = newColumn(counts.length);
  for (let member = 0; member < ofMember.length; member++)
    (sums[ofMember[member] as number] as number) += values[member] as number;
  return sums;
}

/** Each family's mean of a value, where each member counts as much as its weight. Models learned it in single precision. */
export function familyMeans({ ofMember, counts }: Families, values: Numbers, weights?: Numbers): Float32Array {
  const means = new Float32Array(counts.length);
  const totalWeights = new Float32Array(counts.length);
  for (let member = 0; member < ofMember.length; member++) {
    const family = ofMember[member] as number;
    const weight = weights ? (weights[member] as number) : 1;
    (means[family] as number) += (values[member] as number) * weight;
    (totalWeights[family] as number) += weight;
  }
  for (let family = 0; family < means.length; family++)
    (means[family] as number) /= (totalWeights[family] as number) || 1;
  return means;
}
