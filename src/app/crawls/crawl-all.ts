import { performance } from "node:perf_hooks";
import { setTimeout as sleep } from "node:timers/promises";
import { codeOf, messageOf } from "../../core/errors.ts";
import { silent } from "../../core/log.ts";
import { startsOf } from "../../crawl/starts.ts";
import { expandUrls } from "../../spider/discovery.ts";
import type { Spider } from "../../spider/spider.ts";
import { inOwnWorkspace, type Workspace } from "../runtime/workspace.ts";
import { findSpiderSource } from "../spiders/find-spider.ts";
import { activeSpiders } from "../spiders/known-spider.ts";
import { type CrawlOptions, type CrawlSummary, crawl } from "./crawl.ts";
import { spiderToCrawl } from "./crawl-plan.ts";

export interface SpiderOutcome {
  spider: string;
  /** Absent if the crawl could not begin. */
  summary?: CrawlSummary | undefined;
  error?: { code: string; message: string };
}

export interface CrawlAllOptions extends CrawlOptions {
  /** The most spiders that crawl at once. */
  jobs: number;
  onOutcome?(outcome: SpiderOutcome): void;
}

/** So many always run. More are started while the process has time to spare, so that slow sites hold up no others. */
const STEADY_JOBS = 4;
const MAX_BUSY_SHARE = 0.8;
const LOOK_MS = 100;
/** Each is a Chromium of its own. */
const MAX_BROWSERS = 4;

/** Waits a moment, and tells whether this thread had time to spare in it. */
async function hasTimeToSpare(): Promise<boolean> {
  const before = performance.eventLoopUtilization();
  await sleep(LOOK_MS);
  return performance.eventLoopUtilization(before).utilization < MAX_BUSY_SHARE;
}

/** What a spider's crawl may have to share with another's. */
interface Needs {
  name: string;
  hosts: string[];
  browses: boolean;
}

function hostsOf(spider: Spider): string[] {
  const firstGenerated = spider.settings.GENERATED_URLS.flatMap((template) => expandUrls(template).next().value ?? []);
  return [...startsOf(spider), ...firstGenerated].map(({ url }) => new URL(url).host.replace(/^www\./, ""));
}

function mayUseBrowser({ settings }: Spider): boolean {
  return (
    settings.BROWSER_ENABLED ||
    settings.EXTRACTOR_ORDER.includes("playwright") ||
    settings.PAGINATED_LISTINGS.length > 0
  );
}

/** From the spider as its crawl will build it. One that cannot be built needs nothing, and its crawl reports the fault. */
async function needsOf(name: string, workspace: Workspace, options: CrawlOptions): Promise<Needs> {
  try {
    const spider = spiderToCrawl(await findSpiderSource(name, workspace), options, silent);
    return { name, hosts: hostsOf(spider), browses: mayUseBrowser(spider) };
  } catch {
    return { name, hosts: [], browses: false };
  }
}

/** Crawls each active spider. One that fails does not stop the others, and two never crawl one host at once. */
export async function crawlAll({ jobs, onOutcome, ...options }: CrawlAllOptions): Promise<SpiderOutcome[]> {
  const spiders = await activeSpiders(options);
  const waiting = await inOwnWorkspace(options, async (workspace) => {
    const needs: Needs[] = [];
    for (const { name } of spiders) needs.push(await needsOf(name, workspace, options));
    return needs;
  });
  const running = new Set<Needs>();
  let onEnd = () => {};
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
  for (let room = STEADY_JOBS; running.size > 0 || (waiting.length > 0 && !options.signal?.aborted); ) {
    const busy = new Set([...running].flatMap(({ hosts }) => hosts));
    const browsers = [...running].filter(({ browses }) => browses).length;
    const mayStart = running.size < Math.min(room, jobs) && !options.signal?.aborted;
    const index = waiting.findIndex(
      ({ hosts, browses }) =>
        mayStart && !(browses && browsers >= MAX_BROWSERS) && !hosts.some((host) => busy.has(host)),
    );
    const [next] = index < 0 ? [] : waiting.splice(index, 1);
    if (next) {
      running.add(next);
      void run(next.name).finally(() => {
        running.delete(next);
        onEnd();
      });
    } else {
      const anEnd = new Promise<false>((resolve) => {
        onEnd = () => resolve(false);
      });
      room = (await Promise.race([anEnd, hasTimeToSpare()])) ? running.size + 1 : STEADY_JOBS;
    }
  }
  return outcomes.sort((a, b) => a.spider.localeCompare(b.spider));
}
