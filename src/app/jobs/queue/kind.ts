// What a kind of job must say of itself. To add one, write it with `jobKind`, name it in `kinds/index.ts`, and export
// `jobStarter(kind)` as the use case that starts it.
import type { z } from "zod";
import type { Log } from "../../../core/log.ts";
import type { JobError, JobProgress, JobWait, StoredJob } from "../../../store/jobs.ts";
import type { Runtime } from "../../runtime/runtime.ts";

/** `handed_back` means that the job is not over: this process is stopping, or has lost it. */
export type JobStop = "cancelled" | "too_slow" | "handed_back";

/** One attempt at a job, as its kind sees it. It can be given to a use case as its call's options. */
export interface JobAttempt {
  readonly id: string;
  /** Whatever the work gives after this has fired is never taken for a success. */
  readonly signal: AbortSignal;
  readonly stop: JobStop | undefined;
  /** Its running time, with that of earlier attempts. */
  readonly seconds: number;
  /** Lines at the level `debug` are dropped. */
  readonly log: Log;
  /** These two cost nothing: the latest value is stored about once a second. */
  setProgress(progress: JobProgress): void;
  setWait(wait: JobWait | null): void;
  /** Adds to the server's metrics what has been crawled since the last call. */
  countCrawled(counts: { pages: number; items: number; failed: number }): void;
  /** What an earlier attempt has saved, or null. */
  readonly checkpoint: unknown;
  /** These three throw `interrupted` if the job is no longer this runner's. */
  saveCheckpoint(checkpoint: unknown): Promise<void>;
  addFilePart(part: number, bytes: Buffer): Promise<void>;
  /** Says that workers are to do the work, so that the job gives up its slot, and is taken up again without one. */
  delegate(): Promise<void>;
  readonly isDelegated: boolean;
}

/** Thrown by an attempt to put its job back in the queue, to wait for a slot and its spider's lock. */
export class BackToQueue extends Error {}

export interface JobOutcome<Result> {
  /** It is stored as JSON, and goes to callers. */
  result: Result;
  /** Why the result is not all that was asked for. The job is then `incomplete`. */
  shortfall?: JobError | undefined;
  /** With a shortfall: nothing of the work was done, so the job has `failed`. */
  hasFailed?: boolean | undefined;
}

export interface JobKind<Input extends z.ZodObject = z.ZodObject, Result extends z.ZodType = z.ZodType> {
  /** It is stored, so it never changes. */
  name: string;
  /** Its output is stored as JSON and shown to callers. A key `project` names the job's project. */
  input: Input;
  result: Result;
  /** Each lane has slots of its own, so that short work never waits behind crawls. */
  lane: string;
  /** Default: true. A kind that is not listed shows only when it is asked for by name. */
  isListed?: boolean;
  /** For how long an ended job is kept. Default: `KEEP_JOBS_MS`. */
  keepMs?: number;
  /** Default: `DEFAULT_MAX_CRASHES`. */
  maxCrashes?: number;
  /** Refuses bad input before the job is stored. With `locksSpider`, the job waits until nobody has that spider's lock. */
  check(runtime: Runtime, input: z.output<Input>): Promise<{ spider: string | null; locksSpider?: boolean }>;
  /** It is called again after a crash or a stop, even one that came just after it had returned. */
  run(runtime: Runtime, input: z.output<Input>, attempt: JobAttempt): Promise<JobOutcome<z.output<Result>>>;
  /** Called once the job has ended in whatever way, even without having run. A crash at that moment skips it. */
  onEnded?(runtime: Runtime, job: StoredJob): Promise<void>;
  /** Called before an ended job is deleted, perhaps more than once. */
  onExpired?(runtime: Runtime, job: StoredJob): Promise<void>;
}

export const jobKind = <Input extends z.ZodObject, Result extends z.ZodType>(kind: JobKind<Input, Result>) => kind;

/** Loads a stored job's kind. It gives undefined for one that only a later release knows. */
export type KindOf = (name: string) => Promise<JobKind | undefined>;
