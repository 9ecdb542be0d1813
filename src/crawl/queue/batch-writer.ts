/** The longest that an entry waits for others. */
const GATHER_MS = 4;

/** Gathers entries into one write, since a commit costs much the same for one page as for twenty. */
export class BatchWriter<T> {
  readonly #write: (batch: T[]) => Promise<void>;
  readonly #enough: () => number;
  #open: { batch: T[]; flush(): void } | undefined;
  #written: Promise<void> = Promise.resolve();

  /** `write` must not throw. `enough` is the size that is not worth waiting beyond. */
  constructor(write: (batch: T[]) => Promise<void>, enough: () => number) {
    this.#write = write;
    this.#enough = enough;
  }

  /** Resolves when the entry has been written, so that whoever waits for it cannot run ahead of the database. */
  add(entry: T): Promise<void> {
    this.#open ??= this.#begin();
    this.#open.batch.push(entry);
    if (this.#open.batch.length >= this.#enough()) this.#open.flush();
    return this.#written;
  }

  #begin(): { batch: T[]; flush(): void } {
    const batch: T[] = [];
    let flush = () => {};
    const gathered = new Promise<void>((resolve) => {
      const timer = setTimeout(resolve, GATHER_MS);
      flush = () => {
        clearTimeout(timer);
        setImmediate(resolve);
      };
    });
    // Whatever arrives while the last batch is being written still joins this one.
    this.#written = Promise.all([this.#written, gathered]).then(() => {
      this.#open = undefined;
      return this.#write(batch);
    });
    return { batch, flush };
  }
}
