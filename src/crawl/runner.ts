// One run of a crawl: hands the scheduler's turns to the pool, records each result, and decides when to stop.
import { setMaxListeners } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { unlessAborted } from "../core/abort.ts";
import { MAX_TIMER_MS } from "../core/limits.ts";
import type { Log, LogLevel } from "../core/log.ts";
import type { ReasonData } from "../core/outcomes.ts";
import { MAX_TABS } from "../render/shared-browser.ts";
import type { Spider } from "../spider/spider.ts";
import type {
  Effects,
  Frontier,
  RequestResult,
  RunEnd,
  Sharing,
  Step,
  StopReason,
  Visited,
} from "../store/frontier.ts";
import { limitReached, whyDrained } from "../store/run-progress.ts";
import { BatchWriter } from "./batch-writer.ts";
import type { Fetcher } from "./fetcher.ts";
import { Gatekeeper } from "./gatekeeper.ts";
import { HostWatch } from "./host-watch.ts";
import type { PagePool } from "./page-pool.ts";
import { PauseKeeper } from "./pause-keeper.ts";
import { createPool, type Pool } from "./pool.ts";
import { type ScheduledTurn, Scheduler } from "./scheduler.ts";
import { type CrawlCounts, type CrawlProgress, type ReasonCount, Tally } from "./tally.ts";
import { Visitor } from "./visitor.ts";
import { askAgain } from "./witness.ts";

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
const POLL_MS = 250;
const MAX_POLL_MS = 1500;

/** Every site has dead links, and the summary counts them. A dead start page is the spider's fault. */
function levelOf({ outcome, reason, reply }: RequestResult, isStart: boolean): LogLevel {
  const isDeadLink = reply?.status === 404 || reply?.status === 410 || reason?.code === "soft_404";
  if (isDeadLink && !isStart) return "debug";
  return outcome === "failed" || outcome === "rejected" ? "error" : "debug";
}

export class Runner {
  readonly #options: RunnerOptions;
  readonly #pool: Pool;
  readonly #scheduler: Scheduler;
  readonly #pauses: PauseKeeper;
  readonly #gatekeeper: Gatekeeper;
  readonly #visitor: Visitor;
  readonly #tally: Tally;
  readonly #writer = new BatchWriter<Visited>(
    (batch) => this.#record(batch).catch((error) => this.#fail(error)),
    // The other half keep the network and the threads busy meanwhile.
    () => this.#active / 2,
  );
  readonly #inFlight = new AbortController();
  /** `null` if a shared crawl has ended, for whatever reason. */
  #stopReason: RunResult["stop_reason"] | undefined;
  #graceTimer: NodeJS.Timeout | undefined;
  #failure: unknown;
  #active = 0;
  #activeForItems = 0;
  /** Pages that might have given an item and gave none that counts. */
  #misses = 0;

  constructor(options: RunnerOptions) {
    const { spider, frontier, fetcher, pages, log } = options;
    const slots = Math.min(
      spider.settings.CONCURRENT_REQUESTS,
      fetcher.usesBrowser ? MAX_TABS : Number.POSITIVE_INFINITY,
    );
    this.#options = options;
    this.#tally = new Tally([...frontier.waiting.values()].reduce((sum, count) => sum + count, 0));
    // A shard does not know how much is waiting, but its worker lives long enough to make use of threads.
    const backlog = () =>
      frontier.sharing ? Number.POSITIVE_INFINITY : Math.min(this.#tally.progress.queued, this.#room());
    const { signal } = this.#inFlight;
    this.#pauses = new PauseKeeper(fetcher.net.throttles, (host, until) => frontier.pauseHost(host, until), log);
    this.#gatekeeper = new Gatekeeper({ spider, fetcher, pauses: this.#pauses, signal, log });
    const readPage = pages.readerFor(spider, backlog, signal);
    this.#visitor = new Visitor({ spider, fetcher, gatekeeper: this.#gatekeeper, pages, readPage, signal, log });
    this.#scheduler = new Scheduler({
      frontier,
      spider,
      slots,
      meet: (host) => this.#meet(host),
      wake: () => this.#pool.wake(),
      fail: (error) => this.#fail(error),
    });
    this.#pool = createPool(
      {
        hasTask: () => this.#room() > 0 && this.#scheduler.hasTurn(),
        runTask: () => this.#runTask().catch((error) => this.#fail(error)),
        isFinished: () => this.#stopReason !== undefined || (this.#scheduler.isDrained && !frontier.sharing),
      },
      slots,
    );
    setMaxListeners(0, this.#inFlight.signal);
  }

  /** Closes the frontier. @throws ScrapaiError if the database refuses a write, after which the run can be resumed. */
  async run(): Promise<RunResult> {
    const { frontier, signal, timeoutSeconds } = this.#options;
    const interrupt = () => this.#stop("signal", GRACE_MS);
    const deadline =
      timeoutSeconds > 0
        ? setTimeout(() => this.#stop("timeout"), Math.min(timeoutSeconds * 1000, MAX_TIMER_MS))
        : undefined;
    signal?.addEventListener("abort", interrupt);
    if (signal?.aborted) interrupt();
    const works = [this.#pool.run(), frontier.sharing && this.#follow(frontier.sharing)];
    await Promise.all(works.map((work) => work?.catch((error) => this.#fail(error))));
    signal?.removeEventListener("abort", interrupt);
    clearTimeout(deadline);
    clearTimeout(this.#graceTimer);
    this.#scheduler.close();

    const reason = this.#stopReason ?? whyDrained(frontier.progress);
    const end = await frontier.close(reason).catch((error) => this.#fail(error));
    if (!end || this.#failure !== undefined) throw this.#failure;
    this.#tally.removed = end.removed;
    return { state: end.state, stop_reason: reason, ...this.#tally.counts };
  }

  /** The data of a reason in the run's result, which is printed and so does not hold it. */
  dataOf(reason: ReasonCount): ReasonData | undefined {
    return this.#tally.dataOf(reason);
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
  async #follow(sharing: Sharing): Promise<void> {
    while (this.#stopReason === undefined) {
      const { hosts, isOver } = await sharing.poll();
      if (isOver) return this.#stop(null);
      for (const host of hosts) this.#scheduler.notice(host);
      this.#pool.wake();
      // Listing thousands of hosts takes a while, in which no shard can write.
      await sleep(Math.min(POLL_MS + hosts.length, MAX_POLL_MS));
    }
  }

  /** Near a limit, no more is requested than is likely to be needed. */
  #room(): number {
    const { limits, progress } = this.#options.frontier;
    if (this.#stopReason !== undefined) return 0;
    return Math.min(
      limits.pages > 0 ? limits.pages - progress.pages - this.#active : Number.POSITIVE_INFINITY,
      limits.items > 0 ? limits.items - progress.items + this.#misses - this.#activeForItems : Number.POSITIVE_INFINITY,
    );
  }

  async #runTask(): Promise<void> {
    const turn = this.#room() > 0 ? await this.#scheduler.nextTurn(this.#room()) : undefined;
    if (!turn) return;
    const forItem = Number(turn.request.callback !== null);
    this.#active++;
    this.#activeForItems += forItem;
    await this.#take(turn).catch((error) => this.#fail(error));
    this.#active--;
    this.#activeForItems -= forItem;
    turn.end();
  }

  /** A request that is given up stays claimed, and the next run takes it up again. */
  async #take(turn: ScheduledTurn): Promise<void> {
    const { signal } = this.#inFlight;
    // A page that is being read cannot be stopped, but it need not be waited for.
    const step = await unlessAborted(this.#visit(turn), signal);
    turn.onVisited();
    if (!step || signal.aborted) return;
    await this.#writer.add({ request: turn.request, step });
  }

  async #visit(turn: ScheduledTurn): Promise<Step> {
    const { request, throttle, watch } = turn;
    const putOff = await watch.stepIfDown(request);
    if (putOff) return putOff;
    const end = await this.#visitor.visit(turn);
    this.#inFlight.signal.throwIfAborted();
    await this.#pauses.keep(throttle);
    return watch.review(request, end);
  }

  async #record(batch: Visited[]): Promise<void> {
    const { frontier, onProgress } = this.#options;
    if (this.#inFlight.signal.aborted) return;
    for (const [index, effects] of (await frontier.record(batch)).entries()) {
      if (!effects) continue;
      this.#apply(batch[index] as Visited, effects);
      onProgress?.(this.#tally.progress);
    }
    const reason = limitReached(frontier.limits, frontier.progress);
    if (reason) this.#stop(reason);
  }

  #apply({ request, step }: Visited, effects: Effects): void {
    const { url, callback, depth, extra } = request;
    const { log } = this.#options;
    for (const host of effects.hosts) this.#scheduler.expect(host);
    this.#tally.add(effects, step.next === "complete" ? step.result : undefined);
    if (step.next === "retry") log("debug", `${url}: ${step.reason.message}; will try again`);
    else if (step.next === "redirect") log("debug", `${url} redirects to ${step.target.url}`);
    else {
      const { outcome, reason, item } = step.result;
      log(
        levelOf(step.result, depth === 0 && extra?.source !== "template"),
        `${outcome} ${url}${reason ? `: ${reason.message}` : item ? ` (${item.source})` : ""}`,
      );
      if (callback !== null && !effects.isCounted) this.#misses++;
    }
  }

  #fail(error: unknown): void {
    this.#failure ??= error;
    this.#stop("error");
  }

  #stop(reason: RunResult["stop_reason"], graceMs = 0): void {
    this.#stopReason ??= reason;
    if (graceMs > 0) this.#graceTimer ??= setTimeout(() => this.#inFlight.abort(), graceMs);
    else this.#inFlight.abort();
    this.#pool.wake();
  }
}
