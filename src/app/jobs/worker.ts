// `scrapai worker`: runs queued shards and scheduled jobs until it is told to stop.
import { setMaxListeners } from "node:events";
import { hostname } from "node:os";
import { messageOf } from "../../core/errors.ts";
import type { Log, LogLevel } from "../../core/log.ts";
import type { CrawlProgress } from "../../crawl/tally.ts";
import { type JobEnd, runJobs } from "../../fleet/job-runner.ts";
import type { JobData, ScheduledJob, ShardJob } from "../../fleet/jobs.ts";
import { Metrics } from "../../fleet/metrics.ts";
import type { Fleet } from "../../store/fleet.ts";
import { type InProject, inOwnWorkspace } from "../runtime/workspace.ts";
import { type FleetWorkspace, inFleet } from "./in-fleet.ts";
import { runScheduled } from "./scheduled-job.ts";
import { isPassing, runShard } from "./shard.ts";
import type { Orders } from "./submit.ts";

export interface WorkerOptions extends InProject {
  name?: string | undefined;
  /** How many run at once. */
  jobs: number;
  /** In seconds. */
  lease: number;
  metricsPort?: number | undefined;
  metricsHost: string;
  signal: AbortSignal;
  log(level: LogLevel, message: string, about: Record<string, string | number>): void;
}

/** How soon a shard that this worker has left to the others is offered again. It waits longer as it gets older. */
const OFFER_MS = 50;

class FleetWorker {
  readonly name: string;
  readonly metrics = new Metrics();
  readonly #options: WorkerOptions;
  readonly #crawls = new Set<number>();

  constructor(options: WorkerOptions) {
    this.#options = options;
    this.name = options.name ?? `${hostname().slice(0, 30)}-${process.pid}`;
  }

  logAbout(about: Record<string, string | number> = {}): Log {
    return (level, message) => this.#options.log(level, message, { worker: this.name, ...about });
  }

  /** Each job has a connection of its own, so that one's transaction never waits behind another's. */
  async run(data: JobData, ageMs: number, jobs: FleetWorkspace["jobs"]): Promise<JobEnd> {
    // A second shard of one crawl would add nothing here, and would be missed by an idle worker.
    if (data.kind === "shard" && this.#crawls.has(data.crawlId))
      return { afterMs: OFFER_MS * (1 + Math.random()) + Math.min(ageMs / 10, 5000) };
    if (data.kind === "shard") this.#crawls.add(data.crawlId);
    this.metrics.jobs.inc();
    try {
      return await inOwnWorkspace(this.#options, (workspace) => {
        const shared = { ...workspace, fleet: workspace.store.fleet as Fleet, jobs };
        return data.kind === "shard" ? this.#shard(data, shared) : this.#scheduled(data, ageMs, shared);
      });
    } catch (error) {
      this.logAbout(data.kind === "shard" ? {} : { project: data.project, spider: data.spider })(
        isPassing(error) ? "warning" : "error",
        messageOf(error),
      );
      if (isPassing(error) || data.kind === "shard") throw error;
      return undefined;
    } finally {
      if (data.kind === "shard") this.#crawls.delete(data.crawlId);
      this.metrics.jobs.dec();
    }
  }

  async #shard({ crawlId, shard }: ShardJob, workspace: FleetWorkspace): Promise<JobEnd> {
    const { runtime, lease, signal } = this.#options;
    const crawl = await workspace.fleet.find(crawlId);
    if (!crawl) return undefined;
    const { project, spider } = crawl.orders as Orders;
    let counted = { pages: 0, items: 0, failed: 0 };
    const onProgress = (progress: CrawlProgress) => {
      for (const name of ["pages", "items", "failed"] as const)
        this.metrics[name].inc({ project, spider }, progress[name] - counted[name]);
      counted = progress;
    };
    const log = this.logAbout({ project, spider, run: crawl.runId, shard });
    const seat = { crawlId, shard, worker: this.name, leaseMs: lease * 1000, signal };
    if (await runShard(crawl, { ...workspace, seat, options: { runtime, project }, log, onProgress })) return undefined;
    log("info", "Handed the shard back.");
    return { afterMs: 0 };
  }

  #scheduled(job: ScheduledJob, ageMs: number, workspace: FleetWorkspace): Promise<JobEnd> {
    const { runtime } = this.#options;
    const { project, spider } = job;
    return runScheduled(job, {
      ...workspace,
      project,
      options: { runtime, project },
      ageMs,
      log: this.logAbout({ project, spider }),
      onHealth: (isHealthy) => this.metrics.healthy.set({ project, spider }, Number(isHealthy)),
    });
  }
}

export function work(options: WorkerOptions): Promise<void> {
  const { metricsHost, metricsPort, signal } = options;
  const worker = new FleetWorker(options);
  const log = worker.logAbout();
  setMaxListeners(0, signal);
  return inFleet(options, async ({ store, fleet, jobs }) => {
    await store.close();
    const served = metricsPort === undefined ? undefined : await worker.metrics.serve(metricsHost, metricsPort);
    await runJobs({
      url: fleet.url,
      name: worker.name,
      concurrency: options.jobs,
      leaseMs: options.lease * 1000,
      signal,
      log,
      onReady: () => worker.logAbout(served && { metrics: served.url })("info", "Ready."),
      run: (data, { ageMs }) => worker.run(data, ageMs, jobs),
    }).finally(() => served?.close());
    log("info", "Stopped.");
  });
}
