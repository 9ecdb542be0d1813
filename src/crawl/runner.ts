// One run of a crawl: puts its parts together, and decides when to stop. Crawlee takes each request through three calls:
//
//   FrontierQueue.fetchNextRequest    the scheduler picks a host, and claims its next request: a turn
//   Runner.#handle                    the visitor checks, fetches and reads it: a step
//   FrontierQueue.markRequestHandled  the recorder commits that step, with the page's item and links
import { setMaxListeners } from "node:events";
import { unlessAborted } from "../core/abort.ts";
import { MAX_TIMER_MS } from "../core/limits.ts";
import type { Log } from "../core/log.ts";
import type { ReasonData } from "../core/outcomes.ts";
import { MAX_TABS } from "../render/shared-browser.ts";
import type { Spider } from "../spider/spider.ts";
import type { Frontier, RunEnd, Sharing, Step, StopReason } from "../store/frontier.ts";
import { limitReached, whyDrained } from "../store/run-progress.ts";
import type { CrawlCounts, CrawlProgress, ReasonCount } from "../store/tally.ts";
import { Crawler } from "./queue/crawler.ts";
import { FrontierQueue, type FrontierRequest } from "./queue/frontier-queue.ts";
import { HostWatch } from "./queue/host-watch.ts";
import { Recorder } from "./queue/recorder.ts";
import { type ScheduledTurn, Scheduler } from "./queue/scheduler.ts";
import { askAgain } from "./queue/witness.ts";
import type { PagePool } from "./threads/page-pool.ts";
import type { Fetcher } from "./visit/fetcher.ts";
import { Gatekeeper } from "./visit/gatekeeper.ts";
import { PauseKeeper } from "./visit/pause-keeper.ts";
import { Visitor } from "./visit/visitor.ts";
import { waitingHosts } from "./waiting-hosts.ts";

export interface RunnerOptions {
  spider: Spider;
  frontier: Frontier;
  fetcher: Fetcher;
  pages: PagePool;
  /** 0 means no limit. */
  timeoutSeconds: number;
  signal?: AbortSignal | undefined;
  log: Log;
  onProgress?: ((progress: CrawlProgress) => void) | undefined;
}

export interface RunResult extends CrawlCounts {
  /** `failed` if no page could be fetched. */
  state: RunEnd["state"];
  stop_reason: Exclude<StopReason, "cancelled"> | null;
}

/** After Ctrl-C, requests in flight get this long to finish, so that they need not be repeated. */
const GRACE_MS = 2000;

export class Runner {
  readonly #options: RunnerOptions;
  readonly #pauses: PauseKeeper;
  readonly #gatekeeper: Gatekeeper;
  readonly #visitor: Visitor;
  readonly #scheduler: Scheduler;
  readonly #recorder: Recorder;
  readonly #queue: FrontierQueue;
  readonly #crawler: Crawler<FrontierRequest>;
  /** Gives up the requests that are under way. */
  readonly #inFlight = new AbortController();
  /** `null` if a shared crawl has ended, for whatever reason. */
  #stopReason: RunResult["stop_reason"] | undefined;
  #graceTimer: NodeJS.Timeout | undefined;
  #failure: unknown;

  constructor(options: RunnerOptions) {
    const { spider, frontier, fetcher, pages, log, onProgress } = options;
    const { CONCURRENT_REQUESTS } = spider.settings;
    const slots = fetcher.usesBrowser ? Math.min(CONCURRENT_REQUESTS, MAX_TABS) : CONCURRENT_REQUESTS;
    const { signal } = this.#inFlight;
    setMaxListeners(0, signal);
    const fail = this.#fail;
    this.#options = options;

    this.#pauses = new PauseKeeper(fetcher.net.throttles, (host, until) => frontier.pauseHost(host, until), log);
    const shelf = frontier.sharing?.robots;
    this.#gatekeeper = new Gatekeeper({ spider, fetcher, pauses: this.#pauses, signal, log, shelf });
    const readPage = pages.readerFor(spider, () => this.#backlog, signal);
    this.#visitor = new Visitor({ spider, fetcher, gatekeeper: this.#gatekeeper, pages, readPage, signal, log });
    this.#scheduler = new Scheduler({
      frontier,
      spider,
      slots,
      meet: (host) => this.#meet(host),
      wake: () => this.#crawler.wake(),
      fail,
    });
    this.#recorder = new Recorder({
      frontier,
      // The other half keep the network and the threads busy meanwhile.
      batchSize: () => this.#queue.underWay / 2,
      signal,
      log,
      onQueued: (host) => this.#scheduler.expect(host),
      onProgress,
      onLimit: (reason) => this.#stop(reason),
      fail,
    });
    this.#queue = new FrontierQueue({
      frontier,
      scheduler: this.#scheduler,
      recorder: this.#recorder,
      isStopped: () => this.#stopReason !== undefined,
      fail,
    });
    this.#crawler = new Crawler({
      requestQueue: this.#queue,
      requestHandler: (request) => this.#handle(request).catch(fail),
      concurrency: slots,
    });
  }

  /** Closes the frontier. @throws ScrapaiError if the database refuses a write, after which the run can be resumed. */
  async run(): Promise<RunResult> {
    const { frontier } = this.#options;
    // A job's crawl may have been killed between reaching its limit and recording its end.
    const reached = limitReached(frontier.limits, frontier.progress);
    if (reached) this.#stop(reached);
    const stopWatching = this.#watchForStop();
    await Promise.all([
      this.#crawler.runUntilFinished().catch(this.#fail),
      frontier.sharing && this.#followShards(frontier.sharing).catch(this.#fail),
    ]);
    stopWatching();
    this.#scheduler.close();

    const reason = this.#stopReason ?? whyDrained(frontier.progress);
    const end = await frontier.close(reason).catch(this.#fail);
    if (!end || this.#failure !== undefined) throw this.#failure;
    const { tally } = this.#recorder;
    tally.removed += end.removed;
    tally.unconfirmed = end.unconfirmed;
    return { state: end.state, stop_reason: reason, ...tally.counts };
  }

  /** The data of a reason in the run's result, which is printed and so does not hold it. */
  dataOf(reason: ReasonCount): ReasonData | undefined {
    return this.#recorder.tally.dataOf(reason);
  }

  /** The keys of the spider's fields that were empty in every row. */
  get blankFields(): string[] {
    return this.#recorder.tally.blankFields.keysIn(this.#options.spider);
  }

  async #handle(request: FrontierRequest): Promise<void> {
    const { signal } = this.#inFlight;
    // A page that is being read cannot be stopped, but it need not be waited for.
    const step = await unlessAborted(this.#visit(request.turn), signal);
    request.turn.onVisited();
    if (!signal.aborted) request.step = step;
  }

  async #visit(turn: ScheduledTurn): Promise<Step> {
    const { request, throttle, watch } = turn;
    const putOff = await watch.stepIfDown(request);
    if (putOff) return putOff;
    const end = await this.#visitor.visit(turn);
    // The frontier may be closed by now.
    this.#inFlight.signal.throwIfAborted();
    await this.#pauses.keep(throttle);
    return watch.review(request, end);
  }

  /** The pages that are still to be read. A shard cannot know, but its worker lives long enough to make use of threads. */
  get #backlog(): number {
    if (this.#options.frontier.sharing) return Number.POSITIVE_INFINITY;
    return Math.min(this.#recorder.tally.progress.queued, this.#queue.room);
  }

  #meet(host: string) {
    const { spider, frontier, fetcher, log } = this.#options;
    const { signal } = this.#inFlight;
    const throttle = this.#pauses.throttleOf(host);
    const watch = new HostWatch({
      throttle,
      waitMs: spider.settings.HOST_DOWN_WAIT * 1000,
      log,
      ask: (witness) => askAgain(witness, fetcher, throttle, signal).finally(() => this.#pauses.keep(throttle)),
      borrowWitness: async () => frontier.sharing?.answeredPage?.(host),
      forgetRobotsFailure: (url) => this.#gatekeeper.forgetRobotsFailure(url),
    });
    return { throttle, watch };
  }

  /** Learns of the requests that other shards have found, and of the crawl's end. */
  async #followShards(sharing: Sharing): Promise<void> {
    for await (const hosts of waitingHosts(sharing, () => this.#stopReason !== undefined)) {
      for (const host of hosts) this.#scheduler.notice(host);
      this.#crawler.wake();
    }
    if (this.#stopReason === undefined) this.#stop(null);
  }

  /** Stops the run at the caller's signal, or at its timeout. It gives the function that ends this. */
  #watchForStop(): () => void {
    const { signal, timeoutSeconds } = this.#options;
    const timeoutMs = Math.min(timeoutSeconds * 1000, MAX_TIMER_MS);
    const deadline = timeoutMs > 0 ? setTimeout(() => this.#stop("timeout"), timeoutMs) : undefined;
    const interrupt = () => this.#stop("signal", GRACE_MS);
    signal?.addEventListener("abort", interrupt);
    if (signal?.aborted) interrupt();
    return () => {
      signal?.removeEventListener("abort", interrupt);
      clearTimeout(deadline);
      clearTimeout(this.#graceTimer);
    };
  }

  readonly #fail = (error: unknown): void => {
    this.#failure ??= error;
    this.#stop("error");
  };

  #stop(reason: RunResult["stop_reason"], graceMs = 0): void {
    this.#stopReason ??= reason;
    if (graceMs > 0) this.#graceTimer ??= setTimeout(() => this.#inFlight.abort(), graceMs);
    else this.#inFlight.abort();
    this.#crawler.wake();
  }
}
