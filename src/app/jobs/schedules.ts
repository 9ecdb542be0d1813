// Crawls and health checks on a cron expression.
import { ConfigError } from "../../core/errors.ts";
import type { Log } from "../../core/log.ts";
import type { Schedule, ScheduledJob } from "../../fleet/jobs.ts";
import { spiderToCrawl } from "../crawls/crawl-plan.ts";
import { checked } from "../runtime/check.ts";
import type { InProject } from "../runtime/workspace.ts";
import { findSpiderSource } from "../spiders/find-spider.ts";
import { saveSource } from "../spiders/spiders.ts";
import { inFleet } from "./in-fleet.ts";
import { shardCount } from "./submit.ts";

export interface ScheduleOptions extends InProject {
  health?: boolean | undefined;
  shards?: number | undefined;
  since?: string | undefined;
  timezone?: string | undefined;
}

const kindOf = ({ health }: ScheduleOptions) => (health ? "health" : "crawl");

function checkTimezone(timeZone: string): string {
  try {
    return new Intl.DateTimeFormat("en", { timeZone }).resolvedOptions().timeZone;
  } catch {
    throw new ConfigError({
      key: "--timezone",
      problem: `"${timeZone}" is not known`,
      fix: "Write it like Europe/Berlin.",
    });
  }
}

/** The cron parser would fill in missing fields from the left, and so take "0 6" for something else. */
function checkCron(cron: string): string {
  const fields = cron.trim().split(/\s+/);
  if (fields.length === 5 || fields.length === 6 || /^@\w+$/.test(cron.trim())) return fields.join(" ");
  throw new ConfigError({
    key: "CRON",
    problem: `"${cron}" does not have five fields`,
    fix: 'Give them in quotes, like "0 6 * * *".',
  });
}

export function addSchedule(reference: string, cron: string, options: ScheduleOptions, log: Log): Promise<Schedule> {
  return inFleet(options, async (workspace) => {
    const [kind, pattern, timezone] = [
      kindOf(options),
      checkCron(cron),
      checkTimezone(options.timezone ?? "UTC"),
    ] as const;
    const shards = checked(shardCount, options.shards, "--shards");
    const source = await findSpiderSource(reference, workspace);
    spiderToCrawl(source, options, log);
    const { name: spider, project } = (await saveSource(source, workspace)).spider;
    const job: ScheduledJob = { kind, project, spider, ...(kind === "crawl" && { shards, since: options.since }) };
    await workspace.jobs.addSchedule(job, pattern, timezone);
    const all = await workspace.jobs.schedules();
    return all.find((one) => one.kind === kind && one.project === project && one.spider === spider) as Schedule;
  });
}

/** Of every project, unless one is given. */
export function listSchedules(options: InProject): Promise<Schedule[]> {
  return inFleet(options, async ({ jobs }) =>
    (await jobs.schedules()).filter(({ project }) => project === (options.project ?? project)),
  );
}

export function removeSchedule(spider: string, options: ScheduleOptions): Promise<ScheduledJob> {
  return inFleet(options, async ({ jobs, project }) => {
    const job = { kind: kindOf(options), project, spider } as const;
    if (await jobs.removeSchedule(job)) return job;
    throw new ConfigError({
      problem: `"${spider}" has no ${job.kind} schedule in project "${project}"`,
      fix: '"scrapai schedule list" shows what there is.',
    });
  });
}
