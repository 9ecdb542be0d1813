// The frontier, as the crawler's request queue. A request leaves it with the scheduler's turn, and returns with its step.
import type { Frontier, Step } from "../../store/frontier.ts";
import type { CrawlerQueue } from "./crawler.ts";
import type { Recorder } from "./recorder.ts";
import type { ScheduledTurn, Scheduler } from "./scheduler.ts";

export interface FrontierRequest {
  turn: ScheduledTurn;
  /** Set by the handler. Without one the request stays claimed, and the next run takes it up again. */
  step: Step | undefined;
}

export interface QueueOptions {
  frontier: Frontier;
  scheduler: Scheduler;
  recorder: Recorder;
  isStopped(): boolean;
  fail(error: unknown): void;
}

const mayGiveItem = ({ request }: ScheduledTurn) => request.callback !== null;

export class FrontierQueue implements CrawlerQueue<FrontierRequest> {
  readonly #options: QueueOptions;
  #underWay = 0;
  #underWayForItems = 0;

  constructor(options: QueueOptions) {
    this.#options = options;
  }

  /** The requests that have been handed out and are not recorded yet. */
  get underWay(): number {
    return this.#underWay;
  }

  /** How many more requests may be handed out. Near a limit, that is no more than are likely to be needed. */
  get room(): number {
    const { frontier, recorder, isStopped } = this.#options;
    if (isStopped()) return 0;
    const { limits, progress } = frontier;
    const forPages = limits.pages - progress.pages - this.#underWay;
    // Each page that has given no item allows one more request, since further pages may give none either.
    const forItems = limits.items - progress.items - this.#underWayForItems + recorder.misses;
    return Math.min(
      limits.pages > 0 ? forPages : Number.POSITIVE_INFINITY,
      limits.items > 0 ? forItems : Number.POSITIVE_INFINITY,
    );
  }

  async isEmpty(): Promise<boolean> {
    return this.room <= 0 || !this.#options.scheduler.hasTurn();
  }

  /** Other shards may yet find requests for a shared frontier, so that one is finished only when it is stopped. */
  async isFinished(): Promise<boolean> {
    const { frontier, scheduler, isStopped } = this.#options;
    return isStopped() || (scheduler.isDrained && !frontier.sharing);
  }

  async fetchNextRequest(): Promise<FrontierRequest | null> {
    const { scheduler, fail } = this.#options;
    const { room } = this;
    const turn = room > 0 ? await scheduler.nextTurn(room).catch(fail) : undefined;
    if (!turn) return null;
    this.#underWay++;
    if (mayGiveItem(turn)) this.#underWayForItems++;
    return { turn, step: undefined };
  }

  /** A request keeps its slot until its step is committed, so the crawl cannot run ahead of the database. */
  async markRequestHandled({ turn, step }: FrontierRequest): Promise<void> {
    if (step) await this.#options.recorder.record({ request: turn.request, step });
    this.#underWay--;
    if (mayGiveItem(turn)) this.#underWayForItems--;
    turn.end();
  }
}
