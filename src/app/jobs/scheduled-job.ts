// What a worker does when a schedule comes due.
import { HOUR_MS } from "../../core/clock.ts";
import { codeOf, messageOf } from "../../core/errors.ts";
import type { Log, LogLevel } from "../../core/log.ts";
import { type JobEnd, mayPass } from "../../fleet/job-runner.ts";
import type { ScheduledJob } from "../../fleet/jobs.ts";
import type { Firing } from "../../store/schedules.ts";
import type { StoredSpider } from "../../store/store.ts";
import { projectPath } from "../runtime/workspace.ts";
import { storedSource } from "../spiders/find-spider.ts";
import { checkHealth, writeHealthReports } from "../upkeep/index.ts";
import { DEFAULT_SHARDS } from "./defaults.ts";
import { enqueue } from "./enqueue.ts";
import { type FiringOutcome, hasOpenJob, REMOVED_AS_DELETED, SKIPPED_AS_DISABLED, SKIPPED_AS_OPEN } from "./firings.ts";
import type { FleetWorkspace } from "./in-fleet.ts";

/** A scheduled job that has come due, in its spider's project. */
export interface DueJob {
  job: ScheduledJob;
  /** How long ago it came due. */
  ageMs: number;
  dueAt: number;
  workspace: FleetWorkspace;
  /** Fires when the worker is to stop. */
  signal: AbortSignal;
  log: Log;
  onHealth(isHealthy: boolean): void;
}

/** A crawl waits this long for a health check of its spider, and a check for a crawl. */
const MAX_WAIT_MS = HOUR_MS;
const RETRY_MS = 15_000;

const SKIPPED_AS_BUSY = "Skipped, since the spider is still being crawled.";

/** These two give what they have done, in a sentence. */
async function checkSpider(stored: StoredSpider, { workspace, signal, log, onHealth }: DueJob): Promise<string> {
  const { runtime, project, store } = workspace;
  const unlock = await store.lockSpider(stored);
  const { ok, spiders } = await checkHealth(runtime, { spider: stored.name, project }, { signal, log }).finally(unlock);
  const file = projectPath(workspace, stored.name, "health", "report.md");
  await writeHealthReports(spiders, { runtime, project, file });
  const problems = spiders.flatMap(({ findings }) => findings.map(({ message }) => `; ${message}`));
  log(ok ? "info" : "error", `Health: ${spiders[0]?.diagnosis}${problems.join("")}`);
  onHealth(ok);
  return `A worker checked the spider: ${spiders[0]?.diagnosis}.`;
}

async function submitSpider(stored: StoredSpider, { job, workspace, log }: DueJob): Promise<string> {
  const { shards = DEFAULT_SHARDS, since } = job;
  const { crawl } = await enqueue(storedSource(stored), { shards, since }, workspace, log);
  log("info", `Submitted run ${crawl.runId}.`);
  return `A worker submitted run ${crawl.runId}.`;
}

/** A job whose spider is busy is tried again for a while, unless it is a crawl and the workers are at one already. */
async function mayWait(stored: StoredSpider, { job, ageMs, workspace }: DueJob): Promise<boolean> {
  const isUnderWay = job.kind === "crawl" && (await workspace.fleet.openCrawlOf(stored));
  return !isUnderWay && ageMs < MAX_WAIT_MS;
}

/** Gives what came of the job, or when to try it again. */
async function attempt(
  stored: StoredSpider,
  due: DueJob,
  last: Firing | undefined,
): Promise<FiringOutcome | NonNullable<JobEnd>> {
  const { job, workspace, log } = due;
  function skip(level: LogLevel, message: string) {
    log(level, message);
    return { message, jobId: last?.jobId ?? null };
  }
  if (!stored.active) return skip("info", SKIPPED_AS_DISABLED);
  if (await hasOpenJob(last, workspace.store)) return skip("warning", SKIPPED_AS_OPEN);
  try {
    return { message: await (job.kind === "health" ? checkSpider : submitSpider)(stored, due), jobId: null };
  } catch (error) {
    if (codeOf(error) === "already_running")
      return (await mayWait(stored, due)) ? { afterMs: RETRY_MS } : skip("warning", SKIPPED_AS_BUSY);
    if (mayPass(error)) throw error;
    if (codeOf(error) === "interrupted") {
      log("info", "Handed the job back.");
      return { afterMs: 0 };
    }
    log("error", messageOf(error));
    // Callers read this, and the error may name the worker's files.
    return { message: "A worker could not run it. Its log has the cause.", jobId: null, hasFailed: true };
  }
}

export async function runScheduled(due: DueJob): Promise<JobEnd> {
  const { job, dueAt, workspace, log } = due;
  const { store, jobs } = workspace;
  const stored = await store.findSpider(job.project, job.spider);
  if (!stored) {
    await jobs.removeSchedule(job);
    log("warning", REMOVED_AS_DELETED);
    return undefined;
  }
  const key = { spiderId: stored.id, kind: job.kind };
  const last = await store.schedules.lastFiring(key);
  // Whoever had the job before may have done it, and died before telling the queue.
  if (last?.dueAt === dueAt) return undefined;
  const end = await attempt(stored, due, last);
  if ("afterMs" in end) return end;
  await store.schedules.recordFiring(key, { dueAt, ...end });
  return undefined;
}
