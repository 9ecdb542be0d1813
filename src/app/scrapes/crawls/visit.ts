// One URL of a crawl or a batch: a scrape, with the waits and the retries that work which nobody waits for can afford.
import { messageOf, PageError, ScrapaiError } from "../../../core/errors.ts";
import { MAX_RETRY_AFTER_MS } from "../../../core/limits.ts";
import type { Log } from "../../../core/log.ts";
import type { Reason } from "../../../core/outcomes.ts";
import { hostOf } from "../../../core/urls.ts";
import { backoffMs } from "../../../crawl/visit/retries.ts";
import { pauseReason } from "../../../net/pause-words.ts";
import { sleep } from "../../../net/waiting.ts";
import { Scope } from "../../../spider/scope.ts";
import type { ScrapeFault } from "../../../store/scrapes.ts";
import { HOST_PACES } from "../../runtime/host-paces.ts";
import type { Runtime } from "../../runtime/runtime.ts";
import { withoutServerPaths } from "../../runtime/server-paths.ts";
import { withinTimeout } from "../errand.ts";
import { type Requests, withRequests } from "../requests.ts";
import type { ScrapeOptions } from "../schemas.ts";
import { fetchDocument, requestSettings } from "../scrape.ts";
import { SITES } from "../sites.ts";
import type { CrawlScope } from "./crawl-scope.ts";
import type { CrawlPlan } from "./plan.ts";

const RETRIES = 2;
const TOO_MANY_REQUESTS = 429;
/** A wait looks this often whether the host's pause has been lifted. */
export const LOOK_AGAIN_MS = 500;
/** Each redirect waits for the host's delay again. The page's timeout is lengthened to allow for this many waits. */
const WAITS_IN_A_PAGE = 3;
const MAX_WAITS_MS = 3_600_000;
const PASSING_CODES = ["network", "robots_unavailable", "browser_crashed"];
const OUR_FAULT = { code: "internal", message: "this is a fault in scrapai, and the job's log has it" };

/** What all the pages of one attempt at a set share. */
export interface SetWork {
  runtime: Runtime;
  signal: AbortSignal;
  log: Log;
  /** A batch has none. */
  plan: CrawlPlan | undefined;
}

export type FetchedPage = Awaited<ReturnType<typeof fetchDocument>>;
export type Visit = ({ page: FetchedPage; fault?: undefined } | { page?: undefined; fault: ScrapeFault }) & {
  wasRetried?: boolean;
};

/** How a host is to be treated just now, going by all the runtime's work on it. */
export function paceAt(host: string, { runtime, plan }: SetWork) {
  const { pausedUntil, lastRequest, crawlDelayMs } = runtime.use(HOST_PACES).of(host);
  const gapMs = Math.max(crawlDelayMs, (plan?.delay ?? 0) * 1000);
  const isPausedTooLong = pausedUntil - Date.now() > MAX_RETRY_AFTER_MS;
  const waitMs = isPausedTooLong ? 0 : Math.max(pausedUntil, lastRequest.sentAt + gapMs) - Date.now();
  return { gapMs, waitMs, pausedUntil, isPausedTooLong };
}

/** A batch's headers were given for each of its URLs, and a crawl's for the site that it starts at. */
function headersFor(url: URL, { headers }: ScrapeOptions, plan: CrawlPlan | undefined): ScrapeOptions["headers"] {
  if (!plan) return headers;
  const isStartSite = new Scope([plan.url], []).allows(hostOf(url)) && url.port === new URL(plan.url).port;
  return isStartSite ? headers : {};
}

/** The settings for requests that begin at this URL. */
export function settingsAt(url: URL, options: ScrapeOptions, { runtime, plan }: SetWork) {
  const ownAgent = runtime.use(SITES).spider.settings.USER_AGENT;
  const headers = headersFor(url, options, plan);
  return { ...requestSettings({ ...options, headers }, ownAgent), DOWNLOAD_DELAY: plan?.delay ?? 0 };
}

function keepWithin(scope: CrawlScope, requests: Requests): void {
  requests.checkRedirect = (target) => {
    const refusal = scope.whyLeftOut(target);
    if (refusal) throw new PageError(refusal.code, `it redirects to ${target.href}, which ${refusal.message}`);
  };
}

function scrapeOnce(url: string, options: ScrapeOptions, scope: CrawlScope | undefined, work: SetWork) {
  const target = new URL(url);
  const waitsMs = Math.min(WAITS_IN_A_PAGE * paceAt(target.host, work).gapMs, MAX_WAITS_MS);
  return withinTimeout(work.runtime, options.timeout + waitsMs, work, (errand) =>
    withRequests(errand, url, settingsAt(target, options, work), (requests) => {
      if (scope) keepWithin(scope, requests);
      return fetchDocument(url, { ...options, findsLeads: work.plan !== undefined }, requests, errand);
    }),
  );
}

const mayPass = ({ code, data }: Reason) => PASSING_CODES.includes(code) && !data?.isUnknownHost;

interface Try {
  visited: Visit;
  isWorthRetry: boolean;
}

/** One page never ends a set, so even a fault of ours is only that page's. */
function failedTry(error: unknown, { runtime, log, signal }: SetWork): Try {
  signal.throwIfAborted();
  const message = withoutServerPaths(messageOf(error), runtime);
  if (error instanceof PageError)
    return {
      visited: { fault: { code: error.code, message } },
      isWorthRetry: error.transient || mayPass(error.reason),
    };
  if (error instanceof ScrapaiError && error.code === "too_slow")
    return { visited: { fault: { code: "timeout", message } }, isWorthRetry: true };
  log("error", message);
  return { visited: { fault: OUR_FAULT }, isWorthRetry: false };
}

function answeredTry(page: FetchedPage, earlierFailures: number, { runtime }: SetWork): Try {
  const pace = runtime.use(HOST_PACES).of(new URL(page.url).host);
  // The site may name no pause of its own, and then all its pages keep ours.
  if (page.status === TOO_MANY_REQUESTS) pace.pauseUntil(Date.now() + backoffMs(earlierFailures));
  return { visited: { page }, isWorthRetry: runtime.use(SITES).spider.settings.RETRY_HTTP_CODES.includes(page.status) };
}

/** The wait is no part of the page's timeout. Gives a fault if the host's pause is too long to wait for. */
async function awaitHost(host: string, work: SetWork): Promise<ScrapeFault | undefined> {
  for (;;) {
    const { waitMs, isPausedTooLong, pausedUntil } = paceAt(host, work);
    if (isPausedTooLong) return pauseReason(host, pausedUntil);
    if (waitMs <= 0) return undefined;
    await sleep(Math.min(waitMs, LOOK_AGAIN_MS), work.signal);
  }
}

/**
 * A site's error page is a page. Redirects that leave `scope` are not followed.
 * @throws only the signal's reason
 */
export async function visit(
  url: string,
  options: ScrapeOptions,
  scope: CrawlScope | undefined,
  work: SetWork,
): Promise<Visit> {
  for (let failures = 0; ; failures++) {
    const fault = await awaitHost(new URL(url).host, work);
    if (fault) return { fault };
    const { visited, isWorthRetry } = await scrapeOnce(url, options, scope, work).then(
      (page) => answeredTry(page, failures, work),
      (error) => failedTry(error, work),
    );
    if (!isWorthRetry || failures === RETRIES) return { ...visited, wasRetried: failures > 0 };
    await sleep(backoffMs(failures), work.signal);
  }
}
