/** Beyond this many keys a lookup starts afresh, so that a transaction over a million URLs needs no more memory. */
const MAX_KEYS = 10_000;

/** What one transaction has read by one kind of key. Whoever writes such a row calls `set` or `drop` for its key. */
export class Lookup<Key, Value> {
  readonly #read: (keys: Key[]) => Promise<Iterable<readonly [Key, Value]>>;
  /** Undefined for a key that is known to have nothing. */
  readonly #known = new Map<Key, Value | undefined>();

  constructor(read: (keys: Key[]) => Promise<Iterable<readonly [Key, Value]>>) {
    this.#read = read;
  }

  async get(key: Key): Promise<Value | undefined> {
    return this.#known.has(key) ? this.#known.get(key) : (await this.getAll([key])).get(key);
  }

  /** The keys that have a value. It takes one statement at most. */
  async getAll(keys: Iterable<Key>): Promise<Map<Key, Value>> {
    const found = new Map<Key, Value>();
    const missing = new Set<Key>();
    for (const key of keys) {
      const value = this.#known.get(key);
      if (value !== undefined) found.set(key, value);
      else if (!this.#known.has(key)) missing.add(key);
    }
    if (missing.size === 0) return found;
    for (const [key, value] of await this.#read([...missing])) found.set(key, value);
    for (const key of missing) this.set(key, found.get(key));
    return found;
  }

  set(key: Key, value: Value | undefined): void {
    if (this.#known.size >= MAX_KEYS) this.clear();
    this.#known.set(key, value);
  }

  /** The key's next use reads it again. */
  drop(key: Key): void {
    this.#known.delete(key);
  }

  clear(): void {
    this.#known.clear();
  }
}
