import { Prober } from "../../crawl/prober.ts";
import type { Spider } from "../../spider/spider.ts";
import { withFetcher } from "./fetch-page.ts";
import { pauseRecord } from "./pause-record.ts";
import type { Runtime } from "./runtime.ts";
import type { Context } from "./use-case.ts";

/** For work that fetches a few pages as politely as a crawl does, and stores none. */
export function withProber<T>(
  runtime: Runtime,
  spider: Spider,
  { log }: Pick<Context, "log" | "signal">,
  work: (prober: Prober) => Promise<T>,
): Promise<T> {
  return withFetcher(runtime, spider, log, async (fetcher) =>
    work(new Prober(spider, fetcher, log, await pauseRecord(runtime, log))),
  );
}
