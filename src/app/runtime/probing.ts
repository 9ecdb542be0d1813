import { Prober } from "../../crawl/prober.ts";
import type { Spider } from "../../spider/spider.ts";
import { withFetcher } from "./fetch-page.ts";
import { PAGE_POOL } from "./page-pool.ts";
import { pauseRecord } from "./pause-record.ts";
import type { Runtime } from "./runtime.ts";
import type { Context } from "./use-case.ts";

/** For work that fetches a few pages as politely as a crawl does, and stores none. */
export function withProber<T>(
  runtime: Runtime,
  spider: Spider,
  { signal, log }: Pick<Context, "log" | "signal">,
  work: (prober: Prober) => Promise<T>,
): Promise<T> {
  return withFetcher(runtime, spider, log, async (fetcher) => {
    // A prober asks for one page at a time, so no page is ever waiting.
    const readPage = runtime.use(PAGE_POOL).readerFor(spider, () => 0, signal);
    return work(new Prober({ spider, fetcher, readPage, pauseRecord: await pauseRecord(runtime, log), signal, log }));
  });
}
