// All the work on one page that needs no I/O. Plain data goes in and out, so that it can move to a thread.

import { asFetchedAt } from "../../core/clock.ts";
import { messageOf, PageError } from "../../core/errors.ts";
import { ARTICLE_CALLBACK } from "../../core/extractor-names.ts";
import type { Reason } from "../../core/outcomes.ts";
import { withinPageTime } from "../../core/time-limit.ts";
import { withFeedFields } from "../../extract/fields/feed-fields.ts";
import { nextPageUrl } from "../../extract/later-pages.ts";
import { pdfLinks } from "../../extract/metadata/common.ts";
import { nofollowRefusals, type RobotsWishes, robotsWishes } from "../../extract/robots-tags.ts";
import { wallOf } from "../../extract/walls/wall.ts";
import { Page } from "../../html/page.ts";
import { refreshTarget } from "../../html/refresh.ts";
import { collapse } from "../../html/tree.ts";
import type { Rendering } from "../../render/tab.ts";
import { callbackNamed, readsJson } from "../../spider/callbacks.ts";
import { findLinks, type Link } from "../../spider/links.ts";
import { isPdfUrl, type Route, type Router } from "../../spider/routing.ts";
import type { Spider } from "../../spider/spider.ts";
import { readJsonReply } from "./json-reply.ts";
import { withPagingFault } from "./listing-verdict.ts";
import { badNext, type NextRequest } from "./paging.ts";
import { whyRowsAreMissed } from "./start-rows.ts";
import { textPrintOf } from "./text-print.ts";
import { verdictOn } from "./verdict.ts";
import { type IoRequest, mayRenderPast, type PageVerdict, type ParsedPage, type Resumption } from "./verdict-kinds.ts";

export interface PageJob extends Resumption {
  url: string;
  body: Uint8Array;
  /** The Content-Type header's. */
  charset: string | null;
  /** The X-Robots-Tag headers, a line each. */
  robotsTag?: string | undefined;
  linkHeader?: string | undefined;
  route: Route;
  isStart: boolean;
  rendering?: Rendering | undefined;
  /** For an archived page: the time from which its "3 days ago" counts. */
  fetchedAt?: number | undefined;
  /** `url` only names a file, so the page's own address is unknown. */
  isFile?: boolean | undefined;
}

/** `stop` says that the login has expired. */
export type PageResult =
  | IoRequest
  | { next: "redirect"; url: string }
  | { next: "stop" }
  | ({ next: "store"; links: Link[]; textPrint?: string | undefined } & PageVerdict);

const failedPage = (reason: Reason): PageResult => ({ next: "store", outcome: "failed", reason, links: [] });

export function showsExpiry(page: Page, signal: string | undefined): boolean {
  const text = signal === undefined ? "" : collapse(signal).toLowerCase();
  return text !== "" && page.blocks.some((block) => collapse(block.text).toLowerCase().includes(text));
}

/** The links of `PDF_MODE`: a PDF's item says where it was found. */
function withPdfs(links: Link[], page: Page, { route, url: foundOn }: PageJob, { settings }: Spider): Link[] {
  if (settings.PDF_MODE === "extract") {
    return links.map((link) =>
      link.route && isPdfUrl(new URL(link.url))
        ? { url: link.url, route: { ...link.route, extra: { ...link.route.extra, foundOn } } }
        : link,
    );
  }
  if (settings.PDF_MODE !== "links_only" || route.callback !== ARTICLE_CALLBACK) return links;
  const asItem: Route = { rule: null, callback: ARTICLE_CALLBACK, follow: false, extra: { kind: "pdf_link", foundOn } };
  return [...pdfLinks(page).map((url) => ({ url, route: asItem })), ...links];
}

/** `latest` is the rendering, even after a failed wait, or else the page as it was fetched. */
function parse(job: PageJob, spider: Spider): { parsed: ParsedPage; latest: Page } {
  const { settings } = spider;
  const { url, rendering, route } = job;
  const asJson = readsJson(callbackNamed(route.callback, spider)) ? readJsonReply(job) : undefined;
  const fetched = asJson?.page ?? Page.decode(job.isFile ? { ...job, url: null } : job, settings.DEFAULT_CHARSET);
  const page = rendering?.html === undefined ? undefined : new Page(rendering.html, url, fetched.encoding);
  const latest = page ?? fetched;
  const parsed = {
    ...job,
    fetched,
    rendered: rendering && { page, failure: rendering.failure },
    mayHaveMore: rendering?.mayHaveMore === true,
    mayRender: !rendering && !asJson && settings.EXTRACTOR_ORDER.includes("playwright"),
    jsonReply: asJson?.reply,
    nextUrl: route.callback === null ? undefined : nextPageUrl(latest, settings),
  };
  return { parsed, latest };
}

/** The page's refusal to be indexed, if it would give an item. A listing often says "noindex, follow", and gives only links. */
function whyNoItem({ callback }: Route, wishes: RobotsWishes, spider: Spider): Reason | undefined {
  if (callback === null) return undefined;
  const { rows, iterate } = spider.callbacks[callback] ?? {};
  const givesItem = rows !== undefined || !iterate;
  return givesItem ? wishes.noindex : undefined;
}

/** A page that was fetched for its links, and has none to follow, may be a wall, or may need its scripts run. */
function judgeLinks(links: Link[], page: Page, { url, isStart, route }: PageJob, spider: Spider) {
  const { settings } = spider;
  const isDeadEnd = !links.some((link) => link.route && link.url !== url);
  const wall = isDeadEnd ? wallOf(page, settings) : undefined;
  const fault = wall ?? (isStart && route.callback === null ? whyRowsAreMissed(page, url, links, spider) : undefined);
  return { fault, wantsRendering: (isDeadEnd || settings.INFINITE_SCROLL) && mayRenderPast(wall) };
}

interface LinkSources {
  page: Page;
  /** What the rules took or refused. */
  links: Link[];
  verdict: PageVerdict;
  wishes: RobotsWishes;
}

/** The page's links are followed as the first page's are, and its rows get the same fields from an outer listing. */
function nextLink({ url, form, paging }: NextRequest, { route }: PageJob, router: Router): Link {
  const verdict = router.routeTo(url, route.callback as string, {
    source: "next",
    paging,
    form,
    row: route.extra?.row,
  });
  return verdict.route ? { url, route: { ...verdict.route, follow: route.follow } } : { url, ...verdict };
}

/** The verdict with all that the page leads to. A next page that may not be fetched leaves its listing incomplete. */
function withLinks({ page, links, verdict, wishes }: LinkSources, job: PageJob, spider: Spider, router: Router) {
  const { nextPage, rows = [] } = verdict;
  const toNext = nextPage ? [nextLink(nextPage, job, router)] : [];
  const ofRows = rows.map(({ url, row, callback }) => ({
    url,
    ...router.routeTo(url, callback, { source: "row", row }),
  }));
  const whyUnfollowed = nofollowRefusals(page, wishes, spider.settings);
  // The rules' links come last, so that a rule which takes the same links does not leave their data behind.
  const found = withPdfs([...toNext, ...ofRows, ...links], page, job, spider).map((link): Link => {
    const refusal = link.route && whyUnfollowed(link.url);
    return refusal ? { url: link.url, refusal, callback: link.route?.callback } : link;
  });
  const refusal = nextPage && found.find(({ url }) => url === nextPage.url)?.refusal;
  if (!refusal) return { ...verdict, links: found };
  const fault = badNext(job.route.callback as string, `leads to a page that is not fetched, since ${refusal.message}`);
  return { ...withPagingFault(verdict, fault), links: found };
}

function withFeed(verdict: PageVerdict, { callback, extra }: Route, spider: Spider): PageVerdict {
  if (!verdict.item || !extra?.feed || callback !== ARTICLE_CALLBACK) return verdict;
  return { ...verdict, item: withFeedFields(verdict.item, extra.feed, spider) };
}

/** A page that is only followed: it has no callback, or it says `noindex`. */
function verdictWithoutItem(noindex: Reason | undefined, fault: Reason | undefined): PageVerdict {
  return noindex ? { outcome: "skipped", reason: noindex } : { outcome: "followed", reason: fault };
}

/** What ends the reading of a page before its links and its item. */
function earlyResult(page: Page, { rendering }: PageJob, { settings }: Spider): PageResult | undefined {
  // An `onRequest` failed on one of the browser's requests, so what the page shows may be a part of it.
  if (rendering?.failure?.code === "plugin_error") return failedPage(rendering.failure);
  const movedTo = refreshTarget(page);
  if (movedTo) return { next: "redirect", url: movedTo };
  return showsExpiry(page, settings.SESSION_EXPIRED_SIGNAL) ? { next: "stop" } : undefined;
}

function readThrough(job: PageJob, spider: Spider, router: Router): PageResult {
  const { settings } = spider;
  const { route } = job;
  const { parsed, latest: page } = parse(job, spider);
  const early = earlyResult(page, job, spider);
  if (early) return early;

  const wishes = robotsWishes(job.robotsTag, [...new Set([parsed.fetched, page])], settings);
  const noindex = whyNoItem(route, wishes, spider);
  const callback = noindex ? null : route.callback;

  const links = route.follow ? findLinks(page, spider, router) : [];
  const isForItsLinks = route.follow && spider.rules.length > 0 && (job.isStart || callback === null);
  const judged = isForItsLinks ? judgeLinks(links, page, job, spider) : undefined;
  if (parsed.mayRender && judged?.wantsRendering) return { next: "render", needsSelector: false };

  const verdict =
    callback === null
      ? verdictWithoutItem(noindex, job.rendering?.failure ?? judged?.fault)
      : verdictOn(parsed, callback, spider);
  if ("next" in verdict) return verdict;

  const result = withLinks({ page, links, verdict: withFeed(verdict, route, spider), wishes }, job, spider, router);
  // A listing with `next` sees to its own end, and a JSON reply has no text to tell it by.
  const mayBeTrap = settings.ESCAPE_TRAPS && !parsed.jsonReply && !callbackNamed(callback, spider)?.next;
  return { next: "store", ...result, textPrint: mayBeTrap ? textPrintOf(page, job.url, result.links) : undefined };
}

/** Never throws: a page that breaks a limit, or the code, fails alone. */
export function processPage(job: PageJob, spider: Spider, router: Router, limited = withinPageTime): PageResult {
  const read = () => limited(() => readThrough(job, spider, router));
  try {
    return job.fetchedAt === undefined ? read() : asFetchedAt(new Date(job.fetchedAt), read);
  } catch (error) {
    return failedPage(
      error instanceof PageError ? error.reason : { code: "extractor_error", message: messageOf(error) },
    );
  }
}
