import { describe, expect, onTestFinished, test } from "vitest";
import {
  deleteSpider,
  listJobs,
  listSchedules,
  runSchedules,
  runWorker,
  scheduleSpider,
  setSpiderActive,
  submitCrawl,
  workerStatus,
} from "../../src/app/index.ts";
import { fire } from "../../src/app/schedules/fire.ts";
import { apiIn } from "../helpers/api.ts";
import { heldSite, jobAtEnd, soon, storeSpider } from "../helpers/jobs.ts";
import { postgresDatabase } from "../helpers/postgres.ts";
import { articleSite, serve } from "../helpers/server.ts";
import { shareThreads } from "../helpers/shared-threads.ts";
import { fakeClock } from "../helpers/time.ts";
import { spiderFor, workspace } from "../helpers/workspace.ts";

shareThreads();

const EVERY_SECOND = "* * * * * *";
const CRAWL = "spiders/test/schedules/crawl";

const jobsIn = async (space) => (await space.run(listJobs)).data;
const lastIn = (space) => async () => (await space.run(listSchedules))[0]?.last;

async function withSpider(space) {
  await storeSpider(space, spiderFor(await serve(articleSite(2))));
  return space;
}

/** Runs a use case that has no end of its own, until the function that this gives is called. */
function inBackground(space, useCase, input = {}) {
  const stopping = new AbortController();
  const running = space.run(useCase, input, { signal: stopping.signal });
  const stop = () => {
    stopping.abort();
    return running;
  };
  onTestFinished(stop);
  return stop;
}

describe.each([
  ["SQLite", () => workspace()],
  ["PostgreSQL", () => workspace(postgresDatabase())],
])("on %s", (database, newSpace) => {
  test("the API and the CLI set, list and delete the same schedules", async () => {
    const space = await withSpider(newSpace());
    const api = await apiIn(space);
    const added = await space.command(["schedule", "add", "test", "0 6 1 1 *", "--health"]);
    expect(added.stderr.includes('only while "scrapai serve" does')).toBe(database === "SQLite");
    expect((await api.put(CRAWL, { cron: "0 6 1 1 *", timezone: "asia/tokyo", since: "2d" })).body).toEqual({
      ...{ kind: "crawl", project: "default", spider: "test", shards: 1, since: "2d", cron: "0 6 1 1 *" },
      ...{ timezone: "Asia/Tokyo", next: expect.stringContaining("-12-31T21:00:00.000Z"), last: null },
    });
    const first = (await api.get("schedules?limit=1")).body;
    const second = (await api.get(`schedules?spider=test&cursor=${first.next_cursor}`)).body;
    expect([...first.data, ...second.data].map(({ kind }) => kind)).toEqual(["crawl", "health"]);
    expect((await api.get("schedules?project=other")).body).toEqual({ data: [], next_cursor: null });

    const crons = ["0 6", "61 * * * *", "0 0 31 2 *"].map((cron) => ({ cron }));
    for (const body of [...crons, { cron: "@daily", timezone: "Mars" }, { cron: "@daily", since: "soon" }, {}])
      expect((await api.put(CRAWL, body)).status, JSON.stringify(body)).toBe(400);
    expect((await api.put("spiders/test/schedules/health", { cron: "H 6 * * *" })).body.cron).toMatch(
      /^\d+ 6 \* \* \*$/,
    );
    expect((await api.put("spiders/test/schedules/repair", { cron: "@daily" })).status).toBe(400);
    expect((await api.put("spiders/other/schedules/crawl", { cron: "@daily" })).status).toBe(404);

    expect((await api.delete("spiders/test/schedules/health")).status).toBe(200);
    expect((await api.delete("spiders/test/schedules/health")).status).toBe(404);
    expect((await space.command(["schedule", "list"])).stdout).toMatch(/^project.*\ndefault +test +crawl .*Tokyo.*\n$/);
  });

  test("two servers start one job, no second while it runs, and none for a disabled or deleted spider", async () => {
    const space = newSpace();
    const site = await heldSite(space, { count: 2 });
    // The operator's spider keeps its rights, so no caller needs any.
    const [api] = [await apiIn(space, { allowPrivate: [] }), await apiIn(space, { allowPrivate: [] })];
    await api.put(CRAWL, { cron: EVERY_SECOND, since: "2d" });
    await soon(lastIn(space)).toMatchObject({ message: expect.stringContaining("has not ended") });
    await space.run(setSpiderActive, { spider: "test", active: false });
    await soon(lastIn(space)).toMatchObject({ message: expect.stringContaining("disabled") });
    site.allow();
    const { job } = await lastIn(space)();
    expect(await jobAtEnd(api, job)).toMatchObject({
      state: "succeeded",
      input: { since: "2d" },
      result: { items: 2 },
    });
    expect((await space.command(["schedule", "list"])).stdout).toContain(`Job ${job.id}: succeeded.`);
    await space.run(deleteSpider, { spider: "test" });
    await soon(() => space.run(listSchedules)).toEqual([]);
    expect(await jobsIn(space)).toHaveLength(1);
  });

  test("a time that is fired again, as after a crash, starts no second job", async () => {
    const space = await withSpider(newSpace());
    const runtime = await space.runtime();
    const job = { kind: "health", project: "default", spider: "test" };
    const due = { job, dueAt: 1000, workspace: { runtime, store: await runtime.store() }, log: () => {} };
    await Promise.all([fire(due), fire(due)]);
    await fire(due);
    expect(await jobsIn(space)).toMatchObject([{ kind: "health" }]);
  });
});

test("on SQLite, the times that were missed fire once, and the next keeps to the zone's clock", async () => {
  const clock = fakeClock("2027-03-20T12:00:00Z");
  const space = await withSpider(workspace());
  const added = await space.run(scheduleSpider, { spider: "test", cron: "0 6 * * *", timezone: "Europe/Berlin" });
  expect(added.next).toBe("2027-03-21T05:00:00.000Z");
  clock.pass(7 * 24);
  inBackground(space, runSchedules);
  await soon(() => space.run(listSchedules)).toMatchObject([
    { next: "2027-03-28T04:00:00.000Z", last: { due_at: added.next, job: { state: "queued" } } },
  ]);
  expect(await jobsIn(space)).toHaveLength(1);
});

test.each([
  ["is left out", "2027-03-27T12:00:00Z", "2027-03-28T01:30:00.000Z", "2027-03-29T00:30:00.000Z"],
  ["comes twice", "2027-10-30T12:00:00Z", "2027-10-31T00:30:00.000Z", "2027-11-01T01:30:00.000Z"],
])("a daily time whose hour %s fires once that day", async (_what, start, dueAt, next) => {
  const clock = fakeClock(start);
  const space = await withSpider(workspace());
  await space.run(scheduleSpider, { spider: "test", cron: "30 2 * * *", timezone: "Europe/Berlin" });
  clock.pass((Date.parse(dueAt) - Date.parse(start)) / 3_600_000);
  inBackground(space, runSchedules);
  await soon(() => space.run(listSchedules)).toMatchObject([{ next, last: { due_at: dueAt } }]);
});

test("a job that cannot start is told of, and the schedule goes on", async () => {
  const clock = fakeClock();
  const space = await withSpider(workspace());
  await space.run(scheduleSpider, { spider: "test", cron: "@daily" });
  space.write("data/default/project.json", "{");
  clock.pass(24);
  inBackground(space, runSchedules);
  await soon(() => space.run(listSchedules)).toMatchObject([
    { next: "2025-06-03T00:00:00.000Z", last: { message: expect.stringMatching(/could not start.*project\.json/s) } },
  ]);
});

test("on PostgreSQL, a server leaves shards to the workers, and the schedules too once one is there", async () => {
  const space = await withSpider(workspace(postgresDatabase()));
  await space.run(submitCrawl, { spider: spiderFor(await serve(articleSite(2)), {}, { name: "other" }) });
  await space.run(scheduleSpider, { spider: "test", cron: EVERY_SECOND });
  const api = await apiIn(space);
  await soon(lastIn(space)).toMatchObject({ job: { id: expect.any(String) } });
  expect([await space.run(workerStatus), await space.items("other")]).toEqual([[], []]);

  const stopWorker = inBackground(space, runWorker, { name: "only" });
  await soon(lastIn(space)).toMatchObject({ message: expect.stringContaining("A worker submitted"), job: null });
  await soon(() => space.items("other")).toHaveLength(2);
  await stopWorker();
  await soon(async () => (await api.get("schedules")).body.data[0].last.job).not.toBeNull();
});
