// Remembers what was fetched lately, up to a number of bytes, so that a second look at a site asks it for little.
import { now } from "../../../core/clock.ts";

const KEPT_MS = 10 * 60_000;
/** What an entry takes beside its value, so that empty values are bounded too. */
const ENTRY_BYTES = 4096;

export class Recent<Value> {
  /** The oldest come first. */
  readonly #entries = new Map<string, { value: Value; bytes: number; until: number }>();
  #freeBytes: number;

  constructor(maxBytes: number) {
    this.#freeBytes = maxBytes;
  }

  get(key: string): Value | undefined {
    const entry = this.#entries.get(key);
    return entry && entry.until > now() ? entry.value : undefined;
  }

  set(key: string, value: Value, valueBytes: number): void {
    this.#drop(key);
    const bytes = valueBytes + ENTRY_BYTES;
    this.#entries.set(key, { value, bytes, until: now() + KEPT_MS });
    this.#freeBytes -= bytes;
    for (const [oldest, { until }] of this.#entries) {
      if (this.#freeBytes >= 0 && until > now()) return;
      this.#drop(oldest);
    }
  }

  #drop(key: string): void {
    this.#freeBytes += this.#entries.get(key)?.bytes ?? 0;
    this.#entries.delete(key);
  }
}
