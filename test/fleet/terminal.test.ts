// A crawl that is no shard, beside a submitted one on the same host.
import { expect, test } from "vitest";
import { crawlSpider } from "../../src/app/index.ts";
import { treeSite, treeSpider } from "../helpers/fleet.ts";
import { postgresDatabase } from "../helpers/postgres.ts";
import { reply, serve } from "../helpers/server.ts";
import { submitted } from "../helpers/shards.ts";
import { workspace } from "../helpers/workspace.ts";

const DELAY_MS = 100;
const POLITE = { DOWNLOAD_DELAY: DELAY_MS / 1000, ROBOTSTXT_OBEY: false };

const crawl = (space, spider) => space.run(crawlSpider, { spider: space.write("own.json", spider) });

test("the two keep one delay between all their requests", async () => {
  const site = await serve(treeSite(6).routes);
  const space = workspace(postgresDatabase());
  const { run } = await submitted(space, treeSpider(site, "fleet", POLITE), 1);
  const [{ result }, summary] = await Promise.all([run(0), crawl(space, treeSpider(site, "own", POLITE))]);
  expect([result.items, summary.items]).toEqual([6, 6]);
  const times = site.requests.map(({ at }) => at);
  // One request that a busy machine delivers late shortens the next gap, but not a span of several.
  expect(Math.min(...times.slice(5).map((time, at) => time - times[at]))).toBeGreaterThan(4 * DELAY_MS);
});

test("it learns of a pause that began after it did", async () => {
  const { routes } = treeSite(3);
  const site = await serve(routes);
  const space = workspace(postgresDatabase());
  const { pauses } = await (await space.runtime()).store();
  routes["/"] = async (...exchange) => {
    await pauses.record(new URL(site.url).host, Date.now() + 3600_000);
    routes["*"](...exchange);
  };
  await crawl(space, treeSpider(site, "own"));
  expect(site.pages()).toHaveLength(1);
});

test("a long pause leaves no delay behind once it is lifted, and a killed crawl's hold lapses", async () => {
  const { routes } = treeSite(2);
  const site = await serve({
    "*": (request, response) =>
      (site.requests.length === 1 ? reply(429, { "retry-after": "3600" }) : routes["*"])(request, response),
  });
  const database = postgresDatabase();
  const space = workspace(database);
  const { run, store } = await submitted(space, treeSpider(site, "fleet", POLITE), 1);
  await crawl(space, treeSpider(site, "own")).catch(() => {});
  await store.pauses.lift(new URL(site.url).host);
  const heldUntil = Date.now() + 500;
  database.run(`update fleet_hosts set held_by = 1000, held_until = ${heldUntil}`);
  expect((await run(0)).result.items).toBe(2);
  expect(site.requests[1].at).toBeGreaterThanOrEqual(heldUntil);
});
