// One run of a crawl: hands the scheduler's turns to the pool, records each result, and decides when to stop.
import { setMaxListeners } from "node:events";
import { MAX_TIMER_MS } from "../core/limits.ts";
import type { Log } from "../core/log.ts";
import { MAX_TABS } from "../render/renderer.ts";
import type { Spider } from "../spider/spider.ts";
import type { Effects, Frontier, RequestResult, RunState } from "../store/store.ts";
import type { Fetcher } from "./fetcher.ts";
import { createPool, type Pool, type Task } from "./pool.ts";
import { Scheduler, type Turn } from "./scheduler.ts";
import type { Step } from "./steps.ts";
import { type CrawlCounts, type CrawlProgress, Tally } from "./tally.ts";
import { Visitor } from "./visitor.ts";

export interface RunnerOptions {
  spider: Spider;
  frontier: Frontier;
  fetcher: Fetcher;
  /** 0 means no limit, as for `timeoutSeconds`. */
  itemLimit: number;
  timeoutSeconds: number;
  signal?: AbortSignal | undefined;
  log: Log;
  onProgress?: ((progress: CrawlProgress) => void) | undefined;
}

const STATE_AFTER = {
  item_limit: "stopped",
  page_limit: "stopped",
  timeout: "interrupted",
  signal: "interrupted",
  error: "interrupted",
} as const;

export type StopReason = keyof typeof STATE_AFTER;

export interface RunResult extends CrawlCounts {
  /** `failed` if no page could be fetched. */
  state: Exclude<RunState, "running">;
  stop_reason: StopReason | null;
}

/** After Ctrl-C, requests in flight get this long to finish, so that they need not be repeated. */
const GRACE_MS = 2000;
const NOTABLE_PAUSE_MS = 1000;

export class Runner {
  readonly #options: RunnerOptions;
  readonly #pool: Pool;
  readonly #scheduler: Scheduler;
  readonly #visitor: Visitor;
  readonly #tally: Tally;
  readonly #inFlight = new AbortController();
  readonly #recordedPauses = new Map<string, number>();
  #lastRecord: Promise<void> = Promise.resolve();
  #stopReason: StopReason | undefined;
  #graceTimer: NodeJS.Timeout | undefined;
  #failure: unknown;
  #active = 0;
  #activeForItems = 0;
  #countedItems = 0;
  /** Pages that might have given an item and gave none that counts. */
  #misses = 0;

  constructor(options: RunnerOptions) {
    const { spider, frontier, fetcher, log } = options;
    this.#options = options;
    this.#visitor = new Visitor(spider, fetcher, log);
    this.#tally = new Tally([...frontier.waiting.values()].reduce((sum, count) => sum + count, 0));
    this.#scheduler = new Scheduler(frontier, spider.settings, () => this.#pool.wake());
    this.#pool = createPool(
      {
        hasTask: () => this.#hasRoom() && this.#scheduler.hasTurn(),
        nextTask: () => this.#nextTask().catch((error) => void this.#fail(error)),
        isFinished: () => this.#stopReason !== undefined || this.#scheduler.isDrained,
      },
      Math.min(spider.settings.CONCURRENT_REQUESTS, fetcher.usesBrowser ? MAX_TABS : Number.POSITIVE_INFINITY),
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
    await this.#pool.run().catch((error) => this.#fail(error));
    signal?.removeEventListener("abort", interrupt);
    clearTimeout(deadline);
    clearTimeout(this.#graceTimer);
    this.#scheduler.close();

    const reason = this.#stopReason ?? null;
    const hadWork = this.#tally.pages + this.#tally.outcomes.skipped > 0 || reason !== null;
    const fetchedNothing = hadWork && this.#tally.successes === 0 && reason !== "signal" && reason !== "error";
    const state = reason ? STATE_AFTER[reason] : "finished";
    // A run that was cut short must stay resumable, whatever its last invocation achieved.
    const recorded = fetchedNothing && state !== "interrupted" ? "failed" : state;
    this.#tally.removed = (await frontier.close(recorded, reason).catch((error) => this.#fail(error))) ?? 0;
    if (this.#failure !== undefined) throw this.#failure;
    return { state: fetchedNothing ? "failed" : state, stop_reason: reason, ...this.#tally.counts };
  }

  /** Near a limit, no more is requested than is likely to be needed. */
  #hasRoom(): boolean {
    const { itemLimit, spider } = this.#options;
    const pageLimit = spider.settings.CLOSESPIDER_PAGECOUNT;
    if (this.#stopReason || (pageLimit > 0 && this.#tally.pages + this.#active >= pageLimit)) return false;
    return itemLimit === 0 || this.#activeForItems < itemLimit - this.#countedItems + this.#misses;
  }

  async #nextTask(): Promise<Task | undefined> {
    const turn = this.#hasRoom() ? await this.#scheduler.nextTurn() : undefined;
    if (!turn) return undefined;
    const forItem = Number(turn.request.callback !== null);
    this.#active++;
    this.#activeForItems += forItem;
    const run = async () => {
      await this.#take(turn).catch((error) => this.#fail(error));
      this.#active--;
      this.#activeForItems -= forItem;
      turn.end();
    };
    return { url: turn.request.url, run };
  }

  /** A request that is given up stays claimed, and the next run takes it up again. */
  async #take(turn: Turn): Promise<void> {
    const { signal } = this.#inFlight;
    const step = await this.#visitor
      .visit(turn, signal)
      .catch((error) => (signal.aborted ? undefined : Promise.reject(error)));
    // One at a time, so that the item which reaches the limit is the last one stored.
    const recorded = this.#lastRecord.then(() => (step && !signal.aborted ? this.#record(turn, step) : undefined));
    this.#lastRecord = recorded.catch((error) => this.#fail(error));
    await this.#lastRecord;
  }

  async #record(turn: Turn, step: Step): Promise<void> {
    const { frontier, log } = this.#options;
    const { request, host } = turn;
    await this.#recordPause(turn);
    if (step.next === "retry") {
      log("debug", `${request.url}: ${step.reason.message}; will try again`);
      await frontier.release(request, step);
      this.#scheduler.expect(host);
    } else if (step.next === "redirect") {
      log("debug", `${request.url} redirects to ${step.target.url}`);
      this.#apply(await frontier.redirect(request, step.status, step.target, step.route));
    } else {
      const effects = await frontier.complete(request, step.result);
      this.#apply(effects, step.result);
      this.#report(request.url, step.result);
      this.#checkLimits(turn, effects);
    }
  }

  async #recordPause({ host, throttle: { pausedUntil } }: Turn): Promise<void> {
    const recorded = this.#recordedPauses.get(host) ?? 0;
    const now = Date.now();
    if (pausedUntil <= Math.max(recorded, now)) return;
    this.#recordedPauses.set(host, pausedUntil);
    if (recorded < now && pausedUntil - now >= NOTABLE_PAUSE_MS) {
      this.#options.log("info", `${host} asks for a pause of ${Math.round((pausedUntil - now) / 1000)} s.`);
    }
    await this.#options.frontier.pauseHost(host, pausedUntil);
  }

  #apply(effects: Effects, result?: RequestResult): void {
    for (const host of effects.hosts) this.#scheduler.expect(host);
    this.#tally.add(effects, result);
    this.#options.onProgress?.(this.#tally.progress);
  }

  #report(url: string, { outcome, reason, item }: RequestResult): void {
    const level = outcome === "failed" || outcome === "rejected" ? "error" : "debug";
    this.#options.log(level, `${outcome} ${url}${reason ? `: ${reason.message}` : item ? ` (${item.source})` : ""}`);
  }

  #checkLimits({ request }: Turn, effects: Effects): void {
    const { itemLimit, spider } = this.#options;
    const { CLOSESPIDER_PAGECOUNT, DELTAFETCH_ENABLED } = spider.settings;
    // Start pages and revisits must not use up a limit that is meant for what is new.
    const isOld =
      effects.item === "unchanged" && (request.extra?.revisit || (DELTAFETCH_ENABLED && request.depth === 0));
    if (effects.item && !isOld) this.#countedItems++;
    else if (request.callback !== null) this.#misses++;
    if (itemLimit > 0 && this.#countedItems >= itemLimit) this.#stop("item_limit");
    else if (CLOSESPIDER_PAGECOUNT > 0 && this.#tally.pages >= CLOSESPIDER_PAGECOUNT) this.#stop("page_limit");
  }

  #fail(error: unknown): void {
    this.#failure ??= error;
    this.#stop("error");
  }

  #stop(reason: StopReason, graceMs = 0): void {
    this.#stopReason ??= reason;
    if (graceMs > 0) this.#graceTimer ??= setTimeout(() => this.#inFlight.abort(), graceMs);
    else this.#inFlight.abort();
    this.#pool.wake();
  }
}
