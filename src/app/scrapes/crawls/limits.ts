// What Firecrawl's crawls and batches may take. docs/firecrawl-crawls.md lists these.

const MIB = 1024 * 1024;

export const CRAWL_LIMITS = {
  /** Of one crawl, and of one batch with all that is added to it. */
  maxPages: 100_000,
  maxUrlsInRequest: 10_000,
  /** A crawl keeps track of this many URLs, and ten more for each page of its limit, up to `maxUrls`. */
  minUrls: 10_000,
  maxUrls: 200_000,
  maxBytes: 1024 * MIB,
  maxBytesInAll: 10 * 1024 * MIB,
  /** Crawls and batches that are running or waiting to. */
  maxOpen: 500,
  pagesAtOnce: 16,
  pagesAtOnceForHost: 8,
  maxDelaySeconds: 60,
  maxPatterns: 100,
  maxMetadataChars: 16_384,
  maxDocumentsInReply: 1000,
  maxReplyBytes: 10 * MIB,
  maxFailuresInReply: 10_000,
};

export const inMebibytes = (bytes: number) => `${Math.ceil(bytes / MIB)} MiB`;
