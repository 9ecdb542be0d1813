import { createHash } from "node:crypto";
import { PageError } from "../../core/errors.ts";
import type { Log } from "../../core/log.ts";
import { hostOf } from "../../core/urls.ts";
import type { NetOptions } from "../../net/options.ts";
import { fetchRobots, isUnavailable } from "../../net/robots.ts";
import { parseRobots, type Robots } from "../../net/robots-rules.ts";
import type { Throttle } from "../../net/throttle.ts";
import type { Settings } from "../../spider/settings.ts";
import type { RobotsShelf } from "../../store/frontier.ts";
import type { Fetcher } from "./fetcher.ts";
import { backoffMs, retriesOf } from "./retries.ts";

/** RFC 9309 lets a copy be used for a day. */
const KEPT_MS = 24 * 3600_000;
const FAILURE_KEPT_MS = 10 * 60_000;
/** A wait this long would look like a hang if nothing were said. */
const NOTABLE_DELAY_MS = 5000;

/** The file or why it cannot be had, and until when that stands. */
interface Outcome {
  file: Buffer | PageError;
  until: number;
}

function outcomeOf(file: Buffer | PageError, ageMs = 0): Outcome {
  return { file, until: Date.now() - ageMs + (file instanceof PageError ? FAILURE_KEPT_MS : KEPT_MS) };
}

/** Any other failure, such as a refused connection, may be this machine's alone. */
function isSitesOwn({ code, reason }: PageError): boolean {
  return code === "robots_unavailable" && isUnavailable(reason.data?.status ?? 0);
}

/**
 * Each worker has its own proxy and its own copy of a login, and a site may answer those differently. The proxy's password is
 * left out, since it could be guessed from the hash.
 */
function shelfKey(origin: string, { proxy, login, caller }: NetOptions): string {
  const asker = [proxy?.origin, proxy?.exempt, login?.cookies, caller];
  return createHash("sha256")
    .update(JSON.stringify([origin, asker]))
    .digest("hex");
}

/** Each origin's robots.txt. Ask first while holding the host's turn, so that no other request overtakes it. */
export class RobotsCache {
  readonly #known = new Map<string, { answer: Robots | PageError; until: number }>();
  readonly #reading = new Map<string, Promise<Robots | PageError>>();
  readonly #fetcher: Fetcher;
  readonly #settings: Settings;
  readonly #log: Log;
  readonly #shelf: RobotsShelf | undefined;

  /** With a `shelf`, it takes what another shard has fetched, and leaves there what it fetches itself. */
  constructor(fetcher: Fetcher, settings: Settings, log: Log, shelf?: RobotsShelf) {
    this.#fetcher = fetcher;
    this.#settings = settings;
    this.#log = log;
    this.#shelf = shelf;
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
    if (!(this.#known.get(origin)?.answer instanceof PageError)) return;
    this.#known.delete(origin);
    // Whatever fails here fails the crawl's own writes too, and is reported there.
    this.#shelf?.dropFailure(shelfKey(origin, this.#fetcher.net)).catch(() => {});
  }

  async #read(origin: string, throttle: Throttle, signal: AbortSignal): Promise<Robots | PageError> {
    const { file, until } = (await this.#fromShelf(origin)) ?? (await this.#fromHost(origin, throttle, signal));
    const answer = file instanceof PageError ? file : parseRobots(file, this.#fetcher.net.userAgent);
    this.#known.set(origin, { answer, until });
    if (answer instanceof PageError) return answer;
    throttle.crawlDelayMs = answer.crawlDelayMs;
    if (throttle.crawlDelayMs >= NOTABLE_DELAY_MS)
      this.#log("info", `${origin}/robots.txt asks for ${answer.crawlDelayMs / 1000} s between requests.`);
    return answer;
  }

  async #fromShelf(origin: string): Promise<Outcome | undefined> {
    const copy = await this.#shelf?.find(shelfKey(origin, this.#fetcher.net));
    const file = copy?.failure ? PageError.from(copy.failure, { transient: true }) : copy?.file;
    const outcome = file && outcomeOf(file, copy?.ageMs);
    return outcome && Date.now() < outcome.until ? outcome : undefined;
  }

  async #fromHost(origin: string, throttle: Throttle, signal: AbortSignal): Promise<Outcome> {
    const file = await this.#fetch(origin, throttle, signal);
    const failed = file instanceof PageError;
    // Neither a pause, which may be lifted, nor a plugin's failure says anything of the file.
    if (failed && (throttle.isPausedTooLong || file.code === "plugin_error")) return { file, until: 0 };
    const copy = failed ? { file: null, failure: file.reason } : { file, failure: null };
    if (!failed || isSitesOwn(file)) await this.#shelf?.put(shelfKey(origin, this.#fetcher.net), copy);
    return outcomeOf(file);
  }

  async #fetch(origin: string, throttle: Throttle, signal: AbortSignal): Promise<Buffer | PageError> {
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
        return await fetchRobots(origin, get);
      } catch (error) {
        if (!(error instanceof PageError)) throw error;
        const mayRetry = error.transient && attempts < retriesOf(this.#settings) && !throttle.isPausedTooLong;
        if (!mayRetry) return error;
        throttle.pauseUntil(Date.now() + backoffMs(attempts));
      }
    }
  }
}
