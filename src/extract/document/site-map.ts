// The links that a map has found so far. It holds a bounded number, however many the sitemaps list.
import type { SiteLink, SiteLinks } from "./site-links.ts";

/** Sorting is put off until this many times the limit have gathered. */
const SLACK = 2;

export class SiteMap {
  hasOtherFolders = false;
  #links = new Map<string, SiteLink>();
  #hasDropped = false;
  readonly #limit: number;

  constructor(limit: number) {
    this.#limit = limit;
  }

  /** Whether more links were found than the limit allows. */
  get isOverLimit(): boolean {
    return this.#hasDropped || this.#links.size > this.#limit;
  }

  /** The most relevant first, and otherwise in the order in which they were found. */
  get links(): SiteLink[] {
    return [...this.#links.values()].sort((a, b) => b.relevance - a.relevance).slice(0, this.#limit);
  }

  add({ links, hasOtherFolders }: SiteLinks): void {
    this.hasOtherFolders ||= hasOtherFolders;
    for (const link of links) {
      const known = this.#links.get(link.key);
      if (!known || link.relevance > known.relevance) this.#links.set(link.key, link);
    }
    if (this.#links.size <= this.#limit * SLACK) return;
    this.#links = new Map(this.links.map((link) => [link.key, link]));
    this.#hasDropped = true;
  }
}
