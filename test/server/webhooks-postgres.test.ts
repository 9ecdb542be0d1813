import { expect, onTestFinished, test } from "vitest";
import { connectPostgres } from "../../src/store/postgres/connection.ts";
import { addEvent } from "../../src/store/sql/webhooks/events.ts";
import { apiIn } from "../helpers/api.ts";
import { startWorker, submitTo, treeSite, treeSpider } from "../helpers/fleet.ts";
import { postgresDatabase } from "../helpers/postgres.ts";
import { addItems, eventually, hookOn, upTo } from "../helpers/receiver.ts";
import { serve } from "../helpers/server.ts";
import { workspace } from "../helpers/workspace.ts";

const FAILED_CHECK = {
  type: "health.failed",
  at: new Date().toISOString(),
  data: { spider: "test", diagnosis: "quiet", findings: [], advice: null },
};

test("a change and an event that are committed after later ones are not skipped", async () => {
  const space = workspace(postgresDatabase());
  const api = await apiIn(space);
  const hook = await hookOn(api);
  await addItems(space, 1);
  const store = await (await space.runtime()).store();
  const { spider: other } = await store.saveSpider("default", "other", {}, null);
  const slow = await connectPostgres({ url: space.databaseUrl, env: {}, root: space.folder });
  onTestFinished(() => slow.close());

  await slow.write(1, async () => {
    await slow.db
      .insert(slow.tables.changes)
      .values({ spiderId: 1, itemId: 1, change: "removed", at: FAILED_CHECK.at });
    await addEvent(slow, [hook.id], 1, FAILED_CHECK);
    await addItems(space, 1, { spider: "other" });
    await store.webhooks.announce(other, { ...FAILED_CHECK, data: { ...FAILED_CHECK.data, spider: "other" } });
    await hook.caughtUp();
    expect(hook.line()).toEqual([1, 2, "health.failed"]);
  });
  await hook.caughtUp();
  expect(hook.line()).toEqual([1, 2, "health.failed", 3, "health.failed"]);
});

test("two servers never both send, and one goes on when the other stops in mid-message", async () => {
  const space = workspace(postgresDatabase());
  const first = await apiIn(space);
  const hook = await hookOn(first);
  hook.answer = () => new Promise(() => {});
  await addItems(space, 1);
  await eventually(() => expect(hook.calls).toHaveLength(1));
  hook.answer = () => 200;

  const second = await apiIn(space);
  const witness = await hookOn(second, { after: 0 });
  // The second server has had several looks at the held message by the time these have come, one by one.
  for (const _ of upTo(3)) {
    await addItems(space, 1);
    await witness.caughtUp();
  }
  expect(hook.calls).toHaveLength(1);
  expect(witness.calls).toHaveLength(witness.messages().length);

  await first.close();
  await hook.caughtUp(second);
  expect(hook.line()).toEqual(upTo(4));
  expect(hook.calls[1].id).toBe(hook.calls[0].id);
});

test("a worker's crawl is announced after its changes", async () => {
  const space = workspace(postgresDatabase());
  const hook = await hookOn(await apiIn(space));
  const worker = await startWorker(space.databaseUrl, "worker");
  onTestFinished(() => void worker.child.kill("SIGKILL"));
  // The limit ends the run in the very transaction that stores its last items.
  await submitTo(space, treeSpider(await serve(treeSite(30).routes), "tree"), { limit: 20 });
  await eventually(() => expect(hook.line()).toEqual([...upTo(20), "crawl.finished"]));
  expect(hook.messages().at(-1).data).toMatchObject({ state: "stopped", stop_reason: "item_limit", items: 20 });
});

test("sending goes on after the database has dropped every connection", async () => {
  const database = postgresDatabase();
  const space = workspace(database);
  const api = await apiIn(space);
  const hook = await hookOn(api);
  hook.answer = () => {
    const others = "pg_stat_activity where datname = current_database() and pid <> pg_backend_pid()";
    if (hook.calls.length === 1) database.run(`select pg_terminate_backend(pid, 5000) from ${others}`);
    return 200;
  };
  await addItems(space, 1);
  await eventually(() => expect(hook.calls).toHaveLength(2));
  await hook.caughtUp();
  expect(hook.line()).toEqual([1]);
});
