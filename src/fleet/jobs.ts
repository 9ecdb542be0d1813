// The queue of jobs, on BullMQ's PostgreSQL backend. Jobs and schedules are stored, so their data only ever gains keys.
import { createPostgresBackend, type JobSchedulerJson, Queue } from "bullmq";
import type { DriverSettings } from "../store/fleet.ts";
import { SCHEDULE_KINDS } from "../store/schedules.ts";
import type { Timetable } from "./cron.ts";

/** BullMQ takes any connection of this name for a worker, so the store's connections must have another. */
export const QUEUE_NAME = "scrapai-jobs";

/** A server takes due schedules from the queue under this name, which no worker can have. It runs no shards. */
export const STAND_IN_NAME = "(serve)";

export type ShardJob = { kind: "shard"; crawlId: number; shard: number };

export type ScheduledJob = {
  kind: "crawl" | "health";
  project: string;
  spider: string;
  shards?: number | undefined;
  since?: string | undefined;
};

export type JobData = ShardJob | ScheduledJob;

export interface Schedule extends ScheduledJob, Timetable {
  /** When it next comes due, as an ISO time. */
  next: string | null;
}

export type NextTime = Pick<Schedule, "kind" | "spider" | "next">;

/** Only a database that is down fails a job. Whatever else goes wrong is the crawl's result. */
const JOB_OPTIONS = {
  attempts: 1_000_000,
  backoff: { type: "fixed", delay: 2000 },
  removeOnComplete: true,
  removeOnFail: 100,
};

const PENDING_STATES = ["active", "waiting", "delayed", "prioritized"];

export const connectionTo = (driverSettings: DriverSettings) => ({
  migrate: true,
  max: 2,
  connectionTimeoutMillis: 10_000,
  ...driverSettings,
});

const shardId = (crawlId: number, shard: number) => `crawl-${crawlId}-shard-${shard}`;
const scheduleId = ({ kind, project, spider }: ScheduledJob) => `${kind}/${project}/${spider}`;

const isoTimeOf = (time: number | undefined) => (time ? new Date(time).toISOString() : null);

function scheduleOf({ template, pattern = "", tz = "UTC", next }: JobSchedulerJson): Schedule {
  return { ...(template?.data as ScheduledJob), cron: pattern, timezone: tz, next: isoTimeOf(next) };
}

export class Jobs {
  readonly #queue;

  constructor(driverSettings: DriverSettings) {
    this.#queue = new Queue(
      QUEUE_NAME,
      { connection: connectionTo(driverSettings), defaultJobOptions: JOB_OPTIONS },
      createPostgresBackend,
    );
    // The call that meets a broken connection fails with the same error.
    this.#queue.on("error", () => {});
  }

  /** Adds the shards that are not queued or running already, and gives their number. */
  async addShards(crawlId: number, shards: number): Promise<number> {
    let added = 0;
    for (let shard = 0; shard < shards; shard++) {
      const jobId = shardId(crawlId, shard);
      if (PENDING_STATES.includes(await this.#queue.getJobState(jobId))) continue;
      await this.#queue.remove(jobId);
      await this.#queue.add("shard", { kind: "shard", crawlId, shard } satisfies ShardJob, { jobId });
      added++;
    }
    return added;
  }

  /** Whether some worker holds the shard's lease. */
  async isLeased(crawlId: number, shard: number): Promise<boolean> {
    return (await this.#queue.getJobState(shardId(crawlId, shard))) === "active";
  }

  /** It replaces the spider's schedule of that kind. The timetable must have passed `checkTimetable`. */
  async addSchedule(job: ScheduledJob, { cron, timezone }: Timetable): Promise<Schedule> {
    const template = { name: job.kind, data: job, opts: JOB_OPTIONS };
    await this.#queue.upsertJobScheduler(scheduleId(job), { pattern: cron, tz: timezone }, template);
    return scheduleOf((await this.#queue.getJobScheduler(scheduleId(job))) as JobSchedulerJson);
  }

  /** The queue is given only an id that it has, since it fails on a name that PostgreSQL cannot hold, as with a NUL. */
  async removeSchedule(job: ScheduledJob): Promise<boolean> {
    const id = scheduleId(job);
    const keys = (await this.#queue.getJobSchedulers(0, -1, true)).map(({ key }) => key);
    return keys.includes(id) && this.#queue.removeJobScheduler(id);
  }

  async schedules(): Promise<Schedule[]> {
    return (await this.#queue.getJobSchedulers(0, -1, true)).map(scheduleOf);
  }

  /** This takes one query, where `schedules` takes one for each. */
  async nextTimes(project: string): Promise<NextTime[]> {
    const idsAndTimes = await this.#queue.getBackend().getJobSchedulersRange(0, -1, true);
    const times: NextTime[] = [];
    for (let index = 0; index < idsAndTimes.length; index += 2) {
      const id = idsAndTimes[index] as string;
      const spider = id.slice(id.lastIndexOf("/") + 1);
      const kind = SCHEDULE_KINDS.find((one) => scheduleId({ kind: one, project, spider }) === id);
      if (kind) times.push({ kind, spider, next: isoTimeOf(Number(idsAndTimes[index + 1])) });
    }
    return times;
  }

  async hasSchedules(): Promise<boolean> {
    return (await this.#queue.getJobSchedulersCount()) > 0;
  }

  /** The names of the workers that are connected. */
  async workers(): Promise<string[]> {
    const names = (await this.#queue.getWorkers()).map(({ rawname = "" }) => rawname.replace(/^.*?:w:/, ""));
    return names.filter((name) => name !== STAND_IN_NAME).sort();
  }

  close(): Promise<void> {
    return this.#queue.close();
  }
}
