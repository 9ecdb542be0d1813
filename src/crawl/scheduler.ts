// Decides which host may be sent a request now. What to ask of it is the frontier's business.
import { MAX_RETRY_AFTER_MS, MAX_TIMER_MS } from "../core/limits.ts";
import { Throttle } from "../net/throttle.ts";
import type { Spider } from "../spider/spider.ts";
import type { Frontier, QueuedRequest } from "../store/store.ts";

interface Host {
  name: string;
  throttle: Throttle;
  active: number;
  /** When its next waiting request is due. */
  dueAt: number;
  /** Counts `expect` calls, so that one made during a claim is not forgotten. */
  arrivals: number;
  /** A turn has it and has not sent yet, so the time of its next request is not known. */
  isHeld: boolean;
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
  end(): void;
}

/** Whether the host has asked for a longer pause than a crawl waits. */
export function isPausedTooLong(throttle: Throttle, now: number): boolean {
  return throttle.pausedUntil - now > MAX_RETRY_AFTER_MS;
}

export class Scheduler {
  readonly #frontier: Frontier;
  readonly #settings: Spider["settings"];
  readonly #wake: () => void;
  readonly #hosts = new Map<string, Host>();
  /** The hosts that may have a waiting request, the least recently served first. */
  readonly #rota = new Set<Host>();
  #timer: NodeJS.Timeout | undefined;

  /** `wake` is called when a turn may have become available. */
  constructor(frontier: Frontier, settings: Spider["settings"], wake: () => void) {
    this.#frontier = frontier;
    this.#settings = settings;
    this.#wake = wake;
    for (const host of frontier.waiting.keys()) this.expect(host);
  }

  get isDrained(): boolean {
    return this.#rota.size === 0;
  }

  /** Notes that the host has gained a waiting request. */
  expect(name: string): void {
    let host = this.#hosts.get(name);
    if (!host) {
      host = { name, throttle: new Throttle(this.#settings), active: 0, dueAt: 0, arrivals: 0, isHeld: false };
      host.throttle.pauseUntil(this.#frontier.pauses.get(name) ?? 0);
      this.#hosts.set(name, host);
    }
    host.dueAt = 0;
    host.arrivals++;
    this.#rota.add(host);
  }

  hasTurn(): boolean {
    return this.#readyHost() !== undefined;
  }

  async nextTurn(): Promise<Turn | undefined> {
    for (let host = this.#readyHost(); host; host = this.#readyHost()) {
      const { arrivals } = host;
      host.isHeld = true;
      const claim = await this.#frontier.claim(host.name, Date.now());
      if (claim.request) return this.#turn(host, claim.request);
      host.isHeld = false;
      if (host.arrivals !== arrivals) continue;
      if (claim.nextAt === undefined) this.#rota.delete(host);
      else host.dueAt = claim.nextAt;
    }
    return undefined;
  }

  close(): void {
    clearTimeout(this.#timer);
  }

  #readyHost(): Host | undefined {
    const now = Date.now();
    let soonest = Number.POSITIVE_INFINITY;
    for (const host of this.#rota) {
      if (host.isHeld || host.active >= this.#settings.CONCURRENT_REQUESTS_PER_DOMAIN) continue;
      // Such a host's requests are taken only to be put off to the next run.
      const readyAt = Math.max(host.dueAt, isPausedTooLong(host.throttle, now) ? 0 : host.throttle.readyAt);
      if (readyAt <= now) return host;
      soonest = Math.min(soonest, readyAt);
    }
    clearTimeout(this.#timer);
    if (Number.isFinite(soonest))
      this.#timer = setTimeout(this.#wake, Math.min(Math.ceil(soonest - now), MAX_TIMER_MS));
    return undefined;
  }

  #turn(host: Host, request: QueuedRequest): Turn {
    host.active++;
    this.#rota.delete(host);
    this.#rota.add(host);
    let holds = true;
    const letGo = () => {
      if (holds) host.isHeld = false;
      holds = false;
      this.#wake();
    };
    return {
      request,
      host: host.name,
      throttle: host.throttle,
      sent() {
        host.throttle.sent(Date.now());
        letGo();
      },
      release: letGo,
      end() {
        host.active--;
        letGo();
      },
    };
  }
}
