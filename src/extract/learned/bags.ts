// Bags of hashed words, and their scores under a lexicon. Hashes are stored in models, so they may never change.

import { hashText } from "../../core/random.ts";
import {
  CASE_OFFSET,
  isAsciiCapital,
  isAsciiSmall,
  isCapital,
  isChineseOrJapanese,
  isDigit,
  isOtherLetter,
  SPACE,
} from "./char-codes.ts";
import type { Lexicon } from "./lexicon.ts";

/** The constants of the FNV-1a hash. */
const SEED = 0x811c9dc5;
const PRIME = 0x01000193;
/** Small integers, which a Map holds without boxing them. */
const finish = (hash: number) => (hash ^ (hash >>> 15)) & 0x3fffffff;

const withLetter = (hash: number, code: number) => Math.imul(hash ^ code, PRIME);

/** A word that is no part of any text, such as a tag's name. */
export const markerOf = (name: string) => finish(hashText(name) + 1);

/** Two words in a row, as one. */
export const pairOf = (first: number, second: number) => finish(Math.imul(first, PRIME) ^ second);

/** Bag `n` is `words.subarray(starts[n], starts[n + 1])`. */
export interface Bags {
  words: Int32Array;
  starts: Int32Array;
}

export class BagWriter {
  readonly words: number[] = [];
  readonly #starts = [0];

  /** Lower-cased runs of letters; each Chinese or Japanese sign; and one word for any number. Returns how many. */
  addText(text: string): number {
    const before = this.words.length;
    let hash = SEED;
    let isInWord = false;
    for (let index = 0; index < text.length; index++) {
      const code = text.charCodeAt(index);
      if (isCapital(code)) {
        hash = withLetter(hash, code + CASE_OFFSET);
        isInWord = true;
      } else if (isOtherLetter(code)) {
        hash = withLetter(hash, code);
        isInWord = true;
      } else if (isDigit(code)) {
        isInWord = true;
      } else if (isChineseOrJapanese(code)) {
        this.words.push(finish(withLetter(hash, code)));
        hash = SEED;
        isInWord = false;
      } else if (isInWord) {
        this.words.push(finish(hash));
        hash = SEED;
        isInWord = false;
      }
    }
    if (isInWord) this.words.push(finish(hash));
    return this.words.length - before;
  }

  /** The words of class names, cut at `-`, `_` and capitals, and each name of several words as a whole. */
  addNames(names: string): void {
    let start = 0;
    for (let end = 0; end <= names.length; end++) {
      const endsName = end === names.length || names.charCodeAt(end) <= SPACE;
      if (!endsName) continue;
      this.#addName(names, start, end);
      start = end + 1;
    }
  }

  #addName(names: string, start: number, end: number): void {
    const before = this.words.length;
    let wholeHash = SEED;
    let wordHash = SEED;
    let letters = 0;
    let wasSmall = false;
    for (let index = start; index < end; index++) {
      const code = names.charCodeAt(index);
      const isSmall = isAsciiSmall(code);
      const isLetter = isSmall || isAsciiCapital(code);
      if (!isLetter || (wasSmall && !isSmall)) {
        this.#addWordOfName(wordHash, letters);
        wordHash = SEED;
        letters = 0;
      }
      if (isLetter) {
        wordHash = withLetter(wordHash, code | CASE_OFFSET);
        wholeHash = withLetter(wholeHash, code | CASE_OFFSET);
        letters++;
      }
      wasSmall = isSmall;
    }
    this.#addWordOfName(wordHash, letters);
    const hasSeveralWords = this.words.length - before > 1;
    if (hasSeveralWords) this.words.push(finish(wholeHash));
  }

  /** A single letter is no word. */
  #addWordOfName(hash: number, letters: number): void {
    if (letters > 1) this.words.push(finish(hash));
  }

  /** Adds once more the words that are between these places. */
  addAgain(start: number, end: number): void {
    for (let at = start; at < end; at++) this.words.push(this.words[at] as number);
  }

  endBag(): void {
    this.#starts.push(this.words.length);
  }

  done(): Bags {
    return { words: new Int32Array(this.words), starts: new Int32Array(this.#starts) };
  }
}

/** Long bags would otherwise outshout short ones. */
export const bagScale = (size: number) => 1 / Math.sqrt(size || 1);

export function scoreBags({ words, starts }: Bags, lexicon: Pick<Lexicon, "weightOf">): Float32Array {
  const scores = new Float32Array(starts.length - 1);
  for (let bag = 0; bag < scores.length; bag++) {
    const end = starts[bag + 1] as number;
    let sum = 0;
    for (let at = starts[bag] as number; at < end; at++) sum += lexicon.weightOf(words[at] as number);
    scores[bag] = sum * bagScale(end - (starts[bag] as number));
  }
  return scores;
}
