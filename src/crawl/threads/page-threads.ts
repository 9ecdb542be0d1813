// The two kinds of thread that read pages: shared ones for ordinary pages, and solitary ones that take one page at a time.
import pLimit, { type LimitFunction } from "p-limit";
import type { Piscina } from "piscina";
import { unlessAborted } from "../../core/abort.ts";
import { now } from "../../core/clock.ts";
import { PageError } from "../../core/errors.ts";
import { packageFile } from "../../core/package-files.ts";
import { threadPriority } from "../../core/thread-priority.ts";
import type { SpiderParcel } from "../../spider/parcel.ts";
import type { ThreadAnswer, ThreadTask } from "./page-thread.ts";
import type { WorkInput, WorkName, WorkOutput } from "./page-work.ts";

/** A shared thread has this many pages at hand, so that it never idles while the main one writes a batch. */
const PAGES_PER_THREAD = 12;
/** A shared thread that has not answered for this long hangs on a page without a time limit, and is ended. */
const STALL_MS = 15_000;
/** With two solitary threads, one large or slow page does not keep the next waiting. */
const MIN_SOLITARY_THREADS = 2;
const MAX_SOLITARY_THREADS = 4;
const SOLITARY_IDLE_MS = 5 * 60_000;
/** V8's young generation. Each collection of it copies the page that is being read, so a larger one means fewer copies. */
const YOUNG_MB = 48;
/** This saves a twentieth of a busy thread's time. A server's threads do without, since they would never give the memory back. */
const BUSY_YOUNG_MB = 96;

export interface WorkOrder<Name extends WorkName> {
  work: Name;
  input: WorkInput<Name>;
  parcel: SpiderParcel;
}

export interface TimedOutput<Name extends WorkName> {
  output: WorkOutput<Name>;
  ms: number;
}

/** A thread builds each spider once, and knows it by a number from then on. */
const spiderKeys = new WeakMap<SpiderParcel, number>();
let nextSpiderKey = 0;

function keyOf(parcel: SpiderParcel): number {
  const key = spiderKeys.get(parcel) ?? nextSpiderKey++;
  spiderKeys.set(parcel, key);
  return key;
}

/** Piscina aborts a task by ending its thread, so only a page that has a thread to itself may have a signal. */
async function send<Name extends WorkName>(
  pool: Piscina,
  { work, input, parcel }: WorkOrder<Name>,
  signal: AbortSignal | null,
): Promise<TimedOutput<Name>> {
  const task: ThreadTask<Name> = { work, input, spiderKey: keyOf(parcel), now: now() };
  const answer: ThreadAnswer<Name> =
    (await pool.run(task, { signal })) ?? (await pool.run({ ...task, parcel }, { signal }));
  if ("failure" in answer) throw new PageError(answer.failure.code, answer.failure.message);
  return answer;
}

export interface ThreadTerms {
  heapMb: number;
  /** Whether the threads run at a lower priority than the main one. */
  givesWay: boolean;
}

async function createPool(
  { heapMb, givesWay }: ThreadTerms,
  options: ConstructorParameters<typeof Piscina>[0],
  youngMb = YOUNG_MB,
): Promise<Piscina> {
  const { Piscina } = await import("piscina");
  const pool = new Piscina({
    filename: packageFile("dist/crawl/threads/page-thread.js"),
    resourceLimits: {
      maxOldGenerationSizeMb: heapMb,
      maxYoungGenerationSizeMb: youngMb,
      stackSizeMb: 4,
    },
    recordTiming: false,
    ...threadPriority(givesWay),
    ...options,
  });
  // The pool's tasks are rejected with the same error.
  pool.on("error", () => {});
  return pool;
}

/** A page that hangs or kills one of these threads takes the other pages there with it. */
export class SharedThreads {
  readonly #count: number;
  readonly #terms: ThreadTerms;
  readonly #turns: LimitFunction;
  #pool: Promise<Piscina> | undefined;
  #loading: Promise<Piscina> | undefined;
  #isReady = false;

  constructor(count: number, terms: ThreadTerms) {
    this.#count = count;
    this.#terms = terms;
    this.#turns = pLimit(count * PAGES_PER_THREAD);
  }

  get isReady(): boolean {
    return this.#isReady;
  }

  /** Whether a page that is sent now would be taken at once. */
  get hasRoom(): boolean {
    return this.#isReady && this.#turns.activeCount + this.#turns.pendingCount < this.#turns.concurrency;
  }

  /** Resolves once the threads have loaded. */
  start(): Promise<Piscina> {
    this.#loading ??= this.#load();
    return this.#loading;
  }

  run<Name extends WorkName>(order: WorkOrder<Name>, signal: AbortSignal | undefined): Promise<TimedOutput<Name>> {
    return this.#turns(async () => {
      const loading = this.start();
      const pool = await loading;
      signal?.throwIfAborted();
      const stall = setTimeout(() => this.#replace(loading), STALL_MS);
      return send(pool, order, null).finally(() => clearTimeout(stall));
    });
  }

  async close(): Promise<void> {
    this.#isReady = false;
    await (await this.#pool)?.destroy();
  }

  async #load(): Promise<Piscina> {
    const threads = { minThreads: this.#count, maxThreads: this.#count, concurrentTasksPerWorker: PAGES_PER_THREAD };
    this.#pool = createPool(this.#terms, threads, this.#terms.givesWay ? YOUNG_MB : BUSY_YOUNG_MB);
    const pool = await this.#pool;
    await Promise.all(Array.from({ length: this.#count }, () => pool.run(undefined, { name: "ready" })));
    this.#isReady = true;
    return pool;
  }

  #replace(stalled: Promise<Piscina>): void {
    if (this.#loading !== stalled) return;
    this.#loading = undefined;
    // If no new threads can be had, the pages that wait for them are told so.
    Promise.all([this.close(), this.start()]).catch(() => {});
  }
}

/** Each takes one page at a time, so a thread's death is that page's own, and an abort may end the thread. */
export class SolitaryThreads {
  readonly #count: number;
  readonly #terms: ThreadTerms;
  /** Not Piscina's own queue, which stands still once its last thread has died. */
  readonly #turns: LimitFunction;
  #pool: Promise<Piscina> | undefined;

  constructor(wanted: number, terms: ThreadTerms) {
    this.#count = Math.min(Math.max(wanted, MIN_SOLITARY_THREADS), MAX_SOLITARY_THREADS);
    this.#terms = terms;
    this.#turns = pLimit(this.#count);
  }

  /** Whether a page that is sent now would have to wait. */
  get isFull(): boolean {
    return this.#turns.activeCount + this.#turns.pendingCount >= this.#count;
  }

  /** @throws the signal's reason as soon as it fires, even while the page waits for its turn */
  async run<Name extends WorkName>(
    order: WorkOrder<Name>,
    signal: AbortSignal | undefined,
  ): Promise<TimedOutput<Name>> {
    signal?.throwIfAborted();
    this.#pool ??= createPool(this.#terms, { minThreads: 0, maxThreads: this.#count, idleTimeout: SOLITARY_IDLE_MS });
    const pool = await this.#pool;
    const sent = this.#turns(() => {
      signal?.throwIfAborted();
      return send(pool, order, signal ?? null);
    });
    const answer = await (signal ? unlessAborted(sent, signal) : sent);
    if (!answer) throw signal?.reason;
    return answer;
  }

  async close(): Promise<void> {
    await (await this.#pool)?.destroy();
  }
}
