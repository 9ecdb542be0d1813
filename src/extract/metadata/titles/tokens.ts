// Compares two titles by the words that they share.
import { BEYOND_ASCII_WORDS } from "../../words.ts";

/** The words of a text in lower case. Each Chinese sign counts as a word. */
export function tokensOf(text: string): Set<string> {
  return new Set(
    text.toLowerCase().match(BEYOND_ASCII_WORDS.test(text) ? /\p{Script=Han}|[\p{L}\p{N}]+/gu : /[a-z\d]+/g),
  );
}

interface TokenOverlap {
  /** The share of the first set that the second has too. */
  ofOwn: number;
  /** The share of the second set that the first has too. */
  ofOther: number;
}

const NOTHING_TO_COMPARE: TokenOverlap = { ofOwn: -1, ofOther: -1 };

export function overlapOf(own: Set<string>, other: Set<string>): TokenOverlap {
  if (other.size === 0) return NOTHING_TO_COMPARE;
  let shared = 0;
  for (const token of own) if (other.has(token)) shared++;
  return { ofOwn: shared / (own.size || 1), ofOther: shared / other.size };
}
