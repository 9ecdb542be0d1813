import type { CrawlProgress } from "../app/index.ts";

const REDRAW_MS = 200;
const CLEAR_LINE = "\r\x1b[K";

/** Work on files knows what share of them it has read, and has no queue. */
type Progress = CrawlProgress & { share?: number };

export function describeProgress({ pages, items, queued, failed, seconds, share }: Progress): string {
  const ahead = share === undefined ? `${queued} queued` : `${Math.floor(share * 100)}% read`;
  return `${pages} pages, ${items} items, ${ahead}, ${failed} failed, ${(pages / seconds).toFixed(1)} pages/s`;
}

/** A line on standard error that rewrites itself. Where that is not a terminal, it shows nothing. */
export class ProgressLine {
  readonly #timer = process.stderr.isTTY ? setInterval(() => this.#draw(), REDRAW_MS).unref() : undefined;
  #latest: Progress = { pages: 0, items: 0, queued: 0, failed: 0, seconds: 0 };
  #updatedAt = performance.now();
  #isShown = false;

  update(progress: Progress): void {
    this.#latest = progress;
    this.#updatedAt = performance.now();
  }

  clear(): void {
    if (this.#isShown) process.stderr.write(CLEAR_LINE);
    this.#isShown = false;
  }

  stop(): void {
    clearInterval(this.#timer);
    this.clear();
  }

  #draw(): void {
    const seconds = this.#latest.seconds + (performance.now() - this.#updatedAt) / 1000;
    const line = describeProgress({ ...this.#latest, seconds });
    // A line that wraps could not be cleared.
    process.stderr.write(CLEAR_LINE + line.slice(0, (process.stderr.columns || 80) - 1));
    this.#isShown = true;
  }
}
