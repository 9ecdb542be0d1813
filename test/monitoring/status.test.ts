// Asking for a crawl's status, and what else must go on while a database is busy.
import { setImmediate as nextTurn } from "node:timers/promises";
import Database from "better-sqlite3";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { startPostgres } from "../../scripts/postgres-server.mjs";
import { crawlSpider, crawlStatus, importSpider, listPauses } from "../../src/app/index.ts";
import { connectSqlite } from "../../src/store/sqlite/connection.ts";
import { postgresDatabase } from "../helpers/postgres.ts";
import { run, runtimeIn } from "../helpers/runtime.ts";
import { article, articleSite, html, serve } from "../helpers/server.ts";
import { spiderFor, workspace } from "../helpers/workspace.ts";

/** Starts a crawl in the workspace's runtime, which waits at its last page until `finish` is called. */
async function crawlThatWaits(space) {
  const site = await serve(articleSite(2));
  let answer = () => {};
  site.routes["/a/1"] = (...exchange) => {
    answer = () => html(article("the last page"))(...exchange);
  };
  const crawling = space.run(crawlSpider, { spider: spiderFor(site, { CONCURRENT_REQUESTS: 1 }) });
  await vi.waitUntil(() => site.hits("/a/1") === 1, { timeout: 60_000 });
  return () => {
    answer();
    return crawling;
  };
}

/** How often the event loop came round while the work was under way. */
async function turnsDuring(work) {
  let turns = 0;
  let isOver = false;
  const ended = work().finally(() => {
    isOver = true;
  });
  while (!isOver) {
    await nextTurn();
    if (!isOver) turns++;
  }
  await ended;
  return turns;
}

function anotherProgram(space) {
  const sqlite = new Database(space.database);
  onTestFinished(() => sqlite.close());
  return sqlite;
}

test.each([
  ["SQLite", () => workspace(null)],
  ["PostgreSQL", () => workspace(postgresDatabase())],
])("on %s a running crawl is seen from anywhere, and keeps a second one out", async (_name, makeWorkspace) => {
  const space = makeWorkspace();
  const other = await runtimeIn(space.folder, space.options);
  const finish = await crawlThatWaits(space);
  const running = [{ spider: "test", state: "running", items: 1, total_items: 1, queued: 1, finished_at: null }];

  expect(await space.run(crawlStatus)).toMatchObject(running);
  expect(await run(other, crawlStatus, { spider: "test" })).toMatchObject(running);
  await expect(space.run(crawlSpider, { spider: "test" })).rejects.toMatchObject({ code: "already_running" });
  await expect(run(other, crawlSpider, { spider: "test" })).rejects.toMatchObject({ code: "already_running" });
  await other.close();
  // A process loses its locks on a file when it closes the file, so the asking above might have freed the spider.
  expect((await space.cli(["crawl-status", "--json"])).json()).toMatchObject(running);

  const states = new Set(["running"]);
  const finishing = finish();
  while (!states.has("finished")) {
    states.add((await space.run(crawlStatus))[0].state);
    await nextTurn();
  }
  await finishing;
  expect([...states]).toEqual(["running", "finished"]);
});

describe("on SQLite", () => {
  test("neither a status nor a refused crawl lets the driver wait for the spider's lock", async () => {
    const space = workspace(null);
    const finish = await crawlThatWaits(space);
    const { pragma } = Database.prototype;
    const waits = [];
    const spy = vi.spyOn(Database.prototype, "pragma").mockImplementation(function (...args) {
      if (this.name.includes("-locks")) waits.push(pragma.call(this, "busy_timeout", { simple: true }));
      return pragma.apply(this, args);
    });
    onTestFinished(() => spy.mockRestore());
    await space.run(crawlStatus);
    expect(waits).toEqual([0]);
    await expect(space.run(crawlSpider, { spider: "test" })).rejects.toMatchObject({ code: "already_running" });
    expect(new Set(waits)).toEqual(new Set([0]));
    await finish();
  });

  test("many items and requests are counted exactly, with turns of the event loop in between", async () => {
    const space = workspace(null);
    await space.run(crawlSpider, { spider: spiderFor(await serve(articleSite(1))) });
    const numbers = "with recursive numbers(n) as (select 1 union all select n + 1 from numbers where n < 40000)";
    anotherProgram(space).exec(`
      ${numbers} insert into items (spider_id, key, url, source, hash, scraped_at, extracted_at, metadata)
        select 1, iif(n = 1, '', n), '', 'custom', '', '', '', '{}' from numbers;
      ${numbers} insert into frontier (run_id, url_id, url, host, state, priority, depth, version_id, follow)
        select 1, n, '', '', iif(n % 4 = 0, 'deferred', 'waiting'), 0, 1, 1, 0 from numbers`);
    expect(await space.run(crawlStatus)).toMatchObject([{ total_items: 40_001, queued: 30_000 }]);

    const store = await (await space.runtime()).store();
    const [spider] = await store.listSpiders();
    expect(await turnsDuring(() => store.countItems(spider))).toBeGreaterThan(1);
    expect(await turnsDuring(() => store.latestRuns(spider, 1))).toBeGreaterThan(1);
  });

  test("a write that waits for another program holds up neither a status nor another database", async () => {
    const locked = workspace(null);
    const free = workspace(null);
    const site = await serve(articleSite(2));
    await locked.run(crawlSpider, { spider: spiderFor(site) });
    const holder = anotherProgram(locked).exec("begin immediate");
    const store = await (await locked.runtime()).store();
    const writing = store.pauses.record("example.com", Date.now() + 60_000);

    expect(await locked.run(crawlStatus)).toMatchObject([{ state: "finished", items: 2 }]);
    expect(await free.run(importSpider, { spider: { definition: spiderFor(site) } })).toMatchObject({ version: 1 });
    expect(await locked.run(listPauses)).toEqual([]);
    holder.exec("commit");
    await writing;
    expect(await locked.run(listPauses)).toMatchObject([{ host: "example.com" }]);
  });

  test("a transaction that lasts, as a transfer's does, holds up no other database", async () => {
    const busy = await connectSqlite(workspace(null).database);
    const free = workspace(null);
    const spider = spiderFor(await serve(articleSite(2)));
    expect(await busy.write(undefined, () => free.run(crawlSpider, { spider }))).toMatchObject({ items: 2 });
    await busy.close();
  });
});

test("a runtime's shared connection outlives a restart of PostgreSQL", async () => {
  const server = await startPostgres();
  onTestFinished(() => server.remove());
  const space = workspace(postgresDatabase(server));
  await space.run(crawlSpider, { spider: spiderFor(await serve(articleSite(1))) });
  const finished = [{ state: "finished", items: 1 }];
  expect(await space.run(crawlStatus)).toMatchObject(finished);

  // Both calls block, so the driver has yet to notice that its connection has gone.
  server.stop();
  server.start();
  expect(await space.run(crawlStatus)).toMatchObject(finished);

  server.stop();
  await expect(space.run(crawlStatus)).rejects.toMatchObject({ code: "database_unavailable" });
  server.start();
  expect(await space.run(crawlStatus)).toMatchObject(finished);
});
