import { type CrawlSummary, crawl as crawlSpider, type CrawlOptions as Inner } from "../app/crawls/crawl.ts";
import type { SpiderDefinition } from "../spider/definition.ts";
import { DATA_OPTIONS, type DataOptions, runHere } from "./here.ts";
import { knownOptions, warnOfFunctions } from "./ignored-options.ts";

export { CrawlError, type CrawlSummary } from "../app/crawls/crawl.ts";

export interface CrawlOptions extends DataOptions, Omit<Inner, "runtime"> {}

/**
 * Crawls into the database. `spider` is a stored name, a file's name in `spiders/`, a path, or a definition with a `name`.
 * @throws ConfigError before any request, CrawlError if nothing could be fetched or a host stayed down, or ScrapaiError if the database fails
 */
export function crawl(spider: string | SpiderDefinition, options: CrawlOptions = {}): Promise<CrawlSummary> {
  const known = knownOptions("crawl", options, {
    ...DATA_OPTIONS,
    url: true,
    limit: true,
    timeout: true,
    settings: true,
    resetDeltafetch: true,
    since: true,
    refresh: true,
    signal: true,
    onProgress: true,
    log: true,
  });
  warnOfFunctions("crawl", spider, "spider");
  return runHere(known, (runtime) => crawlSpider(spider, { ...known, runtime }));
}
