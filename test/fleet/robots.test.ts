import { expect, onTestFinished, test } from "vitest";
import { machineFor } from "../../src/app/runtime/machine.ts";
import { silent } from "../../src/core/log.ts";
import { Fetcher } from "../../src/crawl/visit/fetcher.ts";
import { RobotsCache } from "../../src/crawl/visit/robots-cache.ts";
import { treeSpider } from "../helpers/fleet.ts";
import { postgresDatabase } from "../helpers/postgres.ts";
import { reply, serve } from "../helpers/server.ts";
import { submitted } from "../helpers/shards.ts";
import { workspace } from "../helpers/workspace.ts";

const HOUR_MS = 3600_000;
const RULES = "User-agent: *\nDisallow: /private\nCrawl-delay: 0.01";

async function crawlOf(routes) {
  const site = await serve(routes);
  const database = postgresDatabase();
  const space = workspace(database);
  const { spider, join } = await submitted(space, treeSpider(site, "test", { RETRY_TIMES: 0 }));
  const { sharing } = await join(0);
  const machine = machineFor(await space.runtime(), spider);
  /** What a shard that has yet to read the file gets. */
  async function read(access = {}) {
    const fetcher = new Fetcher(spider, { ...machine, ...access }, silent);
    onTestFinished(() => fetcher.close());
    const cache = new RobotsCache(fetcher, spider.settings, silent, sharing.robots);
    const throttle = fetcher.net.throttles.of(new URL(site.url).host);
    return { cache, robots: await cache.of(site.url, throttle, new AbortController().signal) };
  }
  const age = (ms) => database.run(`update fleet_robots set fetched_at = fetched_at - ${ms}`);
  return { site, read, age, fetches: () => site.hits("/robots.txt") };
}

test("shards share robots.txt for a day, unless their logins or rights differ", async () => {
  const { site, read, age, fetches } = await crawlOf({ "/robots.txt": RULES });
  await read();
  age(23 * HOUR_MS);
  const { robots } = await read();
  expect([robots.disallowingLine(`${site.url}/private`), robots.crawlDelayMs, fetches()]).toEqual([2, 10, 1]);
  age(HOUR_MS);
  await read();
  expect(fetches()).toBe(2);
  await read({ login: { cookies: [{ name: "id", value: "1", domain: "127.0.0.1", path: "/" }], origins: [] } });
  await read({ caller: { privateHosts: ["127.0.0.1"], ownPorts: [] } });
  expect(fetches()).toBe(4);
});

test("a server error is shared until the host is back, a missing file too, and a broken connection never", async () => {
  const routes = { "/robots.txt": (request) => request.socket.destroy() };
  const { site, read, fetches } = await crawlOf(routes);
  expect((await read()).robots).toMatchObject({ code: "network" });
  const before = fetches();
  routes["/robots.txt"] = reply(503);
  await read();
  const { cache, robots } = await read();
  expect(robots.reason).toMatchObject({ code: "robots_unavailable", data: { status: 503 } });
  routes["/robots.txt"] = reply(404);
  cache.forgetFailure(site.url);
  await read();
  expect((await read()).robots.disallowingLine(`${site.url}/private`)).toBeUndefined();
  expect(fetches() - before).toBe(2);
});
