// Decides which host may be sent a request now. What to ask of it is the frontier's business.
import { MAX_TIMER_MS } from "../../core/limits.ts";
import type { Throttle } from "../../net/throttle.ts";
import type { Spider } from "../../spider/spider.ts";
import type { Frontier, QueuedRequest } from "../../store/frontier.ts";
import type { Turn } from "../visit/turn.ts";
import type { HostWatch } from "./host-watch.ts";
import { ScheduledHost, type TurnTiming } from "./scheduled-host.ts";

/** The share of the slots that slow hosts must leave to the others. */
const RESERVED_SHARE = 0.25;

/** A long crawl claims more than it has slots for, which saves commits and barely changes the order. */
const CLAIMED_AHEAD_SHARE = 0.05;
const MAX_CLAIMED_AHEAD = 100;

export interface ScheduledTurn extends Turn {
  watch: HostWatch;
  /** Nothing more will be sent. */
  onVisited(): void;
  /** Its step has been recorded, or given up, so its slot is free. */
  end(): void;
}

/** Whether a page may need AJAX calls or later pages, whose times other shards cannot know. */
function maySendSeveral({ settings, callbacks }: Spider): boolean {
  const directives = Object.values(callbacks).flatMap(({ extract }) => Object.values(extract));
  return (
    settings.NEXT_PAGE_SELECTOR !== undefined ||
    settings.PAGINATED_LISTINGS.length > 0 ||
    directives.some(({ kind }) => kind === "ajax")
  );
}

export interface SchedulerOptions {
  frontier: Frontier;
  spider: Spider;
  /** The most turns that may be under way. */
  slots: number;
  /** Called once for each host. */
  meet(host: string): { throttle: Throttle; watch: HostWatch };
  /** Called when a turn may have become available. */
  wake(): void;
  fail(error: unknown): void;
}

export class Scheduler {
  readonly #options: SchedulerOptions;
  readonly #perHost: number;
  readonly #maySendSeveral: boolean;
  readonly #hosts = new Map<string, ScheduledHost>();
  /** The hosts that may have a waiting request, the least recently served first. */
  readonly #rota = new Set<ScheduledHost>();
  /** The hosts that have a turn under way. */
  readonly #busy = new Set<ScheduledHost>();
  #activeTurns = 0;
  #alarm: NodeJS.Timeout | undefined;

  constructor(options: SchedulerOptions) {
    this.#options = options;
    this.#perHost = options.spider.settings.CONCURRENT_REQUESTS_PER_DOMAIN;
    this.#maySendSeveral = maySendSeveral(options.spider);
    for (const host of options.frontier.waiting.keys()) this.expect(host);
  }

  get isDrained(): boolean {
    return this.#rota.size === 0;
  }

  /** Notes that the host has gained a waiting request. */
  expect(name: string): void {
    const host = this.#hosts.get(name) ?? new ScheduledHost(this.#options.meet(name));
    this.#hosts.set(name, host);
    host.dueAt = 0;
    host.arrivals++;
    this.#rota.add(host);
  }

  /** Notes that the host has waiting requests, which need not be new. */
  notice(name: string): void {
    const host = this.#hosts.get(name);
    if (!host || !this.#rota.has(host)) this.expect(name);
  }

  hasTurn(): boolean {
    return this.#readyHost() !== undefined;
  }

  /** No more than `wanted` requests are claimed ahead. */
  async nextTurn(wanted: number): Promise<ScheduledTurn | undefined> {
    for (let host = this.#readyHost(); host; host = this.#readyHost()) {
      const isExclusive = host.needsExclusiveTurns;
      if (host.claimed.length === 0) await this.#claim(host, isExclusive, wanted);
      const request = host.claimed.shift();
      if (request) return this.#beginTurn(host, request, isExclusive);
    }
    return undefined;
  }

  close(): void {
    clearTimeout(this.#alarm);
  }

  /** The host's share of the free slots, and a few more. */
  #claimSize(host: ScheduledHost, wanted: number): number {
    const { slots, frontier } = this.#options;
    const share = Math.floor((slots - this.#activeTurns) / this.#rota.size);
    const free = Math.min(share, this.#perHost - host.turns.size);
    // What a shard claims ahead, the others cannot take.
    const ahead = frontier.sharing ? 0 : Math.min(MAX_CLAIMED_AHEAD, Math.floor(host.served * CLAIMED_AHEAD_SHARE));
    return Math.max(1, Math.min(wanted, free + ahead));
  }

  /** Takes the host's next requests from the frontier. If it has none, the host leaves the rota or waits until one is due. */
  async #claim(host: ScheduledHost, isExclusive: boolean, wanted: number): Promise<void> {
    const { throttle } = host;
    const arrivalsBefore = host.arrivals;
    host.isHeld = true;
    const { requests, nextAt, pausedUntil } = await this.#options.frontier.claim({
      host: throttle.host,
      now: Date.now(),
      count: isExclusive ? 1 : this.#claimSize(host, wanted),
      maxActive: this.#perHost,
      holdMs: isExclusive ? throttle.delayMs : undefined,
    });
    host.isHeld = false;
    host.claimed = requests;
    if (pausedUntil !== undefined) throttle.pace.noteStoredPause(pausedUntil);
    if (requests.length > 1) this.#options.wake();
    if (requests.length > 0 || host.arrivals !== arrivalsBefore) return;
    if (nextAt === undefined) this.#rota.delete(host);
    else host.dueAt = nextAt;
  }

  /**
   * Gives a test of whether a host may have one of the free slots. The last slots are for hosts that answer quickly, or have
   * yet to be tried, as long as there are any.
   */
  #slotTest(now: number): (host: ScheduledHost) => boolean {
    const { slots } = this.#options;
    if (slots - this.#activeTurns > slots * RESERVED_SHARE) return () => true;
    let hasQuickHosts: boolean | undefined;
    return (host) => {
      if (!host.isSlow(now)) return !host.isOnTrial || this.#hosts.size === 1;
      hasQuickHosts ??= [...this.#busy, ...this.#rota].some((other) => !other.isSlow(now));
      return !hasQuickHosts;
    };
  }

  /** Of the hosts that are ready, the first with the fewest turns under way. If none is, it sets an alarm for the next. */
  #readyHost(): ScheduledHost | undefined {
    const now = Date.now();
    const mayHaveSlot = this.#slotTest(now);
    let best: ScheduledHost | undefined;
    let soonest = Number.POSITIVE_INFINITY;
    for (const host of this.#rota) {
      if (!host.isAvailable || host.turns.size >= (best?.turns.size ?? this.#perHost)) continue;
      const { readyAt } = host;
      if (readyAt > now) soonest = Math.min(soonest, readyAt);
      else if (mayHaveSlot(host)) best = host;
      if (best?.turns.size === 0) break;
    }
    if (!best) this.#setAlarm(soonest - now);
    return best;
  }

  #setAlarm(ms: number): void {
    clearTimeout(this.#alarm);
    if (Number.isFinite(ms)) this.#alarm = setTimeout(this.#options.wake, Math.min(Math.ceil(ms), MAX_TIMER_MS));
  }

  /**
   * An exclusive turn holds its host twice: here, against this crawl's other turns, and in PostgreSQL, against
   * other processes. Each hold ends as soon as the time of the host's next request is known to those who wait for it.
   */
  #beginTurn(host: ScheduledHost, request: QueuedRequest, isExclusive: boolean): ScheduledTurn {
    const { frontier, wake, fail } = this.#options;
    const { throttle, watch } = host;
    // An index of hundreds is read one sitemap at a time, and each one's pages go before the next.
    const isSitemap = request.extra?.kind === "sitemap";
    let holdsHere = isExclusive || isSitemap;
    let holdsInFleet = isExclusive;
    const releaseHere = () => {
      if (!holdsHere) return;
      holdsHere = false;
      host.isHeld = false;
      wake();
    };
    const releaseInFleet = () => {
      if (!holdsInFleet) return;
      holdsInFleet = false;
      frontier.pass?.(request, throttle.host, throttle.delayLeftMs).catch(fail);
    };
    host.isHeld = holdsHere;
    const timing = this.#occupySlot(host);
    return {
      request,
      throttle,
      watch,
      onSent: () => {
        host.hasSent = true;
        const mayDelayMore = this.#maySendSeveral && throttle.isStrict;
        if (!mayDelayMore) releaseInFleet();
        releaseHere();
      },
      onCached() {
        releaseInFleet();
        releaseHere();
      },
      onVisited() {
        host.lastTurnMs = Date.now() - timing.since;
        releaseInFleet();
        if (!isSitemap) releaseHere();
      },
      end: () => {
        releaseHere();
        this.#freeSlot(host, timing);
      },
    };
  }

  #occupySlot(host: ScheduledHost): TurnTiming {
    const timing = { since: Date.now() };
    host.turns.add(timing);
    host.served++;
    this.#activeTurns++;
    this.#busy.add(host);
    // It goes to the end of the rota.
    this.#rota.delete(host);
    this.#rota.add(host);
    return timing;
  }

  #freeSlot(host: ScheduledHost, timing: TurnTiming): void {
    host.turns.delete(timing);
    if (host.turns.size === 0) this.#busy.delete(host);
    // In a fleet, the host's next request may have been waiting for this slot.
    if (this.#options.frontier.sharing) host.dueAt = 0;
    this.#activeTurns--;
    this.#options.wake();
  }
}
