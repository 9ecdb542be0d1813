// Decides which host may be sent a request now. What to ask of it is the frontier's business.
import { MAX_RETRY_AFTER_MS, MAX_TIMER_MS } from "../core/limits.ts";
import type { Throttle } from "../net/throttle.ts";
import type { Spider } from "../spider/spider.ts";
import type { Frontier, QueuedRequest } from "../store/frontier.ts";
import type { HostWatch } from "./host-watch.ts";

/** A host whose turns take longer than this is slow. */
const SLOW_MS = 1000;
/** The share of the slots that slow hosts must leave to the others. */
const RESERVED_SHARE = 0.25;

/** A long crawl claims more than it has slots for, which saves commits and barely changes the order. */
const CLAIMED_AHEAD_SHARE = 0.05;
const MAX_CLAIMED_AHEAD = 100;

interface Host {
  served: number;
  name: string;
  throttle: Throttle;
  watch: HostWatch;
  /** Its turns that are under way, oldest first. */
  turns: Set<{ since: number }>;
  lastTurnMs: number | undefined;
  /** Requests that were claimed together and have yet to get their turn. */
  claimed: QueuedRequest[];
  /** When its next waiting request is due. */
  dueAt: number;
  /** Counts `expect` calls, so that one made during a claim is not forgotten. */
  arrivals: number;
  /** A turn has it and has not sent yet, so the time of its next request is not known. */
  isHeld: boolean;
  /** Until then, its robots.txt may yet ask for a delay. */
  hasSent: boolean;
}

/** The right to send one request to a host. */
export interface Turn {
  request: QueuedRequest;
  host: string;
  throttle: Throttle;
  /** Starts the host's delay, and lets its next request be claimed. */
  sent(): void;
  /** Does only the latter, when the reply came from the cache. */
  release(): void;
}

export interface ScheduledTurn extends Turn {
  watch: HostWatch;
  /** Nothing more will be sent. */
  visited(): void;
  end(): void;
}

/** Whether the host has asked for a longer pause than a crawl waits. */
export function isPausedTooLong(throttle: Throttle, now: number): boolean {
  return throttle.pausedUntil - now > MAX_RETRY_AFTER_MS;
}

/** Whether a turn has the host to itself until it has sent its request. */
function mustHold({ hasSent, throttle, watch }: Host): boolean {
  return !watch.isGivenUp && (!hasSent || throttle.delayMs > 0 || watch.isDown);
}

function isSlow({ turns, lastTurnMs = 0 }: Host, now: number): boolean {
  return Math.max(lastTurnMs, now - (turns.values().next().value?.since ?? now)) > SLOW_MS;
}

/** Whether a page may need AJAX calls or later pages, whose times other shards cannot know. */
function sendsSeveral({ settings, callbacks }: Spider): boolean {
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
  readonly #sendsSeveral: boolean;
  readonly #hosts = new Map<string, Host>();
  /** The hosts that may have a waiting request, the least recently served first. */
  readonly #rota = new Set<Host>();
  readonly #busy = new Set<Host>();
  #active = 0;
  #timer: NodeJS.Timeout | undefined;

  constructor(options: SchedulerOptions) {
    this.#options = options;
    this.#perHost = options.spider.settings.CONCURRENT_REQUESTS_PER_DOMAIN;
    this.#sendsSeveral = sendsSeveral(options.spider);
    for (const host of options.frontier.waiting.keys()) this.expect(host);
  }

  get isDrained(): boolean {
    return this.#rota.size === 0;
  }

  /** Notes that the host has gained a waiting request. */
  expect(name: string): void {
    let host = this.#hosts.get(name);
    if (!host) {
      host = {
        name,
        served: 0,
        ...this.#options.meet(name),
        turns: new Set(),
        lastTurnMs: undefined,
        claimed: [],
        dueAt: 0,
        arrivals: 0,
        isHeld: false,
        hasSent: false,
      };
      this.#hosts.set(name, host);
    }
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
      const holds = mustHold(host);
      if (host.claimed.length === 0) await this.#claim(host, holds, wanted);
      const request = host.claimed.shift();
      if (request) return this.#turn(host, request, holds);
    }
    return undefined;
  }

  close(): void {
    clearTimeout(this.#timer);
  }

  async #claim(host: Host, holds: boolean, wanted: number): Promise<void> {
    const { arrivals, throttle } = host;
    const { slots, frontier } = this.#options;
    const free = Math.min(Math.floor((slots - this.#active) / this.#rota.size), this.#perHost - host.turns.size);
    // What a shard claims ahead, the others cannot take.
    const ahead = frontier.sharing ? 0 : Math.min(MAX_CLAIMED_AHEAD, Math.floor(host.served * CLAIMED_AHEAD_SHARE));
    host.isHeld = true;
    const {
      requests,
      nextAt,
      pausedUntil = 0,
    } = await frontier.claim({
      host: host.name,
      now: Date.now(),
      count: holds ? 1 : Math.max(1, Math.min(wanted, free + ahead)),
      maxActive: this.#perHost,
      holdMs: holds ? throttle.delayMs : undefined,
    });
    host.isHeld = false;
    host.claimed = requests;
    throttle.pauseUntil(pausedUntil);
    if (requests.length > 1) this.#options.wake();
    if (requests.length > 0 || host.arrivals !== arrivals) return;
    if (nextAt === undefined) this.#rota.delete(host);
    else host.dueAt = nextAt;
  }

  /** The last slots are for hosts that answer quickly, or have yet to be tried, as long as there are any. */
  #mayTakeReserve(host: Host, now: number, hasQuickHosts: () => boolean): boolean {
    const isTrusted = host.lastTurnMs !== undefined || host.turns.size === 0;
    return isSlow(host, now) ? !hasQuickHosts() : isTrusted || this.#hosts.size === 1;
  }

  #readyHost(): Host | undefined {
    const { slots, wake } = this.#options;
    const now = Date.now();
    const isTight = slots - this.#active <= slots * RESERVED_SHARE;
    let anyQuick: boolean | undefined;
    const hasQuickHosts = () => {
      anyQuick ??= [this.#busy, this.#rota].some((hosts) => [...hosts].some((host) => !isSlow(host, now)));
      return anyQuick;
    };
    let [best, soonest] = [undefined as Host | undefined, Number.POSITIVE_INFINITY];
    for (const host of this.#rota) {
      if (host.isHeld || host.watch.isAsking) continue;
      if (host.turns.size >= Math.min(this.#perHost, best?.turns.size ?? this.#perHost)) continue;
      // Such a host's requests are taken only to be put off to the next run.
      const isPutOff = host.watch.isGivenUp || isPausedTooLong(host.throttle, now);
      const readyAt = Math.max(host.dueAt, isPutOff ? 0 : host.throttle.readyAt);
      if (readyAt > now) soonest = Math.min(soonest, readyAt);
      else if (!isTight || this.#mayTakeReserve(host, now, hasQuickHosts)) best = host;
      if (best?.turns.size === 0) break;
    }
    if (best) return best;
    clearTimeout(this.#timer);
    if (Number.isFinite(soonest)) this.#timer = setTimeout(wake, Math.min(Math.ceil(soonest - now), MAX_TIMER_MS));
    return undefined;
  }

  #turn(host: Host, request: QueuedRequest, holds: boolean): ScheduledTurn {
    const {
      frontier: { sharing },
      wake,
      fail,
    } = this.#options;
    const { name, throttle } = host;
    const entry = { since: Date.now() };
    // An index of hundreds is read one sitemap at a time, and each one's pages go before the next.
    const isSitemap = request.extra?.kind === "sitemap";
    let [holdsHere, holdsEverywhere] = [holds || isSitemap, holds];
    host.turns.add(entry);
    host.served++;
    host.isHeld = holdsHere;
    this.#active++;
    this.#busy.add(host);
    this.#rota.delete(host);
    this.#rota.add(host);
    const pass = () => {
      if (holdsEverywhere) sharing?.pass(request, name, Math.max(0, throttle.readyAt - Date.now())).catch(fail);
      holdsEverywhere = false;
    };
    const letGo = () => {
      if (!holdsHere) return;
      holdsHere = false;
      host.isHeld = false;
      wake();
    };
    return {
      request,
      host: name,
      throttle,
      watch: host.watch,
      sent: () => {
        throttle.sent(Date.now());
        host.hasSent = true;
        if (!(this.#sendsSeveral && throttle.isStrict)) pass();
        letGo();
      },
      release() {
        pass();
        letGo();
      },
      visited() {
        host.lastTurnMs = Date.now() - entry.since;
        pass();
        if (!isSitemap) letGo();
      },
      end: () => {
        letGo();
        host.turns.delete(entry);
        if (host.turns.size === 0) this.#busy.delete(host);
        // In a fleet it may have been waiting for this slot.
        if (sharing) host.dueAt = 0;
        this.#active--;
        wake();
      },
    };
  }
}
