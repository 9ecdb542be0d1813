// What a worker does when a schedule comes due.

import { HOUR_MS } from "../../core/clock.ts";
import { codeOf } from "../../core/errors.ts";
import type { Log } from "../../core/log.ts";
import type { JobEnd } from "../../fleet/job-runner.ts";
import type { ScheduledJob } from "../../fleet/jobs.ts";
import type { StoredSpider } from "../../store/store.ts";
import { type InProject, projectPath } from "../runtime/workspace.ts";
import { storedSource } from "../spiders/find-spider.ts";
import { HEALTH_DEFAULTS } from "../upkeep/health/defaults.ts";
import type { FleetWorkspace } from "./in-fleet.ts";
import { enqueue } from "./submit.ts";

export interface ScheduledContext extends FleetWorkspace {
  options: InProject;
  /** Since it came due. */
  ageMs: number;
  log: Log;
  onHealth(isHealthy: boolean): void;
}

/** A crawl waits this long for a health check of its spider, and a check for a crawl. */
const MAX_WAIT_MS = HOUR_MS;
const RETRY_MS = 15_000;

async function check(stored: StoredSpider, { store, options, log, onHealth }: ScheduledContext): Promise<void> {
  const { health } = await import("../upkeep/health/health.ts");
  const unlock = await store.lockSpider(stored);
  const report = projectPath(options, stored.name, "health", "report.md");
  const { ok, spiders } = await health(stored.name, { ...options, ...HEALTH_DEFAULTS, report }, log).finally(unlock);
  const problems = spiders.flatMap(({ findings }) => findings.map(({ message }) => `; ${message}`));
  log(ok ? "info" : "error", `Health: ${spiders[0]?.diagnosis}${problems.join("")}`);
  onHealth(ok);
}

export async function runScheduled(job: ScheduledJob, context: ScheduledContext): Promise<JobEnd> {
  const { store, fleet, jobs, options, ageMs, log } = context;
  const stored = await store.findSpider(job.project, job.spider);
  if (!stored) {
    await jobs.removeSchedule(job);
    return void log("warning", "The spider has been deleted, so its schedule was removed.");
  }
  if (!stored.active) return void log("info", "Skipped, since the spider is disabled.");
  try {
    if (job.kind === "health") return void (await check(stored, context));
    const source = storedSource(stored);
    const { crawl } = await enqueue(source, context, { ...options, shards: job.shards, since: job.since }, log);
    return void log("info", `Submitted run ${crawl.runId}.`);
  } catch (error) {
    if (codeOf(error) !== "already_running") throw error;
    const isUnderWay = job.kind === "crawl" && (await fleet.openCrawlOf(stored));
    if (!isUnderWay && ageMs < MAX_WAIT_MS) return { afterMs: RETRY_MS };
    return void log("warning", "Skipped, since the spider is still being crawled.");
  }
}
