// A runner's work for as long as it holds one seat. Each round brings the database and this process into agreement.
import { isDeepStrictEqual } from "node:util";
import { DAY_MS, now } from "../../../core/clock.ts";
import type { JobHead, JobUpdate, JobWait } from "../../../store/jobs.ts";
import { Attempt } from "./attempt.ts";
import { CANCELLED, endJob, type JobDesk, updateJob } from "./ending.ts";
import type { JobKind } from "./kind.ts";
import { DEFAULT_MAX_CRASHES, MAX_QUEUED_MS } from "./limits.ts";
import { Orphans } from "./orphans.ts";
import { lockWait, SLOT_WAIT } from "./waits.ts";

export interface ShiftTerms {
  seat: number;
  /** For each lane. */
  slots: number;
  maxRunningMs: number;
}

/** Each job that follows the workers asks the database about twice a second. More than this many keep their slots. */
const MAX_FREE_FOLLOWERS = 100;

/** For each job that needs its spider's lock: the other job that has that lock, or else is first in line for it. */
function jobsBefore(open: readonly JobHead[]): Map<string, string> {
  const hasLock = ({ state, isDelegated }: JobHead) => Number(state === "running" || isDelegated);
  const inTurn = open.filter(({ locksSpider }) => locksSpider).sort((a, b) => hasLock(b) - hasLock(a));
  const firstAtSpider = new Map<string, string>();
  const before = new Map<string, string>();
  for (const { id, project, spider } of inTurn) {
    const key = JSON.stringify([project, spider]);
    const first = firstAtSpider.get(key);
    if (first) before.set(id, first);
    else firstAtSpider.set(key, id);
  }
  return before;
}

/** Why a queued job is to end without another attempt, if it is. */
function whyGivenUp(job: JobHead, { maxCrashes = DEFAULT_MAX_CRASHES }: JobKind): JobUpdate | undefined {
  if (job.isCancelling) return CANCELLED;
  if (job.crashes >= maxCrashes) {
    const message = `The job was given up, since its server died or lost the database ${job.crashes} times while running it.`;
    return { state: "failed", error: { code: "too_many_attempts", message } };
  }
  // A job that has begun goes on, however long no server was running.
  if (job.attempts > 0 || now() - Date.parse(job.createdAt) < MAX_QUEUED_MS) return undefined;
  const message = `The job did not start within ${MAX_QUEUED_MS / DAY_MS} days. ${job.waitingFor?.message ?? ""}`;
  return { state: "failed", error: { code: "waited_too_long", message } };
}

export class Shift {
  readonly #desk: JobDesk;
  readonly #terms: ShiftTerms;
  readonly #orphans: Orphans;
  readonly #attempts = new Map<string, Attempt>();

  constructor(desk: JobDesk, terms: ShiftTerms) {
    this.#desk = desk;
    this.#terms = terms;
    this.#orphans = new Orphans(desk, terms.seat);
  }

  async round(): Promise<void> {
    const { jobs } = this.#desk;
    await this.#report();
    const open = await jobs.open();
    this.#stopWhatMustStop(open);
    const others = open.filter((job) => job.state === "running" && !this.#isOwn(job));
    const hasRequeued = await this.#orphans.requeue(others);
    await this.#serveQueue(hasRequeued ? await jobs.open() : open);
  }

  /** Stops every attempt, and leaves its job to the next runner. If this throws, they are left as after a crash. */
  async handBack(): Promise<void> {
    const attempts = [...this.#attempts.values()];
    for (const attempt of attempts) attempt.abort("handed_back");
    await Promise.all(attempts.map(({ settled }) => settled));
    await this.#report();
  }

  async #report(): Promise<void> {
    for (const [id, attempt] of this.#attempts) if (await attempt.report()) this.#attempts.delete(id);
  }

  #isOwn(job: JobHead | undefined): boolean {
    return job?.state === "running" && this.#attempts.get(job.id)?.job.attempts === job.attempts;
  }

  #stopWhatMustStop(open: readonly JobHead[]): void {
    const byId = new Map(open.map((job) => [job.id, job]));
    for (const [id, attempt] of this.#attempts) {
      const job = byId.get(id);
      if (!this.#isOwn(job)) attempt.abort("handed_back");
      else if (job?.isCancelling) attempt.abort("cancelled");
      else if (attempt.seconds * 1000 > this.#terms.maxRunningMs) attempt.abort("too_slow");
    }
  }

  async #serveQueue(open: readonly JobHead[]): Promise<void> {
    const before = jobsBefore(open);
    for (const job of open) {
      // An attempt that has lost its job may still be stopping.
      if (job.state === "queued" && !this.#attempts.has(job.id)) await this.#serve(job, before.get(job.id));
    }
  }

  /** Ends the job, starts it, or records what it waits for. */
  async #serve(job: JobHead, before: string | undefined): Promise<void> {
    const kind = await this.#desk.kindOf(job.kind);
    if (!kind) return;
    const ending = whyGivenUp(job, kind);
    if (ending) return endJob(this.#desk, job, ending);
    const waitingFor = await this.#whyWaits(job, before);
    if (!waitingFor) return this.#start(job, kind);
    if (!isDeepStrictEqual(waitingFor, job.waitingFor)) await updateJob(this.#desk, job, { waitingFor });
  }

  async #whyWaits(job: JobHead, before: string | undefined): Promise<JobWait | undefined> {
    if (job.isDelegated) return undefined;
    if (before) return lockWait(before);
    const hasSlot = this.#hasSlot(job.lane);
    // Looking at a lock takes a query, which a long queue could not afford for each job in each round.
    const mustLook = job.locksSpider && (hasSlot || job.waitingFor?.reason === "spider_lock");
    if (mustLook && (await this.#desk.jobs.isSpiderLocked(job.project, job.spider as string))) return lockWait();
    return hasSlot ? undefined : SLOT_WAIT;
  }

  #hasSlot(lane: string): boolean {
    const inLane = [...this.#attempts.values()].filter(({ job }) => job.lane === lane);
    const followers = inLane.filter(({ isDelegated }) => isDelegated).length;
    return inLane.length - Math.min(followers, MAX_FREE_FOLLOWERS) < this.#terms.slots;
  }

  async #start(seen: JobHead, kind: JobKind): Promise<void> {
    const job = await this.#desk.jobs.claim(seen, this.#terms.seat);
    if (!job) return;
    this.#desk.log("info", "job started", { job: job.id, kind: job.kind, attempt: job.attempts });
    this.#attempts.set(job.id, new Attempt(this.#desk, job, kind));
  }
}
