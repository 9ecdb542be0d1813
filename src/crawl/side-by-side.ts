// Decides which of many spiders crawl at the same time.
import { performance } from "node:perf_hooks";
import { setTimeout as sleep } from "node:timers/promises";
import { expandUrls } from "../spider/discovery.ts";
import type { Spider } from "../spider/spider.ts";
import { startsOf } from "./starts.ts";

/** This many crawls always run. More are started while the process has time to spare, so that slow sites hold up no others. */
const STEADY_CRAWLS = 4;
const MAX_BUSY_SHARE = 0.8;
const MEASURE_MS = 100;
/** Crawls share one Chromium, but each keeps tabs of its own open in it. */
const MAX_RENDERING_CRAWLS = 4;

/** What a spider's crawl would have to share with another's. */
export interface CrawlNeeds {
  hosts: string[];
  mayUseBrowser: boolean;
}

export const NO_NEEDS: CrawlNeeds = { hosts: [], mayUseBrowser: false };

export interface PendingCrawl extends CrawlNeeds {
  run(): Promise<void>;
}

export function needsOf(spider: Spider): CrawlNeeds {
  const { GENERATED_URLS, BROWSER_ENABLED, EXTRACTOR_ORDER, PAGINATED_LISTINGS } = spider.settings;
  const firstGenerated = GENERATED_URLS.flatMap((template) => expandUrls(template).next().value ?? []);
  return {
    hosts: [...startsOf(spider), ...firstGenerated].map(({ url }) => new URL(url).host.replace(/^www\./, "")),
    mayUseBrowser: BROWSER_ENABLED || EXTRACTOR_ORDER.includes("playwright") || PAGINATED_LISTINGS.length > 0,
  };
}

/** Waits a moment, and tells whether this thread had time to spare in it. */
async function hasTimeToSpare(): Promise<boolean> {
  const before = performance.eventLoopUtilization();
  await sleep(MEASURE_MS);
  return performance.eventLoopUtilization(before).utilization < MAX_BUSY_SHARE;
}

/**
 * Takes the first waiting crawl whose hosts are free, and that can have the browser if it needs it. Two crawls of one
 * host would share its pace, so neither would end sooner, and each would get less done before its timeout.
 */
function takeNext(waiting: PendingCrawl[], running: PendingCrawl[]): PendingCrawl | undefined {
  const busyHosts = new Set(running.flatMap(({ hosts }) => hosts));
  const isBrowserFree = running.filter(({ mayUseBrowser }) => mayUseBrowser).length < MAX_RENDERING_CRAWLS;
  const index = waiting.findIndex(
    ({ hosts, mayUseBrowser }) => (isBrowserFree || !mayUseBrowser) && !hosts.some((host) => busyHosts.has(host)),
  );
  return index < 0 ? undefined : waiting.splice(index, 1)[0];
}

/**
 * Runs at most `maxAtOnce` crawls at a time. After `signal` has fired it starts no more, and waits for the others.
 * @throws the first error of a crawl's, once all have ended
 */
export async function runSideBySide(crawls: PendingCrawl[], maxAtOnce: number, signal: AbortSignal): Promise<void> {
  const waiting = [...crawls];
  const running = new Set<PendingCrawl>();
  const errors: unknown[] = [];
  let room = STEADY_CRAWLS;
  let onEnd = () => {};
  while (running.size > 0 || (waiting.length > 0 && !signal.aborted)) {
    const mayStart = running.size < Math.min(room, maxAtOnce) && !signal.aborted;
    const next = mayStart ? takeNext(waiting, [...running]) : undefined;
    if (next) {
      running.add(next);
      const ended = next.run().catch((error) => errors.push(error));
      ended.then(() => {
        running.delete(next);
        onEnd();
      });
      continue;
    }
    const anyEnd = new Promise<false>((resolve) => {
      onEnd = () => resolve(false);
    });
    const mayGrow = await Promise.race([anyEnd, hasTimeToSpare()]);
    room = mayGrow ? running.size + 1 : STEADY_CRAWLS;
  }
  if (errors.length > 0) throw errors[0];
}
