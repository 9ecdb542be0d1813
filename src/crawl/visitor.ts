// Takes one request from its turn to the step that the frontier must record.
import { PageError } from "../core/errors.ts";
import type { Log } from "../core/log.ts";
import type { Reason } from "../core/outcomes.ts";
import { urlKey, withoutFragment } from "../core/urls.ts";
import { contentType, isHtml, isSuccess, type Reply, redirectTarget, retryAfterMs } from "../net/reply.ts";
import { statusText } from "../net/robots.ts";
import type { Rendered } from "../render/tab.ts";
import type { Link } from "../spider/links.ts";
import { type Route, Router, type Verdict, whyOutOfBounds } from "../spider/routing.ts";
import type { Spider } from "../spider/spider.ts";
import { packSnapshot } from "../store/snapshot.ts";
import type { FoundLink, QueuedRequest, RequestResult, Target } from "../store/store.ts";
import type { Fetcher } from "./fetcher.ts";
import { type PageJob, processPage } from "./process-page.ts";
import { backoffMs, retriesOf } from "./retries.ts";
import { RobotsCache } from "./robots-cache.ts";
import { isPausedTooLong, type Turn } from "./scheduler.ts";

export type Step =
  | { next: "complete"; result: RequestResult }
  | { next: "redirect"; status: number; target: Target; route: Route }
  | { next: "retry"; notBefore: number; reason: Reason };

const complete = (result: RequestResult): Step => ({ next: "complete", result });

/** Every open tab is lost with a browser, so a crash says little about this page. */
const MIN_CRASH_RETRIES = 2;

function replyFacts({ status, headers }: Reply): NonNullable<RequestResult["reply"]> {
  return { status, etag: headers.etag, lastModified: headers["last-modified"] };
}

export class Visitor {
  readonly #spider: Spider;
  readonly #router: Router;
  readonly #fetcher: Fetcher;
  readonly #robots: RobotsCache;

  constructor(spider: Spider, fetcher: Fetcher, log: Log) {
    this.#spider = spider;
    this.#router = new Router(spider);
    this.#fetcher = fetcher;
    this.#robots = new RobotsCache(fetcher, spider.settings, log);
  }

  /** @throws only the signal's reason */
  async visit(turn: Turn, signal: AbortSignal): Promise<Step> {
    const { request, throttle } = turn;
    const { route, refusal } = this.#currentRoute(request);
    if (refusal) return complete({ outcome: "skipped", reason: refusal });
    const barred = await this.#whyBarred(turn, signal);
    if (barred) return complete(barred);
    try {
      // A tab takes a while to open, and only a delay that was asked for is worth holding the host for that long.
      if (this.#fetcher.usesBrowser && !throttle.isStrict) turn.sent();
      const fetched = await this.#fetcher.fetch(request.url, {
        needsSelector: route.callback !== null,
        signal,
        onSent: turn.sent,
      });
      throttle.answered(fetched.reply.status, fetched.reply.latencyMs);
      return await this.#read(fetched, turn, route, signal);
    } catch (error) {
      if (!(error instanceof PageError)) throw error;
      if (error.transient) return this.#retryOrFail(request, error.reason);
      return complete({
        outcome: error.code === "private_address" ? "skipped" : "failed",
        reason: error.reason,
        tryNextRun: error.code === "no_browser",
      });
    }
  }

  /** A request that an older version of the spider queued is put to today's rules. */
  #currentRoute({ url, rule, callback, follow, isStale, depth }: QueuedRequest): Verdict {
    const refusal = this.#whyTooDeep(depth);
    if (refusal) return { refusal };
    return isStale ? this.#router.routeLink(url, () => true) : { route: { rule, callback, follow } };
  }

  #whyTooDeep(depth: number): Reason | undefined {
    const limit = this.#spider.settings.DEPTH_LIMIT;
    return limit > 0 && depth > limit
      ? { code: "depth", message: `it is deeper than DEPTH_LIMIT ${limit}` }
      : undefined;
  }

  async #whyBarred({ request, throttle, host }: Turn, signal: AbortSignal): Promise<RequestResult | undefined> {
    if (isPausedTooLong(throttle, Date.now())) {
      const message = `${host} asked to be left alone for another ${Math.ceil((throttle.pausedUntil - Date.now()) / 60_000)} minutes`;
      return { outcome: "skipped", reason: { code: "rate_limited", message }, tryNextRun: true };
    }
    if (!this.#spider.settings.ROBOTSTXT_OBEY) return undefined;
    const robots = await this.#robots.of(new URL(request.url).origin, throttle, signal);
    if (robots instanceof PageError) {
      if (robots.code === "private_address") return { outcome: "skipped", reason: robots.reason };
      // A host that cannot be reached at all is better reported as that.
      const isDown = robots.code === "network" || robots.code === "tls";
      const reason: Reason = isDown
        ? robots.reason
        : { code: "robots_unavailable", message: `robots.txt could not be read: ${robots.message}` };
      return { outcome: isDown ? "failed" : "skipped", reason, tryNextRun: true };
    }
    const line = robots.disallowingLine(request.url);
    return line === undefined
      ? undefined
      : { outcome: "skipped", reason: { code: "robots", message: `line ${line} of robots.txt disallows it` } };
  }

  async #read(
    { reply, rendering }: Rendered,
    turn: Turn,
    route: Route,
    signal: AbortSignal,
    resume: Pick<PageJob, "attempts" | "answer"> = {},
  ): Promise<Step> {
    const { request } = turn;
    const { settings } = this.#spider;
    const target = redirectTarget(reply);
    if (target) return this.#redirect(request, route, reply, target);
    if (!isSuccess(reply.status)) return this.#refused(turn, reply);
    const { type, charset } = contentType(reply.headers);
    if (!isHtml(reply)) {
      const reason: Reason = { code: "not_html", message: `it is ${type ?? "of no stated type"}, not HTML` };
      return complete({ outcome: "rejected", reason, reply: replyFacts(reply) });
    }
    const { url, body } = reply;
    // The browser gives no rendering of an empty page, and asking again would never end.
    const job = {
      url,
      body,
      charset,
      route,
      isStart: request.depth === 0,
      ...resume,
      rendering: body.length === 0 ? { html: "" } : rendering,
    };
    const page = processPage(job, this.#spider, this.#router);
    if (page.next === "redirect") return this.#redirect(request, route, reply, new URL(page.url));
    if (page.next === "render") {
      const rendered = await this.#fetcher.render(reply, { needsSelector: page.needsSelector, signal });
      return this.#read({ rendering: {}, ...rendered }, turn, route, signal, { attempts: page.attempts });
    }
    if (page.next === "ask") {
      const answer = await this.#fetcher.ask(page.prompt, signal);
      return this.#read({ reply, ...(rendering && { rendering }) }, turn, route, signal, {
        attempts: page.attempts,
        answer,
      });
    }
    const { outcome, reason, item } = page;
    const pinned = settings.INCLUDE_HTML_IN_OUTPUT && item !== undefined;
    const keeps = pinned || (settings.KEEP_HTML && route.callback !== null && outcome !== "failed");
    return complete({
      outcome,
      reason,
      item,
      reply: replyFacts(reply),
      extraction: page.attempts ?? [],
      snapshot: keeps ? await packSnapshot({ url, body, charset, renderedHtml: rendering?.html, pinned }) : undefined,
      links: this.#foundLinks(page.links, request.depth + 1),
      tryNextRun: !item && (reason?.code === "no_browser" || reason?.code === "model_unavailable"),
    });
  }

  #foundLinks(links: Link[], depth: number): FoundLink[] {
    const tooDeep = this.#whyTooDeep(depth);
    return links.map((link) => {
      const target = this.#target(link.url);
      if (link.refusal) return { ...target, refusal: link.refusal };
      return tooDeep ? { ...target, refusal: tooDeep } : { ...target, route: link.route };
    });
  }

  #target(url: string): Target {
    return { url, key: urlKey(url, this.#spider.settings.IGNORE_QUERY_PARAMS) };
  }

  #redirect(request: QueuedRequest, route: Route, reply: Reply, destination: URL): Step {
    const url = withoutFragment(destination.href);
    const limit = this.#spider.settings.REDIRECT_MAX_TIMES;
    const stopped = { reply: replyFacts(reply), refusedRedirect: url };
    const refusal = whyOutOfBounds(this.#spider, destination);
    if (refusal) {
      const reason = { code: refusal.code, message: `it redirects to ${url.slice(0, 200)}, and ${refusal.message}` };
      return complete({ outcome: "skipped", reason, ...stopped });
    }
    if (request.via.length >= limit) {
      const reason: Reason = {
        code: "too_many_redirects",
        message: `more than ${limit} redirects in a row (REDIRECT_MAX_TIMES)`,
      };
      return complete({ outcome: "failed", reason, ...stopped });
    }
    // The page will be fetched only this once, so a rule that wants it for an item must get it now.
    const own = request.depth === 0 ? this.#router.routeStart(url) : this.#router.routeLink(url, () => true).route;
    const merged = route.callback === null && own?.callback ? { ...own, follow: own.follow || route.follow } : route;
    return { next: "redirect", status: reply.status, target: this.#target(url), route: merged };
  }

  #refused({ request, throttle }: Turn, reply: Reply): Step {
    const now = Date.now();
    const pauseMs = retryAfterMs(reply, now) ?? (reply.status === 429 ? backoffMs(request.attempts) : undefined);
    if (pauseMs !== undefined) throttle.pauseUntil(now + pauseMs);
    const reason: Reason = { code: "http_status", message: statusText(reply.status) };
    if (this.#spider.settings.RETRY_HTTP_CODES.includes(reply.status)) return this.#retryOrFail(request, reason, reply);
    return complete({ outcome: "failed", reason, reply: replyFacts(reply) });
  }

  #retryOrFail({ attempts }: QueuedRequest, reason: Reason, reply?: Reply): Step {
    const retries = Math.max(
      retriesOf(this.#spider.settings),
      reason.code === "browser_crashed" ? MIN_CRASH_RETRIES : 0,
    );
    if (attempts < retries) return { next: "retry", notBefore: Date.now() + backoffMs(attempts), reason };
    return complete({ outcome: "failed", reason, tryNextRun: true, ...(reply && { reply: replyFacts(reply) }) });
  }
}
