// Bags of hashed words, and their scores under a lexicon. Hashes are stored in models, so they may never change.
import { hashText } from "../../core/random.ts";

const SEED = 0x811c9dc5;
const PRIME = 0x01000193;
/** Small integers, which a Map holds without boxing them. */
const finish = (hash: number) => (hash ^ (hash >>> 15)) & 0x3fffffff;

/** Two words in a row, as one. */
export const pairOf = (first: number, second: number) => finish(Math.imul(first, PRIME) ^ second);

/** Bag `n` is `words.subarray(starts[n], starts[n + 1])`. */
export interface Bags {
  words: Int32Array;
  starts: Int32Array;
}

export type Lexicon = ReadonlyMap<number, number>;

export class BagWriter {
  readonly words: number[] = [];
  readonly #starts = [0];

  /** A word that is no part of any text, such as a tag's name. */
  addMarker(marker: string): void {
    this.words.push(finish(hashText(marker) + 1));
  }

  /** Lower-cased runs of letters; each Chinese or Japanese sign; and one word for any number. Returns how many. */
  addText(text: string): number {
    const before = this.words.length;
    let hash = SEED;
    let length = 0;
    for (let index = 0; index <= text.length; index++) {
      const code = index < text.length ? text.charCodeAt(index) : 32;
      const isCapital =
        (code >= 65 && code <= 90) || (code >= 0xc0 && code <= 0xde) || (code >= 0x410 && code <= 0x42f);
      const isDigit = code >= 48 && code <= 57;
      const isSign = code >= 0x3040 && code <= 0x9fff;
      if (
        isCapital ||
        (code >= 97 && code <= 122) ||
        (code >= 0xdf && code < 0x2000) ||
        (code >= 0xac00 && code < 0xd7b0) ||
        isSign
      ) {
        hash = Math.imul(hash ^ (isCapital ? code + 32 : code), PRIME);
        length++;
        if (!isSign) continue;
      } else if (isDigit) {
        length++;
        continue;
      }
      if (length > 0) this.words.push(finish(hash));
      hash = SEED;
      length = 0;
    }
    return this.words.length - before;
  }

  /** The words of class names, cut at `-`, `_` and capitals, and each name of several words as a whole. */
  addNames(names: string): void {
    let word = SEED;
    let whole = SEED;
    let length = 0;
    let parts = 0;
    let wasSmall = false;
    for (let index = 0; index <= names.length; index++) {
      const code = index < names.length ? names.charCodeAt(index) : 32;
      const isSmall = code >= 97 && code <= 122;
      const isCapital = code >= 65 && code <= 90;
      if (!isSmall && (wasSmall || !isCapital)) {
        if (length > 1) this.words.push(finish(word));
        parts += Number(length > 1);
        word = SEED;
        length = 0;
      }
      if (isSmall || isCapital) {
        word = Math.imul(word ^ (code | 32), PRIME);
        whole = Math.imul(whole ^ (code | 32), PRIME);
        length++;
      } else if (code <= 32) {
        if (parts > 1) this.words.push(finish(whole));
        whole = SEED;
        parts = 0;
      }
      wasSmall = isSmall;
    }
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

export function scoreBags({ words, starts }: Bags, lexicon: Pick<Lexicon, "get">): Float32Array {
  const scores = new Float32Array(starts.length - 1);
  for (let bag = 0; bag < scores.length; bag++) {
    const end = starts[bag + 1] as number;
    let sum = 0;
    for (let at = starts[bag] as number; at < end; at++) sum += lexicon.get(words[at] as number) ?? 0;
    scores[bag] = sum * bagScale(end - (starts[bag] as number));
  }
  return scores;
}
