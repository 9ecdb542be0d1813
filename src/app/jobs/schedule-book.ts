// Where schedules are kept: on PostgreSQL in the workers' queue, and on SQLite in a table.
import { now } from "../../core/clock.ts";
import { nextTime, type Timetable } from "../../fleet/cron.ts";
import type { NextTime, Schedule, ScheduledJob } from "../../fleet/jobs.ts";
import type { StoredSchedule } from "../../store/schedules.ts";
import type { StoredSpider } from "../../store/store.ts";
import type { Workspace } from "../runtime/workspace.ts";
import { withWorkersQueue } from "./kinds/workers-queue.ts";

interface ScheduleBook {
  /** It replaces the spider's schedule of that kind. */
  set(stored: StoredSpider, job: ScheduledJob, timetable: Timetable): Promise<Schedule>;
  /** Gives whether there was one. */
  remove(job: ScheduledJob): Promise<boolean>;
  /** Soonest first. */
  list(project: string | undefined): Promise<Schedule[]>;
  /** Cheaper than `list`. */
  nextTimes(project: string): Promise<NextTime[]>;
}

export function scheduleOfRow({ kind, project, spider, shards, since, cron, timezone, nextAt }: StoredSchedule) {
  const options = { ...(shards !== null && { shards }), ...(since !== null && { since }) };
  return { kind, project, spider, ...options, cron, timezone, next: new Date(nextAt).toISOString() } satisfies Schedule;
}

function inTable({ store }: Workspace): ScheduleBook {
  const list = async (project: string | undefined) => (await store.schedules.list(project)).map(scheduleOfRow);
  return {
    async set(stored, { kind, project, spider, shards = null, since = null }, timetable) {
      const row = { spiderId: stored.id, kind, shards, since, ...timetable, nextAt: nextTime(timetable, now()) };
      await store.schedules.set(row);
      return scheduleOfRow({ ...row, project, spider });
    },
    async remove({ kind, project, spider }) {
      const stored = await store.findSpider(project, spider);
      return stored !== undefined && store.schedules.remove({ spiderId: stored.id, kind });
    },
    list,
    nextTimes: list,
  };
}

function inQueue(workspace: Workspace): ScheduleBook {
  return {
    set: (_stored, job, timetable) => withWorkersQueue(workspace, (queue) => queue.addSchedule(job, timetable)),
    remove: (job) => withWorkersQueue(workspace, (queue) => queue.removeSchedule(job)),
    nextTimes: (project) => withWorkersQueue(workspace, (queue) => queue.nextTimes(project)),
    async list(project) {
      const all = await withWorkersQueue(workspace, (queue) => queue.schedules());
      return project === undefined ? all : all.filter((schedule) => schedule.project === project);
    },
  };
}

export const scheduleBook = (workspace: Workspace) => (workspace.store.fleet ? inQueue : inTable)(workspace);
