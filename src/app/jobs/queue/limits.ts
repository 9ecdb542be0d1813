// What the queue of jobs takes on. docs/jobs.md lists these.
import { DAY_MS, HOUR_MS } from "../../../core/clock.ts";
import { ConfigError } from "../../../core/errors.ts";
import type { Runtime } from "../../runtime/runtime.ts";

export const MAX_QUEUED_JOBS = 1000;
export const MAX_JOB_INPUT_BYTES = 1024 * 1024;
export const MAX_QUEUED_MS = 3 * DAY_MS;
export const KEEP_JOBS_MS = 7 * DAY_MS;
/** How often a job's runner may die before the job is given up, since the job may be what kills it. */
export const DEFAULT_MAX_CRASHES = 3;
export const MAX_LOG_LINE_CHARS = 2000;

export const MAX_HOURS_VARIABLE = "SCRAPAI_JOB_HOURS";
const DEFAULT_MAX_HOURS = 6;

/** How long a job may run, over all its attempts. @throws ConfigError */
export function maxRunningMs({ variable }: Runtime): number {
  const given = variable(MAX_HOURS_VARIABLE);
  const hours = Number(given ?? DEFAULT_MAX_HOURS);
  if (hours >= 0) return hours === 0 ? Number.POSITIVE_INFINITY : hours * HOUR_MS;
  const fix = "Give a number of hours, or 0 for no limit.";
  throw new ConfigError({ key: MAX_HOURS_VARIABLE, problem: `"${given}" is not a number of hours`, fix });
}
