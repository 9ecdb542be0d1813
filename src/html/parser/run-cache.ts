const SLOTS = 4096;
const MAX_KEPT_BYTES = 200;
const FIRST_BEYOND_ASCII = 0x80;

/**
 * Remembers what was made of runs of bytes that pages repeat, such as names and indentation, so that meeting one again
 * allocates nothing. A run has one slot and takes it from any other, so no page can make the cache large or slow.
 */
export class RunCache<T> {
  readonly #make: (text: string) => T;
  readonly #texts: string[] = new Array(SLOTS).fill("");
  readonly #values: T[];

  constructor(make: (text: string) => T) {
    this.#make = make;
    this.#values = new Array(SLOTS).fill(make(""));
  }

  get(utf8: Buffer, start: number, end: number): T {
    if (end - start > MAX_KEPT_BYTES) return this.#make(utf8.toString(undefined, start, end));
    let hash = 0;
    let allBits = 0;
    for (let at = start; at < end; at++) {
      const byte = utf8[at] as number;
      hash = (hash * 33 + byte) & 0xffffff;
      allBits |= byte;
    }
    // Only in ASCII is a character the same number as its byte.
    if (allBits >= FIRST_BEYOND_ASCII) return this.#make(utf8.toString(undefined, start, end));
    const slot = (hash ^ (hash >> 12)) % SLOTS;
    if (!isSpelledAt(utf8, start, end, this.#texts[slot] as string)) {
      const text = utf8.toString(undefined, start, end);
      const value = this.#make(text);
      this.#texts[slot] = text;
      this.#values[slot] = value;
    }
    return this.#values[slot] as T;
  }
}

function isSpelledAt(utf8: Buffer, start: number, end: number, text: string): boolean {
  if (text.length !== end - start) return false;
  for (let at = start; at < end; at++) if (utf8[at] !== text.charCodeAt(at - start)) return false;
  return true;
}
