import { lazyUseCase } from "../runtime/lazy.ts";
import type { HealthReportFiles, writeHealthReports as writeReports } from "./health/reports.ts";

export type { SpiderHealth } from "../../drift/health/summary.ts";
export type { BoilerplateReport } from "./boilerplate.ts";
export type { HealthReport } from "./health/health.ts";
export type { Reextraction, ReextractionProgress } from "./reextract.ts";
export type { RepairReport } from "./repair.ts";
export { HEALTH_DEFAULTS, REPAIR_PAGES } from "./terms.ts";
export type { HealthReportFiles };

export const checkHealth = lazyUseCase(async () => (await import("./health/health.ts")).checkHealth);
export const repairSpider = lazyUseCase(async () => (await import("./repair.ts")).repairSpider);
export const reextractItems = lazyUseCase(async () => (await import("./reextract.ts")).reextractItems);
export const previewSpider = lazyUseCase(async () => (await import("./preview/preview.ts")).previewSpider);
export const makeCopy = lazyUseCase(async () => (await import("./copies/copies.ts")).makeCopy);
export const readCopy = lazyUseCase(async () => (await import("./copies/copies.ts")).readCopy);
export const pickOnCopy = lazyUseCase(async () => (await import("./picks/picks.ts")).pickOnCopy);
export const findBoilerplate = lazyUseCase(async () => (await import("./boilerplate.ts")).findBoilerplate);

/** For a front end that keeps what `checkHealth` gives as a Markdown and an HTML file. */
export const writeHealthReports: typeof writeReports = async (...args) =>
  (await import("./health/reports.ts")).writeHealthReports(...args);
