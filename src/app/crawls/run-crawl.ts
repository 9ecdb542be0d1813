// Puts a runner together, for a whole crawl or for a shard of one.
import { z } from "zod";
import type { Log } from "../../core/log.ts";
import type { Machine } from "../../crawl/fetcher.ts";
import type { PagePool } from "../../crawl/page-pool.ts";
import type { RunnerOptions, RunResult } from "../../crawl/runner.ts";
import type { Spider } from "../../spider/spider.ts";
import type { Frontier } from "../../store/frontier.ts";
import { checked } from "../runtime/check.ts";
import { environment } from "../runtime/environment.ts";

/** One for all the crawls of this process. */
let pages: PagePool | undefined;

const threadCount = z.coerce.number().int().min(0).max(256).optional();

/** The frontier is opened last, so that a missing browser leaves no run behind. */
export async function runCrawl(
  spider: Spider,
  machine: Machine,
  openFrontier: () => Promise<Frontier>,
  options: Pick<RunnerOptions, "timeoutSeconds" | "signal" | "onProgress"> & { log: Log },
): Promise<{ frontier: Frontier; result: RunResult }> {
  const [{ Fetcher }, { Runner }, { PagePool }] = await Promise.all([
    import("../../crawl/fetcher.ts"),
    import("../../crawl/runner.ts"),
    import("../../crawl/page-pool.ts"),
  ]);
  pages ??= new PagePool(checked(threadCount, environment("SCRAPAI_THREADS"), "SCRAPAI_THREADS"));
  const fetcher = new Fetcher(spider, machine, options.log);
  try {
    await fetcher.start();
    const frontier = await openFrontier();
    return { frontier, result: await new Runner({ spider, frontier, fetcher, pages, ...options }).run() };
  } finally {
    await fetcher.close();
  }
}
