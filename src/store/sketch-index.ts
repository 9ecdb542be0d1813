// Finds, in memory, the sketches that may be like another. The stored bands only find those that are about 80% alike.
import { mix } from "../core/random.ts";
import { filledBins } from "./sketch.ts";

/** A key is two filled bins in a row. Texts that are half alike share one of this many in over 999 cases of 1,000. */
const KEYS = 48;
/** A site's pages may all share a key through their template. Only the latest are compared. */
const MAX_UNDER_KEY = 8;
const NONE = -1;

/** A hash table in two arrays, since a `Map` takes ten times the memory and holds only 16 million keys. */
export class SketchIndex {
  /** For each bucket, its latest entry. An entry is a sketch's position times `KEYS`, plus the key's. */
  readonly #latest: Int32Array;
  /** For each entry, the one before it in its bucket. */
  readonly #previous: Int32Array;

  constructor(capacity: number) {
    this.#latest = new Int32Array(capacity * KEYS).fill(NONE);
    this.#previous = new Int32Array(capacity * KEYS);
  }

  add(position: number, minimums: Uint8Array): void {
    for (const [index, bucket] of this.#bucketsOf(minimums).entries()) {
      const entry = position * KEYS + index;
      this.#previous[entry] = this.#latest[bucket] as number;
      this.#latest[bucket] = entry;
    }
  }

  /** The positions of the sketches to compare it with. */
  candidates(minimums: Uint8Array): Set<number> {
    const positions = new Set<number>();
    for (const bucket of this.#bucketsOf(minimums)) {
      let entry = this.#latest[bucket] as number;
      for (let taken = 0; entry !== NONE && taken < MAX_UNDER_KEY; taken++) {
        positions.add(Math.floor(entry / KEYS));
        entry = this.#previous[entry] as number;
      }
    }
    return positions;
  }

  #bucketsOf(minimums: Uint8Array): number[] {
    const bins = filledBins(minimums, KEYS + 1);
    return bins.slice(1).map((bin, index) => (mix(mix(bins[index] as number) ^ bin) >>> 0) % this.#latest.length);
  }
}
