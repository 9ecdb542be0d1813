// All the work on one page that needs no I/O. Plain data goes in and out, so that it can move to a thread.

import { messageOf, PageError } from "../core/errors.ts";
import { ARTICLE_CALLBACK } from "../core/extractor-names.ts";
import type { Reason } from "../core/outcomes.ts";
import { withinPageTime } from "../core/time-limit.ts";
import { withFeedFields } from "../extract/fields/feed-fields.ts";
import { nextPageUrl } from "../extract/later-pages.ts";
import { pdfLinks } from "../extract/metadata/common.ts";
import { nofollowRefusals, robotsWishes } from "../extract/robots-tags.ts";
import { wallOf } from "../extract/walls/wall.ts";
import { Page } from "../html/page.ts";
import { refreshTarget } from "../html/refresh.ts";
import { collapse } from "../html/tree.ts";
import type { Rendering } from "../render/tab.ts";
import { findLinks, type Link } from "../spider/links.ts";
import { isPdfUrl, type Route, type Router } from "../spider/routing.ts";
import type { Spider } from "../spider/spider.ts";
import { textPrintOf } from "./text-print.ts";
import { type IoRequest, type Resumption, type Verdict, verdictOn } from "./verdict.ts";

export interface PageJob extends Resumption {
  url: string;
  body: Uint8Array;
  /** The Content-Type header's. */
  charset: string | null;
  /** The X-Robots-Tag headers, a line each. */
  robotsTag?: string | undefined;
  route: Route;
  isStart: boolean;
  rendering?: Rendering | undefined;
}

/** `stop` says that the login has expired. */
export type PageResult =
  | IoRequest
  | { next: "redirect"; url: string }
  | { next: "stop" }
  | ({ next: "store"; links: Link[]; textPrint?: string | undefined } & Verdict);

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

function process(job: PageJob, spider: Spider, router: Router): PageResult {
  const { url, route, rendering } = job;
  const { settings } = spider;
  const fetched = Page.decode(job, settings.DEFAULT_CHARSET);
  const page = rendering?.html === undefined ? undefined : new Page(rendering.html, url, fetched.encoding);
  const shown = page ?? fetched;
  const movedTo = refreshTarget(shown);
  if (movedTo) return { next: "redirect", url: movedTo };
  if (showsExpiry(shown, settings.SESSION_EXPIRED_SIGNAL)) return { next: "stop" };

  const wishes = robotsWishes(job.robotsTag, page ? [fetched, page] : [fetched], settings);
  // A callback that iterates gives links, not an item, and a listing often says "noindex, follow".
  const givesItem = route.callback !== null && !spider.callbacks[route.callback]?.iterate;
  const noindex = givesItem ? wishes.noindex : undefined;
  const callback = noindex ? null : route.callback;

  const mayRender = !rendering && settings.EXTRACTOR_ORDER.includes("playwright");
  const links = route.follow ? findLinks(shown, spider, router) : [];
  const leadsOn = route.follow && spider.rules.length > 0 && (job.isStart || callback === null);
  const isDeadEnd = leadsOn && !links.some((link) => link.route && link.url !== url);
  const wall = isDeadEnd ? wallOf(shown, settings) : undefined;
  // A page that is fetched for its links has failed, as far as the order goes, if it shows none without scripts.
  if (mayRender && wall?.code !== "bot_check" && (isDeadEnd || (leadsOn && settings.INFINITE_SCROLL)))
    return { next: "render", needsSelector: false };

  const rendered = rendering && { page, failure: rendering.failure };
  const verdict: Verdict | IoRequest =
    callback === null
      ? { outcome: noindex ? "skipped" : "followed", reason: noindex ?? rendering?.failure ?? wall }
      : verdictOn(
          { ...job, fetched, rendered, mayRender, row: route.extra?.row, nextUrl: nextPageUrl(shown, settings) },
          callback,
          spider,
        );
  if ("next" in verdict) return verdict;
  // Rows come first, so that a rule which takes the same links does not leave their data behind.
  const rows = (verdict.rows ?? []).map(({ url, row, callback }) => ({
    url,
    ...router.routeTo(url, callback, { source: "row", row }),
  }));
  const feed = route.callback === ARTICLE_CALLBACK ? route.extra?.feed : undefined;
  if (verdict.item && feed) verdict.item = withFeedFields(verdict.item, feed, spider);
  const whyUnfollowed = nofollowRefusals(shown, wishes, settings);
  const found = withPdfs([...rows, ...links], shown, job, spider).map((link): Link => {
    const refusal = link.route && whyUnfollowed(link.url);
    return refusal ? { url: link.url, refusal } : link;
  });
  const textPrint = settings.ESCAPE_TRAPS ? textPrintOf(shown, url, found) : undefined;
  return { next: "store", ...verdict, links: found, textPrint };
}

/** Never throws: a page that breaks a limit, or the code, fails alone. */
export function processPage(job: PageJob, spider: Spider, router: Router, limited = withinPageTime): PageResult {
  try {
    return limited(() => process(job, spider, router));
  } catch (error) {
    const reason: Reason =
      error instanceof PageError ? error.reason : { code: "extractor_error", message: messageOf(error) };
    return { next: "store", outcome: "failed", reason, links: [] };
  }
}
