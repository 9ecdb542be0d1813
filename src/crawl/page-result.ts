// Turns what a page gave into what the frontier records.
import type { ItemValues } from "../core/item.ts";
import { webUrl } from "../core/urls.ts";
import { pageKey } from "../spider/identity.ts";
import type { Link } from "../spider/links.ts";
import { whyOutOfBounds } from "../spider/routing.ts";
import type { Spider } from "../spider/spider.ts";
import type { FoundLink, RequestResult } from "../store/frontier.ts";
import { digestOf } from "../store/item-values.ts";
import { packSnapshot } from "../store/snapshot.ts";
import { whyTooDeep } from "./gatekeeper.ts";
import type { PageJob, PageResult } from "./process-page.ts";
import { targetOf } from "./starts.ts";
import { whyTooOld } from "./url-dates.ts";

function foundLinks(links: Link[], depth: number, spider: Spider): FoundLink[] {
  const tooDeep = whyTooDeep(spider, depth);
  return links.map(({ url, route, refusal: refused }) => {
    const refusal =
      refused ??
      (route.extra?.kind === "pdf_link" ? undefined : (tooDeep ?? whyTooOld(url, spider.settings.CRAWL_SINCE)));
    return { ...targetOf(spider, url), ...(refusal ? { refusal } : { route }) } as FoundLink;
  });
}

/** A home page is no article's canonical address, although some sites name it on every page. */
function canonicalKeyOf(item: ItemValues | undefined, url: string, spider: Spider): string | undefined {
  const canonical = webUrl(String(item?.metadata.canonical_url ?? ""));
  if (!canonical || whyOutOfBounds(spider, canonical) || canonical.pathname + canonical.search === "/")
    return undefined;
  const key = pageKey(canonical.href, spider.settings);
  return key === pageKey(url, spider.settings) ? undefined : key;
}

export interface PageTask {
  job: PageJob;
  reply: NonNullable<RequestResult["reply"]>;
  depth: number;
}

export function storedResult(
  page: PageResult & { next: "store" },
  { job, reply, depth }: PageTask,
  spider: Spider,
): RequestResult {
  const { outcome, reason, item } = page;
  const { url, body, charset, route, rendering, replies, laterPages } = job;
  const { settings } = spider;
  const pinned = settings.INCLUDE_HTML_IN_OUTPUT && item !== undefined;
  const wasExtracted = route.callback !== null && outcome !== "failed" && outcome !== "skipped";
  const keeps = pinned || (settings.KEEP_HTML && wasExtracted);
  const { row, feed, source } = route.extra ?? {};
  // No rule leads to such a page, so only this can tell its callback later.
  const callback = (source && source !== "sitemap" && route.callback) || undefined;
  const extras =
    row || feed || replies || callback || laterPages ? { row, feed, replies, callback, laterPages } : undefined;
  return {
    outcome,
    reason,
    item,
    leftOut: page.leftOut,
    asksForPassword: page.asksForPassword,
    reply,
    digest: item && digestOf(item),
    extraction: page.attempts ?? [],
    snapshot: keeps ? packSnapshot({ url, body, charset, renderedHtml: rendering?.html, pinned, extras }) : undefined,
    links: foundLinks(page.links, depth + 1, spider),
    tryNextRun: !item && (reason?.code === "no_browser" || reason?.code === "model_unavailable"),
    isReusable: (outcome === "stored" || outcome === "followed") && !rendering && !replies && !laterPages,
    canonicalKey: canonicalKeyOf(item, url, spider),
    textPrint: page.textPrint,
    parts: laterPages?.map((later) => targetOf(spider, later.url)),
  };
}
