// Turns what a page gave into what the frontier records.
import type { ItemValues } from "../../core/item.ts";
import type { ReasonCode } from "../../core/outcomes.ts";
import { webUrl } from "../../core/urls.ts";
import { callbackNamed } from "../../spider/callbacks.ts";
import { pageKey } from "../../spider/identity.ts";
import type { Link } from "../../spider/links.ts";
import { whyOutOfBounds } from "../../spider/routing.ts";
import type { Spider } from "../../spider/spider.ts";
import type { FoundLink, RequestResult } from "../../store/frontier.ts";
import { digestOf } from "../../store/item-values.ts";
import { packSnapshot, type Snapshot } from "../../store/snapshot.ts";
import { whyTooDeep } from "./current-route.ts";
import type { PageJob, PageResult } from "./process-page.ts";
import { targetOf } from "./targets.ts";
import { whyTooOld } from "./url-dates.ts";
import type { PageVerdict } from "./verdict-kinds.ts";

/** `depth` is their page's. */
function foundLinks(links: Link[], depth: number, spider: Spider): FoundLink[] {
  const tooDeep = whyTooDeep(spider, depth + 1);
  return links.map((link): FoundLink => {
    const target = targetOf(spider, link.url, link.route);
    if (!link.route) return { ...target, refusal: link.refusal, callback: link.callback };
    // A listing is as deep on its last page as on its first.
    if (link.route.extra?.source === "next") return { ...target, route: link.route, depth };
    // A PDF's link is an item of this page, and no request.
    const isRequest = link.route.extra?.kind !== "pdf_link";
    const refusal = isRequest ? (tooDeep ?? whyTooOld(link.url, spider.settings.CRAWL_SINCE)) : undefined;
    return refusal ? { ...target, refusal, callback: link.route.callback } : { ...target, route: link.route };
  });
}

/** A home page is no article's canonical address, although some sites name it on every page. */
function canonicalKeyOf(item: ItemValues | undefined, url: string, spider: Spider): string | undefined {
  const canonical = webUrl(String(item?.metadata.canonical_url ?? ""));
  if (!canonical || whyOutOfBounds(spider, canonical)) return undefined;
  const isHomePage = canonical.pathname + canonical.search === "/";
  if (isHomePage) return undefined;
  const key = pageKey(canonical.href, spider.settings);
  return key === pageKey(url, spider.settings) ? undefined : key;
}

export interface PageTask {
  job: PageJob;
  reply: NonNullable<RequestResult["reply"]>;
  depth: number;
  /** Its item is not for the store. */
  needsNoDigest?: boolean;
}

/** What `reextract` needs beside the page itself, to read it as this crawl did. */
function extrasOf({ route, replies, laterPages, fetchedAt }: PageJob): Snapshot["extras"] {
  const { row, feed, source } = route.extra ?? {};
  // No rule leads to a page from a row, a listing or a template, so only this can tell its callback later.
  const isWithoutRule = source !== undefined && source !== "sitemap";
  const callback = isWithoutRule ? (route.callback ?? undefined) : undefined;
  const extras = { row, feed, replies, callback, laterPages, fetchedAt };
  return Object.values(extras).some(Boolean) ? extras : undefined;
}

function snapshotOf({ outcome, reason, item, rowItems = [] }: PageVerdict, job: PageJob, { settings }: Spider) {
  const { url, body, charset, route, rendering } = job;
  const pinned = settings.INCLUDE_HTML_IN_OUTPUT && (item !== undefined || rowItems.length > 0);
  // A plugin that is mended can be tried on the pages that it failed on.
  const isReadable = outcome !== "failed" || reason?.code === "plugin_error";
  const wasExtracted = route.callback !== null && outcome !== "skipped" && isReadable;
  if (!pinned && !(settings.KEEP_HTML && wasExtracted)) return undefined;
  return packSnapshot({ url, body, charset, renderedHtml: rendering?.html, pinned, extras: extrasOf(job) });
}

/** These faults are the machine's or the operator's, and say nothing of the page. */
const NOT_THE_PAGES_FAULT: readonly (ReasonCode | undefined)[] = ["no_browser", "model_unavailable", "plugin_error"];

export function storedResult(
  page: PageResult & { next: "store" },
  { job, reply, depth, needsNoDigest }: PageTask,
  spider: Spider,
): RequestResult {
  const { outcome, reason, item } = page;
  // Where a listing goes on depends on its earlier pages and its headers too.
  const isPaged = callbackNamed(job.route.callback, spider)?.next !== undefined;
  const neededMoreThanReply = Boolean(job.rendering || job.replies || job.laterPages || isPaged);
  return {
    outcome,
    reason,
    item,
    rowItems: page.rowItems,
    isPartial: page.isPartial,
    leftOut: page.leftOut,
    asksForPassword: page.asksForPassword,
    reply,
    archivedAt: job.fetchedAt,
    digest: item && !needsNoDigest ? digestOf(item) : undefined,
    extraction: page.attempts ?? [],
    snapshot: snapshotOf(page, job, spider),
    links: foundLinks(page.links, depth, spider),
    tryNextRun: outcome !== "stored" && NOT_THE_PAGES_FAULT.includes(reason?.code),
    isReusable: (outcome === "stored" || outcome === "followed") && !neededMoreThanReply,
    canonicalKey: canonicalKeyOf(item, job.url, spider),
    textPrint: page.textPrint,
    parts: job.laterPages?.map((later) => targetOf(spider, later.url)),
  };
}
