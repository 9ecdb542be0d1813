// A server reads and writes on its event loop, so no piece of the store's work may be long.
import { copyFileSync, statSync } from "node:fs";
import { setImmediate as nextTurn } from "node:timers/promises";
import Database from "better-sqlite3";
import { expect, onTestFinished, test, vi } from "vitest";
import { loopSharer } from "../../src/core/share-loop.ts";
import { openStore } from "../../src/store/open-store.ts";
import { connectSqlite } from "../../src/store/sqlite/connection.ts";
import { storeItems, times } from "../helpers/stored-items.ts";
import { collect, workspace } from "../helpers/workspace.ts";

test("nested loops pause once for each slice, however long the others' turns take", async () => {
  let now = performance.now();
  const clock = vi.spyOn(performance, "now").mockImplementation(() => now);
  onTestFinished(() => clock.mockRestore());
  const loops = [loopSharer(), loopSharer()];
  let turns = 0;
  let isDone = false;
  async function otherWork() {
    for (await nextTurn(); !isDone; await nextTurn()) {
      now += 100;
      turns++;
    }
  }
  const others = otherWork();
  for (let step = 0; step < 120; step++) {
    now += 1;
    for (const letOthersRun of loops) await letOthersRun();
  }
  isDone = true;
  await others;
  expect(turns).toBeGreaterThan(12);
  expect(turns).toBeLessThan(20);
});

test("a filter that finds nothing stops at an abort, and offsets count only matches", async () => {
  const space = workspace();
  const spider = await storeItems(space, "news", times(400));
  const store = await (await space.runtime()).store();
  const signal = AbortSignal.abort(new Error("enough"));
  await expect(collect(store.readItems(spider, { text: "nowhere", signal }))).rejects.toThrow("enough");
  const found = await collect(store.readItems(spider, { text: "text 1", offset: 99, limit: 3 }));
  expect(found.map(({ title }) => title)).toEqual(["Item 100", "Item 19", "Item 18"]);
});

test("texts that take many steps to index are all found, also after they change", async () => {
  const space = workspace(null);
  const spider = await storeItems(
    space,
    "news",
    times(12, () => ({ content: `ferry ${"word ".repeat(20_000)}` })),
  );
  const store = await openStore({ path: space.database }, undefined, { isServing: true });
  onTestFinished(() => store.close());
  const count = async (words) => (await store.search(words).rank({ spiderIds: [spider.id] })).length;
  expect(await count("ferry")).toBe(12);
  await store.inspector.change("update items set content = replace(content, 'ferry', 'bridge') where id > 2");
  await store.inspector.change("delete from items where id = 7");
  expect([await count("ferry"), await count("bridge")]).toEqual([2, 9]);
});

test("a server reads during its own long transaction, sees none of it, and writes after it", async () => {
  const space = workspace(null);
  const open = () => connectSqlite(space.database, undefined, { isServing: true });
  const [writer, other] = [await open(), await open()];
  onTestFinished(() => Promise.all([writer.close(), other.close()]));
  const { hosts } = writer.tables;
  const count = async () => (await other.read(() => other.db.select().from(hosts))).length;
  let seenMeanwhile: number | undefined;
  let written = 0;
  const long = writer.write(undefined, async () => {
    while (seenMeanwhile === undefined) {
      await writer.insertAll(hosts, [{ host: `host ${written++}`, pausedUntil: 0 }]);
      await writer.letOthersRun();
    }
  });
  await nextTurn();
  const later = other.write(undefined, () => other.insertAll(hosts, [{ host: "later", pausedUntil: 0 }]));
  await nextTurn();
  seenMeanwhile = await count();
  await Promise.all([long, later]);
  expect([seenMeanwhile, await count()]).toEqual([0, written + 1]);
});

test("a thread moves the log into the file while the connection stays open", async () => {
  const space = workspace(null);
  const store = await (await space.runtime()).store();
  const stop = new AbortController();
  const keeping = store.keepLogShort(stop.signal);
  await storeItems(
    space,
    "news",
    times(6, () => ({ content: "x".repeat(1_000_000) })),
  );
  await vi.waitFor(() => expect(statSync(space.database).size).toBeGreaterThan(6_000_000), 30_000);
  stop.abort();
  await keeping;
  copyFileSync(space.database, `${space.database}.copy`);
  const withoutLog = new Database(`${space.database}.copy`);
  expect(withoutLog.prepare("select count(*) from items").pluck().get()).toBe(6);
  withoutLog.close();
});
