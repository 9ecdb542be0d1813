// What a visit tells the frontier when it has no page to read: a redirect, a retry or a failure.
import { PageError } from "../../core/errors.ts";
import type { Reason, ReasonCode } from "../../core/outcomes.ts";
import { withoutFragment } from "../../core/urls.ts";
import { isSuccess, type Reply, redirectTarget, retryAfterMs, statusReason, statusText } from "../../net/reply.ts";
import { callbackNamed } from "../../spider/callbacks.ts";
import { isCounted } from "../../spider/next.ts";
import { isPlainLink, type Route, type Router, whyOutOfBounds, withFeed } from "../../spider/routing.ts";
import type { Spider } from "../../spider/spider.ts";
import type { RequestResult, Step } from "../../store/frontier.ts";
import { replyFacts } from "../pages/reply-facts.ts";
import { targetOf } from "../pages/targets.ts";
import { backoffMs, retriesOf } from "./retries.ts";
import type { Turn } from "./turn.ts";

/** One request that is being visited. */
export interface Visit {
  spider: Spider;
  router: Router;
  turn: Turn;
  /** By today's rules, which may differ from those that queued it. */
  route: Route;
}

export const complete = (result: RequestResult): Step => ({ next: "complete", result });

/** Every open tab is lost with a browser, so a crash says little about this page. */
const MIN_CRASH_RETRIES = 2;
/** After any other redirect, a POST becomes a GET. */
const KEEPS_METHOD = [307, 308];
const MAX_QUOTED_URL_CHARS = 200;
const NOT_MODIFIED: Reason = { code: "not_modified", message: "the server says that it has not changed" };

/** The request was never sent. */
const SKIPPING_CODES: readonly ReasonCode[] = ["private_address", "rate_limited", "not_archived"];
/** The fault is not the URL's own. */
const NEXT_RUN_CODES: readonly ReasonCode[] = ["no_browser", "plugin_error", "rate_limited"];

/** The site had it, but the archive has not kept it. */
const ARCHIVE_GAP_CODES: readonly ReasonCode[] = ["not_archived", "truncated", "no_original", "bad_record"];

/**
 * For a fault in fetching a part of a page, at `url`. If the fault is not the site's, the whole page gives no item, since
 * that would lack the part for good. @throws PageError
 */
export function refuseIfNotSitesFault(error: PageError, url: string): void {
  const { code, message } = error.reason;
  if (NEXT_RUN_CODES.includes(code)) throw error;
  if (ARCHIVE_GAP_CODES.includes(code)) throw new PageError(code, `its item needs ${url}, and ${message}`);
}

function routeAfterRedirect({ router, turn, route }: Visit, url: string, status: number): Route {
  if (!isPlainLink(route.extra))
    return KEEPS_METHOD.includes(status) ? route : { ...route, extra: { ...route.extra, form: undefined } };
  // The page will be fetched only this once, so a rule that wants it for an item must get it now.
  const own = turn.request.depth === 0 ? router.routeStart(url) : router.routeLink(url, () => true).route;
  if (route.callback !== null || !own?.callback) return route;
  return withFeed({ ...own, follow: own.follow || route.follow }, route.extra?.feed);
}

export function redirectStep(visit: Visit, reply: Reply, destination: URL): Step {
  const { spider, turn } = visit;
  const url = withoutFragment(destination.href);
  const limit = spider.settings.REDIRECT_MAX_TIMES;
  const stopped = { reply: replyFacts(reply), refusedRedirect: url };
  const refusal = whyOutOfBounds(spider, destination);
  if (refusal) {
    const message = `it redirects to ${url.slice(0, MAX_QUOTED_URL_CHARS)}, and ${refusal.message}`;
    const reason = { code: refusal.code, message, data: { redirectTo: url } };
    return complete({ outcome: "skipped", reason, ...stopped });
  }
  if (turn.request.via.length >= limit) {
    const message = `more than ${limit} redirects in a row (REDIRECT_MAX_TIMES)`;
    return complete({ outcome: "failed", reason: { code: "too_many_redirects", message }, ...stopped });
  }
  const onward = routeAfterRedirect(visit, url, reply.status);
  return { next: "redirect", status: reply.status, target: targetOf(spider, url, onward), route: onward };
}

function retryOrFail({ spider, turn }: Visit, reason: Reason, reply?: Reply): Step {
  const { attempts } = turn.request;
  const retries = Math.max(retriesOf(spider.settings), reason.code === "browser_crashed" ? MIN_CRASH_RETRIES : 0);
  if (attempts < retries) return { next: "retry", notBefore: Date.now() + backoffMs(attempts), reason };
  return complete({ outcome: "failed", reason, mayPass: true, ...(reply && { reply: replyFacts(reply) }) });
}

/** It also starts the pause that the reply asks for. A 429 that names none gets ours. */
function errorStatusStep(visit: Visit, reply: Reply): Step {
  const { request, throttle } = visit.turn;
  const now = Date.now();
  const pauseMs = retryAfterMs(reply, now) ?? (reply.status === 429 ? backoffMs(request.attempts) : undefined);
  if (pauseMs !== undefined) throttle.pauseUntil(now + pauseMs);
  const reason = statusReason(reply.status);
  if (visit.spider.settings.RETRY_HTTP_CODES.includes(reply.status)) return retryOrFail(visit, reason, reply);
  return complete({ outcome: "failed", reason, reply: replyFacts(reply) });
}

/** Past the last page for some sites, but for others a refusal to page any deeper. */
const MAY_BE_PAST_THE_END = [400, 410, 416, 422];

/** Many sites say by a status that the page after their last one does not exist. */
function pastLastPage({ spider, route }: Visit, reply: Reply): Step | undefined {
  const { next, rows } = callbackNamed(route.callback, spider) ?? {};
  const paging = route.extra?.paging;
  if (!paging || !isCounted(next)) return undefined;
  const { status } = reply;
  if (next.endStatuses.includes(status)) {
    const message = `the listing has ended: page ${paging.pagesRead + 1} gives ${statusText(status)}`;
    const reason: Reason = { code: "no_rows", message };
    return complete({ outcome: "followed", reason, reply: replyFacts(reply), rowItems: rows && [] });
  }
  if (!MAY_BE_PAST_THE_END.includes(status) || spider.settings.RETRY_HTTP_CODES.includes(status)) return undefined;
  const message = `${statusText(status)}; if the listing ends there, add "end_status: ${status}" to callbacks.${route.callback}.next`;
  return complete({ outcome: "failed", reason: { ...statusReason(status), message }, reply: replyFacts(reply) });
}

/** Gives nothing for a 2xx, whose body is to be read. @throws PageError for a redirect that cannot be followed */
export function stepWithoutBody(visit: Visit, reply: Reply): Step | undefined {
  if (reply.status === 304 && visit.turn.request.conditions)
    return complete({ outcome: "followed", reason: NOT_MODIFIED, reply: replyFacts(reply) });
  const end = pastLastPage(visit, reply);
  if (end) return end;
  const target = redirectTarget(reply);
  if (target) return redirectStep(visit, reply, target);
  return isSuccess(reply.status) ? undefined : errorStatusStep(visit, reply);
}

export function failureStep(visit: Visit, { reason, transient }: PageError): Step {
  if (transient) return retryOrFail(visit, reason);
  const outcome = SKIPPING_CODES.includes(reason.code) ? "skipped" : "failed";
  return complete({ outcome, reason, tryNextRun: NEXT_RUN_CODES.includes(reason.code) });
}
