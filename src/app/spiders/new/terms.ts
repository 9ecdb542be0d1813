// What front ends need to know of `new` before any use case is loaded.

/** How many requests a sample takes, unless the user says otherwise. */
export const SAMPLE_REQUESTS = 60;
/** The first page, robots.txt and a sitemap take three, so fewer than this would show nothing of a site. */
export const MIN_SAMPLE_REQUESTS = 5;
/** Where new spider files go by default. */
export const NEW_SPIDERS_FOLDER = "spiders";

export interface SampleProgress {
  /** The site that is being sampled. */
  url: string;
  /** The requests made so far. A small site takes fewer than `total`, and a last redirect may take one more. */
  spent: number;
  total: number;
  /** The address that was asked for last. */
  page: string;
  /** The site's addresses that had been met before that. With `rows`, this and `contentPages` stay 0. */
  addresses: number;
  /** The sampled pages that had been judged to be content. */
  contentPages: number;
}

interface Rankable {
  path: string | null;
  confidence: number;
  doubt: string | null;
}

/** The failures come first, then the other sites that need a look, and within each the least sure. */
export function neediestFirst<Site extends Rankable>(sites: readonly Site[]): Site[] {
  return sites.toSorted(
    (a, b) =>
      Number(a.doubt === null) - Number(b.doubt === null) ||
      Number(a.path !== null) - Number(b.path !== null) ||
      a.confidence - b.confidence,
  );
}

/** A spider with a choice that is less sure than this needs a look. */
export const SURE_ENOUGH = 0.8;
