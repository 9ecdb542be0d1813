import { expect, onTestFinished, test } from "vitest";
import { cancelJob, crawlStatus } from "../../src/app/index.ts";
import { apiIn } from "../helpers/api.ts";
import { startWorker } from "../helpers/fleet.ts";
import { heldSite, jobAtEnd, jobNow, runJob, soon, startJob } from "../helpers/jobs.ts";
import { postgresDatabase } from "../helpers/postgres.ts";
import { articleSite, serve } from "../helpers/server.ts";
import { shareThreads } from "../helpers/shared-threads.ts";
import { spiderFor, workspace } from "../helpers/workspace.ts";

shareThreads();

test("crawls go to a worker, which the jobs follow, cancel and outlast", async () => {
  const space = workspace(postgresDatabase());
  const slow = await heldSite(space, { name: "slow", served: 2 });
  const site = await heldSite(space, { count: 20, served: 3 });
  const worker = await startWorker(space.databaseUrl, "w1", "--jobs", "1");
  onTestFinished(() => void worker.child.kill("SIGKILL"));
  const joined = () =>
    worker
      .log()
      .filter(({ message }) => message === "Joined the crawl.")
      .map(({ spider }) => spider);
  let api = await apiIn(space, { jobs: 1, allowPrivate: [`127.0.0.1:${slow.port}`] });

  const forbidden = await serve(articleSite(1));
  await api.put("spiders/callers", { definition: spiderFor(forbidden, {}, { name: "callers" }) });
  expect(await runJob(api, "spiders/callers/crawls")).toMatchObject({
    state: "failed",
    error: { code: "nothing_fetched" },
  });
  expect([joined(), forbidden.requests]).toEqual([["callers"], []]);

  // A job that follows the workers takes no slot, so the second is submitted too.
  const first = await startJob(api, "spiders/slow/crawls");
  await soon(() => jobNow(api, first)).toMatchObject({ waiting_for: null, progress: { items: 2 } });
  const second = await startJob(api, "spiders/test/crawls", { limit: 7 });
  await soon(() => jobNow(api, second)).toMatchObject({ state: "running", waiting_for: { reason: "worker" } });

  await api.close();
  expect((await space.run(cancelJob, { id: first.id })).state).toBe("cancelled");
  api = await apiIn(space, { jobs: 1 });
  await soon(() => jobNow(api, second)).toMatchObject({ state: "running", progress: { items: 3 } });
  expect(joined()).toEqual(["callers", "slow", "test"]);

  worker.child.kill("SIGKILL");
  await worker.ended;
  site.allow();
  const ended = await jobAtEnd(api, second);
  expect(ended).toMatchObject({ state: "succeeded", result: { items: 7, changes: { new: 7 } } });
  expect(ended.log.map(({ message }) => message)).toContain("No worker is left, so the server takes the crawl over.");
  expect(await space.items()).toHaveLength(7);
  expect(await space.run(crawlStatus, { spider: "slow" })).toMatchObject([{ stop_reason: "cancelled" }]);
});

test("a job is followed to its end at a worker, or cancelled there", async () => {
  const space = workspace(postgresDatabase());
  const site = await heldSite(space, { served: 2 });
  const worker = await startWorker(space.databaseUrl, "w1");
  onTestFinished(() => void worker.child.kill("SIGKILL"));
  const api = await apiIn(space);
  const job = await startJob(api, "spiders/test/crawls");
  await soon(() => jobNow(api, job)).toMatchObject({ progress: { items: 2 } });
  expect((await api.post(`jobs/${job.id}/cancel`)).body).toMatchObject({ state: "cancelled", result: { items: 2 } });
  site.allow();
  const next = await runJob(api, "spiders/test/crawls", { shards: 2 });
  expect(next).toMatchObject({ state: "succeeded", result: { state: "finished", items: 4, queued: 0 } });
  expect((await api.get("/metrics")).text).not.toContain("scrapai_items_total{");
});

test("a job goes on after the database has dropped every connection", async () => {
  const database = postgresDatabase();
  const space = workspace(database);
  const site = await heldSite(space, { served: 2 });
  const api = await apiIn(space);
  const job = await startJob(api, "spiders/test/crawls");
  await soon(() => jobNow(api, job)).toMatchObject({ progress: { items: 2 } });
  database.run(
    "select pg_terminate_backend(pid) from pg_stat_activity where datname = current_database() and pid <> pg_backend_pid()",
  );
  site.allow();
  expect(await jobAtEnd(api, job)).toMatchObject({ state: "succeeded", attempts: 2, result: { items: 6 } });
});
