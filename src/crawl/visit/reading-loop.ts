// Reads a fetched page. The reader does no I/O, so when it needs more, that is fetched here and the page is read again.

import { ScrapaiError } from "../../core/errors.ts";
import type { Log } from "../../core/log.ts";
import type { Reason } from "../../core/outcomes.ts";
import { pdfItem } from "../../extract/pdf.ts";
import { robotsWishes } from "../../extract/robots-tags.ts";
import { contentType, isHtml, isPdf, type Reply, whyNotHtml } from "../../net/reply.ts";
import type { Rendered } from "../../render/tab.ts";
import { callbackNamed, readsJson } from "../../spider/callbacks.ts";
import { itemUrl } from "../../spider/identity.ts";
import type { Route } from "../../spider/routing.ts";
import type { Spider } from "../../spider/spider.ts";
import type { RequestResult, Step } from "../../store/frontier.ts";
import type { PageTask } from "../pages/page-result.ts";
import type { PageReader } from "../pages/read-page.ts";
import { keptResumption } from "../pages/replay.ts";
import { replyFacts } from "../pages/reply-facts.ts";
import type { IoRequest, Resumption } from "../pages/verdict-kinds.ts";
import type { PagePool } from "../threads/page-pool.ts";
import { makeCalls } from "./ajax-calls.ts";
import type { Fetcher, PastFetch } from "./fetcher.ts";
import type { Gatekeeper } from "./gatekeeper.ts";
import { fetchLaterPages } from "./later-pages.ts";
import { complete, redirectStep, stepWithoutBody, type Visit } from "./steps.ts";

/** What a crawl or a prober uses for all its visits. */
export interface ReadingTools {
  spider: Spider;
  fetcher: Fetcher;
  gatekeeper: Gatekeeper;
  pages: PagePool;
  /** From `pages.readerFor`. */
  readPage: PageReader;
  signal: AbortSignal;
  log: Log;
}

async function pdfResult(reply: Reply, { spider: { settings }, route }: Visit): Promise<RequestResult> {
  const { noindex } = robotsWishes(reply.headers["x-robots-tag"], [], settings);
  if (noindex) return { outcome: "skipped", reason: noindex };
  const item = await pdfItem(itemUrl(reply.url, settings), route.extra?.foundOn ?? null, reply.body);
  if (item.content) return { outcome: "stored", item };
  return { outcome: "rejected", reason: { code: "no_content", message: "the PDF has no text, and there is no OCR" } };
}

function hintForType(reply: Reply): string {
  const { type = "" } = contentType(reply.headers);
  const mayBeFeed = /xml|feed/.test(type) && !type.includes("html");
  if (mayBeFeed) return "; for a sitemap or a feed, set USE_SITEMAP";
  return type.includes("json") ? "; to read it, send it to a callback with json_path" : "";
}

function notHtmlResult(reply: Reply): RequestResult {
  const reason: Reason = { code: "not_html", message: whyNotHtml(reply) + hintForType(reply) };
  return { outcome: "rejected", reason };
}

/** The step for a reply that is no HTML page: an error, a redirect, a PDF or another kind of file. */
async function stepWithoutHtml(reply: Reply, visit: Visit): Promise<Step | undefined> {
  const step = stepWithoutBody(visit, reply);
  if (step) return step;
  if (readsJson(callbackNamed(visit.route.callback, visit.spider))) return undefined;
  if (isHtml(reply) && !isPdf(reply)) return undefined;
  const isWantedPdf = visit.spider.settings.PDF_MODE === "extract" && isPdf(reply);
  const result = isWantedPdf ? await pdfResult(reply, visit) : notHtmlResult(reply);
  return complete({ ...result, reply: replyFacts(reply) });
}

/** An archived page has the data of the row or the feed that led to it, even if those are not in the archive. */
function withPastData(route: Route, { row, feed }: PastFetch): Route {
  if (!row && !feed) return route;
  return { ...route, extra: { ...route.extra, row: route.extra?.row ?? row, feed: route.extra?.feed ?? feed } };
}

function taskFor(
  { reply, rendering }: Rendered,
  resumption: Resumption,
  { turn, route }: Visit,
  past: PastFetch | undefined,
): PageTask {
  const { url, body, headers } = reply;
  const { depth } = turn.request;
  const job = {
    url,
    body,
    charset: contentType(headers).charset,
    robotsTag: headers["x-robots-tag"],
    linkHeader: headers.link,
    route: past ? withPastData(route, past) : route,
    fetchedAt: past?.fetchedAt,
    isStart: depth === 0,
    ...resumption,
    // The browser gives no rendering of an empty page, and asking again would never end.
    rendering: body.length === 0 ? { html: "" } : rendering,
  };
  return { job, reply: replyFacts(reply), depth };
}

/** Gets what the reader has asked for, other than a rendering. */
async function fetchWanted(
  wanted: Exclude<IoRequest, { next: "render" }>,
  pageUrl: string,
  { spider, fetcher, gatekeeper: { guard }, pages, signal }: ReadingTools,
  onGap: (gap: Reason) => void,
): Promise<Resumption> {
  switch (wanted.next) {
    case "ask":
      return { attempts: wanted.attempts, answer: await fetcher.ask(wanted.prompt, signal) };
    case "read on":
      return {
        laterPages: await fetchLaterPages(pageUrl, wanted.url, { spider, fetcher, pages, guard, signal, onGap }),
      };
    case "call": {
      const defaultCharset = spider.settings.DEFAULT_CHARSET;
      const options = { client: fetcher.client, pageUrl, defaultCharset, guard, signal, onGap };
      return { replies: await makeCalls(wanted.calls, options) };
    }
  }
}

function loginExpired(url: string, { settings }: Spider): ScrapaiError {
  return new ScrapaiError(
    "session_expired",
    `${url} shows SESSION_EXPIRED_SIGNAL, so the login has expired. Renew it with "scrapai session login ${settings.SESSION ?? "NAME"} URL", and run the crawl again.`,
  );
}

/** @throws PageError, the signal's reason, or a ScrapaiError if the login has expired */
export async function readFetchedPage(first: Rendered, visit: Visit, tools: ReadingTools): Promise<Step> {
  const { fetcher, gatekeeper, readPage, signal, log } = tools;
  let fetched = first;
  const past = fetcher.pastOf(first.reply);
  let resumption: Resumption = past ? keptResumption(past, visit.spider) : {};
  const gaps: Pick<RequestResult, "gap"> = {};
  function onGap(gap: Reason): void {
    log("warning", gap.message);
    gaps.gap ??= gap;
  }
  for (;;) {
    const { reply } = fetched;
    // A rendering can end in a redirect or an error too, so this is asked each time.
    const step = await stepWithoutHtml(reply, visit);
    if (step) return step;
    const page = await readPage(taskFor(fetched, resumption, visit, past));
    signal.throwIfAborted();
    if (page.next === "complete") return complete({ ...page.result, ...gaps });
    if (page.next === "redirect") return redirectStep(visit, reply, new URL(page.url));
    if (page.next === "stop") throw loginExpired(reply.url, visit.spider);
    if (page.next === "render") {
      const options = { needsSelector: page.needsSelector, guard: gatekeeper.guard, signal };
      fetched = { rendering: {}, ...(await fetcher.render(reply, options)) };
      resumption = { attempts: page.attempts, laterPages: resumption.laterPages };
    } else {
      resumption = { ...resumption, ...(await fetchWanted(page, reply.url, tools, onGap)) };
    }
  }
}
