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
  minimums: Uint8Array;
  /** Texts that share none of these are not compared. */
  bands: number[];
}

/** Nothing for a text that is too short to be told from another. */
export function sketchOf(text: string): Sketch | undefined {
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

export function likeness(first: Uint8Array, second: Uint8Array): number {
  let [same, used] = [0, 0];
  for (let at = 0; at < BINS * 2; at += 2) {
    const a = (first[at] as number) | ((first[at + 1] as number) << 8);
    const b = (second[at] as number) | ((second[at + 1] as number) << 8);
    if (a === EMPTY && b === EMPTY) continue;
    used++;
    if (a === b) same++;
  }
  return same / used;
}

/** The first bins that a text has filled, each as one number with its position. */
export function filledBins(minimums: Uint8Array, most: number): number[] {
  const filled: number[] = [];
  for (let bin = 0; bin < BINS && filled.length < most; bin++) {
    const value = (minimums[bin * 2] as number) | ((minimums[bin * 2 + 1] as number) << 8);
    if (value !== EMPTY) filled.push((bin << 16) | value);
  }
  return filled;
}

export function shinglesOf(text: string): Set<number> {
  const shingles = new Set<number>();
  eachShingle(text, (shingle) => shingles.add(shingle | 0));
  return shingles;
}

/** What `likeness` estimates: of all the runs in either text, the share that both have. */
export function exactLikeness(first: Set<number>, second: Set<number>): number {
  let shared = 0;
  for (const shingle of first) if (second.has(shingle)) shared++;
  return shared / (first.size + second.size - shared);
}
