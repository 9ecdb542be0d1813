// Listing items from a `serve` process: the last page against the first, and how long it takes while jobs run.
import { existsSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { benchSpider, inEmptyFolder, type Verdict, withServer } from "./harness.ts";
import { call, withServeIn } from "./serve-process.ts";
import { fill } from "./stored-items.ts";

/** A multiple of 5000. */
const ITEMS = Number(process.env.BENCH_ITEMS ?? 1_000_000);
const BUSY_SECONDS = Number(process.env.BENCH_SECONDS ?? 60);
const IDLE_SECONDS = BUSY_SECONDS / 3;
/** Real pages of up to 2 MB, from Debian's sqlite3-doc. */
const MANUAL = "/usr/share/doc/sqlite3";
const GENERATED_PAGES = 1_000_000;
const EXPORTED_ITEMS = 100_000;
const EXPORT_FORMATS = ["jsonl", "parquet", "csv"];

const PAGE_ITEMS = 50;
const LONGEST_PAGE = 1000;
const PAGE_REPEATS = 300;
const REQUEST_EVERY_MS = 50;
const LAST_PAGE_TARGET = 2;
const BUSY_TARGET = 5;
const BUSY_TARGET_MS = 100;

interface Job {
  id: number;
  state: string;
}

const json = async (...args: Parameters<typeof call>) => JSON.parse(await call(...args));
const firstPage = (api: string) => `${api}/spiders/bench/items`;
const inMs = (ms: number) => `${ms.toFixed(1)} ms`;

function percentile(values: number[], share: number): number {
  return values.toSorted((a, b) => a - b)[Math.ceil(values.length * share) - 1] as number;
}

async function timeOf(url: string): Promise<number> {
  const startedAt = performance.now();
  await call(url);
  return performance.now() - startedAt;
}

/** It gets there as a caller would, by following every cursor. */
async function lastPage(api: string): Promise<string> {
  let cursor = "";
  for (let left = ITEMS - PAGE_ITEMS; left > 0; left -= LONGEST_PAGE)
    cursor = (await json(`${firstPage(api)}?fields=id&limit=${Math.min(left, LONGEST_PAGE)}&cursor=${cursor}`))
      .next_cursor;
  const url = `${firstPage(api)}?cursor=${cursor}`;
  const { data, next_cursor } = await json(url);
  if (data.length !== PAGE_ITEMS || next_cursor !== null) throw new Error("the cursors did not lead to the last page");
  return url;
}

async function judgeLastPage(api: string): Promise<Verdict> {
  const lastUrl = await lastPage(api);
  const times = { first: [] as number[], last: [] as number[] };
  for (let round = 0; round < PAGE_REPEATS; round++) {
    times.first.push(await timeOf(firstPage(api)));
    times.last.push(await timeOf(lastUrl));
  }
  const first = percentile(times.first, 0.5);
  const last = percentile(times.last, 0.5);
  console.log(`of ${ITEMS} items, the first page takes ${inMs(first)} and the last ${inMs(last)}`);
  const ratio = last / first;
  const name = "the last page of items, against the first";
  return { name, ratio, target: `at most ${LAST_PAGE_TARGET}`, met: ratio <= LAST_PAGE_TARGET };
}

/** Requests go out by the clock. If each waited for the one before, a stall of a second would count as a single slow one. */
async function listingTime(api: string, label: string, seconds: number): Promise<number> {
  const sent: Promise<number>[] = [];
  // A request that is refused counts as slower than any.
  const timeOrNever = (url: string) => timeOf(url).catch(() => Number.POSITIVE_INFINITY);
  for (const end = performance.now() + seconds * 1000; performance.now() < end; await sleep(REQUEST_EVERY_MS))
    sent.push(timeOrNever(firstPage(api)));
  const times = await Promise.all(sent);
  const [median, slow, slowest] = [0.5, 0.99, 1].map((share) => inMs(percentile(times, share)));
  console.log(`${label}: ${times.length} requests, median ${median}, 99th percentile ${slow}, at most ${slowest}`);
  return percentile(times, 0.99);
}

/** Starts the next job whenever one has ended, and cancels the one that runs at the signal. */
async function keepRunning(api: string, signal: AbortSignal, start: (round: number) => Promise<Job>): Promise<void> {
  for (let round = 0; !signal.aborted; round++) {
    let job = await start(round);
    while (job.state === "queued" || job.state === "running") {
      if (signal.aborted) await call(`${api}/jobs/${job.id}/cancel`, {});
      job = await json(`${api}/jobs/${job.id}?wait=1`);
    }
    // The manual has a few pages that are too short, so its whole crawl ends as `incomplete`.
    if (job.state === "failed") throw new Error(`a job failed: ${JSON.stringify(job)}`);
  }
}

async function listingTimeWithJobs(api: string, pages: string, startUrl: string, manual: string): Promise<number> {
  const stop = new AbortController();
  /** Each crawl has a new spider, so that every page gives a new item. */
  async function startCrawl(round: number): Promise<Job> {
    const spider = `${api}/spiders/${pages}-${round}`;
    await call(spider, { text: benchSpider({ start_urls: [startUrl] }) }, "PUT");
    return json(`${spider}/crawls`, {});
  }
  const startNew = () => json(`${api}/proposals`, { url: manual, settings: { AUTOTHROTTLE_ENABLED: false } });
  const startExport = (round: number) =>
    json(`${api}/spiders/bench/exports`, {
      format: EXPORT_FORMATS[round % EXPORT_FORMATS.length],
      limit: EXPORTED_ITEMS,
    });
  const label = `with a crawl of ${pages} pages, new and an export`;
  const [slow] = await Promise.all([
    listingTime(api, label, BUSY_SECONDS).finally(() => stop.abort()),
    ...[startCrawl, startNew, startExport].map((start) => keepRunning(api, stop.signal, start)),
  ]);
  return slow as number;
}

async function judgeAll(api: string, generated: string, manual: string): Promise<Verdict[]> {
  const verdicts = [await judgeLastPage(api)];
  const idle = await listingTime(api, "idle", IDLE_SECONDS);
  const manualStart = `${manual}/index.html`;
  for (const [pages, startUrl] of Object.entries({ real: manualStart, small: `${generated}/pages/0` })) {
    const busy = await listingTimeWithJobs(api, pages, startUrl, manualStart);
    verdicts.push({
      name: `listing items while jobs run on ${pages} pages, against idle, at the 99th percentile (${inMs(busy)})`,
      ratio: busy / idle,
      target: `under ${BUSY_TARGET}, or under ${BUSY_TARGET_MS} ms`,
      met: busy / idle < BUSY_TARGET || busy < BUSY_TARGET_MS,
    });
  }
  return verdicts;
}

export function serveItems(): Promise<Verdict[]> {
  if (!existsSync(`${MANUAL}/index.html`)) throw new Error(`${MANUAL} is missing. Install sqlite3-doc.`);
  return withServer(["generated", String(GENERATED_PAGES)], (generated) =>
    withServer(["folder", MANUAL], (manual) =>
      inEmptyFolder(async (folder) => {
        await fill(folder, generated, 0, ITEMS);
        return withServeIn(folder, (url) => judgeAll(`${url}/api/v1`, generated, manual));
      }),
    ),
  );
}
