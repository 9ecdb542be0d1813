// When spiders are to be crawled or checked, and what came of the last time.

export const SCHEDULE_KINDS = ["crawl", "health"] as const;
export type ScheduleKind = (typeof SCHEDULE_KINDS)[number];

/** A spider has at most one schedule of each kind. */
export interface ScheduleKey {
  spiderId: number;
  kind: ScheduleKind;
}

export interface NewSchedule extends ScheduleKey {
  cron: string;
  timezone: string;
  shards: number | null;
  since: string | null;
  /** In milliseconds since 1970, like `dueAt`. */
  nextAt: number;
}

export interface StoredSchedule extends NewSchedule {
  project: string;
  spider: string;
}

/** One time that a schedule came due. */
export interface Firing {
  dueAt: number;
  /** What was done about it. */
  message: string;
  /** Whether it should have started something, and could not. */
  hasFailed?: boolean;
  /** The latest job that the schedule has started, at this time or an earlier one. Null after a worker's run. */
  jobId: string | null;
}

export interface StoredSchedules {
  /** These five are for SQLite. On PostgreSQL the schedules are in the workers' queue. */
  set(schedule: NewSchedule): Promise<void>;
  /** Gives whether there was one. */
  remove(key: ScheduleKey): Promise<boolean>;
  /** Soonest first. */
  list(project: string | undefined): Promise<StoredSchedule[]>;
  due(limit: number): Promise<StoredSchedule[]>;
  /** It does nothing if the schedule has been changed or moved on since it was seen. */
  moveOn(seen: NewSchedule, nextAt: number): Promise<void>;

  lastFiring(key: ScheduleKey): Promise<Firing | undefined>;
  /** It never replaces a later one. */
  recordFiring(key: ScheduleKey, firing: Firing): Promise<void>;
}
