import { codeOf, messageOf, ScrapaiError } from "../core/errors.ts";
import { webUrl } from "../core/urls.ts";
import type { StoredSpider } from "../store/store.ts";
import { type CrawlOptions, type CrawlSummary, crawl } from "./crawl.ts";
import { inWorkspace, type WorkspaceOptions } from "./workspace.ts";

export interface SpiderOutcome {
  spider: string;
  /** Absent if the crawl could not begin. */
  summary?: CrawlSummary | undefined;
  error?: { code: string; message: string };
}

export interface CrawlAllOptions extends CrawlOptions {
  /** How many spiders crawl at once. */
  jobs: number;
  onOutcome?(outcome: SpiderOutcome): void;
}

export function activeSpiders(options: WorkspaceOptions): Promise<StoredSpider[]> {
  return inWorkspace(options, async ({ store, project }) => {
    const spiders = (await store.listSpiders(project)).filter(({ active }) => active);
    if (spiders.length > 0) return spiders;
    throw new ScrapaiError(
      "no_spiders",
      `project "${project}" has no active spider. Add one with "scrapai spiders import FILE".`,
    );
  });
}

/** Read from the definition as it is written, since it may not be valid. */
function hostsOf({ definition: { start_urls, settings } }: StoredSpider): string[] {
  const urls = JSON.stringify([start_urls, settings]).match(/https?:\/\/[^\s"/{]+/gi) ?? [];
  return urls.flatMap((url) => webUrl(url)?.host.replace(/^www\./, "") ?? []);
}

/** Crawls each active spider. One that fails does not stop the others, and two never crawl one host at once. */
export async function crawlAll({ jobs, onOutcome, ...options }: CrawlAllOptions): Promise<SpiderOutcome[]> {
  const waiting = (await activeSpiders(options)).map((spider) => ({ name: spider.name, hosts: hostsOf(spider) }));
  const running = new Map<Promise<void>, string[]>();
  const outcomes: SpiderOutcome[] = [];
  const run = async (spider: string) => {
    const log: CrawlOptions["log"] = (level, message) => options.log?.(level, `${spider}: ${message}`);
    const outcome = await crawl(spider, { ...options, log }).then(
      (summary) => ({ spider, summary }),
      (error) => ({
        spider,
        summary: error.summary,
        error: { code: codeOf(error) ?? "internal", message: messageOf(error) },
      }),
    );
    outcomes.push(outcome);
    onOutcome?.(outcome);
  };
  while (running.size > 0 || (waiting.length > 0 && !options.signal?.aborted)) {
    const busy = new Set([...running.values()].flat());
    const index =
      running.size < jobs && !options.signal?.aborted
        ? waiting.findIndex(({ hosts }) => !hosts.some((host) => busy.has(host)))
        : -1;
    const [next] = index < 0 ? [] : waiting.splice(index, 1);
    if (!next) await Promise.race(running.keys());
    else {
      const job: Promise<void> = run(next.name).finally(() => running.delete(job));
      running.set(job, next.hosts);
    }
  }
  return outcomes.sort((a, b) => a.spider.localeCompare(b.spider));
}
