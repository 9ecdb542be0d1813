// Takes jobs from the queue. BullMQ holds each one's lease, and gives it to another worker when that runs out.
import { once } from "node:events";
import { createPostgresBackend, DelayedError, type Job, WaitingError, Worker } from "bullmq";
import { codeOf, messageOf } from "../core/errors.ts";
import type { Log } from "../core/log.ts";
import { connectionTo, type JobData, QUEUE_NAME } from "./jobs.ts";

/** `afterMs` puts the job back in the queue. */
export type JobEnd = { afterMs: number } | undefined;

export interface JobRunnerOptions {
  url: string;
  name: string;
  concurrency: number;
  leaseMs: number;
  signal: AbortSignal;
  log: Log;
  onReady(): void;
  run(data: JobData, job: { ageMs: number }): Promise<JobEnd>;
}

const RECONNECT_MS = 1000;
/** A shard loses nothing by being taken over, however often. */
const MAX_TAKEOVERS = 1_000_000;

/** Until `signal` is aborted and the jobs under way have ended. */
export async function runJobs({
  url,
  name,
  concurrency,
  leaseMs,
  signal,
  log,
  onReady,
  run,
}: JobRunnerOptions): Promise<void> {
  async function process(job: Job<JobData>, token: string | undefined): Promise<void> {
    const ageMs = Date.now() - job.timestamp - (job.opts.delay ?? 0);
    // These two errors tell BullMQ that the job is no longer this worker's to finish.
    const end = await run(job.data, { ageMs }).catch((error) =>
      Promise.reject(codeOf(error) === "lease_lost" ? new WaitingError() : error),
    );
    if (!end) return;
    await job.moveToDelayed(Date.now() + end.afterMs, token);
    throw new DelayedError();
  }
  const worker = new Worker(
    QUEUE_NAME,
    process,
    {
      connection: connectionTo(url),
      name,
      concurrency,
      lockDuration: leaseMs,
      lockRenewTime: leaseMs / 4,
      stalledInterval: leaseMs / 4,
      maxStalledCount: MAX_TAKEOVERS,
      runRetryDelay: RECONNECT_MS,
    },
    createPostgresBackend,
  );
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
