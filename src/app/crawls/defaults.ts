/** The most spiders that `crawlAll` runs at once. */
export const DEFAULT_CRAWL_ALL_JOBS = 32;

export const DEMO_SPIDER = "scrapai-demo";
export const DEFAULT_DEMO_PORT = 8321;
