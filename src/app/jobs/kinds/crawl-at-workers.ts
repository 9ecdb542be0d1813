// A job's crawl on PostgreSQL while workers are connected: it is submitted to them, and followed to its end.
import { setTimeout as sleep } from "node:timers/promises";
import type { Fleet, FleetCrawl } from "../../../store/fleet.ts";
import type { PlanOptions } from "../../crawls/crawl-plan.ts";
import { inOwnWorkspace, type Workspace } from "../../runtime/workspace.ts";
import type { SpiderSource } from "../../spiders/find-spider.ts";
import { enqueue } from "../enqueue.ts";
import { BackToQueue, type JobAttempt } from "../queue/kind.ts";
import { WORKER_WAIT } from "../queue/waits.ts";
import { LOOK_EVERY_MS, showProgress } from "./crawl-watch.ts";
import { hasWorkers, withWorkersQueue } from "./workers-queue.ts";

/** Long enough for a worker's restart. The server loses nothing by taking a crawl over. */
const WITHOUT_WORKERS_MS = 5000;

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
    const { crawl } = await withWorkersQueue(own, (jobs) =>
      enqueue(source, options, { ...own, fleet, jobs }, attempt.log),
    );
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

async function waitOf({ runId, ending }: FleetCrawl, fleet: Fleet, areWorkersThere: boolean) {
  if (!areWorkersThere) return WORKER_WAIT;
  const isTaken = ending !== null || (await fleet.activeShards()).some((shard) => shard.runId === runId);
  return isTaken ? undefined : WORKER_WAIT;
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
  const { store } = workspace;
  const fleet = store.fleet as Fleet;
  let workersSeenAt = performance.now();
  // An earlier attempt may have died between submitting the crawl and queueing its shards.
  const submitted = await fleet.find(submissionId);
  if (submitted && !submitted.ending)
    await withWorkersQueue(workspace, (jobs) => jobs.addShards(submissionId, submitted.shards));
  // Or it may have died while it took the crawl back.
  if (submitted?.ending?.reason === "signal") await takeBack(submitted, fleet, attempt);
  for (; !attempt.signal.aborted; await sleep(LOOK_EVERY_MS)) {
    const crawl = await fleet.find(submissionId);
    if (!crawl || crawl.isWrappedUp || crawl.ending?.reason === "cancelled") return crawl;
    const areWorkersThere = await hasWorkers(workspace);
    if (areWorkersThere) workersSeenAt = performance.now();
    else if (performance.now() - workersSeenAt > WITHOUT_WORKERS_MS) await takeBack(crawl, fleet, attempt);
    await showProgress(store.jobs, attempt, await waitOf(crawl, fleet, areWorkersThere));
  }
  if (attempt.stop !== "handed_back") await fleet.stop(submissionId, "cancelled");
  return fleet.find(submissionId);
}
