// One-permutation MinHash (Li, Owen and Zhang, 2012), for finding texts that are nearly the same. Sketches are stored.
import { mix } from "../core/random.ts";
import { eachShingle } from "../core/word-hashes.ts";

const BINS = 256;
const EMPTY = 0xffff;
/** Texts that are 80% alike agree on one of six bands of three in 99 cases of 100. */
const BANDS = 6;
const BAND_BINS = 3;
const MIN_SHINGLES = 15;

/** The share of their three-word runs that two texts must have in common. */
export const MIN_LIKENESS = 0.8;
/** Below this, sketches miss too many of the texts that are as alike as was asked. */
export const LOWEST_THRESHOLD = 0.3;

export interface Sketch {
  /** The lowest hash in each bin, in two bytes. */
  minimums: Uint8Array;
  /** Texts that share none of these are not compared. */
  bands: number[];
}

/** Undefined for a text that is too short to be told from another. */
export function sketchOf(text: string): Sketch | undefined {
  // The fine bins are compared. The coarse ones, which even a short text fills, make the bands.
  const fine = new Uint16Array(BINS).fill(EMPTY);
  const coarse = new Uint32Array(BANDS * BAND_BINS).fill(0xffffffff);
  let shingles = 0;
  eachShingle(text, (shingle) => {
    const hash = mix(shingle) >>> 0;
    fine[hash % BINS] = Math.min(fine[hash % BINS] as number, hash >>> 16);
    const bin = (hash >>> 8) % coarse.length;
    coarse[bin] = Math.min(coarse[bin] as number, hash);
    shingles++;
  });
  if (shingles < MIN_SHINGLES) return undefined;
  const minimums = Buffer.alloc(BINS * 2);
  for (const [bin, value] of fine.entries()) minimums.writeUInt16LE(value, bin * 2);
  const band = (index: number) =>
    coarse.subarray(index * BAND_BINS, (index + 1) * BAND_BINS).reduce((key, value) => mix(key ^ value), index);
  return { minimums, bands: Array.from({ length: BANDS }, (_, index) => band(index)) };
}

const minimumIn = (minimums: Uint8Array, bin: number) =>
  (minimums[bin * 2] as number) | ((minimums[bin * 2 + 1] as number) << 8);

/** Estimates, from two sketches' minimums, the share of their runs that the texts have in common. */
export function likeness(first: Uint8Array, second: Uint8Array): number {
  let same = 0;
  let used = 0;
  for (let bin = 0; bin < BINS; bin++) {
    const ofFirst = minimumIn(first, bin);
    const ofSecond = minimumIn(second, bin);
    if (ofFirst === EMPTY && ofSecond === EMPTY) continue;
    used++;
    if (ofFirst === ofSecond) same++;
  }
  return same / used;
}

/** The first bins that a text has filled, each as one number with its position. */
export function filledBins(minimums: Uint8Array, most: number): number[] {
  const filled: number[] = [];
  for (let bin = 0; bin < BINS && filled.length < most; bin++) {
    const value = minimumIn(minimums, bin);
    if (value !== EMPTY) filled.push((bin << 16) | value);
  }
  return filled;
}

/** The hashes of the text's three-word runs, which are called shingles. */
export function shinglesOf(text: string): Set<number> {
  const shingles = new Set<number>();
  eachShingle(text, (shingle) => shingles.add(shingle | 0));
  return shingles;
}

export function countShared(first: Set<number>, second: Set<number>): number {
  let shared = 0;
  for (const shingle of first) if (second.has(shingle)) shared++;
  return shared;
}

/** What `likeness` estimates: of all the runs in either text, the share that both have. */
export function exactLikeness(first: Set<number>, second: Set<number>): number {
  const shared = countShared(first, second);
  return shared / (first.size + second.size - shared);
}
