// The tests share three workers, and the last one kills one of them.
import { afterAll, beforeAll, expect, test } from "vitest";
import { startPostgres } from "../../scripts/postgres-server.mjs";
import { crawlStatus } from "../../src/app/crawl-status.ts";
import { readChanges } from "../../src/index.ts";
import { eventually, startWorker, submitTo, treeSite, treeSpider } from "../helpers/fleet.ts";
import { postgresDatabase } from "../helpers/postgres.ts";
import { reply, serve } from "../helpers/server.ts";
import { collect, workspace } from "../helpers/workspace.ts";

/** `FULL_FLEET_TEST=1` takes the default lease, and the large crawl for every mishap. */
const IS_FULL = Boolean(process.env.FULL_FLEET_TEST);
const [LEASE, LARGE, SMALL] = IS_FULL ? [30, 1500, 1500] : [6, 1500, 300];
const PER_HOST = 6;

let [server, database, workers] = [];

beforeAll(async () => {
  server = await startPostgres();
  database = postgresDatabase(server);
  workers = await Promise.all(["a", "b", "c"].map((name) => startWorker(database.url, name, "--lease", String(LEASE))));
}, 120_000);

afterAll(() => {
  for (const { child } of workers) child.kill("SIGKILL");
  server.remove();
});

/** Gives how many requests were sent again. */
async function crawlThrough(name, pages, mishap) {
  const { routes, load } = treeSite(pages, 20);
  const [site, space] = [await serve(routes), workspace(database)];
  const done = submitTo(space, treeSpider(site, name, { CONCURRENT_REQUESTS_PER_DOMAIN: PER_HOST }), {
    shards: 3,
    wait: true,
  });
  await eventually(() => site.pages().length).toBeGreaterThan(pages / 3);
  const working = async () =>
    (await crawlStatus(name, space.options))[0].workers
      .filter((worker) => worker.pages > 0)
      .map(({ worker }) => worker)
      .sort();
  await eventually(working).toEqual(["a", "b", "c"]);
  expect(load.most).toBeLessThanOrEqual(PER_HOST);
  // Nothing is answered until the mishap, so that it strikes with requests in flight.
  const [page, held] = [routes["*"], []];
  routes["*"] = (...exchange) => held.push(exchange);
  await eventually(() => held.length).toBe(PER_HOST);
  await mishap(() => {
    routes["*"] = page;
    for (const exchange of held) page(...exchange);
  });
  expect(await done).toMatchObject({ state: "finished", items: pages, total_items: pages, queued: 0, error: null });
  const changes = await collect(readChanges({ ...space.options, spider: name }));
  expect(new Set(changes.map(({ item }) => item.metadata.heading)).size).toBe(pages);
  expect(space.query("select count(*) from changes join spiders on id = spider_id where name = ?", name)).toEqual([
    { count: pages },
  ]);
  return site.pages().length - (pages + 1);
}

test("together they keep one host's DOWNLOAD_DELAY, and --limit is exact", async () => {
  const site = await serve(treeSite(100).routes);
  const space = workspace(database);
  const spider = treeSpider(site, "polite", { DOWNLOAD_DELAY: 0.3, RANDOMIZE_DOWNLOAD_DELAY: false });
  expect(await submitTo(space, spider, { shards: 3, wait: true, limit: 25 })).toMatchObject({
    state: "stopped",
    total_items: 25,
  });
  expect(site.hits("/robots.txt")).toBe(3);
  const times = site.requests.map(({ at }) => at);
  // One request that a busy machine delivers late shortens the next gap, but not a span of several.
  expect(Math.min(...times.slice(5).map((time, at) => time - times[at]))).toBeGreaterThan(4 * 300);
  expect(times.at(-1) - times[1]).toBeGreaterThan((times.length - 3) * 300);
  if (IS_FULL) expect(Math.min(...times.slice(1).map((time, at) => time - times[at]))).toBeGreaterThanOrEqual(290);
});

test("a Retry-After that one of them gets pauses them all", async () => {
  const { routes } = treeSite(60, 100);
  let pausedAt = 0;
  const site = await serve(routes);
  routes["/a/15"] = (request, response, hits) => {
    pausedAt ||= Date.now();
    (hits === 1 ? reply(429, { "retry-after": "4" }) : routes["*"])(request, response);
  };
  const spider = treeSpider(site, "paused", { CONCURRENT_REQUESTS_PER_DOMAIN: 3 });
  expect(await submitTo(workspace(database), spider, { shards: 3, wait: true })).toMatchObject({ total_items: 60 });
  expect(site.requests.filter(({ at }) => at > pausedAt + 2000 && at < pausedAt + 4000)).toEqual([]);
});

test("a restart of PostgreSQL loses nothing, and repeats nothing but requests in flight", async () => {
  const repeated = await crawlThrough("restarted", SMALL, async (answer) => {
    server.stop();
    answer();
    await new Promise((resolve) => setTimeout(resolve, 1500));
    server.start();
  });
  expect(repeated).toBeLessThanOrEqual(PER_HOST);
}, 240_000);

test("a worker that wakes after its lease has run out stores nothing twice", async () => {
  const [frozen] = workers;
  const repeated = await crawlThrough("frozen", SMALL, async (answer) => {
    const epochs = () =>
      database.query("select sum(epoch) from fleet_shards where crawl_id = (select max(id) from fleet_crawls)")[0].sum;
    const before = epochs();
    frozen.child.kill("SIGSTOP");
    await expect.poll(epochs, { timeout: 100_000, interval: 500 }).toBeGreaterThan(before);
    answer();
    frozen.child.kill("SIGCONT");
  });
  expect(repeated).toBe(PER_HOST / 3);
  expect(frozen.log()).toContainEqual(expect.objectContaining({ message: expect.stringContaining("lease ran out") }));
}, 240_000);

test("after kill -9 of one, the run ends by itself with every item once", async () => {
  const repeated = await crawlThrough("killed", LARGE, (answer) => {
    workers[1].child.kill("SIGKILL");
    answer();
  });
  expect(repeated).toBe(PER_HOST / 3);
}, 240_000);
