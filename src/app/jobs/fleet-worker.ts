// What a worker does with each job that the queue hands it.
import { messageOf } from "../../core/errors.ts";
import type { Log } from "../../core/log.ts";
import { type JobEnd, mayPass } from "../../fleet/job-runner.ts";
import type { JobData, Jobs, ScheduledJob, ShardJob } from "../../fleet/jobs.ts";
import type { Metrics } from "../../fleet/metrics.ts";
import type { Fleet } from "../../store/fleet.ts";
import type { Runtime } from "../runtime/runtime.ts";
import { inOwnWorkspace } from "../runtime/workspace.ts";
import type { Orders } from "./enqueue.ts";
import type { FleetWorkspace } from "./in-fleet.ts";
import { runScheduled } from "./scheduled-job.ts";
import { runShard } from "./shard.ts";

export interface FleetWorkerOptions {
  runtime: Runtime;
  name: string;
  leaseMs: number;
  jobs: Jobs;
  /** All its shards claim through this one's connection. */
  claimer: Fleet;
  metrics: Metrics;
  signal: AbortSignal;
  /** Makes a log whose every line also carries these facts. */
  logAbout(facts: Record<string, string | number>): Log;
}

/** A shard that is left to other workers is offered again soon at first, and more rarely as it gets older. */
const OFFER_AGAIN = { minMs: 50, shareOfAge: 0.1, maxExtraMs: 5000 };

function offerAgainMs(ageMs: number): number {
  const { minMs, shareOfAge, maxExtraMs } = OFFER_AGAIN;
  return minMs * (1 + Math.random()) + Math.min(ageMs * shareOfAge, maxExtraMs);
}

function logFailure(log: Log, error: unknown): void {
  log(mayPass(error) ? "warning" : "error", messageOf(error));
}

export class FleetWorker {
  readonly #options: FleetWorkerOptions;
  /** The crawls of which this worker has a shard. */
  readonly #crawlIds = new Set<number>();

  constructor(options: FleetWorkerOptions) {
    this.#options = options;
  }

  /** The queue tries a job again if this throws. */
  run(job: JobData, ageMs: number, dueAt: number): Promise<JobEnd> {
    return job.kind === "shard" ? this.#runShardJob(job, ageMs) : this.#runScheduledJob(job, { ageMs, dueAt });
  }

  async #runShardJob(job: ShardJob, ageMs: number): Promise<JobEnd> {
    // A second shard of one crawl would add nothing here, and would be missed by an idle worker.
    if (this.#crawlIds.has(job.crawlId)) return { afterMs: offerAgainMs(ageMs), isForOthers: true };
    this.#crawlIds.add(job.crawlId);
    try {
      return await this.#asOneJob((workspace) => this.#takeShard(job, workspace));
    } catch (error) {
      logFailure(this.#options.logAbout({}), error);
      throw error;
    } finally {
      this.#crawlIds.delete(job.crawlId);
    }
  }

  async #takeShard({ crawlId, shard }: ShardJob, workspace: FleetWorkspace): Promise<JobEnd> {
    const { name, leaseMs, claimer, metrics, signal, logAbout } = this.#options;
    const crawl = await workspace.fleet.find(crawlId);
    if (!crawl) return undefined;
    const orders = crawl.orders as Orders;
    const { project, spider } = orders;
    const log = logAbout({ project, spider, run: crawl.runId, shard });
    const hasEnded = await runShard(crawl, {
      seat: { crawlId, shard, worker: name, leaseMs, signal },
      claimer,
      orders,
      workspace: { ...workspace, project },
      log,
      onProgress: metrics.progressCounter({ project, spider }),
    });
    if (hasEnded) return undefined;
    log("info", "Handed the shard back.");
    return { afterMs: 0 };
  }

  async #runScheduledJob(job: ScheduledJob, times: { ageMs: number; dueAt: number }): Promise<JobEnd> {
    const { metrics, signal, logAbout } = this.#options;
    const { project, spider } = job;
    const log = logAbout({ project, spider });
    const onHealth = (isHealthy: boolean) => metrics.healthy.set({ project, spider }, Number(isHealthy));
    try {
      return await this.#asOneJob((workspace) =>
        runScheduled({ job, ...times, workspace: { ...workspace, project }, signal, log, onHealth }),
      );
    } catch (error) {
      logFailure(log, error);
      if (mayPass(error)) throw error;
      // The schedule will come due again.
      return undefined;
    }
  }

  /** Each job has a connection of its own, so that one's transaction never waits behind another's. */
  async #asOneJob(work: (workspace: FleetWorkspace) => Promise<JobEnd>): Promise<JobEnd> {
    const { runtime, jobs, metrics } = this.#options;
    metrics.jobs.inc();
    try {
      return await inOwnWorkspace({ runtime }, (own) => work({ ...own, fleet: own.store.fleet as Fleet, jobs }));
    } finally {
      metrics.jobs.dec();
    }
  }
}
