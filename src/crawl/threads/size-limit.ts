/** A larger page would hold up every other request, and could take the process's memory. */
export const MAX_SHARED_BYTES = 4 * 1024 * 1024;
/** Slow pages do not lower the limit below the size of ordinary ones. */
const ORDINARY_BYTES = 256 * 1024;
/** A slow page is forgotten after this many others. */
const REMEMBERED_PAGES = 100;

/**
 * The size above which a spider's pages are read in solitary threads. A site with slow pages often has more, and each would
 * hold up the others for as long again, so they lower it. One alone does not, and none does for long: a busy machine or a cold
 * thread makes any page slow, and each solitary thread has to warm up by itself.
 */
export class SizeLimit {
  #bytes = MAX_SHARED_BYTES;
  #pagesSinceSlow = Number.POSITIVE_INFINITY;

  allows(size: number): boolean {
    return size <= this.#bytes;
  }

  notePage(): void {
    if (++this.#pagesSinceSlow >= REMEMBERED_PAGES) this.#bytes = MAX_SHARED_BYTES;
  }

  noteSlow(size: number): void {
    const isRepeat = this.#pagesSinceSlow < REMEMBERED_PAGES;
    if (isRepeat) this.#bytes = Math.min(this.#bytes, Math.max(size / 2, ORDINARY_BYTES));
    this.#pagesSinceSlow = 0;
  }
}
