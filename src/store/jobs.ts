// Long work that a server has taken on. `app/jobs/queue/` decides what runs when; this is the state that it works on.
import type { CallerRights } from "../core/caller.ts";
import type { Problem } from "../core/errors.ts";
import type { LogLevel } from "../core/log.ts";
import type { Ledger } from "./ledger.ts";

export const OPEN_JOB_STATES = ["queued", "running"] as const;
export const ENDED_JOB_STATES = ["succeeded", "incomplete", "failed", "cancelled"] as const;
export const JOB_STATES = [...OPEN_JOB_STATES, ...ENDED_JOB_STATES] as const;
export type JobState = (typeof JOB_STATES)[number];

export const WAIT_REASONS = ["slot", "spider_lock", "host_pause", "worker"] as const;

export interface JobWait {
  reason: (typeof WAIT_REASONS)[number];
  message: string;
  /** The job that has the spider's lock, or is next to have it. */
  job?: string | undefined;
  host?: string | undefined;
  until?: string | undefined;
}

export interface JobError {
  code: string;
  message: string;
  problems?: Problem[] | undefined;
}

export type JobProgress = Record<string, number>;

export interface JobLogLine {
  /** It counts from 1 within the job. */
  number: number;
  at: string;
  level: LogLevel;
  message: string;
}

export interface NewJob {
  id: string;
  kind: string;
  project: string;
  spider: string | null;
  input: Record<string, unknown>;
  /** Null for the operator. */
  caller: CallerRights | null;
  idempotencyKey: string | null;
  /** Jobs of one lane compete for its slots. */
  lane: string;
  locksSpider: boolean;
  isListed: boolean;
  /** For how long it is kept after its end. */
  keepMs: number;
  waitingFor: JobWait | null;
}

/** A job without the parts that may be large. */
export interface JobHead extends Omit<NewJob, "input"> {
  /** It rises with each new job. */
  position: number;
  state: JobState;
  progress: JobProgress | null;
  error: JobError | null;
  /** How often a runner has taken it. A runner's writes count only while this is the number at which it took the job. */
  attempts: number;
  /** How often its runner has died, or lost the database. */
  crashes: number;
  /** The seat of the runner that has it. */
  seat: number | null;
  /** Workers do its work, and the spider's lock is theirs. */
  isDelegated: boolean;
  isCancelling: boolean;
  /** Its running time, as last reported. Its runner raises this every few seconds, which shows that it is alive. */
  ranMs: number;
  logLength: number;
  createdAt: string;
  /** When it last became `queued`. */
  queuedAt: string;
  startedAt: string | null;
  endedAt: string | null;
}

export interface StoredJob extends JobHead {
  input: Record<string, unknown>;
  /** What its kind has saved for a later attempt. */
  checkpoint: unknown;
  result: unknown;
}

/** A job as it was seen. An operation that is given one does nothing if the job has changed hands or state since. */
export type SeenJob = Pick<JobHead, "id" | "attempts" | "state">;

export interface JobUpdate
  extends Partial<
    Pick<
      StoredJob,
      "state" | "waitingFor" | "progress" | "error" | "result" | "checkpoint" | "crashes" | "isDelegated" | "ranMs"
    >
  > {
  lines?: readonly Omit<JobLogLine, "number">[];
}

export interface JobQuery {
  project: string;
  spider?: string | undefined;
  /** Default: every listed kind. */
  kind?: string | undefined;
  states?: readonly JobState[] | undefined;
  before?: number | undefined;
  limit: number;
}

/** A runner's place among those that share the database. It holds a lock, which goes when its process dies. */
export interface RunnerSeat {
  number: number;
  leave(): Promise<void>;
}

export const MAX_JOB_LOG_LINES = 1000;

export interface StoredJobs {
  /** Gives the job that has its idempotency key already, if there is one, and nothing if `maxQueued` are queued. */
  add(job: NewJob, maxQueued: number): Promise<StoredJob | undefined>;
  find(id: string): Promise<StoredJob | undefined>;
  findHead(id: string): Promise<JobHead | undefined>;
  findByKey(idempotencyKey: string): Promise<StoredJob | undefined>;
  /** Newest first. */
  list(query: JobQuery): Promise<JobHead[]>;
  /** Every job that has not ended, oldest first. */
  open(): Promise<JobHead[]>;
  /** Makes a queued job the seat's, and gives it. */
  claim(job: SeenJob, seat: number): Promise<StoredJob | undefined>;
  /** Gives whether the job was still as it was seen. Only the latest `MAX_JOB_LOG_LINES` of its log are kept. */
  update(job: SeenJob, update: JobUpdate): Promise<boolean>;
  /** Asks whoever has the job, or takes it next, to end it. */
  requestCancel(id: string): Promise<void>;
  /** The lines after the one with that number. */
  log(id: string, after: number): Promise<JobLogLine[]>;
  /** Some of the ended jobs whose time is up. */
  expired(limit: number): Promise<StoredJob[]>;
  remove(id: string): Promise<void>;

  /** Takes the lowest free seat. The store must have a connection of its own. */
  takeSeat(): Promise<RunnerSeat>;
  isSeatTaken(number: number): Promise<boolean>;
  isSpiderLocked(project: string, name: string): Promise<boolean>;

  ledgerOf(id: string): Promise<Ledger | undefined>;
  /** A host that has asked for a pause while the run has requests for it, and when that ends. */
  pausedHostOf(runId: number): Promise<{ host: string; until: number } | undefined>;

  /** A job's file is kept in parts, which count from 0. Gives whether the job was still as it was seen. */
  addFilePart(job: SeenJob, part: number, bytes: Buffer): Promise<boolean>;
  filePart(id: string, part: number): Promise<Buffer | undefined>;
  /** It takes many small transactions, first part first. */
  removeFile(id: string): Promise<void>;
}
