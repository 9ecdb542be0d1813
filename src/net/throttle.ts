import { MAX_PAUSE_MS } from "../core/limits.ts";
import type { Spider } from "../spider/spider.ts";
import { isSuccess } from "./reply.ts";

/** When one host may get its next request. Times are passed in, in milliseconds. */
export class Throttle {
  /** `Crawl-delay`, which no setting shortens. */
  crawlDelayMs = 0;
  readonly #settings: Spider["settings"];
  readonly #random: () => number;
  #adaptiveMs: number;
  #factor = 1;
  #lastSentAt = Number.NEGATIVE_INFINITY;
  #pausedUntil = 0;
  #heldUntil = 0;

  constructor(settings: Spider["settings"], random: () => number = Math.random) {
    this.#settings = settings;
    this.#random = random;
    this.#adaptiveMs = settings.AUTOTHROTTLE_ENABLED ? settings.AUTOTHROTTLE_START_DELAY * 1000 : 0;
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
    return this.#pausedUntil;
  }

  get readyAt(): number {
    const delay = Math.max(this.#adaptiveMs, this.#settings.DOWNLOAD_DELAY * 1000) * this.#factor;
    return Math.max(this.#pausedUntil, this.#heldUntil, this.#lastSentAt + Math.max(delay, this.crawlDelayMs));
  }

  sent(now: number): void {
    this.#lastSentAt = now;
    if (this.#settings.RANDOMIZE_DOWNLOAD_DELAY) this.#factor = 0.5 + this.#random();
  }

  /** For a pause that the host has asked for. */
  pauseUntil(time: number, now = Date.now()): void {
    this.#pausedUntil = Math.max(this.#pausedUntil, Math.min(time, now + MAX_PAUSE_MS));
  }

  /** For a wait of our own choosing, which is not stored. */
  holdUntil(time: number): void {
    this.#heldUntil = Math.max(this.#heldUntil, time);
  }

  /** Slows down at once and speeds up by halves. Error pages are quick to make, so they never speed it up. */
  answered(status: number, latencyMs: number): void {
    const { AUTOTHROTTLE_ENABLED, AUTOTHROTTLE_TARGET_CONCURRENCY, AUTOTHROTTLE_MAX_DELAY } = this.#settings;
    if (!AUTOTHROTTLE_ENABLED) return;
    const target = latencyMs / AUTOTHROTTLE_TARGET_CONCURRENCY;
    const next = Math.min(Math.max(target, (this.#adaptiveMs + target) / 2), AUTOTHROTTLE_MAX_DELAY * 1000);
    if (isSuccess(status) || next > this.#adaptiveMs) this.#adaptiveMs = next;
  }
}
