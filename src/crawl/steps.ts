// What a visit tells the frontier, and the steps for replies that have no page to read.
import type { Reason } from "../core/outcomes.ts";
import { withoutFragment } from "../core/urls.ts";
import { type Reply, retryAfterMs, statusReason } from "../net/reply.ts";
import { isPlainLink, type Route, type Router, whyOutOfBounds, withFeed } from "../spider/routing.ts";
import type { Spider } from "../spider/spider.ts";
import type { QueuedRequest, RequestResult, Step } from "../store/frontier.ts";
import { backoffMs, retriesOf } from "./retries.ts";
import type { Turn } from "./scheduler.ts";
import { targetOf } from "./starts.ts";

export const complete = (result: RequestResult): Step => ({ next: "complete", result });

/** Every open tab is lost with a browser, so a crash says little about this page. */
const MIN_CRASH_RETRIES = 2;
const KEEPS_METHOD = [307, 308];

export function replyFacts({ status, headers }: Reply): NonNullable<RequestResult["reply"]> {
  // The date has whole seconds, so a page that has only just changed may change again under the same one.
  const isSettled = !(Date.parse(headers.date ?? "") - Date.parse(headers["last-modified"] ?? "") < 1000);
  return { status, etag: headers.etag, lastModified: isSettled ? headers["last-modified"] : undefined };
}

function routeAfterRedirect(router: Router, request: QueuedRequest, route: Route, url: string, status: number): Route {
  if (!isPlainLink(route.extra))
    return KEEPS_METHOD.includes(status) ? route : { ...route, extra: { ...route.extra, form: undefined } };
  // The page will be fetched only this once, so a rule that wants it for an item must get it now.
  const own = request.depth === 0 ? router.routeStart(url) : router.routeLink(url, () => true).route;
  return route.callback === null && own?.callback
    ? withFeed({ ...own, follow: own.follow || route.follow }, route.extra?.feed)
    : route;
}

export function redirectStep(
  spider: Spider,
  router: Router,
  request: QueuedRequest,
  route: Route,
  reply: Reply,
  destination: URL,
): Step {
  const url = withoutFragment(destination.href);
  const limit = spider.settings.REDIRECT_MAX_TIMES;
  const stopped = { reply: replyFacts(reply), refusedRedirect: url };
  const refusal = whyOutOfBounds(spider, destination);
  if (refusal) {
    const message = `it redirects to ${url.slice(0, 200)}, and ${refusal.message}`;
    const reason = { code: refusal.code, message, data: { redirectTo: url } };
    return complete({ outcome: "skipped", reason, ...stopped });
  }
  if (request.via.length >= limit) {
    const reason: Reason = {
      code: "too_many_redirects",
      message: `more than ${limit} redirects in a row (REDIRECT_MAX_TIMES)`,
    };
    return complete({ outcome: "failed", reason, ...stopped });
  }
  const onward = routeAfterRedirect(router, request, route, url, reply.status);
  return { next: "redirect", status: reply.status, target: targetOf(spider, url, onward), route: onward };
}

export function retryOrFail({ settings }: Spider, { attempts }: QueuedRequest, reason: Reason, reply?: Reply): Step {
  const retries = Math.max(retriesOf(settings), reason.code === "browser_crashed" ? MIN_CRASH_RETRIES : 0);
  if (attempts < retries) return { next: "retry", notBefore: Date.now() + backoffMs(attempts), reason };
  return complete({ outcome: "failed", reason, mayPass: true, ...(reply && { reply: replyFacts(reply) }) });
}

export function errorStatusStep(spider: Spider, { request, throttle }: Turn, reply: Reply): Step {
  const now = Date.now();
  const pauseMs = retryAfterMs(reply, now) ?? (reply.status === 429 ? backoffMs(request.attempts) : undefined);
  if (pauseMs !== undefined) throttle.pauseUntil(now + pauseMs);
  const reason = statusReason(reply.status);
  if (spider.settings.RETRY_HTTP_CODES.includes(reply.status)) return retryOrFail(spider, request, reason, reply);
  return complete({ outcome: "failed", reason, reply: replyFacts(reply) });
}
