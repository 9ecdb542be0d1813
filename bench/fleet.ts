// Workers on one PostgreSQL, which has fsync on.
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

const SLOW = { hosts: 8, pages: 250, latencyMs: 1000 };
const QUICK_PAGES = 5000;

/** From `submit` to the end, on workers that are running already. Gives items a second. */
async function rateWith(label: string, workerCount: number, spiders: string[], shards: number): Promise<number> {
  const { startPostgres } = await import(pathToFileURL(beside("../../scripts/postgres-server.mjs")).href);
  const server = await startPostgres({ durable: true });
  const env = { ...process.env, DATA_DIR: "", DATABASE_URL: `${server.url}/postgres` };
  return inEmptyFolder(async (cwd) => {
    execFileSync(process.execPath, [CLI, "db", "migrate"], { cwd, env });
    const running = Array.from({ length: workerCount }, () => spawn(process.execPath, [CLI, "worker"], { cwd, env }));
    try {
      await Promise.all(running.map(({ stderr }) => once(stderr, "data")));
      const startedAt = performance.now();
      const submit = async (spider: string, index: number) => {
        writeFileSync(join(cwd, `bench${index}.json`), spider);
        const args = [CLI, "submit", `bench${index}.json`, "--shards", String(shards), "--wait", "--json"];
        return JSON.parse((await promisify(execFile)(process.execPath, args, { cwd, env })).stdout)
          .total_items as number;
      };
      const items = (await Promise.all(spiders.map(submit))).reduce((sum, count) => sum + count);
      const seconds = (performance.now() - startedAt) / 1000;
      console.log(`${label}: ${items} items, ${seconds.toFixed(1)} s, ${(items / seconds).toFixed(1)} items/s`);
      return items / seconds;
    } finally {
      for (const worker of running) worker.kill("SIGKILL");
    }
  }).finally(() => server.remove());
}

export function workers(): Promise<Verdict[]> {
  return withServer(["generated", SLOW.pages, SLOW.hosts, SLOW.latencyMs].map(String), async (urls) => {
    const spider = benchSpider({ ...BY_SELECTORS, start_urls: urls.split(" ").map((url) => `${url}/pages/0`) });
    const [one, four] = [
      await rateWith("slow hosts, 1 worker", 1, [spider], 1),
      await rateWith("slow hosts, 4 workers", 4, [spider], 4),
    ];
    return [timesAtLeast("4 workers on slow hosts, against 1", four / one, 3.5)];
  });
}

/** How fast one database takes pages that cost next to nothing to fetch and read. It has no target. */
export function database(): Promise<Verdict[]> {
  return withServer(["generated", String(QUICK_PAGES), "4"], async (urls) => {
    const settings = { ...BY_SELECTORS.settings, KEEP_HTML: true };
    const spiders = urls
      .split(" ")
      .map((url) => benchSpider({ ...BY_SELECTORS, settings, start_urls: [`${url}/pages/0`] }));
    await rateWith("one spider, 1 worker", 1, spiders.slice(0, 1), 1);
    await rateWith("one spider, 2 workers", 2, spiders.slice(0, 1), 2);
    await rateWith("four spiders, 2 workers", 2, spiders, 1);
    return [];
  });
}
