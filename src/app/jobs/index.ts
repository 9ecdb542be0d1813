import { lazyStream, lazyUseCase } from "../runtime/lazy.ts";
import type { Runtime } from "../runtime/runtime.ts";

export type { Schedule } from "../../fleet/jobs.ts";
export { DEFAULT_SHARDS, DEFAULT_TIMEZONE, WORKER_DEFAULTS, WORKER_NAME } from "./defaults.ts";
export type { Submission } from "./submit.ts";
export type { WorkerStatus } from "./worker-status.ts";

export const submitCrawl = lazyUseCase(async () => (await import("./submit.ts")).submitCrawl);
export const cancelCrawl = lazyUseCase(async () => (await import("./cancel.ts")).cancelCrawl);
export const scheduleSpider = lazyUseCase(async () => (await import("./schedules.ts")).scheduleSpider);
export const listSchedules = lazyUseCase(async () => (await import("./schedules.ts")).listSchedules);
export const removeSchedule = lazyUseCase(async () => (await import("./schedules.ts")).removeSchedule);
export const runWorker = lazyUseCase(async () => (await import("./worker.ts")).runWorker);
export const workerStatus = lazyUseCase(async () => (await import("./worker-status.ts")).workerStatus);

export { DEFAULT_JOB_SLOTS } from "./defaults.ts";
export type { Job, JobSummary } from "./queue/describe.ts";
export type { JobFigures } from "./queue/news.ts";
export type { JobEvent } from "./queue/read.ts";

export const startCrawlJob = lazyUseCase(async () => (await import("./kinds/crawl.ts")).startCrawlJob);
export const startNewJob = lazyUseCase(async () => (await import("./kinds/new.ts")).startNewJob);
export const startHealthJob = lazyUseCase(async () => (await import("./kinds/upkeep.ts")).startHealthJob);
export const startRepairJob = lazyUseCase(async () => (await import("./kinds/upkeep.ts")).startRepairJob);
export const startReextractJob = lazyUseCase(async () => (await import("./kinds/upkeep.ts")).startReextractJob);
export const startExportJob = lazyUseCase(async () => (await import("./kinds/export.ts")).startExportJob);
export const readJobFile = lazyStream(async () => (await import("./kinds/export.ts")).readJobFile);
export const getJob = lazyUseCase(async () => (await import("./queue/read.ts")).getJob);
export const listJobs = lazyUseCase(async () => (await import("./list-jobs.ts")).listJobs);
export const countOpenJobs = lazyUseCase(async () => (await import("./list-jobs.ts")).countOpenJobs);
export const readJobEvents = lazyStream(async () => (await import("./queue/read.ts")).readJobEvents);
export const cancelJob = lazyUseCase(async () => (await import("./cancel-job.ts")).cancelJob);
export const applyRepair = lazyUseCase(async () => (await import("./apply-repair.ts")).applyRepair);
export const runJobs = lazyUseCase(async () => (await import("./run-jobs.ts")).runJobs);

/** For a front end to call before it starts `runJobs`. @throws ConfigError */
export async function checkJobLimits(runtime: Runtime): Promise<void> {
  (await import("./queue/limits.ts")).maxRunningMs(runtime);
}

/** The schema of each kind's result, by the kind's name. */
export const jobResultSchemas = async () => (await import("./kinds/index.ts")).resultSchemas();
