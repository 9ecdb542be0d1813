interface Waiter {
  limit: number;
  admit(): void;
}

/** Lets callers in strictly in the order in which they came. Unlike `p-limit`, each brings its own limit and may give up. */
export class Line {
  #inside = 0;
  readonly #waiting = new Set<Waiter>();

  get isEmpty(): boolean {
    return this.#inside === 0;
  }

  /** Waits until it is the caller's turn and fewer than `limit` are inside. @throws the signal's reason */
  async enter(limit: number, signal: AbortSignal | undefined): Promise<void> {
    signal?.throwIfAborted();
    if (this.#waiting.size === 0 && this.#inside < limit) this.#inside++;
    else await this.#wait(limit, signal);
  }

  leave(): void {
    this.#inside--;
    this.#admit();
  }

  #wait(limit: number, signal: AbortSignal | undefined): Promise<void> {
    return new Promise((resolve, reject) => {
      const giveUp = () => {
        this.#waiting.delete(waiter);
        reject(signal?.reason);
        this.#admit();
      };
      const admit = () => {
        signal?.removeEventListener("abort", giveUp);
        // Not at once: whoever has just left must first act on its reply, which may ask for a pause.
        setImmediate(resolve);
      };
      const waiter = { limit, admit };
      this.#waiting.add(waiter);
      signal?.addEventListener("abort", giveUp);
    });
  }

  #admit(): void {
    for (const waiter of this.#waiting) {
      if (this.#inside >= waiter.limit) return;
      this.#inside++;
      this.#waiting.delete(waiter);
      waiter.admit();
    }
  }
}
