import { codeOf, messageOf, ScrapaiError } from "../core/errors.ts";
import { type CrawlOptions, type CrawlSummary, crawl } from "./crawl.ts";
import { inWorkspace } from "./workspace.ts";

export interface SpiderOutcome {
  spider: string;
  /** Absent if the crawl could not begin. */
  summary?: CrawlSummary | undefined;
  error?: { code: string; message: string };
}

export async function activeSpiders(options: CrawlOptions): Promise<string[]> {
  return inWorkspace(options, async ({ store, project }) => {
    const names = (await store.listSpiders(project)).filter(({ active }) => active).map(({ name }) => name);
    if (names.length > 0) return names;
    throw new ScrapaiError(
      "no_spiders",
      `project "${project}" has no active spider. Add one with "scrapai spiders import FILE".`,
    );
  });
}

/** Crawls each active spider in turn. One that fails does not stop the others. */
export async function* crawlAll(options: CrawlOptions): AsyncGenerator<SpiderOutcome> {
  for (const spider of await activeSpiders(options)) {
    if (options.signal?.aborted) return;
    yield await crawl(spider, options).then(
      (summary) => ({ spider, summary }),
      (error) => ({
        spider,
        summary: error.summary,
        error: { code: codeOf(error) ?? "internal", message: messageOf(error) },
      }),
    );
  }
}
