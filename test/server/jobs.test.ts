import { expect, onTestFinished, test, vi } from "vitest";
import {
  cancelJob,
  crawlSpider,
  getJob,
  listJobs,
  runJobs,
  startCrawlJob,
  startHealthJob,
} from "../../src/app/index.ts";
import { MAX_QUEUED_JOBS } from "../../src/app/jobs/queue/limits.ts";
import { apiIn, TOKEN } from "../helpers/api.ts";
import {
  eventsIn,
  heldSite,
  jobAtEnd,
  jobNow,
  runJob,
  soon,
  startJob,
  storeSpider,
  withoutServer,
} from "../helpers/jobs.ts";
import { article, articleSite, links, reply, serve } from "../helpers/server.ts";
import { shareThreads } from "../helpers/shared-threads.ts";
import { fakeClock } from "../helpers/time.ts";
import { spiderFor, workspace } from "../helpers/workspace.ts";

shareThreads();

const CRAWLS = "spiders/test/crawls";

async function serving(routes = articleSite(3), settings = {}, options = {}) {
  const space = workspace();
  const site = await serve(routes);
  await storeSpider(space, spiderFor(site, { RETRY_TIMES: 0, ...settings }));
  return { space, site, api: await apiIn(space, options) };
}

test("a crawl answers 202 with its job, which ends with the crawl's summary and shows in the metrics", async () => {
  const { space, api } = await serving();
  const started = await api.post(CRAWLS, { reset_deltafetch: true });
  expect(started.body).toMatchObject({
    kind: "crawl",
    spider: "test",
    state: "queued",
    input: { reset_deltafetch: true },
  });
  expect(started.headers.get("location")).toBe(`/api/v1/jobs/${started.body.id}`);
  const job = await jobAtEnd(api, started.body);
  expect(job).toMatchObject({ state: "succeeded", error: null, waiting_for: null, attempts: 1 });
  expect(job.progress).toEqual({ pages: 4, items: 3, queued: 0, failed: 0 });
  expect(job.result).toMatchObject({ state: "finished", items: 3, changes: { new: 3 }, lost: null });
  expect(JSON.stringify(job)).not.toContain(space.folder);
  expect(await space.items()).toHaveLength(3);
  expect(await runJob(api, CRAWLS)).toMatchObject({ state: "succeeded", result: { items: 0 } });
  const metrics = async () => (await api.get("/metrics")).text;
  await soon(metrics).toContain('scrapai_job_duration_seconds_count{kind="crawl",state="succeeded"} 2');
  expect(await metrics()).toContain('scrapai_items_total{project="default",spider="test"} 3');
});

test.each([
  ["a dead link", { "/a/1": reply(404) }, {}, {}, "succeeded", undefined],
  ["the caller's own limit", {}, {}, { limit: 2 }, "succeeded", undefined],
  ["a page that fails", { "/a/1": reply(403) }, {}, {}, "incomplete", "pages_lost"],
  ["a page without text", { "/a/1": "<p>Hi</p>" }, {}, {}, "incomplete", "pages_lost"],
  [
    "an article without its second page",
    { "/a/1": article("tides", { after: '<a id="more" href="/a/1/2">More</a>' }) },
    { NEXT_PAGE_SELECTOR: "#more" },
    {},
    "incomplete",
    "pages_lost",
  ],
  ["the spider's limit", {}, { CLOSESPIDER_PAGECOUNT: 2 }, {}, "incomplete", "page_limit"],
  [
    "a long pause",
    { "/a/1": reply(429, { "retry-after": "7200" }) },
    { RETRY_TIMES: 2 },
    {},
    "incomplete",
    "rate_limited",
  ],
  ["no page for a callback", { "/": links("/about"), "/about": "About" }, {}, {}, "incomplete", "no_items"],
  ["a dead start page", { "/": reply(404) }, {}, {}, "failed", "nothing_fetched"],
])("a crawl with %s ends as it should", async (_what, routes, settings, input, state, code) => {
  const space = workspace();
  const site = await serve({ ...articleSite(3), ...routes });
  await storeSpider(space, spiderFor(site, { RETRY_TIMES: 0, ...settings }));
  const job = await withoutServer(space, await space.run(startCrawlJob, { spider: "test", ...input }));
  expect([job.state, job.error?.code]).toEqual([state, code]);
  if (code === "pages_lost") expect(job.result.lost).toMatchObject({ count: 1, url: expect.stringContaining("/a/1") });
});

test("a bad spider or input is refused at once, and leaves no job", async () => {
  const { api, site } = await serving();
  const refusals = [
    ["spiders/nobody/crawls", {}, 404],
    ["spiders/nobody/health-checks", {}, 404],
    ["spiders/nobody/repairs", {}, 404],
    ["spiders/nobody/reextractions", {}, 404],
    ["spiders/nobody/exports", {}, 404],
    [CRAWLS, { limit: -1 }, 400],
    [CRAWLS, { since: "whenever" }, 400],
    [CRAWLS, { settings: { DOWNLOAD_DELY: 1 } }, 400],
    [CRAWLS, { settings: { SESSION: "bank" } }, 400],
    [CRAWLS, { timeout: 7 * 3600 }, 400],
    [CRAWLS, { urls: Array(30_000).fill(`${site.url}/${"a".repeat(30)}`) }, 413],
    ["spiders/test/exports", { format: "xml" }, 400],
    ["proposals", { url: "file:///etc/hosts" }, 400],
    ["proposals", { url: site.url, examples: ["price"] }, 400],
    ["proposals", { url: site.url, settings: { SESSION: "bank" } }, 400],
    ["proposals", { url: site.url, name: "test", save: true }, 409],
    ["jobs/nothing/cancel", {}, 404],
  ];
  for (const [path, body, status] of refusals)
    expect([path, (await api.post(path, body)).status]).toEqual([path, status]);
  for (const path of ["", "/events", "/file"]) expect((await api.get(`jobs/nothing${path}`)).status).toBe(404);
  expect((await api.get("jobs")).body.data).toEqual([]);
  expect(site.requests).toEqual([]);
});

test("an idempotency key gives the same job again, and a conflict for another input", async () => {
  const { api } = await serving();
  const keyed = { headers: { "idempotency-key": "monday" } };
  const twins = await Promise.all([1, 2, 3].map(() => startJob(api, CRAWLS, { limit: 1 }, keyed)));
  expect(new Set(twins.map(({ id }) => id)).size).toBe(1);
  await jobAtEnd(api, twins[0]);
  expect(await startJob(api, CRAWLS, { limit: 1, refresh: false }, keyed)).toMatchObject({ state: "succeeded" });
  expect((await api.post(CRAWLS, { limit: 2 }, keyed)).status).toBe(409);
  expect((await api.post("spiders/test/exports", { limit: 1 }, keyed)).status).toBe(409);
  expect((await api.get("jobs")).body.data).toHaveLength(1);
});

test("each job says what it waits for, short jobs pass the crawls, and any can be cancelled", async () => {
  const space = workspace();
  const site = await heldSite(space, { served: 2 });
  (await heldSite(space, { name: "other" })).allow();
  const api = await apiIn(space, { jobs: 1 });
  const first = await startJob(api, CRAWLS);
  const second = await startJob(api, CRAWLS);
  const third = await startJob(api, CRAWLS);
  const other = await startJob(api, "spiders/other/crawls");
  await soon(() => jobNow(api, first)).toMatchObject({ state: "running", progress: { items: 2, queued: 4 } });
  expect((await jobNow(api, second)).waiting_for).toMatchObject({ reason: "spider_lock", job: first.id });
  expect(await jobNow(api, other)).toMatchObject({ state: "queued", waiting_for: { reason: "slot" } });
  expect((await runJob(api, "spiders/test/exports")).result.items).toBe(2);
  expect((await api.get("/metrics")).text).toContain('scrapai_open_jobs{kind="crawl",state="queued"} 3');

  expect((await api.post(`jobs/${third.id}/cancel`)).body).toMatchObject({ state: "cancelled", started_at: null });
  const cancelled = (await api.post(`jobs/${first.id}/cancel`)).body;
  expect(cancelled).toMatchObject({ state: "cancelled", error: { code: "cancelled" }, result: { items: 2 } });
  site.allow();
  expect(await jobAtEnd(api, second)).toMatchObject({ state: "succeeded", result: { items: 4, resumed: true } });
  expect((await jobAtEnd(api, other)).state).toBe("succeeded");
  expect((await api.post(`jobs/${other.id}/cancel`)).body.state).toBe("succeeded");

  const idsOf = async (query) => (await api.get(`jobs?${query}`)).body.data.map(({ id }) => id);
  expect(await idsOf("state=cancelled")).toEqual([third.id, first.id]);
  expect(await idsOf("spider=other")).toEqual([other.id]);
  expect(await idsOf("project=elsewhere")).toEqual([]);
  const { next_cursor } = (await api.get("jobs?kind=crawl&limit=3")).body;
  expect(await idsOf(`kind=crawl&cursor=${next_cursor}`)).toEqual([first.id]);
});

test("a job waits for a command's crawl of its spider, without using up attempts", async () => {
  const space = workspace();
  const site = await heldSite(space);
  const api = await apiIn(space);
  const command = space.run(crawlSpider, { spider: "test" });
  await soon(() => site.hits("/a/0")).toBe(1);
  const job = await startJob(api, CRAWLS);
  await soon(async () => (await jobNow(api, job)).waiting_for).toEqual({
    reason: "spider_lock",
    message: expect.any(String),
  });
  site.allow();
  await command;
  expect(await jobAtEnd(api, job)).toMatchObject({ state: "succeeded", attempts: 1 });
});

test("a crawl shows the pause that its host has asked for", async () => {
  const { api, site } = await serving(
    { ...articleSite(1), "/a/0": reply(429, { "retry-after": "40" }) },
    { RETRY_TIMES: 2 },
  );
  const job = await startJob(api, CRAWLS);
  const waiting_for = { reason: "host_pause", host: `127.0.0.1:${site.port}`, until: expect.any(String) };
  await soon(() => jobNow(api, job)).toMatchObject({ state: "running", waiting_for });
});

test("events give the progress and the log, go on after Last-Event-ID, and come from any server", async () => {
  const space = workspace();
  const site = await heldSite(space, { count: 4, served: 1, settings: { RETRY_TIMES: 0 } });
  site.routes["/a/2"] = reply(403);
  site.routes["/a/3"] = reply(403);
  const api = await apiIn(space);
  const job = await startJob(api, CRAWLS);
  await soon(() => jobNow(api, job)).toMatchObject({ progress: { items: 1, failed: 2 } });
  const second = await apiIn(space);
  const follow = ({ url }) =>
    fetch(`${url}/api/v1/jobs/${job.id}/events`, { headers: { authorization: `Bearer ${TOKEN}` } });
  const [cutShort, whole] = await Promise.all([follow(second), follow(api)]);
  await second.close();
  expect(eventsIn(await cutShort.text()).map(({ event }) => event)).toEqual(["log", "log", "progress"]);
  site.allow();
  const events = eventsIn(await whole.text());
  expect(events[0]).toMatchObject({
    event: "log",
    id: "1",
    data: { level: "error", message: expect.stringContaining("403") },
  });
  expect(events[2]).toMatchObject({ event: "progress", data: { state: "running", progress: { items: 1 } } });
  expect(events.at(-1)).toEqual({ event: "end", data: await jobNow(api, job) });

  const again = await api.get(`jobs/${job.id}/events`, { headers: { "last-event-id": "1" } });
  expect(eventsIn(again.text).map(({ event, id }) => [event, id])).toEqual([
    ["log", "2"],
    ["end", undefined],
  ]);
  expect((await api.get(`jobs/${job.id}/events`, { headers: { "last-event-id": "x" } })).status).toBe(400);
});

test("a silent stream has heartbeats, and a wait for a job ends with the server", async () => {
  const { space, api } = await serving();
  const store = await (await space.runtime()).store();
  onTestFinished(await store.lockSpider(await store.findSpider("default", "test")));
  const { id } = await startJob(api, CRAWLS);
  const waiting = api.get(`jobs/${id}?wait=100`);
  vi.useFakeTimers({ toFake: ["setInterval"] });
  onTestFinished(() => void vi.useRealTimers());
  const stream = await fetch(`${api.url}/api/v1/jobs/${id}/events`, { headers: { authorization: `Bearer ${TOKEN}` } });
  vi.advanceTimersByTime(15_000).useRealTimers();
  await api.get(`jobs/${id}`);
  await api.close();
  expect(await stream.text()).toContain(": heartbeat\n\n");
  expect((await waiting).body.state).toBe("queued");
});

test("a job's result is what the command would have said", async () => {
  const { space, site, api } = await serving({ ...articleSite(3), "/a/1": reply(403), "/a/2": reply(404) });
  const { lost, put_off, seconds, ...result } = (await runJob(api, CRAWLS)).result;
  const summary = await workspace().crawl(spiderFor(site, { RETRY_TIMES: 0 }));
  const withoutExamples = ({ reasons, ...rest }) => ({
    ...rest,
    reasons: reasons.map(({ reason, count }) => [reason, count]),
  });
  expect(withoutExamples(summary)).toMatchObject(withoutExamples(result));
  expect([lost.count, result.failed, (await space.items()).length]).toEqual([1, 2, 1]);
});

test("a job is stopped at the operator's limit on running time, and a bad limit is refused at the start", async () => {
  const space = workspace();
  await heldSite(space, { served: 1 });
  await expect(apiIn(space, { env: { SCRAPAI_JOB_HOURS: "long" } })).rejects.toThrow("SCRAPAI_JOB_HOURS");
  const api = await apiIn(space, { env: { SCRAPAI_JOB_HOURS: String(1 / 3600) } });
  const job = await runJob(api, CRAWLS);
  expect(job).toMatchObject({ state: "incomplete", error: { code: "too_slow" }, result: { state: "interrupted" } });
});

test("a full queue refuses more, and a log keeps its latest lines", async () => {
  const space = workspace();
  await heldSite(space);
  const first = await space.run(startHealthJob, { spider: "test" });
  const { jobs } = await (await space.runtime()).store();
  const { position, ...stored } = await jobs.find(first.id);
  for (let count = 1; count < MAX_QUEUED_JOBS; count++)
    await jobs.add({ ...stored, id: `job-${count}` }, MAX_QUEUED_JOBS);
  await expect(space.run(startCrawlJob, { spider: "test" })).rejects.toMatchObject({ code: "busy" });
  const lines = Array.from({ length: 600 }, () => ({ at: "", level: "info", message: "a line" }));
  for (const _ of [1, 2]) await jobs.update(stored, { lines });
  expect((await jobs.log(first.id, 0)).map(({ number }) => number)).toEqual(
    Array.from({ length: 1000 }, (_, at) => 201 + at),
  );
  await space.run(cancelJob, { id: first.id });
  expect((await space.run(startCrawlJob, { spider: "test" })).state).toBe("queued");
});

test("a job that never starts is given up, and ended jobs are deleted in time", async () => {
  const clock = fakeClock();
  const space = workspace();
  await heldSite(space);
  const { id } = await space.run(startCrawlJob, { spider: "test" });
  clock.pass(4 * 24);
  const stop = new AbortController();
  const running = space.run(runJobs, {}, { signal: stop.signal });
  expect(await space.run(getJob, { id, wait: 100 })).toMatchObject({
    state: "failed",
    error: { code: "waited_too_long" },
  });
  clock.pass(8 * 24);
  await soon(async () => (await space.run(listJobs)).data).toEqual([]);
  stop.abort();
  await running;
});
