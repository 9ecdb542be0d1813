// The tests share three workers, and the last one kills one of them.
import { tmpdir } from "node:os";
import { afterAll, beforeAll, expect, test } from "vitest";
import { startPostgres } from "../../scripts/postgres-server.mjs";
import { crawlStatus, openRuntime } from "../../src/app/index.ts";
import { readChanges } from "../../src/index.ts";
import { eventually, startWorker, submitTo, treeSite, treeSpider } from "../helpers/fleet.ts";
import { postgresDatabase } from "../helpers/postgres.ts";
import { reply, serve } from "../helpers/server.ts";
import { collect, workspace } from "../helpers/workspace.ts";

/** `FULL_FLEET_TEST=1` takes the default lease, and larger crawls. */
const IS_FULL = Boolean(process.env.FULL_FLEET_TEST);
const LEASE = IS_FULL ? 30 : 8;
const PAGES = IS_FULL ? 1500 : 200;
const PER_HOST = 6;

let server: Awaited<ReturnType<typeof startPostgres>>;
let database: ReturnType<typeof postgresDatabase>;
let workers: Awaited<ReturnType<typeof startWorker>>[];
let onlooker: Awaited<ReturnType<typeof openRuntime>>;

beforeAll(async () => {
  server = await startPostgres();
  database = postgresDatabase(server);
  onlooker = await openRuntime({ root: tmpdir(), databaseUrl: database.url });
  workers = await Promise.all(["a", "b", "c"].map((name) => startWorker(database.url, name, "--lease", String(LEASE))));
}, 120_000);

afterAll(async () => {
  for (const { child } of workers) child.kill("SIGKILL");
  await onlooker.close();
  server.remove();
});

const workersOn = async (name) => (await crawlStatus(onlooker, { spider: name }))[0].workers;

/** Its first page is answered once all three have joined. */
function servedToThree(name, routes) {
  routes["/"] = async (...exchange) => {
    await eventually(() => workersOn(name)).toHaveLength(3);
    routes["*"](...exchange);
  };
  return serve(routes);
}

/** Gives how many requests were sent again. */
async function crawlThrough(name, mishap) {
  const { routes, load } = treeSite(PAGES, 20);
  const site = await servedToThree(name, routes);
  const space = workspace(database);
  const done = submitTo(space, treeSpider(site, name, { CONCURRENT_REQUESTS_PER_DOMAIN: PER_HOST }), {
    shards: 3,
    wait: true,
  });
  // From a third of the way, nothing is answered until the mishap, so that it strikes with requests in flight.
  const page = routes["*"];
  const held = [];
  routes["*"] = (...exchange) => (site.pages().length > PAGES / 3 ? held.push(exchange) : page(...exchange));
  await eventually(() => held.length).toBe(PER_HOST);
  expect(load.most).toBeLessThanOrEqual(PER_HOST);
  await mishap(() => {
    routes["*"] = page;
    for (const exchange of held) page(...exchange);
  });
  expect(await done).toMatchObject({ state: "finished", items: PAGES, total_items: PAGES, queued: 0, error: null });
  const changes = await collect(readChanges({ ...space.options, spider: name }));
  expect(new Set(changes.map(({ item }) => item.metadata.heading)).size).toBe(PAGES);
  expect(space.query("select count(*) from changes join spiders on id = spider_id where name = ?", name)).toEqual([
    { count: PAGES },
  ]);
  return site.pages().length - (PAGES + 1);
}

test("together they keep one host's DOWNLOAD_DELAY, and --limit is exact", async () => {
  // A worker has one slow page at a time, so it takes all three to come up to the delay.
  const site = await servedToThree("polite", treeSite(100, 700).routes);
  const space = workspace(database);
  const spider = treeSpider(site, "polite", {
    DOWNLOAD_DELAY: 0.3,
    RANDOMIZE_DOWNLOAD_DELAY: false,
    CONCURRENT_REQUESTS: 1,
  });
  expect(await submitTo(space, spider, { shards: 3, wait: true, limit: 20 })).toMatchObject({
    state: "stopped",
    total_items: 20,
  });
  expect(site.hits("/robots.txt")).toBe(1);
  const times = site.requests.map(({ at }) => at);
  // One request that a busy machine delivers late shortens the next gap, but not a span of several.
  expect(Math.min(...times.slice(5).map((time, at) => time - times[at]))).toBeGreaterThan(4 * 300);
  expect(times.at(-1) - times[1]).toBeGreaterThan((times.length - 3) * 300);
  if (IS_FULL) expect(Math.min(...times.slice(1).map((time, at) => time - times[at]))).toBeGreaterThanOrEqual(300);
});

test("a Retry-After that one of them gets pauses them all", async () => {
  const { routes } = treeSite(60, 100);
  let pausedAt = 0;
  const site = await servedToThree("paused", routes);
  routes["/a/15"] = (request, response, hits) => {
    pausedAt ||= Date.now();
    (hits === 1 ? reply(429, { "retry-after": "4" }) : routes["*"])(request, response);
  };
  const spider = treeSpider(site, "paused", { CONCURRENT_REQUESTS_PER_DOMAIN: 3 });
  expect(await submitTo(workspace(database), spider, { shards: 3, wait: true })).toMatchObject({ total_items: 60 });
  expect(site.requests.filter(({ at }) => at > pausedAt + 2000 && at < pausedAt + 4000)).toEqual([]);
});

test("a restart of PostgreSQL loses nothing, and repeats nothing but requests in flight", async () => {
  const repeated = await crawlThrough("restarted", async (answer) => {
    server.stop();
    answer();
    await new Promise((resolve) => setTimeout(resolve, 1500));
    server.start();
  });
  expect(repeated).toBeLessThanOrEqual(PER_HOST);
}, 240_000);

test("a worker that wakes after its lease has run out stores nothing twice", async () => {
  const [frozen] = workers;
  const repeated = await crawlThrough("frozen", async (answer) => {
    const epochs = () =>
      database.query("select sum(epoch) from fleet_shards where crawl_id = (select max(id) from fleet_crawls)")[0].sum;
    const before = epochs();
    frozen.child.kill("SIGSTOP");
    await expect.poll(epochs, { timeout: 100_000, interval: 500 }).toBeGreaterThan(before);
    answer();
    frozen.child.kill("SIGCONT");
  });
  expect(repeated).toBeLessThanOrEqual(PER_HOST);
  expect(frozen.log()).toContainEqual(expect.objectContaining({ message: expect.stringContaining("lease ran out") }));
}, 240_000);

test("after kill -9 of one, the run ends by itself with every item once", async () => {
  const repeated = await crawlThrough("killed", (answer) => {
    workers[1].child.kill("SIGKILL");
    answer();
  });
  expect(repeated).toBeLessThanOrEqual(PER_HOST);
}, 240_000);
