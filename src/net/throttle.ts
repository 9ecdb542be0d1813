// When a spider may send a request to a host, which other work of the runtime may be using too.
//
// - A request keeps its own spider's delay after the host's last request, whoever sent that.
// - It starts only while the host has fewer requests under way than its own spider allows, whoever sent those.
// - Requests go in the order in which they became ready. So a quick spider cannot starve a slow one by never leaving a
//   long enough gap: with delays of 0.1 s and 2 s, the two take turns, and each sends a request every 2.1 s.
// - A pause that the host asks of one spider holds for all.
import { PageError } from "../core/errors.ts";
import { MAX_RETRY_AFTER_MS } from "../core/limits.ts";
import type { Spider } from "../spider/spider.ts";
import type { HostPace, HostPaces } from "./host-paces.ts";
import { pauseReason } from "./pause-words.ts";
import { isSuccess, type Reply, retryAfterMs } from "./reply.ts";
import { sleep } from "./waiting.ts";

/** A request that waits looks this often whether the host's pause has been lifted or lengthened. */
const LOOK_AGAIN_MS = 500;

/** One host, for one piece of work. Times are in milliseconds since 1970. */
export class Throttle {
  readonly host: string;
  readonly #settings: Spider["settings"];
  readonly #paces: HostPaces;
  readonly #random: () => number;
  /** From its own reading of robots.txt, which may have a group for this spider's user agent. */
  #ownCrawlDelayMs: number | undefined;
  /** Auto-throttle's delay. It is only a guess until the host has answered. */
  #adaptiveMs: number;
  #hasAnswer = false;
  /** For `RANDOMIZE_DOWNLOAD_DELAY`. */
  #factor = 1;
  #ownLastSentAt = Number.NEGATIVE_INFINITY;
  #heldUntil = 0;

  constructor(host: string, settings: Spider["settings"], paces: HostPaces, random: () => number = Math.random) {
    this.host = host;
    this.#settings = settings;
    this.#paces = paces;
    this.#random = random;
    this.#adaptiveMs = settings.AUTOTHROTTLE_ENABLED ? settings.AUTOTHROTTLE_START_DELAY * 1000 : 0;
  }

  get pace(): HostPace {
    return this.#paces.of(this.host);
  }

  /** `Crawl-delay`, which no delay setting shortens. Until this work has read robots.txt, it goes by others' reading. */
  get crawlDelayMs(): number {
    if (!this.#settings.ROBOTSTXT_OBEY) return 0;
    return this.#ownCrawlDelayMs ?? this.pace.crawlDelayMs;
  }

  set crawlDelayMs(ms: number) {
    this.#ownCrawlDelayMs = ms;
    this.pace.crawlDelayMs = ms;
  }

  /** The gap that the spider or the site demands, as opposed to the one that auto-throttle suggests. */
  get demandedDelayMs(): number {
    return Math.max(this.#settings.DOWNLOAD_DELAY * 1000, this.crawlDelayMs);
  }

  get delayMs(): number {
    return Math.max(this.#adaptiveMs, this.demandedDelayMs);
  }

  get isStrict(): boolean {
    return this.demandedDelayMs > 0;
  }

  get pausedUntil(): number {
    return this.pace.pausedUntil;
  }

  /** Whether the host has asked for a longer pause than a crawl waits. */
  get isPausedTooLong(): boolean {
    return this.pausedUntil - Date.now() > MAX_RETRY_AFTER_MS;
  }

  /** When this work's next page is due, if it has the host to itself. From then on it is worth calling `awaitTurn`. */
  get readyAt(): number {
    return Math.max(this.pausedUntil, this.#delayEndsAt);
  }

  /** How long others should leave the host alone after this work's last page. A pause is no part of it, since that may be lifted. */
  get delayLeftMs(): number {
    return Math.max(0, this.#delayEndsAt - Date.now());
  }

  /** Waits for `readyAt`, unless the host's pause is too long to wait for. @throws the signal's reason */
  async whenReady(signal: AbortSignal): Promise<void> {
    while (this.readyAt > Date.now() && !this.isPausedTooLong)
      await sleep(Math.min(this.readyAt - Date.now(), LOOK_AGAIN_MS), signal);
  }

  /** Does the work as one of the host's concurrent requests. @throws the signal's reason */
  async withConnection<T>(signal: AbortSignal | undefined, work: () => Promise<T>): Promise<T> {
    const { connections } = this.pace;
    await connections.enter(this.#settings.CONCURRENT_REQUESTS_PER_DOMAIN, signal);
    try {
      return await work();
    } finally {
      connections.leave();
    }
  }

  /**
   * Waits until a request may be sent, and gives the function to call, once, when it has been. Until that call nobody else
   * gets a turn.
   * @throws PageError if the host's pause is too long to wait for, or the signal's reason
   */
  async awaitTurn(signal: AbortSignal | undefined): Promise<() => void> {
    const { pace } = this;
    await pace.departures.enter(1, signal);
    try {
      while (this.#waitMs > 0) {
        if (this.isPausedTooLong) throw PageError.from(pauseReason(this.host, this.pausedUntil));
        await sleep(Math.min(this.#waitMs, LOOK_AGAIN_MS), signal);
      }
    } catch (error) {
      pace.departures.leave();
      throw error;
    }
    return () => {
      const now = Date.now();
      this.startDelay(now);
      pace.noteRequest(this, now, this.#nextGapMs);
      pace.departures.leave();
    };
  }

  /** Counts the delay before this work's next page from `now`. */
  startDelay(now: number): void {
    this.#ownLastSentAt = now;
    if (this.#settings.RANDOMIZE_DOWNLOAD_DELAY) this.#factor = 0.5 + this.#random();
  }

  /** For a pause that the host has asked for. */
  pauseUntil(time: number): void {
    this.pace.pauseUntil(time);
  }

  obeyRetryAfter(reply: Reply): void {
    const now = Date.now();
    const pauseMs = retryAfterMs(reply, now);
    if (pauseMs !== undefined) this.pauseUntil(now + pauseMs);
  }

  /** For a wait of our own choosing, which is neither stored nor shared. */
  holdUntil(time: number): void {
    this.#heldUntil = Math.max(this.#heldUntil, time);
  }

  /** Slows down at once and speeds up by halves. Error pages are quick to make, so they never speed it up. */
  answered(status: number, latencyMs: number): void {
    const { AUTOTHROTTLE_ENABLED, AUTOTHROTTLE_TARGET_CONCURRENCY, AUTOTHROTTLE_MAX_DELAY } = this.#settings;
    if (!AUTOTHROTTLE_ENABLED) return;
    this.#hasAnswer = true;
    const target = latencyMs / AUTOTHROTTLE_TARGET_CONCURRENCY;
    const next = Math.min(Math.max(target, (this.#adaptiveMs + target) / 2), AUTOTHROTTLE_MAX_DELAY * 1000);
    if (isSuccess(status) || next > this.#adaptiveMs) this.#adaptiveMs = next;
  }

  get #delayEndsAt(): number {
    return Math.max(this.#heldUntil, this.#ownLastSentAt + this.#nextGapMs);
  }

  get #nextGapMs(): number {
    const spidersDelayMs = Math.max(this.#adaptiveMs, this.#settings.DOWNLOAD_DELAY * 1000) * this.#factor;
    return Math.max(spidersDelayMs, this.crawlDelayMs);
  }

  /**
   * A delay that was asked for holds before every request. Auto-throttle spaces only this work's pages, by `readyAt`, and
   * not the further requests of one page. So here it counts only after another's request, and only once it is more than a guess.
   */
  get #waitMs(): number {
    const { sentAt, sender } = this.pace.lastRequest;
    const keepsGap = this.isStrict || (sender !== this && this.#hasAnswer);
    return Math.max(this.pausedUntil, keepsGap ? sentAt + this.#nextGapMs : 0) - Date.now();
  }
}

/** The throttles of one piece of work, such as a crawl. */
export class Throttles {
  readonly #settings: Spider["settings"];
  readonly #paces: HostPaces;
  readonly #byHost = new Map<string, Throttle>();

  constructor(settings: Spider["settings"], paces: HostPaces) {
    this.#settings = settings;
    this.#paces = paces;
  }

  /** `host` is `URL.host`, with its port. */
  of(host: string): Throttle {
    const throttle = this.#byHost.get(host) ?? new Throttle(host, this.#settings, this.#paces);
    this.#byHost.set(host, throttle);
    return throttle;
  }
}
