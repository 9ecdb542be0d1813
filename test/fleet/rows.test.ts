import { expect, onTestFinished, test } from "vitest";
import { startWorker, submitTo } from "../helpers/fleet.ts";
import { postgresDatabase } from "../helpers/postgres.ts";
import { BY_RULE, goods, shop } from "../helpers/shop.ts";
import { workspace } from "../helpers/workspace.ts";

test("two shards store a shop's rows, and remove those that have left with their pages", async () => {
  const database = postgresDatabase();
  const workers = await Promise.all(["a", "b"].map((name) => startWorker(database.url, name)));
  onTestFinished(() => {
    for (const { child } of workers) child.kill("SIGKILL");
  });
  const { space, spider, shelves } = await shop(
    { tea: goods("abcdefg"), jam: goods("wxyz") },
    BY_RULE,
    workspace(database),
  );
  const crawl = () => submitTo(space, spider, { shards: 2, wait: true });
  expect(await crawl()).toMatchObject({ state: "finished", items: 11 });
  Object.assign(shelves, { tea: goods("acde"), jam: goods("xyz") });
  expect(await crawl()).toMatchObject({ state: "finished", items: 7 });
  const live = await space.items("test", { skipRemoved: true });
  expect(live.map(({ metadata }) => metadata.sku).sort()).toEqual([..."acdexyz"]);
});
