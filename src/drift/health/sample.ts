// Fetches what a health check looks at. Nothing is stored.
import { ARTICLE_CALLBACK } from "../../core/extractor-names.ts";
import { callbackOf, fieldsOf } from "../../core/item.ts";
import { webUrl } from "../../core/urls.ts";
import type { Prober } from "../../crawl/prober.ts";
import { isCallback } from "../../crawl/replay.ts";
import { generatedStartsOf, startsOf } from "../../crawl/starts.ts";
import type { Route } from "../../spider/routing.ts";
import type { Spider } from "../../spider/spider.ts";
import type { RequestResult } from "../../store/frontier.ts";
import type { PastItem } from "./history.ts";
import { rowFields } from "./marks.ts";

export interface Visit {
  url: string;
  isStart: boolean;
  wantsItem: boolean;
  callback: string | null;
  result: RequestResult;
  /** What the site shows in place of the page while it is down. */
  notice?: string;
}

interface Waiting {
  url: string;
  route: Route;
  depth: number;
}

const REQUESTS_PER_ITEM = 4;
const SPARE_REQUESTS = 15;
const MAX_WAITING = 2000;
/** A host that is down is not asked page after page. */
const MAX_FAULTS_IN_A_ROW = 5;

/** A small crawl from the start pages, which takes the links to items first. */
export async function crawlSample(prober: Prober, spider: Spider, wantedItems: number): Promise<Visit[]> {
  const waiting: Waiting[] = [];
  const seen = new Set<string>();
  const add = ({ url, key }: { url: string; key: string }, route: Route, depth: number) => {
    if (!seen.has(key) && route.extra?.kind !== "pdf_link") waiting.push({ url, route, depth });
    seen.add(key);
  };
  for (const start of startsOf(spider)) add(start, start.route, 0);
  for (const start of generatedStartsOf(spider)) {
    if (waiting.length >= MAX_WAITING) break;
    add(start, start.route, 0);
  }
  const visits: Visit[] = [];
  let [items, faults] = [0, 0];
  while (
    waiting.length > 0 &&
    items < wantedItems &&
    faults < MAX_FAULTS_IN_A_ROW &&
    visits.length < wantedItems * REQUESTS_PER_ITEM + SPARE_REQUESTS
  ) {
    const [{ url, route, depth }] = waiting.splice(
      Math.max(
        0,
        waiting.findIndex((next) => next.route.callback !== null),
      ),
      1,
    ) as [Waiting];
    const { result } = await prober.visit(url, route, depth);
    let added = 0;
    for (const link of result.links ?? []) {
      if (link.route) add(link, link.route, link.depth ?? depth + 1);
      if (link.route && ++added >= MAX_WAITING) break;
    }
    // A link that robots.txt bars costs no request, and says nothing of the spider.
    if (result.outcome === "skipped" && depth > 0) continue;
    visits.push({
      url,
      isStart: depth === 0,
      wantsItem: route.callback !== null && result.outcome !== "followed",
      callback: route.callback,
      result,
    });
    items += Number(result.item !== undefined);
    faults = result.outcome === "failed" && result.reply?.status !== 404 ? faults + 1 : 0;
  }
  return visits;
}

/** Nothing for an item whose page cannot be asked for by its URL alone. */
export function routeOfItem({ values }: PastItem, spider: Spider): Route | undefined {
  const callback = callbackOf(values) ?? ARTICLE_CALLBACK;
  const mayBePosted = spider.settings.GENERATED_URLS.some(
    (generated) => generated.method === "post" && (generated.callback ?? spider.defaultCallback) === callback,
  );
  if (!isCallback(callback, spider) || mayBePosted || !webUrl(values.url)) return undefined;
  const own = Object.keys(spider.callbacks[callback]?.extract ?? {});
  const row = Object.entries(fieldsOf(values)).filter(
    ([name]) => rowFields(spider).includes(name) && !own.includes(name),
  );
  return { rule: null, callback, follow: false, extra: { row: Object.fromEntries(row) } };
}

/** Fetches the pages of stored items again, unless the sample has them already. */
export async function revisit(
  prober: Prober,
  spider: Spider,
  items: readonly PastItem[],
  known: readonly Visit[] = [],
): Promise<(Visit & { past: PastItem })[]> {
  const visits = [];
  let faults = 0;
  for (const past of items) {
    const [{ url }, route] = [past.values, routeOfItem(past, spider)];
    if (!route || faults >= MAX_FAULTS_IN_A_ROW) continue;
    const { result } =
      known.find((visit) => visit.wantsItem && visit.url === url) ?? (await prober.visit(url, route, 1));
    faults = result.outcome === "failed" && result.reply?.status !== 404 ? faults + 1 : 0;
    visits.push({ url, isStart: false, wantsItem: true, callback: route.callback, result, past });
  }
  return visits;
}
