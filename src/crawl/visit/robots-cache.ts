import { PageError } from "../../core/errors.ts";
import type { Log } from "../../core/log.ts";
import { hostOf } from "../../core/urls.ts";
import { fetchRobots } from "../../net/robots.ts";
import type { Robots } from "../../net/robots-rules.ts";
import type { Throttle } from "../../net/throttle.ts";
import type { Settings } from "../../spider/settings.ts";
import type { Fetcher } from "./fetcher.ts";
import { backoffMs, retriesOf } from "./retries.ts";

/** RFC 9309 lets a copy be used for a day. */
const KEPT_MS = 24 * 3600_000;
const FAILURE_KEPT_MS = 10 * 60_000;
/** A wait this long would look like a hang if nothing were said. */
const NOTABLE_DELAY_MS = 5000;

/** Each origin's robots.txt. Ask first while holding the host's turn, so that no other request overtakes it. */
export class RobotsCache {
  readonly #known = new Map<string, { answer: Robots | PageError; until: number }>();
  readonly #reading = new Map<string, Promise<Robots | PageError>>();
  readonly #fetcher: Fetcher;
  readonly #settings: Settings;
  readonly #log: Log;

  constructor(fetcher: Fetcher, settings: Settings, log: Log) {
    this.#fetcher = fetcher;
    this.#settings = settings;
    this.#log = log;
  }

  /** The rules, or why they cannot be had. */
  async of(origin: string, throttle: Throttle, signal: AbortSignal): Promise<Robots | PageError> {
    const known = this.#known.get(origin);
    if (known && Date.now() < known.until) return known.answer;
    const reading =
      this.#reading.get(origin) ?? this.#read(origin, throttle, signal).finally(() => this.#reading.delete(origin));
    this.#reading.set(origin, reading);
    return reading;
  }

  /** For when a host is back from an outage: a failure to read the file then no longer stands. */
  forgetFailure(origin: string): void {
    if (this.#known.get(origin)?.answer instanceof PageError) this.#known.delete(origin);
  }

  async #read(origin: string, throttle: Throttle, signal: AbortSignal): Promise<Robots | PageError> {
    const answer = await this.#fetch(origin, throttle, signal);
    const failed = answer instanceof PageError;
    // Neither a pause, which may be lifted, nor a plugin's failure says anything of the file.
    if (failed && (throttle.isPausedTooLong || answer.code === "plugin_error")) return answer;
    this.#known.set(origin, { answer, until: Date.now() + (failed ? FAILURE_KEPT_MS : KEPT_MS) });
    if (failed) return answer;
    throttle.crawlDelayMs = answer.crawlDelayMs;
    if (answer.crawlDelayMs >= NOTABLE_DELAY_MS)
      this.#log("info", `${origin}/robots.txt asks for ${answer.crawlDelayMs / 1000} s between requests.`);
    return answer;
  }

  async #fetch(origin: string, throttle: Throttle, signal: AbortSignal): Promise<Robots | PageError> {
    const get = async (url: string, firstBytes: number) => {
      const isOwn = this.#fetcher.net.isOwn(hostOf(new URL(url)));
      const reply = await this.#fetcher.client.get(url, {
        signal,
        firstBytes,
        staleAfterMs: KEPT_MS,
        withoutCookies: !isOwn,
        isPreliminary: true,
      });
      if (isOwn) throttle.obeyRetryAfter(reply);
      return reply;
    };
    for (let attempts = 0; ; attempts++) {
      try {
        return await fetchRobots(origin, this.#fetcher.net, get);
      } catch (error) {
        if (!(error instanceof PageError)) throw error;
        const mayRetry = error.transient && attempts < retriesOf(this.#settings) && !throttle.isPausedTooLong;
        if (!mayRetry) return error;
        throttle.pauseUntil(Date.now() + backoffMs(attempts));
      }
    }
  }
}
