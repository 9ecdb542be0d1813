// What a worker does when a schedule comes due.
import { HOUR_MS } from "../../core/clock.ts";
import { codeOf } from "../../core/errors.ts";
import type { Log } from "../../core/log.ts";
import type { JobEnd } from "../../fleet/job-runner.ts";
import type { ScheduledJob } from "../../fleet/jobs.ts";
import type { StoredSpider } from "../../store/store.ts";
import { projectPath } from "../runtime/workspace.ts";
import { storedSource } from "../spiders/find-spider.ts";
import { checkHealth, writeHealthReports } from "../upkeep/index.ts";
import { DEFAULT_SHARDS } from "./defaults.ts";
import { enqueue } from "./enqueue.ts";
import type { FleetWorkspace } from "./in-fleet.ts";

/** A scheduled job that has come due, in its spider's project. */
export interface DueJob {
  job: ScheduledJob;
  /** How long ago it came due. */
  ageMs: number;
  workspace: FleetWorkspace;
  /** Fires when the worker is to stop. */
  signal: AbortSignal;
  log: Log;
  onHealth(isHealthy: boolean): void;
}

/** A crawl waits this long for a health check of its spider, and a check for a crawl. */
const MAX_WAIT_MS = HOUR_MS;
const RETRY_MS = 15_000;

async function checkSpider(stored: StoredSpider, { workspace, signal, log, onHealth }: DueJob): Promise<void> {
  const { runtime, project, store } = workspace;
  const unlock = await store.lockSpider(stored);
  const { ok, spiders } = await checkHealth(runtime, { spider: stored.name, project }, { signal, log }).finally(unlock);
  const file = projectPath(workspace, stored.name, "health", "report.md");
  await writeHealthReports(spiders, { runtime, project, file });
  const problems = spiders.flatMap(({ findings }) => findings.map(({ message }) => `; ${message}`));
  log(ok ? "info" : "error", `Health: ${spiders[0]?.diagnosis}${problems.join("")}`);
  onHealth(ok);
}

async function submitSpider(stored: StoredSpider, { job, workspace, log }: DueJob): Promise<void> {
  const { shards = DEFAULT_SHARDS, since } = job;
  const { crawl } = await enqueue(storedSource(stored), { shards, since }, workspace, log);
  log("info", `Submitted run ${crawl.runId}.`);
}

/** A job whose spider is busy is tried again for a while, unless it is a crawl and the workers are at one already. */
async function putOffOrSkip(stored: StoredSpider, { job, ageMs, workspace, log }: DueJob): Promise<JobEnd> {
  const isUnderWay = job.kind === "crawl" && (await workspace.fleet.openCrawlOf(stored));
  if (!isUnderWay && ageMs < MAX_WAIT_MS) return { afterMs: RETRY_MS };
  log("warning", "Skipped, since the spider is still being crawled.");
  return undefined;
}

export async function runScheduled(due: DueJob): Promise<JobEnd> {
  const { job, workspace, log } = due;
  const stored = await workspace.store.findSpider(job.project, job.spider);
  if (!stored) {
    await workspace.jobs.removeSchedule(job);
    log("warning", "The spider has been deleted, so its schedule was removed.");
    return undefined;
  }
  if (!stored.active) {
    log("info", "Skipped, since the spider is disabled.");
    return undefined;
  }
  try {
    if (job.kind === "health") await checkSpider(stored, due);
    else await submitSpider(stored, due);
    return undefined;
  } catch (error) {
    if (codeOf(error) === "already_running") return putOffOrSkip(stored, due);
    if (codeOf(error) !== "interrupted") throw error;
    log("info", "Handed the job back.");
    return { afterMs: 0 };
  }
}
