// Takes jobs from the queue. BullMQ holds each one's lease, and gives it to another worker when that runs out.
import { once } from "node:events";
import { createPostgresBackend, DelayedError, type Job, WaitingError, Worker } from "bullmq";
import { codeOf, messageOf } from "../core/errors.ts";
import type { Log } from "../core/log.ts";
import type { DriverSettings } from "../store/fleet.ts";
import { connectionTo, type JobData, QUEUE_NAME } from "./jobs.ts";
import { standingBack } from "./standing-back.ts";

/**
 * Undefined if the job is done. `afterMs` puts it back in the queue, for after that long. With `isForOthers`, other workers
 * may first be offered it at once.
 */
export type JobEnd = { afterMs: number; isForOthers?: boolean } | undefined;

export interface JobRunnerOptions {
  driverSettings: DriverSettings;
  name: string;
  concurrency: number;
  leaseMs: number;
  signal: AbortSignal;
  log: Log;
  onReady(): void;
  /** `ageMs` is how long ago the job came due. `dueAt` is when, and is the same at every try. */
  run(job: JobData, ageMs: number, dueAt: number): Promise<JobEnd>;
}

const RECONNECT_MS = 1000;
/** How often, within one lease, a worker renews its own and looks for those that have run out. */
const CHECKS_PER_LEASE = 4;
/** A shard loses nothing by being taken over, however often. */
const MAX_TAKEOVERS = 1_000_000;

/** Such an error is no fault of the job's, so the job is left as it is for its next holder. */
export function mayPass(error: unknown): boolean {
  return codeOf(error) === "database_unavailable" || codeOf(error) === "lease_lost";
}

/** Runs until `signal` is aborted and the jobs under way have ended. */
export async function runJobs({
  driverSettings,
  name,
  concurrency,
  leaseMs,
  signal,
  log,
  onReady,
  run,
}: JobRunnerOptions): Promise<void> {
  async function runJob(job: Job<JobData>, token: string | undefined): Promise<void> {
    const dueAt = job.timestamp + (job.opts.delay ?? 0);
    // WaitingError and DelayedError tell BullMQ that the job is no longer this worker's to finish.
    const end = await run(job.data, Date.now() - dueAt, dueAt).catch((error) => {
      throw codeOf(error) === "lease_lost" ? new WaitingError() : error;
    });
    if (!end) return;
    if (end.isForOthers && (await standBack())) {
      await job.moveToWait(token);
      throw new WaitingError();
    }
    await job.moveToDelayed(Date.now() + end.afterMs, token);
    throw new DelayedError();
  }
  const worker = new Worker(
    QUEUE_NAME,
    runJob,
    {
      connection: connectionTo(driverSettings),
      name,
      concurrency,
      lockDuration: leaseMs,
      lockRenewTime: leaseMs / CHECKS_PER_LEASE,
      stalledInterval: leaseMs / CHECKS_PER_LEASE,
      maxStalledCount: MAX_TAKEOVERS,
      runRetryDelay: RECONNECT_MS,
    },
    createPostgresBackend,
  );
  const standBack = standingBack(worker, signal);
  let last = { message: "", at: 0 };
  worker.on("error", (error) => {
    // While the database is down, every try fails alike.
    if (messageOf(error) === last.message && Date.now() - last.at < leaseMs) return;
    last = { message: messageOf(error), at: Date.now() };
    log("warning", `The queue: ${last.message}`);
  });
  try {
    await worker.waitUntilReady();
    onReady();
    if (!signal.aborted) await once(signal, "abort");
  } finally {
    await worker.close();
  }
}
