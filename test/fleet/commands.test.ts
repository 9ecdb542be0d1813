import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import {
  cancelCrawl,
  crawlStatus,
  listSchedules,
  removeSchedule,
  runWorker,
  scheduleSpider,
  submitCrawl,
  workerStatus,
} from "../../src/app/index.ts";
import { eventually, startWorker, submitTo, treeSite, treeSpider } from "../helpers/fleet.ts";
import { postgresDatabase } from "../helpers/postgres.ts";
import { articleSite, serve } from "../helpers/server.ts";
import { spiderFor, workspace } from "../helpers/workspace.ts";

async function workerFor(space, name, ...args) {
  const worker = await startWorker(space.options.databaseUrl, name, ...args);
  onTestFinished(() => void worker.child.kill("SIGKILL"));
  return worker;
}

test("on SQLite each command says in one line what it needs", async () => {
  const space = workspace();
  expect(await space.cli(["worker"])).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/^error: workers need PostgreSQL\. Set DATABASE_URL.*\n$/),
  });
  const refusal = { code: "config", message: expect.stringMatching(/^workers need PostgreSQL\. Set DATABASE_URL.*$/) };
  await expect(space.run(submitCrawl, { spider: "x" })).rejects.toMatchObject(refusal);
  await expect(space.run(cancelCrawl, { spider: "x" })).rejects.toMatchObject(refusal);
  expect(existsSync(space.dataDir)).toBe(false);
});

test("a crawl is queued, handed back on SIGTERM, cancelled, resumed and counted", async () => {
  const site = await serve(treeSite(60, 100).routes);
  const space = workspace(postgresDatabase());
  const spider = treeSpider(site, "test", { CONCURRENT_REQUESTS: 1 });
  const status = async () => (await space.run(crawlStatus, { spider: "test" }))[0];
  expect(await space.cli(["submit", space.write("test.json", spider), "--shards", "2"])).toMatchObject({
    stdout: "Submitted run 1 of test, in 2 shards.\n",
    stderr: expect.stringContaining("No worker is connected"),
  });
  expect(await status()).toMatchObject({ state: "queued", queued: 1 });
  await expect(submitTo(space, spider)).rejects.toThrow(/scrapai cancel test/);
  await expect(space.crawl("test")).rejects.toMatchObject({ code: "already_running" });

  const first = await workerFor(space, "first");
  await eventually(async () => (await status()).items).toBeGreaterThan(2);
  expect(await space.run(workerStatus)).toMatchObject([{ name: "first", shards: [{ run: 1 }] }]);
  first.child.kill("SIGTERM");
  expect(await first.ended).toEqual([0, null]);
  expect(first.log()).toContainEqual(
    expect.objectContaining({ worker: "first", spider: "test", run: 1, message: "Handed the shard back." }),
  );
  const handedBack = await status();
  expect([handedBack.state, site.pages().length]).toEqual(["queued", handedBack.items + 1]);

  const second = await workerFor(space, "second", "--metrics-port", "0");
  await eventually(async () => (await status()).items).toBeGreaterThan(handedBack.items);
  expect(await space.cli(["cancel", "test"])).toMatchObject({ status: 0, stdout: expect.stringContaining("test") });
  expect(await status()).toMatchObject({ state: "interrupted", stop_reason: "cancelled" });
  await expect(space.run(cancelCrawl, { spider: "test" })).rejects.toMatchObject({ code: "not_running" });
  const resumed = await space.command(["submit", "test", "--wait", "--json"]);
  expect([resumed.status, resumed.json()]).toMatchObject([
    0,
    { run: 1, resumed: true, state: "finished", total_items: 60 },
  ]);
  expect(readdirSync(join(second.cwd, "data/default/test/crawls"))).toHaveLength(1);
  const { metrics } = second.log()[0];
  expect(metrics).toMatch(/^http:\/\/127\.0\.0\.1:/);
  expect(await (await fetch(metrics)).text()).toContain(
    `scrapai_items_total{project="default",spider="test"} ${60 - handedBack.items}\n`,
  );

  const locked = { ...spider, name: "locked", settings: { SESSION: "missing" } };
  expect(await submitTo(space, locked, { wait: true })).toMatchObject({
    state: "interrupted",
    error: expect.stringContaining("missing"),
  });
  const slow = treeSpider(site, "slow", { CONCURRENT_REQUESTS: 1 });
  expect(await submitTo(space, slow, { wait: true, timeout: 0.5 })).toMatchObject({ stop_reason: "timeout" });
});

test("schedules crawl and check a spider, which never overlaps itself", async () => {
  const site = await serve(articleSite(5));
  const space = workspace(postgresDatabase());
  const file = space.write("test.json", spiderFor(site, { DOWNLOAD_DELAY: 0.4 }));
  const add = (cron, more) => space.run(scheduleSpider, { spider: file, cron, ...more });
  for (const [cron, more] of [["0 6"], ["61 * * * *"], ["0 0 31 2 *"], ["0 6 * * *", { timezone: "Mars" }]])
    await expect(add(cron, more), cron).rejects.toMatchObject({ code: "config" });
  expect(await add("0 6 * * *", { timezone: "asia/tokyo" })).toMatchObject({
    timezone: "Asia/Tokyo",
    next: expect.stringContaining("T21:00"),
  });
  await add("* * * * * *");
  expect((await space.cli(["schedule", "list"])).stdout).toMatch(
    /^project.*\ndefault +test +crawl +\* \* \* \* \* \* +UTC[^\n]*\n$/,
  );
  const said = [];
  const stopping = new AbortController();
  const log = (_level, message) => said.push(message);
  const working = space.run(runWorker, { name: "only" }, { signal: stopping.signal, log });
  const messages = () => said;
  await eventually(messages).toContain("Submitted run 2.");
  await space.run(removeSchedule, { spider: "test" });
  expect(messages()).toContain("Skipped, since the spider is still being crawled.");
  const [first, second] = space.query("select started_at, finished_at from runs order by id");
  expect(second.started_at >= first.finished_at).toBe(true);

  await add("* * * * * *", { health: true });
  await eventually(messages).toContain("Health: healthy");
  await space.run(removeSchedule, { spider: "test", health: true });
  expect(await space.run(listSchedules)).toEqual([]);
  stopping.abort();
  expect(await working).toEqual({ name: "only" });
});

test("a submission stores its own options, and nothing of the runtime that made it", async () => {
  const space = workspace(postgresDatabase());
  const spider = spiderFor(await serve({}));
  const input = { spider, limit: 5, since: "2025-01-31", settings: { DEPTH_LIMIT: 2 }, wait: true };
  // The signal ends the waiting, and leaves the crawl queued.
  expect(await space.run(submitCrawl, input, { signal: AbortSignal.abort() })).toMatchObject({ state: "queued" });
  const [stored] = space.query("select orders, overrides from fleet_crawls join runs on runs.id = run_id");
  expect(JSON.parse(stored.orders).options).toEqual({ limit: 5, refresh: false, resetDeltafetch: false });
  expect(JSON.parse(stored.overrides)).toEqual({ DEPTH_LIMIT: 2, CRAWL_SINCE: "2025-01-31" });
  expect(stored.orders).not.toContain(space.folder);
});
