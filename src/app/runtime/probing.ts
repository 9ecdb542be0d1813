import { Prober } from "../../crawl/prober.ts";
import { Fetcher } from "../../crawl/visit/fetcher.ts";
import type { Spider } from "../../spider/spider.ts";
import { machineFor } from "./machine.ts";
import { PAGE_POOL } from "./page-pool.ts";
import { followStoredPauses, storePause } from "./pause-record.ts";
import type { Runtime } from "./runtime.ts";
import type { Context } from "./use-case.ts";

/** For work that fetches a few pages as politely as a crawl does, and stores none. */
export async function withProber<T>(
  runtime: Runtime,
  spider: Spider,
  { signal, log }: Pick<Context, "log" | "signal">,
  work: (prober: Prober) => Promise<T>,
): Promise<T> {
  const fetcher = new Fetcher(spider, machineFor(runtime, spider), log);
  try {
    await followStoredPauses(runtime, log);
    const prober = new Prober({
      spider,
      fetcher,
      pages: runtime.use(PAGE_POOL),
      storePause: (host, until) => storePause(runtime, log, host, until),
      signal,
      log,
    });
    return await work(prober);
  } finally {
    await fetcher.close();
  }
}
