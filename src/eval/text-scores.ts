// Measures of how far one text is from another.

const CHINESE_OR_JAPANESE_SIGN = /[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}]/gu;

export const TOKENIZERS = {
  words: (text: string): string[] => text.match(/[\p{L}\p{N}_]+/gu) ?? [],
  signs: (text: string): string[] => TOKENIZERS.words(text.replace(CHINESE_OR_JAPANESE_SIGN, " $& ")),
  whitespace: (text: string): string[] => text.match(/\S+/g) ?? [],
};

export type Tokens = keyof typeof TOKENIZERS;

export interface Overlap {
  precision: number;
  recall: number;
  f1: number;
}

const SHINGLE_TOKENS = 4;

export function harmonicMean(precision: number, recall: number): number {
  return precision + recall === 0 ? 0 : (2 * precision * recall) / (precision + recall);
}

/** Giving nothing where there is nothing is right. */
export function overlapOf(shared: number, given: number, wanted: number): Overlap {
  if (given === 0 && wanted === 0) return { precision: 1, recall: 1, f1: 1 };
  const precision = shared / (given || 1);
  const recall = shared / (wanted || 1);
  return { precision, recall, f1: harmonicMean(precision, recall) };
}

/** Each token counts as often as it occurs. */
export function bagOverlap(given: readonly string[], wanted: readonly string[]): Overlap {
  const left = new Map<string, number>();
  for (const token of wanted) left.set(token, (left.get(token) ?? 0) + 1);
  let shared = 0;
  for (const token of given) {
    const count = left.get(token);
    if (!count) continue;
    left.set(token, count - 1);
    shared++;
  }
  return overlapOf(shared, given.length, wanted.length);
}

export function wordOverlap(given: string, wanted: string, tokens: Tokens = "words"): Overlap {
  return bagOverlap(TOKENIZERS[tokens](given.toLowerCase()), TOKENIZERS[tokens](wanted.toLowerCase()));
}

export function shingles(tokens: readonly string[]): string[] {
  const count = tokens.length === 0 ? 0 : Math.max(1, tokens.length - SHINGLE_TOKENS + 1);
  return Array.from({ length: count }, (_, start) => tokens.slice(start, start + SHINGLE_TOKENS).join(" "));
}

export function jaccard(given: readonly string[], wanted: readonly string[]): number {
  const all = new Set([...given, ...wanted]).size;
  return all === 0 ? 1 : (new Set(given).size + new Set(wanted).size - all) / all;
}

/** The bit-parallel algorithm of Crochemore et al. (2001), thirty tokens of `first` at a time. */
export function longestCommonSubsequence(first: readonly string[], second: readonly string[]): number {
  const WIDTH = 30;
  const ALL = 2 ** 30 - 1;
  const ids = new Map<string, number>();
  const idOf = (token: string) => ids.get(token) ?? ids.set(token, ids.size).size - 1;
  const rows = Int32Array.from(first, idOf);
  const columns = Int32Array.from(second, idOf);
  const masks = new Int32Array(ids.size);
  const carries = new Uint8Array(columns.length);
  let length = 0;
  for (let start = 0; start < rows.length; start += WIDTH) {
    const chunk = rows.subarray(start, start + WIDTH);
    for (const [bit, id] of chunk.entries()) masks[id] = (masks[id] as number) | (1 << bit);
    let unmatched = ALL;
    for (let column = 0; column < columns.length; column++) {
      const mask = masks[columns[column] as number] as number;
      const sum = unmatched + (unmatched & mask) + (carries[column] as number);
      carries[column] = sum >>> WIDTH;
      unmatched = (sum | (unmatched & ~mask)) & ALL;
    }
    for (const [bit, id] of chunk.entries()) {
      masks[id] = 0;
      length += 1 - ((unmatched >> bit) & 1);
    }
  }
  return length;
}
