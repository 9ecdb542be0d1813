// Whether a request may be sent at all: the spider's rules of today, the host's pause, and robots.txt.

import { PageError } from "../core/errors.ts";
import { ARTICLE_CALLBACK } from "../core/extractor-names.ts";
import type { Log } from "../core/log.ts";
import type { Reason } from "../core/outcomes.ts";
import { Throttle } from "../net/throttle.ts";
import { keepingFeed, type Router, type Verdict, whyOutOfBounds } from "../spider/routing.ts";
import type { Spider } from "../spider/spider.ts";
import type { QueuedRequest, RequestResult } from "../store/frontier.ts";
import type { Fetcher } from "./fetcher.ts";
import { callbackFor } from "./replay.ts";
import { awaitHost, RobotsCache } from "./robots-cache.ts";
import { isPausedTooLong, type Turn } from "./scheduler.ts";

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
  /** For AJAX hosts other than the page's. */
  readonly #throttles = new Map<string, Throttle>();

  constructor(spider: Spider, fetcher: Fetcher, log: Log) {
    this.#spider = spider;
    this.#robots = new RobotsCache(fetcher, spider.settings, log);
  }

  async whyBarred(url: string, throttle: Throttle, signal: AbortSignal): Promise<RequestResult | undefined> {
    if (isPausedTooLong(throttle, Date.now())) {
      const message = `${new URL(url).host} asked to be left alone for another ${Math.ceil((throttle.pausedUntil - Date.now()) / 60_000)} minutes`;
      return { outcome: "skipped", reason: { code: "rate_limited", message }, tryNextRun: true };
    }
    if (!this.#spider.settings.ROBOTSTXT_OBEY) return undefined;
    const robots = await this.#robots.of(new URL(url).origin, throttle, signal);
    if (robots instanceof PageError) {
      if (robots.code === "private_address") return { outcome: "skipped", reason: robots.reason };
      // A host that cannot be reached at all is better reported as that.
      const isDown = robots.code === "network" || robots.code === "tls";
      const reason: Reason = isDown
        ? robots.reason
        : { code: "robots_unavailable", message: `robots.txt could not be read: ${robots.message}` };
      return { outcome: isDown ? "failed" : "skipped", reason, tryNextRun: true };
    }
    const line = robots.disallowingLine(url);
    return line === undefined
      ? undefined
      : { outcome: "skipped", reason: { code: "robots", message: `line ${line} of robots.txt disallows it` } };
  }

  /** For a further request within a turn, such as an AJAX call. @throws PageError */
  async admit(url: string, turn: Turn, signal: AbortSignal): Promise<void> {
    const { host } = new URL(url);
    const throttle =
      host === turn.host ? turn.throttle : (this.#throttles.get(host) ?? new Throttle(this.#spider.settings));
    if (host !== turn.host) this.#throttles.set(host, throttle);
    const reason = (await this.whyBarred(url, throttle, signal))?.reason;
    if (reason) throw new PageError(reason.code, reason.message);
    await awaitHost(throttle, signal, () => throttle.sent(Date.now()));
  }
}
