import { type CrawlProgress, type CrawlSummary, crawlSpider, type Log } from "../app/index.ts";
import type { PluginSource } from "../core/plugins.ts";
import type { SpiderDefinition, SpiderSettings } from "../spider/definition.ts";
import { DATA_OPTIONS, type DataOptions, runHere } from "./here.ts";
import { knownOptions, warnOfFunctions } from "./ignored-options.ts";

export { CrawlError, type CrawlSummary } from "../app/index.ts";

export interface CrawlOptions extends DataOptions {
  /** Replaces the spider's start URLs. */
  url?: string | readonly string[] | undefined;
  /** Stop after exactly this many items. */
  limit?: number | undefined;
  /** Stop after this many seconds; the next crawl resumes. */
  timeout?: number | undefined;
  /** These win over the spider's, for this crawl alone. */
  settings?: SpiderSettings | undefined;
  /** Forget which links gave items, and what earlier crawls left waiting. */
  resetDeltafetch?: boolean | undefined;
  /** Leave out what a feed, a sitemap or its URL dates earlier: `2d`, or a date. */
  since?: string | undefined;
  /** Also fetch every stored item's page again. */
  refresh?: boolean | undefined;
  /** Plugins to load, beside those that `SCRAPAI_PLUGINS` names. */
  plugins?: readonly PluginSource[] | undefined;
  /** Aborting it stops the crawl as Ctrl-C does: the promise resolves, and the next crawl resumes. */
  signal?: AbortSignal | undefined;
  onProgress?: ((progress: CrawlProgress) => void) | undefined;
  log?: Log | undefined;
}

/**
 * Crawls into the database. `spider` is a stored name, a file's name in `spiders/`, a path, or a definition with a `name`.
 * @throws ConfigError before any request, CrawlError if nothing could be fetched or a host stayed down, or ScrapaiError if the database fails
 */
export function crawl(spider: string | SpiderDefinition, options: CrawlOptions = {}): Promise<CrawlSummary> {
  const { dataDir, databaseUrl, plugins, signal, log, onProgress, ...plan } = knownOptions("crawl", options, {
    ...DATA_OPTIONS,
    url: true,
    limit: true,
    timeout: true,
    settings: true,
    resetDeltafetch: true,
    since: true,
    refresh: true,
    plugins: true,
    signal: true,
    onProgress: true,
    log: true,
  });
  warnOfFunctions("crawl", spider, "spider");
  const input = {
    ...plan,
    spider,
    // Programs without types may give null or any truthy value for these, which this function has always taken.
    settings: plan.settings ?? undefined,
    resetDeltafetch: Boolean(plan.resetDeltafetch),
    refresh: Boolean(plan.refresh),
  };
  return runHere({ dataDir, databaseUrl, plugins }, (runtime) =>
    crawlSpider(runtime, input, { signal, log, onProgress }),
  );
}
