// What a server does when a schedule comes due: it starts a job.
import { ConfigError, codeOf, messageOf } from "../../core/errors.ts";
import type { Log, LogLevel } from "../../core/log.ts";
import type { ScheduledJob } from "../../fleet/jobs.ts";
import type { Firing } from "../../store/schedules.ts";
import type { StoredSpider } from "../../store/store.ts";
import {
  type FiringOutcome,
  hasOpenJob,
  REMOVED_AS_DELETED,
  SKIPPED_AS_DISABLED,
  SKIPPED_AS_OPEN,
} from "../jobs/firings.ts";
import { startCrawlJob, startHealthJob } from "../jobs/index.ts";
import { scheduleBook } from "../jobs/schedule-book.ts";
import type { Workspace } from "../runtime/workspace.ts";

interface Due {
  job: ScheduledJob;
  dueAt: number;
  workspace: Workspace;
  log: Log;
}

/** The queue is full, the server is stopping, or its database is away. None is the schedule's fault. */
const PASSING_FAULT = /^(?:busy|closed|interrupted|(?:database|disk)_.*)$/;

/** The key gives the same job to a second server, and to a second try after a crash. */
function startJob(stored: StoredSpider, { job, dueAt, workspace: { runtime } }: Due) {
  const { kind, project, spider, shards, since } = job;
  const input = { project, spider, idempotencyKey: `schedule/${stored.id}/${kind}/${dueAt}` };
  return kind === "health" ? startHealthJob(runtime, input) : startCrawlJob(runtime, { ...input, shards, since });
}

async function outcomeOf(stored: StoredSpider, due: Due, last: Firing | undefined): Promise<FiringOutcome> {
  function skip(level: LogLevel, message: string): FiringOutcome {
    due.log(level, message);
    return { message, jobId: last?.jobId ?? null };
  }
  if (!stored.active) return skip("info", SKIPPED_AS_DISABLED);
  if (await hasOpenJob(last, due.workspace.store)) return skip("warning", SKIPPED_AS_OPEN);
  try {
    return { message: "Started a job.", jobId: (await startJob(stored, due)).id };
  } catch (error) {
    if (PASSING_FAULT.test(codeOf(error) ?? "")) throw error;
    due.log("error", `The scheduled job could not start: ${messageOf(error)}`);
    const cause = error instanceof ConfigError ? error.message : "The server's log has the cause.";
    return { message: `The job could not start. ${cause}`, jobId: null, hasFailed: true };
  }
}

/** It may be called again for the same `dueAt`, and starts one job. @throws if it must be called again */
export async function fire({ job, dueAt, workspace, log: serverLog }: Due): Promise<void> {
  const { kind, project, spider } = job;
  const { store } = workspace;
  const log: Log = (level, message) => serverLog(level, message, { schedule: kind, project, spider });
  const stored = await store.findSpider(project, spider);
  if (!stored) {
    await scheduleBook(workspace).remove(job);
    return log("warning", REMOVED_AS_DELETED);
  }
  const key = { spiderId: stored.id, kind };
  const last = await store.schedules.lastFiring(key);
  if (last?.dueAt === dueAt) return;
  await store.schedules.recordFiring(key, {
    dueAt,
    ...(await outcomeOf(stored, { job, dueAt, workspace, log }, last)),
  });
}
