// The links that sitemaps and clicked-through listings give.

import { DAY_MS } from "../../core/clock.ts";
import { findDate } from "../../extract/metadata/date-text/find-date.ts";
import { readSitemap, type SitemapEntry } from "../../extract/sitemap.ts";
import { contentType, type Reply } from "../../net/reply.ts";
import type { Pagination } from "../../render/paginate.ts";
import {
  type FeedFields,
  keepingFeed,
  type LinkVerdict,
  type Router,
  SITEMAP_ROUTE,
  whyOutOfBounds,
} from "../../spider/routing.ts";
import type { Spider } from "../../spider/spider.ts";
import type { FoundLink, RequestResult } from "../../store/frontier.ts";
import { dateInUtc } from "../../store/item-values.ts";
import { replyFacts } from "./reply-facts.ts";
import { listingRoute, targetOf } from "./targets.ts";
import { whyTooOld } from "./url-dates.ts";

/** However deep an index nests, or a listing pages, what it lists is one step from the start. */
const LISTED_DEPTH = 1;

/** A bare day may mean any time in it. */
function isBefore(date: string | undefined, since: number | undefined): boolean {
  if (date === undefined || since === undefined) return false;
  const restOfDayMs = date.includes("T") ? 0 : DAY_MS - 1;
  return Date.parse(dateInUtc(date) ?? "") + restOfDayMs < since;
}

function routeOfEntry(
  { url, isSitemap }: SitemapEntry,
  date: string | undefined,
  spider: Spider,
  router: Router,
): LinkVerdict {
  const { SITEMAP_SINCE, CRAWL_SINCE } = spider.settings;
  const datedByUrl = date === undefined && !isSitemap && whyTooOld(url, CRAWL_SINCE);
  if (datedByUrl) return { refusal: datedByUrl };
  if (isBefore(date, CRAWL_SINCE))
    return { refusal: { code: "too_old", message: `it is dated ${date}, before --since` } };
  if (isBefore(date, SITEMAP_SINCE))
    return { refusal: { code: "too_old", message: `it is dated ${date}, before SITEMAP_SINCE` } };
  if (!isSitemap) return spider.settings.USE_SITEMAP ? router.routeEntry(url) : router.routeLink(url, () => true);
  const refusal = whyOutOfBounds(spider, new URL(url));
  return refusal ? { refusal } : { route: SITEMAP_ROUTE };
}

/** Software writes the year 1 or 1970 for a date that it does not know. */
const EARLIEST_DATE = "1970-01-02";

function feedFieldsOf({ published, authors = [] }: SitemapEntry): FeedFields | undefined {
  const date = published && findDate(published);
  const fields = {
    ...(date && date >= EARLIEST_DATE && { published_date: date }),
    ...(authors.length > 0 && { author: authors.join(", ") }),
  };
  return Object.keys(fields).length > 0 ? fields : undefined;
}

/** @throws PageError */
export function sitemapResult(reply: Reply, spider: Spider, router: Router): RequestResult {
  const { entries, breaksOff } = readSitemap(reply.body, contentType(reply.headers).charset, reply.url);
  // Thousands of entries often share a few dates, and reading one is slow.
  const dates = new Map<string | undefined, string | undefined>();
  for (const { date } of entries) if (date !== undefined && !dates.has(date)) dates.set(date, findDate(date));
  const timed = entries.map((entry) => ({
    entry,
    listedDate: dates.get(entry.date),
    time: Date.parse(dates.get(entry.date) ?? "") || 0,
  }));
  // Newest first, so that a limited or interrupted crawl has the news.
  const links = timed
    .sort((a, b) => b.time - a.time)
    .map(
      ({ entry, listedDate }): FoundLink => ({
        ...targetOf(spider, entry.url),
        ...keepingFeed(routeOfEntry(entry, listedDate, spider, router), feedFieldsOf(entry)),
        depth: LISTED_DEPTH,
        listedDate,
      }),
    );
  const result = { reply: replyFacts(reply), links };
  const listsLatestOnly = entries.every(({ published }) => published !== undefined);
  if (!breaksOff) return { outcome: "followed", isReusable: true, listsLatestOnly, ...result };
  return {
    outcome: "failed",
    reason: { code: "bad_sitemap", message: `it breaks off after ${entries.length} entries, which were read` },
    ...result,
  };
}

/** `nextUrl` is where a click led, if it left the page. */
export function listingResult(
  reply: Reply,
  { links, refusals, pagesRead }: Pagination,
  index: number,
  nextUrl: URL | undefined,
  spider: Spider,
  router: Router,
): RequestResult {
  const found: FoundLink[] = Array.from(links, (url) => {
    const refusal = refusals?.get(url);
    const verdict = refusal ? { refusal } : router.routeTo(url, spider.defaultCallback, { source: "listing" });
    return { ...targetOf(spider, url), ...verdict, depth: LISTED_DEPTH };
  });
  if (nextUrl) {
    const refusal = whyOutOfBounds(spider, nextUrl);
    found.push({
      ...targetOf(spider, nextUrl.href),
      ...(refusal ? { refusal } : { route: listingRoute(index, pagesRead) }),
      depth: LISTED_DEPTH,
    });
  }
  const reason =
    links.size === 0
      ? ({ code: "no_match", message: `link_selector of PAGINATED_LISTINGS[${index}] matched no link` } as const)
      : undefined;
  return { outcome: "followed", reason, reply: { ...replyFacts(reply), status: 200 }, links: found };
}
