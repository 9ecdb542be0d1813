// Decides where each page is read. A process that may block reads pages in its main thread while that is enough, and in
// others once it is not. Any other process, such as a server, reads them all in threads.
import { availableParallelism } from "node:os";
import { unlessAborted } from "../../core/abort.ts";
import { spareTheCompiler } from "../../core/compiler-settings.ts";
import { codeOf, messageOf, PageError } from "../../core/errors.ts";
import type { Reason } from "../../core/outcomes.ts";
import type { ChainResult } from "../../extract/chain.ts";
import type { DocumentJob, DocumentStep } from "../../extract/document/read-document.ts";
import { allFailed, type ExtractJob } from "../../extract/one-page.ts";
import { parcelOf, type SpiderParcel } from "../../spider/parcel.ts";
import { Router } from "../../spider/routing.ts";
import type { Spider } from "../../spider/spider.ts";
import type { PageTask } from "../pages/page-result.ts";
import { readBriefly } from "../pages/read-briefly.ts";
import { type PageReader, type ReadPage, readPage } from "../pages/read-page.ts";
import { SharedThreads, SolitaryThreads } from "./page-threads.ts";
import { doWork, type WorkInput, type WorkName, type WorkOutput } from "./page-work.ts";
import { MAX_SHARED_BYTES, SizeLimit } from "./size-limit.ts";

/** More than this would wait for the one thread that fetches and stores. */
const MAX_THREADS = 16;
const THREAD_HEAP_MB = 2048;

/** A thread costs about two seconds to load and warm up, so there must be more work ahead than that. */
const WORTHWHILE_MS = 4000;
/** The main thread counts as busy if reading pages took this share of a window of time. */
const BUSY_SHARE = 0.3;
const WINDOW_MS = 700;
/** The first pages are slow for loading code and the model, and say nothing of the rest, so a window lasts for this many. */
const MIN_WINDOW_PAGES = 6;

/** Setting a time limit within a thread would cost more than a smaller page does. */
const MIN_LIMITED_BYTES = 16 * 1024;
/** Sending a quicker page to a thread and back costs more than reading it here. */
const MIN_THREAD_PAGE_MS = 0.8;
/** With quicker pages, fetching and storing are most of the work, and their code runs best with V8's own settings. */
const HEAVY_PAGE_MS = 5;
/** The weight of the latest page in a spider's average time for a page. */
const RECENCY = 0.02;

export interface PoolOptions {
  /** Whether pages may be read in the main thread. Default: true. */
  mayBlock?: boolean | undefined;
  /** How many shared threads. Default: one for each core, less one if the main thread reads pages too. */
  threads?: number | undefined;
  heapMb?: number | undefined;
  /** For a server, whose requests come before its pages. */
  givesWay?: boolean | undefined;
}

/** The pages of one crawl, or of one series of probes. */
interface PageSeries {
  spider: Spider;
  router: Router;
  parcel: SpiderParcel;
  /** How many requests are waiting. */
  backlog(): number;
  /** What a page has taken lately. */
  pageMs: number;
  sizeLimit: SizeLimit;
  /** Fires when the pages are no longer wanted. */
  signal: AbortSignal | undefined;
}

interface WaitingPage {
  task: PageTask;
  resolve(page: ReadPage | Promise<ReadPage>): void;
}

const sizeOf = ({ job }: PageTask) => job.body.length + (job.rendering?.html?.length ?? 0);

function whyLost(error: unknown): Reason {
  if (error instanceof PageError) return error.reason;
  if (codeOf(error) === "ERR_WORKER_OUT_OF_MEMORY")
    return { code: "too_large", message: "reading the page took all of a thread's memory" };
  return { code: "extractor_error", message: messageOf(error) };
}

function lostPage(error: unknown, { reply }: PageTask): ReadPage {
  return { next: "complete", result: { outcome: "failed", reason: whyLost(error), reply } };
}

function noteTime(series: PageSeries, ms: number, pages: number): void {
  series.pageMs += (ms / pages - series.pageMs) * (1 - (1 - RECENCY) ** pages);
}

/** For a spider that no thread can build. Each page has a turn of the event loop to itself. */
function readerHere(spider: Spider, signal: AbortSignal | undefined): PageReader {
  const router = new Router(spider);
  let previous: Promise<unknown> = Promise.resolve();
  return (task) => {
    const page = previous
      .then(() => new Promise(setImmediate))
      .then(() => (signal?.aborted ? lostPage(signal.reason, task) : readPage(task, spider, router)));
    previous = page;
    return page;
  };
}

export class PagePool {
  readonly #mayBlock: boolean;
  /** Absent if the process is to have none. */
  readonly #shared: SharedThreads | undefined;
  readonly #solitary: SolitaryThreads;
  #hasReadHere = false;
  #window = { from: performance.now(), workMs: 0, pages: 0 };

  constructor({ mayBlock = true, threads, heapMb = THREAD_HEAP_MB, givesWay = false }: PoolOptions = {}) {
    const count = threads ?? Math.min(MAX_THREADS, availableParallelism() - Number(mayBlock));
    this.#mayBlock = mayBlock;
    this.#shared = count > 0 ? new SharedThreads(count, { heapMb, givesWay }) : undefined;
    this.#solitary = new SolitaryThreads(count, { heapMb, givesWay });
  }

  /** `backlog` tells how many requests are waiting. Once `signal` fires, every page fails at once. */
  readerFor(spider: Spider, backlog: () => number, signal?: AbortSignal): PageReader {
    const parcel = parcelOf(spider);
    if (!parcel) return readerHere(spider, signal);
    const series: PageSeries = {
      spider,
      router: new Router(spider),
      parcel,
      backlog,
      pageMs: MIN_THREAD_PAGE_MS,
      sizeLimit: new SizeLimit(),
      signal,
    };
    const waiting: WaitingPage[] = [];
    return (task) => {
      series.sizeLimit.notePage();
      if (!this.#mayBlock) return this.#inAnyThread(task, series);
      return new Promise((resolve) => {
        waiting.push({ task, resolve });
        if (waiting.length === 1) setImmediate(() => this.#shareOut(waiting, series));
      });
    };
  }

  /** One run of the chain on a page that is not part of a crawl. @throws the signal's reason */
  async extract(job: ExtractJob, spider: Spider, signal?: AbortSignal): Promise<ChainResult> {
    try {
      return await this.run("extract", job, spider, signal);
    } catch (error) {
      if (error instanceof PageError) return allFailed(spider, error.reason);
      throw error;
    }
  }

  /** One step of a reply towards its document. The shared threads start once pages queue. @throws as `run` does */
  async document(job: DocumentJob, spider: Spider, signal: AbortSignal): Promise<DocumentStep> {
    if (this.#solitary.isFull) this.#startIfPossible({ isHeavy: true });
    const parcel = parcelOf(spider);
    const size = job.reply.body.length + (job.rendering?.html?.length ?? 0);
    if (parcel && this.#shared?.isReady && size <= MAX_SHARED_BYTES) {
      const sent = this.#shared.run({ work: "documentBriefly", input: job, parcel }, signal);
      // The thread may have died of another page, so a page that fails there gets a try on its own.
      const answer = await unlessAborted(sent, signal).catch(() => undefined);
      if (answer?.output) return answer.output;
    }
    return this.run("document", job, spider, signal);
  }

  /** One piece of the work that page-work.ts lists. @throws PageError, or the signal's reason */
  async run<Name extends WorkName>(
    work: Name,
    input: WorkInput<Name>,
    spider: Spider,
    signal?: AbortSignal,
  ): Promise<WorkOutput<Name>> {
    signal?.throwIfAborted();
    const parcel = this.#mayBlock ? undefined : parcelOf(spider);
    if (!parcel) return doWork(work, input, spider, new Router(spider));
    try {
      return (await this.#solitary.run({ work, input, parcel }, signal)).output;
    } catch (error) {
      signal?.throwIfAborted();
      const { code, message } = whyLost(error);
      throw new PageError(code, message);
    }
  }

  /** Starts the shared threads now, rather than when they will pay. `isHeavy` says that reading pages is most of the work. */
  async start({ isHeavy } = { isHeavy: true }): Promise<void> {
    if (isHeavy) spareTheCompiler();
    await this.#shared?.start();
  }

  /** Idle threads keep no process alive, so this is only for freeing their memory. */
  async close(): Promise<void> {
    await Promise.all([this.#shared?.close(), this.#solitary.close()]);
  }

  /** A few pages are not worth the shared threads, which all start at once. */
  #inAnyThread(task: PageTask, series: PageSeries): Promise<ReadPage> {
    this.#startIfWorthwhile(series);
    const mayShare = this.#shared?.isReady && series.sizeLimit.allows(sizeOf(task));
    return this.#shared && mayShare ? this.#inShared(this.#shared, task, series) : this.#alone(task, series);
  }

  /** Gives the threads what they have room for, and reads here for a moment. The rest wait for the next turn. */
  #shareOut(waiting: WaitingPage[], series: PageSeries): void {
    for (const page of waiting.splice(0)) {
      const elsewhere = this.#sendAway(page.task, series);
      if (elsewhere) page.resolve(elsewhere);
      else waiting.push(page);
    }
    if (waiting.length > 0) this.#readHere(waiting, series);
    if (waiting.length > 0) setImmediate(() => this.#shareOut(waiting, series));
  }

  #sendAway(task: PageTask, series: PageSeries): ReadPage | Promise<ReadPage> | undefined {
    if (series.signal?.aborted) return lostPage(series.signal.reason, task);
    if (!series.sizeLimit.allows(sizeOf(task))) return this.#alone(task, series);
    const isWorthSending = series.pageMs >= MIN_THREAD_PAGE_MS;
    return this.#shared?.hasRoom && isWorthSending ? this.#inShared(this.#shared, task, series) : undefined;
  }

  /** Takes the pages that it settles out of `waiting`. */
  #readHere(waiting: WaitingPage[], series: PageSeries): void {
    const startedAt = performance.now();
    const tasks = waiting.map(({ task }) => task);
    const pages = readBriefly(tasks, series.spider, series.router);
    const ms = performance.now() - startedAt;
    noteTime(series, ms, pages.length);
    // The very first page is slow for loading code and the model, so it gets a second try.
    const getsSecondTry = !this.#hasReadHere && pages[0] === undefined;
    this.#hasReadHere = true;
    for (const [index, { task, resolve }] of waiting.splice(0, getsSecondTry ? 0 : pages.length).entries())
      resolve(pages[index] ?? this.#afterTimeout(task, series));
    if (this.#wasBusy(ms, pages.length)) this.#startIfWorthwhile(series);
  }

  async #inShared(threads: SharedThreads, task: PageTask, series: PageSeries): Promise<ReadPage> {
    const { parcel, signal } = series;
    // A plugin may hang on a page of any size.
    const needsLimit = sizeOf(task) >= MIN_LIMITED_BYTES || parcel.plugins.length > 0;
    const sent = threads.run({ work: needsLimit ? "readBriefly" : "readSmall", input: task, parcel }, signal);
    try {
      const answer = await (signal ? unlessAborted(sent, signal) : sent);
      if (!answer) return lostPage(signal?.reason, task);
      noteTime(series, answer.ms, 1);
      return answer.output ?? this.#afterTimeout(task, series);
    } catch {
      // The thread may have died of another page, so each of its pages gets a try on its own.
      return this.#alone(task, series);
    }
  }

  #afterTimeout(task: PageTask, series: PageSeries): Promise<ReadPage> {
    series.sizeLimit.noteSlow(sizeOf(task));
    return this.#alone(task, series);
  }

  async #alone(task: PageTask, series: PageSeries): Promise<ReadPage> {
    try {
      const order = { work: "read", input: task, parcel: series.parcel } as const;
      const { output, ms } = await this.#solitary.run(order, series.signal);
      noteTime(series, ms, 1);
      return output;
    } catch (error) {
      return lostPage(error, task);
    }
  }

  /** Counts the work in. It says yes only at the end of a window in which the main thread was busy. */
  #wasBusy(workMs: number, pages: number): boolean {
    const window = this.#window;
    window.workMs += workMs;
    window.pages += pages;
    const time = performance.now();
    if (time - window.from < WINDOW_MS || window.pages < MIN_WINDOW_PAGES) return false;
    this.#window = { from: time, workMs: 0, pages: 0 };
    return window.workMs > (time - window.from) * BUSY_SHARE;
  }

  #startIfWorthwhile({ pageMs, backlog }: PageSeries): void {
    const isWorthThreads = pageMs >= MIN_THREAD_PAGE_MS && pageMs * backlog() > WORTHWHILE_MS;
    if (isWorthThreads) this.#startIfPossible({ isHeavy: pageMs >= HEAVY_PAGE_MS });
  }

  /** If no shared thread can be had, the crawl goes on without. */
  #startIfPossible(work: { isHeavy: boolean }): void {
    this.start(work).catch(() => {});
  }
}
