import { createHash } from "node:crypto";
import { mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import Database from "better-sqlite3";
import { expect, test } from "vitest";
import { articleSite, serve } from "../helpers/server.ts";
import { ROOT, spiderFor, workspace } from "../helpers/workspace.ts";

test("a crawl records its version, counts, history, snapshots and changes", async () => {
  const site = await serve(articleSite(2));
  const space = workspace();
  await space.crawl(spiderFor(site));
  await space.crawl(spiderFor(site, { DEPTH_LIMIT: 1 }));
  expect(space.query("select version from spider_versions")).toEqual([{ version: 1 }, { version: 2 }]);
  expect(space.query("select state, version_id from runs")).toEqual(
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
  expect(space.query("select seq, change from changes")).toEqual([1, 2].map((seq) => ({ seq, change: "new" })));
  expect(space.query("select * from snapshots")).toHaveLength(2);
  expect(space.query("select * from frontier")).toEqual([]);
});

test("more items than one batch are each read once", async () => {
  const site = await serve(articleSite(230));
  const space = workspace();
  await space.crawl(spiderFor(site));
  const ids = async (options) => (await space.items("test", options)).map(({ id }) => id);
  const all = await ids();
  expect(all).toEqual(Array.from({ length: 230 }, (_, index) => 230 - index));
  expect(await ids({ offset: 50, limit: 150 })).toEqual(all.slice(50, 200));
});

test.each([
  ["create table spiders (id integer)", /another program wrote this database/],
  [
    "create table __drizzle_migrations (created_at); insert into __drizzle_migrations values (9e15)",
    /a newer scrapai wrote this database/,
  ],
])("a database made by %j is refused and left as it is", async (sql, message) => {
  const space = workspace();
  mkdirSync(space.dataDir);
  new Database(space.database).exec(sql).close();
  const before = readFileSync(space.database);
  await expect(space.items()).rejects.toThrow(message);
  expect(readFileSync(space.database)).toEqual(before);
});

// Users' databases have run these, so they may never change. Add a line for each new one.
test.each([
  ["0000_first.sql", "5bb8293f03333a17"],
  ["0002_monitoring.sql", "2bd71452bd540841"],
  ["0001_compatibility.sql", "ae14f2d73d59625d"],
])("the migration %s is as it was released", (file, hash) => {
  const sql = readFileSync(join(ROOT, "migrations/sqlite", file), "utf8").replaceAll("\r\n", "\n");
  expect(createHash("sha256").update(sql).digest("hex").slice(0, 16)).toBe(hash);
});
