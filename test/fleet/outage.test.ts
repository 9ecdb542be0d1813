import { expect, test } from "vitest";
import { submitTo, treeSite, treeSpider } from "../helpers/fleet.ts";
import { postgresDatabase } from "../helpers/postgres.ts";
import { reply, serve } from "../helpers/server.ts";
import { submitted } from "../helpers/shards.ts";
import { workspace } from "../helpers/workspace.ts";

const PAGES = 40;

/** The second shard joins when the host is down already, so it has had no answer of its own. */
async function crawlThroughOutage(settings, { comesBack }) {
  const { routes } = treeSite(PAGES);
  let isDown = false;
  let faults = 0;
  const site = await serve({
    "*"(request, response) {
      isDown ||= site.requests.length === 8;
      faults += Number(isDown);
      (isDown ? reply(502) : routes["*"])(request, response);
    },
  });
  const space = workspace(postgresDatabase());
  const definition = treeSpider(site, "test", { CONCURRENT_REQUESTS_PER_DOMAIN: 2, RETRY_TIMES: 0, ...settings });
  const { id, store, stored, run } = await submitted(space, definition);
  const runShard = (shard, onDown) => run(shard, (_level, message) => message.includes("is down:") && onDown());
  let second: Promise<unknown> | undefined;
  const endOutage = () => {
    isDown = !comesBack;
  };
  await runShard(0, () => {
    second ??= runShard(1, endOutage);
  });
  await second;
  return { ending: (await store.fleet.find(id)).ending, items: await store.countItems(stored), faults };
}

test("shards wait out an outage together", async () => {
  const { ending, items } = await crawlThroughOutage({}, { comesBack: true });
  expect({ state: ending.state, items }).toEqual({ state: "finished", items: PAGES });
});

test("a submitted crawl whose host stays down ends with an error", async () => {
  const { ending, faults } = await crawlThroughOutage({ HOST_DOWN_WAIT: 0.6 }, { comesBack: false });
  expect(ending).toMatchObject({ reason: "host_down", error: expect.stringContaining("left for the next crawl") });
  expect(faults).toBeLessThan(15);
});

test("a submission that is refused leaves the stored spider as it is", async () => {
  const space = workspace(postgresDatabase());
  const site = { url: "http://127.0.0.1" };
  await submitTo(space, treeSpider(site, "test"));
  await expect(submitTo(space, treeSpider(site, "test", { DEPTH_LIMIT: 1 }))).rejects.toThrow(/being crawled/);
  expect(space.query("select version from spider_versions")).toHaveLength(1);
});
