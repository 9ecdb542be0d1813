import { lazyUseCase } from "../runtime/lazy.ts";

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
