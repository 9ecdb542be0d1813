// One attempt at a job: it runs the kind's work, gathers what that reports, and decides what its end means.
import { isDeepStrictEqual } from "node:util";
import { z } from "zod";
import { nowInIso } from "../../../core/clock.ts";
import { ConfigError, codeOf, messageOf, NotFoundError, ScrapaiError } from "../../../core/errors.ts";
import type { Log } from "../../../core/log.ts";
import {
  type JobError,
  type JobLogLine,
  type JobProgress,
  type JobUpdate,
  type JobWait,
  MAX_JOB_LOG_LINES,
  type StoredJob,
} from "../../../store/jobs.ts";
import type { Runtime } from "../../runtime/runtime.ts";
import { withoutServerPaths } from "../../runtime/server-paths.ts";
import { useCase } from "../../runtime/use-case.ts";
import { CANCELLED, endJob, type JobDesk, updateJob } from "./ending.ts";
import { BackToQueue, type JobAttempt, type JobKind, type JobOutcome, type JobStop } from "./kind.ts";
import { MAX_HOURS_VARIABLE, MAX_LOG_LINE_CHARS } from "./limits.ts";
import { FIGURES, type JobFigures, newsOf, WORK } from "./news.ts";
import { lockWait, SLOT_WAIT } from "./waits.ts";

/** A job with nothing to report stores its running time this often. */
const HEARTBEAT_MS = 10_000;

const TOO_SLOW: JobError = {
  code: "too_slow",
  message: `The job was stopped at the limit on running time. The server's ${MAX_HOURS_VARIABLE} sets that.`,
};

/** The messages of these are for the operator, and may name the files and hosts of the server or of a worker. */
const MACHINE_FAULT = /^(?:internal|no_driver|(?:database|disk)_.*|(?:write|upload|thread|worker)_failed)$/;
const MACHINE_FAULT_MESSAGE =
  "The fault is the server's or a worker's. The server's log has the cause, under this job's id.";

/** The job is not at fault, and may well succeed when the database is back. */
const isDatabaseAway = (error: unknown) => ["database_unavailable", "database_locked"].includes(codeOf(error) ?? "");

/** As a use case, the work is stopped when the runtime closes, and its log and errors are made fit for a caller. */
const asUseCase = (work: Parameters<typeof useCase<z.ZodObject, z.ZodType<JobOutcome<unknown>>>>[1]) =>
  useCase({ input: z.object({}), output: z.custom<JobOutcome<unknown>>() }, work);

type Standing = Pick<StoredJob, "progress" | "waitingFor">;

/** Whichever process runs a job, it has the rights under which it was started, and reaches neither server's own port. */
function withRightsOf({ caller }: StoredJob, runtime: Runtime): Runtime {
  if (!caller) return runtime;
  const ownPorts = [...new Set([...caller.ownPorts, ...(runtime.caller?.ownPorts ?? [])])];
  return runtime.withCaller({ ...caller, ownPorts });
}

export class Attempt implements JobAttempt {
  readonly job: StoredJob;
  stop: JobStop | undefined;
  isDelegated: boolean;
  log: Log;
  /** Resolves when the work has ended. Its end is stored by the next `report`. */
  readonly settled: Promise<void>;
  readonly #desk: JobDesk;
  readonly #controller = new AbortController();
  readonly #startedAt = performance.now();
  #reportedAt = performance.now();
  #standing: Standing;
  #reported: Standing;
  #lines: Omit<JobLogLine, "number">[] = [];
  #ending: JobUpdate | undefined;

  constructor(desk: JobDesk, job: StoredJob, kind: JobKind) {
    this.#desk = desk;
    this.job = job;
    this.isDelegated = job.isDelegated;
    this.#standing = { progress: job.progress, waitingFor: null };
    this.#reported = this.#standing;
    this.log = this.#addLine;
    this.settled = this.#run(kind);
  }

  get id(): string {
    return this.job.id;
  }

  get signal(): AbortSignal {
    return this.#controller.signal;
  }

  get checkpoint(): unknown {
    return this.job.checkpoint;
  }

  get seconds(): number {
    return (this.job.ranMs + performance.now() - this.#startedAt) / 1000;
  }

  setProgress(progress: JobProgress): void {
    this.#standing = { ...this.#standing, progress };
  }

  setWait(waitingFor: JobWait | null): void {
    this.#standing = { ...this.#standing, waitingFor };
  }

  countCrawled(counts: { pages: number; items: number; failed: number }): void {
    const { project, spider } = this.job;
    const figures: JobFigures = { ...counts, event: "crawled", project, spider: spider ?? "" };
    newsOf(this.#desk.runtime).emit(FIGURES, figures);
  }

  async saveCheckpoint(checkpoint: unknown): Promise<void> {
    this.#requireHeld(await this.#desk.jobs.update(this.job, { checkpoint }));
  }

  async addFilePart(part: number, bytes: Buffer): Promise<void> {
    this.#requireHeld(await this.#desk.jobs.addFilePart(this.job, part, bytes));
  }

  async delegate(): Promise<void> {
    this.#requireHeld(await this.#desk.jobs.update(this.job, { isDelegated: true }));
    this.isDelegated = true;
    newsOf(this.#desk.runtime).emit(WORK);
  }

  /** The first reason counts. */
  abort(why: JobStop): void {
    this.stop ??= why;
    this.#controller.abort();
  }

  /** Stores what is new. Gives whether the attempt is over. If it throws, the next call stores the same. */
  async report(): Promise<boolean> {
    const ending = this.#ending;
    const standing = this.#standing;
    const lines = this.#lines;
    const hasNews = ending !== undefined || lines.length > 0 || !isDeepStrictEqual(standing, this.#reported);
    if (!hasNews && performance.now() - this.#reportedAt < HEARTBEAT_MS) return false;
    this.#lines = [];
    const update = { ...standing, lines, ranMs: Math.round(this.seconds * 1000), ...ending };
    try {
      if (ending && ending.state !== "queued") await endJob(this.#desk, this.job, update);
      else await updateJob(this.#desk, this.job, update);
    } catch (error) {
      this.#lines = [...lines, ...this.#lines].slice(-MAX_JOB_LOG_LINES);
      throw error;
    }
    this.#reported = standing;
    this.#reportedAt = performance.now();
    return ending !== undefined;
  }

  #requireHeld(isHeld: boolean): void {
    if (isHeld) return;
    this.abort("handed_back");
    throw new ScrapaiError("interrupted", "another runner has taken the job.");
  }

  readonly #addLine: Log = (level, message) => {
    if (level === "debug") return;
    this.#lines.push({ at: nowInIso(), level, message: message.slice(0, MAX_LOG_LINE_CHARS).toWellFormed() });
    if (this.#lines.length > MAX_JOB_LOG_LINES) this.#lines.shift();
  };

  async #run(kind: JobKind): Promise<void> {
    const runtime = withRightsOf(this.job, this.#desk.runtime);
    const work = asUseCase((_runtime, _input, { signal, log }) => {
      this.log = log;
      signal.addEventListener("abort", () => this.abort("handed_back"));
      return kind.run(runtime, { ...this.job.input, project: this.job.project }, this);
    });
    this.#ending = await work(runtime, {}, { signal: this.signal, log: this.#addLine }).then(
      (outcome) => this.#endingOf(outcome),
      (error) => (this.stop ? this.#endingOf(undefined) : this.#endingAfter(error)),
    );
    newsOf(runtime).emit(WORK);
  }

  #endingOf(outcome: JobOutcome<unknown> | undefined): JobUpdate {
    const { result = null, shortfall, hasFailed } = outcome ?? {};
    if (this.stop === "handed_back") return { state: "queued", waitingFor: SLOT_WAIT };
    if (this.stop === "cancelled") return { ...CANCELLED, result };
    const error = this.stop === "too_slow" ? TOO_SLOW : shortfall;
    if (!error) return { state: "succeeded", result };
    return { state: hasFailed || !outcome ? "failed" : "incomplete", error: this.#forCaller(error), result };
  }

  #endingAfter(error: unknown): JobUpdate {
    if (error instanceof BackToQueue) return { state: "queued", waitingFor: SLOT_WAIT, isDelegated: false };
    // Someone took the spider's lock between the runner's look at it and the work's start.
    if (codeOf(error) === "already_running" && this.job.locksSpider)
      return { state: "queued", waitingFor: lockWait(), isDelegated: false };
    if (isDatabaseAway(error)) {
      this.#addLine("warning", "The database could not be reached, so the job was put back in the queue.");
      return { state: "queued", waitingFor: SLOT_WAIT, crashes: this.job.crashes + 1 };
    }
    if (!(error instanceof ScrapaiError)) {
      const stack = String((error as Error | undefined)?.stack);
      return { state: "failed", error: this.#forCaller({ code: "internal", message: messageOf(error) }, { stack }) };
    }
    const problems = error instanceof ConfigError ? [...error.problems] : undefined;
    const code = error instanceof NotFoundError ? "not_found" : error.code;
    return { state: "failed", error: this.#forCaller({ code, message: error.message, problems }) };
  }

  #forCaller(error: JobError, about: Record<string, string> = {}): JobError {
    const { code, message } = error;
    if (!MACHINE_FAULT.test(code)) return { ...error, message: withoutServerPaths(message, this.#desk.runtime) };
    this.#desk.log("error", message, { job: this.id, code, ...about });
    return { code, message: MACHINE_FAULT_MESSAGE };
  }
}
