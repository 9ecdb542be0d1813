// What one runtime takes on. docs/firecrawl.md lists these.

export const SCRAPE_LIMITS = {
  /** Scrapes and maps that fetch, render or read at one time. */
  atOnce: 64,
  /** So that one slow host cannot take every place. */
  atOnceForHost: 16,
  /** With those that wait for a place. One more is refused. */
  inAll: 256,
  maxTimeoutMs: 300_000,
  maxWaitMs: 60_000,
  /** These two hold for each list of selectors. */
  maxSelectors: 100,
  maxSelectorChars: 4000,
  maxHeaderChars: 16_384,
  /** A picture of the whole page ends after this many pixels. */
  maxScreenshotHeight: 16_000,
  maxMapLinks: 100_000,
  maxMapSitemaps: 500,
};
