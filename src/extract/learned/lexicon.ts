/** The largest hash of a word. */
const MAX_WORD = 0x3fffffff;
const EMPTY = -1;

/** A weight for each known word. It is a hash table of its own, since a Map is several times slower to fill and to ask. */
export class Lexicon {
  readonly words: readonly number[];
  readonly weights: readonly number[];
  readonly #slotWords: Int32Array;
  readonly #slotWeights: Float64Array;

  constructor(words: readonly number[], weights: readonly number[]) {
    this.words = words;
    this.weights = weights;
    // At least half of the slots stay empty, so a search soon ends.
    const slots = 2 ** Math.ceil(Math.log2(words.length * 2 + 1));
    this.#slotWords = new Int32Array(slots).fill(EMPTY);
    this.#slotWeights = new Float64Array(slots);
    for (let at = 0; at < words.length; at++) {
      const word = words[at] as number;
      if (word !== (word & MAX_WORD)) continue;
      const slot = this.#slotOf(word);
      this.#slotWords[slot] = word;
      this.#slotWeights[slot] = weights[at] ?? 0;
    }
  }

  /** Zero for an unknown word. */
  weightOf(word: number): number {
    return this.#slotWeights[this.#slotOf(word)] as number;
  }

  /** The slot that has the word, or the empty one that it would go in. */
  #slotOf(word: number): number {
    const slotWords = this.#slotWords;
    const mask = slotWords.length - 1;
    let slot = word & mask;
    while (slotWords[slot] !== word && slotWords[slot] !== EMPTY) slot = (slot + 1) & mask;
    return slot;
  }
}
