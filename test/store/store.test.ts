// Runs on SQLite and on PostgreSQL.
import fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import {
  changeRows,
  databaseRevision,
  databaseStats,
  describeTable,
  listTables,
  migrateDatabase,
  selectRows,
} from "../../src/app/index.ts";
import { readChanges } from "../../src/index.ts";
import { article, articleSite, links, serve } from "../helpers/server.ts";
import { collect, spiderFor, workspace } from "../helpers/workspace.ts";
import { storeTexts } from "./stored-texts.ts";

async function storeOf(space) {
  const store = await (await space.runtime()).connect();
  onTestFinished(() => store.close());
  return store;
}

const spiderIn = async (store, name = "test") => (await store.saveSpider("default", name, {}, null)).spider;

function imported(key, text) {
  const time = "2025-01-01T00:00:00.000Z";
  const values = {
    title: text,
    content: text,
    author: text,
    published_date: null,
    metadata: { [`z${text}`]: text, a: 1 },
  };
  return { key, scrapedAt: time, item: { url: key, source: "custom", extracted_at: time, ...values } };
}

test("a crawl records its version, counts, history, snapshots and changes", async () => {
  const site = await serve(articleSite(2));
  const space = workspace();
  await space.crawl(spiderFor(site));
  await space.crawl(spiderFor(site, { DEPTH_LIMIT: 1 }));
  expect(space.query("select version from spider_versions order by 1")).toEqual([{ version: 1 }, { version: 2 }]);
  expect(space.query("select state, version_id from runs order by 2")).toEqual(
    [1, 2].map((version_id) => ({ state: "finished", version_id })),
  );
  expect(space.query("select outcome, count from run_counts where run_id = 1 order by 1")).toEqual([
    { outcome: "followed", count: 1 },
    { outcome: "stored", count: 2 },
  ]);
  expect(space.record(`${site.url}/a/0`)).toMatchObject({
    found_on: `${site.url}/`,
    rule: 0,
    status: 200,
    attempts: 1,
    outcome: "stored",
  });
  expect(space.query("select seq, change from changes order by 1")).toEqual(
    [1, 2].map((seq) => ({ seq, change: "new" })),
  );
  expect(space.query("select * from snapshots")).toHaveLength(2);
  expect(space.query("select * from frontier")).toEqual([]);
});

test("more items than one batch are each read once", async () => {
  const space = workspace();
  await storeTexts(
    space,
    "test",
    Array.from({ length: 230 }, (_, index) => `text ${index}`),
  );
  const ids = async (options) => (await space.items("test", options)).map(({ id }) => id);
  const all = await ids();
  expect(all).toEqual(Array.from({ length: 230 }, (_, index) => 230 - index));
  expect(await ids({ offset: 50, limit: 150 })).toEqual(all.slice(50, 200));
});

test("any text comes back as it was stored, NUL included", async () => {
  const store = await storeOf(workspace());
  const spider = await spiderIn(store);
  const unit = fc.oneof(
    fc.constantFrom("\0", "\uFDD0", "0", "\\", "'", '"', "$1", "?"),
    fc.string({ unit: "binary", maxLength: 1 }),
  );
  let id = 0;
  await fc.assert(
    fc.asyncProperty(fc.string({ unit }), async (text) => {
      const entry = imported(`https://example.com/${++id} ${text.replaceAll("\0", "")}`, text);
      expect([await store.importItems(spider, [entry]), await store.importItems(spider, [entry])]).toEqual([1, 0]);
      const [item] = await collect(store.readItems(spider, { id }));
      expect(item).toMatchObject(entry.item);
      expect(Object.keys(item.metadata)).toEqual(Object.keys(entry.item.metadata));
    }),
    { numRuns: 60 },
  );
});

test("a key and a text too long for an index are stored, and filters ignore letter case in any script", async () => {
  const store = await storeOf(workspace());
  const spider = await spiderIn(store);
  const words = Array.from({ length: 200_000 }, (_, index) => `é${(index * 7919).toString(36)}`).join(" ");
  await store.importItems(spider, [
    imported(`https://example.com/?${words.slice(0, 20_000)}`, `ÜBER Москва (a.b) ${words}`),
  ]);
  const found = async (query) => (await collect(store.readItems(spider, query))).length;
  expect(
    await Promise.all(
      [{ text: "über москва" }, { title: "(A.B)" }, { title: "(a+b)" }, { search: "uber МОСКВА" }].map(found),
    ),
  ).toEqual([1, 1, 0, 1]);
});

test("a reader of changes misses nothing while writers commit out of turn", async () => {
  const space = workspace();
  const writers = await Promise.all([1, 12, 60].map(async (size) => ({ size, store: await storeOf(space) })));
  const write = async ({ size, store }) => {
    const spider = await spiderIn(store, `by${size}`);
    for (let done = 0; done < 120; done += size)
      await store.importItems(
        spider,
        Array.from({ length: size }, (_, at) => imported(`https://example.com/${done + at}`, "text")),
      );
  };
  let isWriting = true;
  const writing = Promise.all(writers.map(write)).finally(() => {
    isWriting = false;
  });
  const reader = await storeOf(space);
  const seen = [];
  let hasReadAll = false;
  while (!hasReadAll) {
    const wasWriting = isWriting;
    const batch = await reader.changesAfter("default", undefined, 0, seen.at(-1)?.seq ?? 0);
    seen.push(...batch);
    hasReadAll = !wasWriting && batch.length === 0;
  }
  await writing;
  expect(new Set(seen.map(({ item }) => item.id)).size).toBe(360);
  expect(seen).toHaveLength(360);
});

test("a spider is crawled only once at a time, and deleting it leaves nothing", async () => {
  const site = await serve(articleSite(2));
  const space = workspace();
  await space.crawl(spiderFor(site));
  const store = await storeOf(space);
  const spider = await store.findSpider("default", "test");
  const unlock = await store.lockSpider(spider);
  await expect(space.crawl("test")).rejects.toMatchObject({ code: "already_running" });
  await unlock();
  await store.deleteSpider(spider);
  expect(await collect(readChanges(space.options))).toEqual([]);
  for (const table of ["items", "urls", "snapshots", "runs"]) expect(await store.inspector.rowCount(table)).toBe(0);
});

test("no two callers get one entry of the queue", async () => {
  const space = workspace();
  const stores = [await storeOf(space), await storeOf(space)];
  const entries = ["a", "b", "c", "a/"].map((path, priority) => ({
    project_name: "p",
    website_url: `https://example.com/${path}`,
    priority,
  }));
  expect((await stores[0].queue.add(entries)).map(({ added }) => added)).toEqual([true, true, true, false]);
  const claimed = await Promise.all([...stores, ...stores].map(({ queue }) => queue.claimNext("p", "me")));
  expect(claimed.map((entry) => entry?.priority).sort()).toEqual([0, 1, 2, undefined]);
  expect(await stores[1].queue.clear("p", ["processing"])).toBe(3);
});

test("db query reads, writes only when it says so, and takes one statement", async () => {
  const site = await serve({ "/": links("/a/1"), "/a/1": article("tides") });
  const space = workspace();
  await space.crawl(spiderFor(site));
  const select = (sql) => space.read(selectRows, { sql });
  const change = (sql) => space.run(changeRows, { sql });
  expect(await select("select title, 1 + id as next from items;")).toEqual([
    { columns: ["title", "next"] },
    { row: ["Report on tides", 2] },
  ]);
  await expect(select("delete from items returning id")).rejects.toMatchObject({ code: "query_writes" });
  await expect(change("select 1")).rejects.toThrow("changes nothing");
  // As the command does it.
  const ask = (sql) =>
    select(sql).catch((error) => (error.code === "query_writes" ? change(sql) : Promise.reject(error)));
  for (const sql of [
    "drop table items",
    "select 1; delete from items",
    "update items set id = id; delete from items",
    "with gone as (delete from items returning id) select * from gone",
    "select nothing from items",
  ])
    await expect(ask(sql), sql).rejects.toMatchObject({ code: "config" });
  expect(await ask("update items set title = 'Lighthouse'")).toEqual({ changed: 1 });
  expect(await space.items("test", { search: "lighthouses" })).toMatchObject([{ snippet: "**Lighthouse**" }]);
  expect(await space.run(databaseStats)).toMatchObject({ items: 1, runs: 1, kept_html: [{ pages: 1 }] });
  expect((await space.run(describeTable, { table: "ITEMS" })).columns).toContainEqual({
    name: "title",
    type: "text",
    nullable: true,
  });
});

test("a query that fails at a late row says so, and one that is left early holds nothing", async () => {
  const space = workspace();
  const runtime = await space.runtime();
  const numbers = "with recursive n(i) as (select 1 union all select i + 1 from n where i < 5000)";
  const overflowing = `${numbers} select abs(-9223372036854770808 - i) from n`;
  await expect(collect(selectRows(runtime, { sql: overflowing }))).rejects.toMatchObject({ code: "config" });
  const parts = selectRows(runtime, { sql: `${numbers} select i from n` });
  await parts.next();
  expect((await parts.next()).value).toEqual({ row: [1] });
  await parts.return(undefined);
  expect(await space.run(listTables)).toContainEqual({ name: "items", rows: 0 });
});

test("migrating a database that is up to date leaves it at its revision", async () => {
  const space = workspace();
  const current = await space.run(databaseRevision);
  expect(current.revision).toMatch(/^\d{4}_\w+$/);
  expect(await space.run(migrateDatabase)).toEqual(current);
});
