// Decides where each page is read: in this thread while that is enough, and in a pool of others once it is not.

import { availableParallelism } from "node:os";
import pLimit, { type LimitFunction } from "p-limit";
import type { Piscina } from "piscina";
import { now } from "../core/clock.ts";
import { codeOf, messageOf } from "../core/errors.ts";
import type { Reason } from "../core/outcomes.ts";
import { packageFile } from "../core/package-files.ts";
import { Router } from "../spider/routing.ts";
import type { Spider } from "../spider/spider.ts";
import type { PageTask } from "./page-result.ts";
import type { ThreadAnswer, ThreadTask } from "./page-thread.ts";
import { readBriefly } from "./read-briefly.ts";
import type { PageReader, ReadPage } from "./read-page.ts";

/** More than this would wait for the one thread that fetches and stores. */
const MAX_THREADS = 16;
/** A thread has this many pages at hand, so that it never idles while the main one writes a batch. */
const PAGES_PER_THREAD = 12;
/** A time limit within the thread would cost more than a smaller page does. */
const MIN_LIMITED_BYTES = 16 * 1024;
/** A thread that hangs on such a small page is ended from here. */
const STALL_MS = 15_000;
const THREAD_HEAP_MB = 2048;
/** Threads that each read one large or slow page. With two, one such page does not keep the next waiting. */
const MIN_SOLITARY_THREADS = 2;
const MAX_SOLITARY_THREADS = 4;

/** A thread costs about two seconds to load and warm up, so there must be more work ahead than that. */
const WORTHWHILE_MS = 4000;
const WINDOW_MS = 700;
const BUSY_SHARE = 0.3;

/** A larger page would hold up every other request, and could take the process's memory. */
const MAX_SHARED_BYTES = 4 * 1024 * 1024;
/** A slow page lowers that limit for its spider, but not below the size of ordinary pages. */
const ORDINARY_BYTES = 256 * 1024;
/** Sending a quicker page to a thread and back costs more than reading it here. */
const MIN_THREAD_PAGE_MS = 0.8;
/** The weight of the latest page in that average. */
const RECENCY = 0.02;

interface Reading {
  spider: Spider;
  spiderKey: number;
  router: Router;
  backlog(): number;
  /** What its pages have taken lately. */
  pageMs: number;
  /** A larger page is read in a thread of its own. */
  maxSharedBytes: number;
  /** Aborted when its pages are no longer wanted. */
  signal: AbortSignal | undefined;
}

interface Waiting {
  task: PageTask;
  resolve(page: ReadPage | Promise<ReadPage>): void;
}

const sizeOf = ({ job }: PageTask) => job.body.length + (job.rendering?.html?.length ?? 0);

function lostWithThread(error: unknown, { reply }: PageTask): ReadPage {
  const reason: Reason =
    codeOf(error) === "ERR_WORKER_OUT_OF_MEMORY"
      ? { code: "too_large", message: "reading the page took all of a thread's memory" }
      : { code: "extractor_error", message: messageOf(error) };
  return { next: "complete", result: { outcome: "failed", reason, reply } };
}

async function send(
  pool: Piscina,
  task: PageTask,
  reading: Reading,
  limit: ThreadTask["limit"],
): Promise<ReadPage | undefined> {
  const message: ThreadTask = { spiderKey: reading.spiderKey, task, limit, now: now() };
  // Piscina aborts a task by ending its thread, so only a page that has one to itself can be aborted.
  const options = { signal: limit === "full" ? (reading.signal ?? null) : null };
  const { page, ms }: ThreadAnswer =
    (await pool.run(message, options)) ?? (await pool.run({ ...message, recipe: reading.spider.recipe }, options));
  noteTime(reading, ms, 1);
  return page;
}

function noteTime(reading: Reading, ms: number, pages: number): void {
  reading.pageMs += (ms / pages - reading.pageMs) * (1 - (1 - RECENCY) ** pages);
}

export class PagePool {
  readonly #threads: number;
  readonly #heapMb: number;
  #isStarted = false;
  #shared: Piscina | undefined;
  /** Each of its threads takes one page at a time, so that a death there is that page's own. */
  #solitary: Promise<Piscina> | undefined;
  /** Not Piscina's own queue, which stands still once its last thread has died. */
  readonly #solitaryTurns: LimitFunction;
  readonly #solitaryThreads: number;
  #hasRead = false;
  #inThreads = 0;
  #spiders = 0;
  #window = { from: performance.now(), workMs: 0, pages: 0 };

  /** The main thread reads pages too, so by default there is one thread fewer than cores. */
  constructor(threads = Math.min(MAX_THREADS, availableParallelism() - 1), heapMb = THREAD_HEAP_MB) {
    this.#threads = threads;
    this.#heapMb = heapMb;
    this.#solitaryThreads = Math.min(Math.max(threads, MIN_SOLITARY_THREADS), MAX_SOLITARY_THREADS);
    this.#solitaryTurns = pLimit(this.#solitaryThreads);
  }

  /** `backlog` tells how many requests are waiting. */
  readerFor(spider: Spider, backlog: () => number, signal?: AbortSignal): PageReader {
    const reading = {
      spider,
      spiderKey: this.#spiders++,
      router: new Router(spider),
      backlog,
      pageMs: MIN_THREAD_PAGE_MS,
      maxSharedBytes: MAX_SHARED_BYTES,
      signal,
    };
    const waiting: Waiting[] = [];
    return (task) =>
      new Promise((resolve) => {
        if (waiting.push({ task, resolve }) === 1) setImmediate(() => this.#share(waiting, reading));
      });
  }

  async start(): Promise<void> {
    this.#isStarted = true;
    if (this.#threads === 0) return;
    const pool = await this.#create({
      minThreads: this.#threads,
      maxThreads: this.#threads,
      concurrentTasksPerWorker: PAGES_PER_THREAD,
    });
    await pool.run(undefined, { name: "ready" });
    this.#shared = pool;
  }

  /** Idle threads keep no process alive, so this is only for freeing their memory. */
  async close(): Promise<void> {
    await Promise.all([this.#shared?.destroy(), (await this.#solitary)?.destroy()]);
  }

  #share(waiting: Waiting[], reading: Reading): void {
    for (const entry of waiting.splice(0)) {
      if (reading.signal?.aborted) entry.resolve(lostWithThread(reading.signal.reason, entry.task));
      else if (sizeOf(entry.task) > reading.maxSharedBytes) entry.resolve(this.#alone(entry.task, reading));
      else waiting.push(entry);
    }
    const isWorthSending = reading.pageMs >= MIN_THREAD_PAGE_MS;
    while (this.#shared && isWorthSending && waiting.length > 0 && this.#inThreads < this.#threads * PAGES_PER_THREAD)
      this.#toThread(this.#shared, waiting.shift() as Waiting, reading);
    if (waiting.length === 0) return;
    const startedAt = performance.now();
    const pages = readBriefly(
      waiting.map(({ task }) => task),
      reading.spider,
      reading.router,
    );
    noteTime(reading, performance.now() - startedAt, pages.length);
    // The very first page is slow for loading code and the model, so it gets a second try.
    const settled = this.#hasRead || pages[0] ? pages.length : 0;
    this.#hasRead = true;
    for (const [index, { task, resolve }] of waiting.splice(0, settled).entries())
      resolve(pages[index] ?? this.#afterTimeout(task, reading));
    if (waiting.length > 0) setImmediate(() => this.#share(waiting, reading));
    if (!this.#isStarted) this.#weigh(startedAt, pages.length, reading);
  }

  /** A page that hangs or kills a thread takes the others there with it, so each of them then gets a try on its own. */
  #toThread(pool: Piscina, { task, resolve }: Waiting, reading: Reading): void {
    this.#inThreads++;
    const stall = setTimeout(() => this.#replace(pool), STALL_MS);
    const sent = send(pool, task, reading, sizeOf(task) < MIN_LIMITED_BYTES ? "none" : "brief").finally(() => {
      clearTimeout(stall);
      this.#inThreads--;
    });
    resolve(
      sent.then(
        (page) => page ?? this.#afterTimeout(task, reading),
        () => this.#alone(task, reading),
      ),
    );
  }

  /** A site with one slow page often has more, and each would hold up the others for as long again. */
  #afterTimeout(task: PageTask, reading: Reading): Promise<ReadPage> {
    reading.maxSharedBytes = Math.min(reading.maxSharedBytes, Math.max(sizeOf(task) / 2, ORDINARY_BYTES));
    return this.#alone(task, reading);
  }

  #replace(pool: Piscina): void {
    if (this.#shared !== pool) return;
    this.#shared = undefined;
    Promise.all([pool.destroy(), this.start()]).catch(() => {});
  }

  async #alone(task: PageTask, reading: Reading): Promise<ReadPage> {
    try {
      this.#solitary ??= this.#create({ minThreads: 0, maxThreads: this.#solitaryThreads, idleTimeout: 60_000 });
      const pool = await this.#solitary;
      return (await this.#solitaryTurns(() => send(pool, task, reading, "full"))) as ReadPage;
    } catch (error) {
      return lostWithThread(error, task);
    }
  }

  #weigh(startedAt: number, pages: number, { pageMs, backlog }: Reading): void {
    const [time, window] = [performance.now(), this.#window];
    window.workMs += time - startedAt;
    window.pages += pages;
    if (time - window.from < WINDOW_MS) return;
    this.#window = { from: time, workMs: 0, pages: 0 };
    // The first pages are slow for loading code and the model, which says nothing of the rest.
    const isBusy = window.pages > 5 && window.workMs > (time - window.from) * BUSY_SHARE;
    // If no thread can be had, the crawl goes on without.
    if (isBusy && pageMs >= MIN_THREAD_PAGE_MS && pageMs * backlog() > WORTHWHILE_MS) this.start().catch(() => {});
  }

  async #create(options: ConstructorParameters<typeof Piscina>[0]): Promise<Piscina> {
    const { Piscina } = await import("piscina");
    const pool = new Piscina({
      filename: packageFile("dist/crawl/page-thread.js"),
      resourceLimits: { maxOldGenerationSizeMb: this.#heapMb, maxYoungGenerationSizeMb: 48, stackSizeMb: 4 },
      recordTiming: false,
      ...options,
    });
    // Its tasks are rejected with the same error.
    pool.on("error", () => {});
    return pool;
  }
}
