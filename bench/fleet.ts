// Crawls and workers on one PostgreSQL, which has fsync on.
import { execFile, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { promisify } from "node:util";
import {
  BY_SELECTORS,
  benchSpider,
  beside,
  CLI,
  inEmptyFolder,
  timesAtLeast,
  type Verdict,
  withServer,
} from "./harness.ts";

const PAGE_COUNT = process.env.BENCH_PAGE_COUNT;
const SLOW_HOSTS = 8;
const SLOW_LATENCY_MS = 1000;
const PAGES_OF_SLOW_HOST = Math.ceil(Number(PAGE_COUNT ?? 2000) / SLOW_HOSTS);
const QUICK_PAGES = Number(PAGE_COUNT ?? 5000);

/** Where commands run. */
interface Place {
  cwd: string;
  env: NodeJS.ProcessEnv;
}

/** The database is made before `work` begins. An empty URL stands for SQLite. */
function withDatabase<T>(url: string, work: (place: Place) => Promise<T>): Promise<T> {
  return inEmptyFolder((cwd) => {
    const place = { cwd, env: { ...process.env, DATA_DIR: "", DATABASE_URL: url } };
    execFileSync(process.execPath, [CLI, "db", "migrate"], place);
    return work(place);
  });
}

async function withPostgres<T>(work: (place: Place) => Promise<T>): Promise<T> {
  const { startPostgres } = await import(pathToFileURL(beside("../../scripts/postgres-server.mjs")).href);
  const server = await startPostgres({ durable: true });
  return withDatabase(`${server.url}/postgres`, work).finally(() => server.remove());
}

/** Runs the command for each spider at once. Gives items a second, start-up included. */
async function rateOf(label: string, command: string[], spiders: string[], place: Place): Promise<number> {
  const startedAt = performance.now();
  const run = async (spider: string, index: number) => {
    const file = `bench${index}.json`;
    writeFileSync(join(place.cwd, file), spider);
    const { stdout } = await promisify(execFile)(process.execPath, [CLI, ...command, file, "--json"], place);
    // `submit` and `crawl` name the count differently.
    const summary = JSON.parse(stdout);
    return (summary.total_items ?? summary.items) as number;
  };
  const items = (await Promise.all(spiders.map(run))).reduce((sum, count) => sum + count);
  const seconds = (performance.now() - startedAt) / 1000;
  console.log(`${label}: ${items} items, ${seconds.toFixed(1)} s, ${(items / seconds).toFixed(1)} items/s`);
  return items / seconds;
}

/** From `submit` to the end, on workers that are running already. */
function rateWith(label: string, workerCount: number, spiders: string[], shards: number): Promise<number> {
  return withPostgres(async (place) => {
    const running = Array.from({ length: workerCount }, () => spawn(process.execPath, [CLI, "worker"], place));
    try {
      await Promise.all(running.map(({ stderr }) => once(stderr, "data")));
      return await rateOf(label, ["submit", "--shards", String(shards), "--wait"], spiders, place);
    } finally {
      for (const worker of running) worker.kill("SIGKILL");
    }
  });
}

export function workers(): Promise<Verdict[]> {
  return withServer(["generated", PAGES_OF_SLOW_HOST, SLOW_HOSTS, SLOW_LATENCY_MS].map(String), async (urls) => {
    const spider = benchSpider({ ...BY_SELECTORS, start_urls: urls.split(" ").map((url) => `${url}/pages/0`) });
    const [one, four] = [
      await rateWith("slow hosts, 1 worker", 1, [spider], 1),
      await rateWith("slow hosts, 4 workers", 4, [spider], 4),
    ];
    return [timesAtLeast("4 workers on slow hosts, against 1", four / one, 3.6)];
  });
}

/** How fast one database takes pages that cost next to nothing to fetch and read. */
export function database(): Promise<Verdict[]> {
  return withServer(["generated", String(QUICK_PAGES), "4"], async (urls) => {
    const settings = { ...BY_SELECTORS.settings, KEEP_HTML: true };
    const spiders = urls
      .split(" ")
      .map((url) => benchSpider({ ...BY_SELECTORS, settings, start_urls: [`${url}/pages/0`] }));
    const one = spiders.slice(0, 1);
    const crawl = (label: string) => (place: Place) => rateOf(label, ["crawl", "--log-level", "critical"], one, place);
    const onSqlite = await withDatabase("", crawl("a crawl on SQLite"));
    const onPostgres = await withPostgres(crawl("a crawl on PostgreSQL"));
    const byWorker = await rateWith("one spider, 1 worker", 1, one, 1);
    await rateWith("one spider, 2 workers", 2, one, 2);
    await rateWith("four spiders, 2 workers", 2, spiders, 1);
    return [
      timesAtLeast("a crawl on PostgreSQL, against SQLite", onPostgres / onSqlite, 0.5),
      timesAtLeast("a worker, against a crawl on SQLite", byWorker / onSqlite, 0.5),
    ];
  });
}
