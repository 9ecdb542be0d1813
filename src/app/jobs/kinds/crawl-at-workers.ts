// A job's crawl on PostgreSQL while workers are connected: it is submitted to them, and followed to its end.
import { setTimeout as sleep } from "node:timers/promises";
import type { Jobs } from "../../../fleet/jobs.ts";
import type { Fleet, FleetCrawl } from "../../../store/fleet.ts";
import type { PlanOptions } from "../../crawls/crawl-plan.ts";
import type { Resource, Runtime } from "../../runtime/runtime.ts";
import { inOwnWorkspace, type Workspace } from "../../runtime/workspace.ts";
import type { SpiderSource } from "../../spiders/find-spider.ts";
import { enqueue } from "../enqueue.ts";
import { BackToQueue, type JobAttempt } from "../queue/kind.ts";
import { WORKER_WAIT } from "../queue/waits.ts";
import { LOOK_EVERY_MS, showProgress } from "./crawl-watch.ts";

/** Long enough for a worker's restart. The server loses nothing by taking a crawl over. */
const WITHOUT_WORKERS_MS = 5000;

/** One connection to the workers' queue for all of a runtime's jobs. */
const WORKERS_QUEUE: Resource<{ opening?: Promise<Jobs> }> = {
  open: () => ({}),
  close: async ({ opening }) => (await opening)?.close(),
};

function queueOf(runtime: Runtime, { driverSettings }: Fleet): Promise<Jobs> {
  const shared = runtime.use(WORKERS_QUEUE);
  shared.opening ??= import("../../../fleet/jobs.ts").then(({ Jobs }) => new Jobs(driverSettings));
  return shared.opening;
}

export async function hasWorkers({ runtime, store: { fleet } }: Workspace): Promise<boolean> {
  return fleet !== undefined && (await (await queueOf(runtime, fleet)).workers()).length > 0;
}

/** @throws ScrapaiError `already_running` */
export async function submitToWorkers(
  source: SpiderSource,
  options: PlanOptions & { shards: number },
  workspace: Workspace,
  attempt: JobAttempt,
): Promise<void> {
  // This comes first, or after a crash the job would wait for the lock of its own crawl.
  await attempt.delegate();
  await inOwnWorkspace(workspace, async (own) => {
    const fleet = own.store.fleet as Fleet;
    const jobs = await queueOf(own.runtime, fleet);
    const { crawl } = await enqueue(source, options, { ...own, fleet, jobs }, attempt.log);
    attempt.log("info", `Submitted run ${crawl.runId} to the workers.`);
  });
}

/** Leaves the crawl so that the next attempt goes on with it, or wraps it up, in this server. */
async function takeBack({ id }: FleetCrawl, fleet: Fleet, attempt: JobAttempt): Promise<never> {
  attempt.log("warning", "No worker is left, so the server takes the crawl over.");
  await fleet.stop(id, "signal");
  await fleet.markWrappedUp(id, undefined);
  throw new BackToQueue();
}

/**
 * Gives the crawl once it is over, or nothing if it has been deleted. When this process stops, the workers go on.
 * @throws BackToQueue if the workers are all gone
 */
export async function followWorkers(
  submissionId: number,
  workspace: Workspace,
  attempt: JobAttempt,
): Promise<FleetCrawl | undefined> {
  const { runtime, store } = workspace;
  const fleet = store.fleet as Fleet;
  let workersSeenAt = performance.now();
  // An earlier attempt may have died between submitting the crawl and queueing its shards.
  const submitted = await fleet.find(submissionId);
  if (submitted && !submitted.ending) await (await queueOf(runtime, fleet)).addShards(submissionId, submitted.shards);
  for (; !attempt.signal.aborted; await sleep(LOOK_EVERY_MS)) {
    const crawl = await fleet.find(submissionId);
    if (!crawl || crawl.isWrappedUp || crawl.ending?.reason === "cancelled") return crawl;
    const areWorkersThere = await hasWorkers(workspace);
    if (areWorkersThere) workersSeenAt = performance.now();
    else if (performance.now() - workersSeenAt > WITHOUT_WORKERS_MS) await takeBack(crawl, fleet, attempt);
    const isTaken = areWorkersThere && (await fleet.activeShards()).some(({ runId }) => runId === crawl.runId);
    await showProgress(store.jobs, attempt, isTaken || crawl.ending ? undefined : WORKER_WAIT);
  }
  if (attempt.stop !== "handed_back") await fleet.stop(submissionId, "cancelled");
  return fleet.find(submissionId);
}
