import { expect, onTestFinished, test, vi } from "vitest";
import { planOf } from "../../src/app/crawls/crawl-plan.ts";
import { cancelJob, startCrawlJob, startHealthJob } from "../../src/app/index.ts";
import { buildSpider } from "../../src/spider/spider.ts";
import { apiIn, apiProcessIn } from "../helpers/api.ts";
import { heldSite, jobAtEnd, jobNow, runJob, soon, startJob, withoutServer } from "../helpers/jobs.ts";
import { runtimeIn } from "../helpers/runtime.ts";
import { articleSite, serve } from "../helpers/server.ts";
import { shareThreads } from "../helpers/shared-threads.ts";
import { spiderFor, workspace } from "../helpers/workspace.ts";

shareThreads();

const CRAWLS = "spiders/test/crawls";
const storeOf = async (space) => (await space.runtime()).store();

test("a crawl goes on after kill -9 and after SIGTERM, and keeps its limit and its counts", async () => {
  const space = workspace();
  const site = await heldSite(space, { count: 20, served: 3 });
  const killed = await apiProcessIn(space);
  const job = await startJob(killed, CRAWLS, { limit: 7, reset_deltafetch: true });
  await soon(() => jobNow(killed, job)).toMatchObject({ progress: { items: 3 } });
  killed.child.kill("SIGKILL");
  await killed.done;

  const stopped = await apiProcessIn(space);
  site.allow(2);
  await soon(() => jobNow(stopped, job)).toMatchObject({ state: "running", attempts: 2, progress: { items: 5 } });
  stopped.child.kill("SIGTERM");
  expect((await stopped.done).status).toBe(0);
  expect(await (await storeOf(space)).jobs.findHead(job.id)).toMatchObject({ state: "queued", crashes: 1 });

  site.allow();
  const ended = await jobAtEnd(await apiIn(space), job);
  expect(ended).toMatchObject({ state: "succeeded", attempts: 3 });
  expect(ended.result).toMatchObject({
    run: 1,
    items: 7,
    changes: { new: 7, unchanged: 0 },
    stop_reason: "item_limit",
  });
  expect(await space.items()).toHaveLength(7);
});

/** Leaves the job as a server that died would: running, on a seat whose lock nobody holds. */
async function leaveAsKilled({ jobs }, id, more = {}) {
  const claimed = await jobs.claim(await jobs.findHead(id), 7);
  await jobs.update(claimed, more);
}

test("a job that its server has died under too often is given up, and one can be cancelled while nobody has it", async () => {
  const space = workspace();
  const site = await heldSite(space);
  const store = await storeOf(space);
  const deadly = await space.run(startHealthJob, { spider: "test" });
  await leaveAsKilled(store, deadly.id, { crashes: 2 });
  const unwanted = await space.run(startCrawlJob, { spider: "test" });
  await leaveAsKilled(store, unwanted.id);
  const cancelling = space.run(cancelJob, { id: unwanted.id });
  const api = await apiIn(space);
  expect(await jobAtEnd(api, deadly)).toMatchObject({ state: "failed", error: { code: "too_many_attempts" } });
  await cancelling;
  expect((await jobAtEnd(api, unwanted)).state).toBe("cancelled");
  expect(site.requests).toEqual([]);
});

test.each([
  ["had reached its limit", { limit: 2 }, undefined, "item_limit"],
  ["had ended its run", { limit: 2 }, "item_limit", "item_limit"],
  ["had used up its timeout", { timeout: 3000 }, undefined, "timeout"],
])("a crawl that %s when it was killed stores no more", async (_when, input, reason, stop_reason) => {
  const space = workspace();
  await heldSite(space);
  const store = await storeOf(space);
  const { id } = await space.run(startCrawlJob, { spider: "test", ...input });
  await leaveAsKilled(store, id, { ranMs: 3_000_000 });
  const stored = await store.findSpider("default", "test");
  const frontier = await store.openRun(
    planOf(buildSpider(stored.definition), stored, { ...input, jobId: id }),
    async () => {},
  );
  // Two pages stand as stored, and an empty batch writes that into the ledger.
  Object.assign(frontier.progress, { items: 2, successes: 2 });
  await frontier.record([]);
  if (reason) await frontier.close(reason);
  const { error, result } = await withoutServer(space, { id });
  expect(result).toMatchObject({ run: 1, items: 0, stop_reason });
  expect(error.code).toBe(input.timeout ? "timeout" : "no_items");
});

test("a job is taken from a runner that holds its seat and has long been silent, whose writes then count for nothing", async () => {
  const space = workspace();
  await heldSite(space);
  const frozen = await (await space.runtime()).connect();
  onTestFinished(() => frozen.close());
  const seat = await frozen.jobs.takeSeat();
  onTestFinished(seat.leave);
  const { id } = await space.run(startHealthJob, { spider: "test", offline: true });
  const held = await frozen.jobs.claim(await frozen.jobs.findHead(id), seat.number);
  const api = await apiIn(space);
  await runJob(api, "spiders/test/exports");
  expect(await jobNow(api, held)).toMatchObject({ state: "running", attempts: 1 });

  const realNow = performance.now.bind(performance);
  const later = vi.spyOn(performance, "now").mockImplementation(() => realNow() + 121_000);
  onTestFinished(() => later.mockRestore());
  expect(await jobAtEnd(api, held)).toMatchObject({ state: "succeeded", attempts: 2 });
  expect(await frozen.jobs.update(held, { state: "failed" })).toBe(false);
});

test("a job keeps the rights under which it was started, whichever server runs it", async () => {
  const space = workspace();
  const site = await serve(articleSite(1));
  await space.crawl(spiderFor(site), { limit: 1 });
  const startedWith = async (privateHosts) => {
    const runtime = await runtimeIn(space.folder, { ...space.options, caller: { privateHosts, ownPorts: [] } });
    return startCrawlJob(runtime, { spider: "test", urls: [`${site.url}/`], refresh: true });
  };
  const unallowed = await startedWith([]);
  const requests = site.requests.length;
  const generous = await apiIn(space);
  expect(await jobAtEnd(generous, unallowed)).toMatchObject({
    state: "failed",
    error: { message: expect.stringContaining("private") },
  });
  expect(site.requests).toHaveLength(requests);
  await generous.close();

  const allowed = await startedWith(["127.0.0.1"]);
  const strict = await apiIn(space, { allowPrivate: [] });
  expect((await jobAtEnd(strict, allowed)).state).toBe("succeeded");
  expect((await runJob(strict, CRAWLS)).state).toBe("failed");
});

test("two servers on one database run each job once, and either can cancel the other's", async () => {
  const space = workspace();
  const names = ["a", "b", "c", "d"];
  const sites = await Promise.all(names.map((name) => heldSite(space, { name, count: 2 })));
  const servers = [await apiIn(space, { jobs: 2 }), await apiIn(space, { jobs: 2 })];
  const jobs = await Promise.all(names.map((name) => startJob(servers[0], `spiders/${name}/crawls`)));
  await soon(() => sites.map((site) => site.hits("/a/0"))).toEqual([1, 1, 1, 1]);
  const startedBy = ({ logs }) => logs.filter(({ message }) => message === "job started").map(({ job }) => job);
  expect(servers.flatMap(startedBy).sort()).toEqual(jobs.map(({ id }) => id).sort());

  const [cancelled] = startedBy(servers[1]);
  expect((await servers[0].post(`jobs/${cancelled}/cancel`)).body.state).toBe("cancelled");
  for (const site of sites) site.allow();
  for (const job of jobs.filter(({ id }) => id !== cancelled))
    expect(await jobAtEnd(servers[1], job)).toMatchObject({ state: "succeeded", attempts: 1, result: { items: 2 } });
  expect(sites.map((site) => site.hits("/"))).toEqual([1, 1, 1, 1]);
});
