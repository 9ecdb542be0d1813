// Each limit is far above what real spiders and pages need. docs/crawling.md lists them.

export const MAX_URL_CHARS = 2048;
export const MAX_PAGE_BYTES = 32 * 1024 * 1024;
export const MAX_PAGE_ELEMENTS = 1_000_000;
export const MAX_PAGE_NESTING = 5000;
export const MAX_PAGE_ROWS = 100_000;
export const MAX_PAGE_WORK_MS = 30_000;

export const MAX_GENERATED_URLS = 2_000_000;
/** The protocol allows 50 MB. */
export const MAX_SITEMAP_BYTES = 128 * 1024 * 1024;
export const MAX_AJAX_PAGES = 1000;
export const MAX_LISTING_PAGES = 100_000;
/** A site may name a next page for ever, although it has no more rows. */
export const MAX_EMPTY_PAGES = 20;
export const MAX_LIST_FILE_BYTES = 64 * 1024 * 1024;
export const MAX_MODEL_BYTES = 64 * 1024 * 1024;
export const MAX_SPIDER_FILE_BYTES = 16 * 1024 * 1024;
export const MAX_SPIDER_NESTING = 64;
export const MAX_PATTERN_CHARS = 20_000;

/** RFC 9309 asks crawlers to read at least 500 KiB. */
export const MAX_ROBOTS_BYTES = 512 * 1024;
/** A crawl waits out a pause of up to this long. */
export const MAX_RETRY_AFTER_MS = 10 * 60_000;
/** A longer `Retry-After` counts as this long. */
export const MAX_PAUSE_MS = 24 * 3600_000;

/** Node's timers overflow above this and fire at once. */
export const MAX_TIMER_MS = 2 ** 31 - 1;
