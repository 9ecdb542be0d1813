// Puts a runner together, for a whole crawl or for a shard of one.

import type { Log } from "../../core/log.ts";
import { hintsFor } from "../../crawl/hints.ts";
import type { RunnerOptions, RunResult } from "../../crawl/runner.ts";
import type { Fetcher as AnyFetcher, Machine } from "../../crawl/visit/fetcher.ts";
import type { Spider } from "../../spider/spider.ts";
import type { Frontier } from "../../store/frontier.ts";
import type { Runtime } from "../runtime/runtime.ts";

/** The frontier is opened last, so that a missing browser leaves no run behind. */
export async function runCrawl(
  runtime: Runtime,
  spider: Spider,
  machine: Machine,
  openFrontier: () => Promise<Frontier>,
  options: Pick<RunnerOptions, "timeoutSeconds" | "signal" | "onProgress"> & {
    log: Log;
    fetcher?: AnyFetcher | undefined;
  },
): Promise<{ frontier: Frontier; result: RunResult; hints: string[] }> {
  const [{ Fetcher }, { Runner }, { PAGE_POOL }] = await Promise.all([
    import("../../crawl/visit/fetcher.ts"),
    import("../../crawl/runner.ts"),
    import("../runtime/page-pool.ts"),
  ]);
  const pages = runtime.use(PAGE_POOL);
  const fetcher = options.fetcher ?? new Fetcher(spider, machine, options.log);
  try {
    await fetcher.start();
    const readAt = performance.now();
    const frontier = await openFrontier();
    machine.paces.followStore(frontier.pauses, readAt);
    const runner = new Runner({ ...options, spider, frontier, fetcher, pages });
    const result = await runner.run();
    const hints = hintsFor(spider, result, {
      optionName: runtime.optionName,
      dataOf: (reason) => runner.dataOf(reason),
      blankFields: runner.blankFields,
    });
    return { frontier, result, hints };
  } finally {
    await fetcher.close();
  }
}
