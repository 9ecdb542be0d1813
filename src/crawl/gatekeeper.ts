// Whether a request may be sent at all: the spider's rules of today, the host's pause, and robots.txt.

import { PageError } from "../core/errors.ts";
import { ARTICLE_CALLBACK } from "../core/extractor-names.ts";
import type { Log } from "../core/log.ts";
import type { Reason } from "../core/outcomes.ts";
import type { Throttle } from "../net/throttle.ts";
import type { Guard } from "../render/tab.ts";
import { keepingFeed, type Router, type Verdict, whyOutOfBounds } from "../spider/routing.ts";
import type { Spider } from "../spider/spider.ts";
import type { QueuedRequest, RequestResult } from "../store/frontier.ts";
import type { Fetcher } from "./fetcher.ts";
import { howToLift, lengthInWords, type PauseKeeper } from "./pause-keeper.ts";
import { callbackFor } from "./replay.ts";
import { awaitHost, RobotsCache } from "./robots-cache.ts";
import { isPausedTooLong } from "./scheduler.ts";

export function whyTooDeep({ settings: { DEPTH_LIMIT } }: Spider, depth: number): Reason | undefined {
  return DEPTH_LIMIT > 0 && depth > DEPTH_LIMIT
    ? { code: "depth", message: `it is deeper than DEPTH_LIMIT ${DEPTH_LIMIT}` }
    : undefined;
}

/** A request that an older version of the spider queued is put to today's rules. */
export function currentRoute(
  spider: Spider,
  router: Router,
  { url, rule, callback, follow, extra, isStale, depth }: QueuedRequest,
): Verdict {
  const { settings } = spider;
  const route = { rule, callback, follow, extra };
  if (extra?.kind === "pdf_link") return { route };
  const refusal =
    (extra?.revisit ? undefined : whyTooDeep(spider, depth)) ?? (extra && whyOutOfBounds(spider, new URL(url)));
  if (refusal) return { refusal };
  if (!isStale) return { route };
  if (extra?.revisit) {
    // Its URL may be a redirect's target, which no rule need accept.
    const today =
      extra.source && extra.source !== "sitemap"
        ? callback
        : callbackFor(url, rule, callback ?? undefined, spider, router);
    return typeof today === "object" && today ? { refusal: today } : { route: { ...route, callback: today } };
  }
  if (extra?.source === "sitemap" && settings.USE_SITEMAP) return keepingFeed(router.routeEntry(url), extra.feed);
  const isStillWanted =
    extra?.kind === "sitemap"
      ? settings.USE_SITEMAP || settings.SITEMAP_URLS.length > 0
      : extra?.listing
        ? extra.listing.index < settings.PAGINATED_LISTINGS.length
        : extra?.source !== undefined &&
          extra.source !== "sitemap" &&
          (callback === ARTICLE_CALLBACK || Object.hasOwn(spider.callbacks, callback ?? ""));
  return isStillWanted
    ? { route }
    : keepingFeed(
        router.routeLink(url, () => true),
        extra?.feed,
      );
}

export class Gatekeeper {
  readonly #spider: Spider;
  readonly #robots: RobotsCache;
  readonly #pauses: PauseKeeper;

  constructor(spider: Spider, fetcher: Fetcher, log: Log, pauses: PauseKeeper) {
    this.#pauses = pauses;
    this.#spider = spider;
    this.#robots = new RobotsCache(fetcher, spider.settings, log);
  }

  async whyBarred(url: string, throttle: Throttle, signal: AbortSignal): Promise<RequestResult | undefined> {
    if (isPausedTooLong(throttle, Date.now())) {
      const { host } = new URL(url);
      const length = lengthInWords(throttle.pausedUntil - Date.now());
      const message = `${host} asked to be left alone for another ${length}; ${howToLift(host)}`;
      return { outcome: "skipped", reason: { code: "rate_limited", message }, tryNextRun: true };
    }
    if (!this.#spider.settings.ROBOTSTXT_OBEY) return undefined;
    const robots = await this.#robots.of(new URL(url).origin, throttle, signal);
    if (robots instanceof PageError) {
      // The request for robots.txt may itself have been answered with a long pause.
      if (isPausedTooLong(throttle, Date.now())) return this.whyBarred(url, throttle, signal);
      if (robots.code === "private_address") return { outcome: "skipped", reason: robots.reason };
      // A host that cannot be reached at all is better reported as that.
      const isDown = robots.code === "network" || robots.code === "tls";
      const reason: Reason = isDown
        ? robots.reason
        : { ...robots.reason, code: "robots_unavailable", message: `robots.txt could not be read: ${robots.message}` };
      return { outcome: isDown ? "failed" : "skipped", reason, tryNextRun: true };
    }
    const line = robots.disallowingLine(url);
    return line === undefined
      ? undefined
      : { outcome: "skipped", reason: { code: "robots", message: `line ${line} of robots.txt disallows it` } };
  }

  forgetRobotsFailure(url: string): void {
    this.#robots.forgetFailure(new URL(url).origin);
  }

  /** For the further requests within a turn: AJAX calls, later pages, and a rendered page's frames and forms. */
  guard(signal: AbortSignal): Guard {
    return {
      check: async (url) => void (await this.#check(url, signal)),
      admit: async (url) => {
        const throttle = await this.#check(url, signal);
        await awaitHost(throttle, signal, () => throttle.sent(Date.now()));
      },
    };
  }

  /** Gives the throttle of the URL's host. @throws PageError */
  async #check(url: string, signal: AbortSignal): Promise<Throttle> {
    const throttle = this.#pauses.throttleOf(new URL(url).host);
    const reason = (await this.whyBarred(url, throttle, signal))?.reason;
    if (reason) throw PageError.from(reason);
    return throttle;
  }
}
