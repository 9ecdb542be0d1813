// Fetches what a health check looks at. Nothing is stored.
import { ARTICLE_CALLBACK } from "../../core/extractor-names.ts";
import { callbackOf, fieldsOf } from "../../core/item.ts";
import { webUrl } from "../../core/urls.ts";
import { isCallback } from "../../crawl/pages/replay.ts";
import { generatedStartsOf, startsOf } from "../../crawl/starts.ts";
import type { Route } from "../../spider/routing.ts";
import type { Spider } from "../../spider/spider.ts";
import type { RequestResult, Target } from "../../store/frontier.ts";
import type { PastItem } from "./history.ts";
import { givesRows, hasOnlyRows, rowFields } from "./marks.ts";
import { MAX_SAMPLED_LINKS, type PageSource } from "./page-source.ts";

export interface PageVisit {
  url: string;
  /** A POST's body. */
  form?: string | undefined;
  isStart: boolean;
  /** Whether a working spider would have made an item of the page. */
  wantsItem: boolean;
  callback: string | null;
  result: RequestResult;
  /** What the site shows in place of the page while it is down. */
  notice?: string;
}

/** A visit to the page of a stored item. */
export interface Revisit extends PageVisit {
  past: PastItem;
}

interface SampleRequest {
  url: string;
  route: Route;
  depth: number;
}

const REQUESTS_PER_ITEM = 4;
const SPARE_REQUESTS = 15;
/** A host that is down is not asked page after page. */
const MAX_FAULTS_IN_A_ROW = 5;
const NOT_FOUND = 404;

export const itemsOf = (visits: readonly PageVisit[]) => visits.flatMap(({ result }) => result.item ?? []);

export const rowItemsOf = (visits: readonly PageVisit[]) =>
  visits.flatMap(({ result }) => result.rowItems ?? []).map(({ item }) => item);

/** For a visit that gave no item. */
export function describeVisit({ url, result }: PageVisit): string {
  return `${url}: ${result.reason?.message ?? "none of its links leads to an item"}`;
}

export function seemsDown(visits: readonly PageVisit[]): boolean {
  const isFault = ({ result }: PageVisit) => result.outcome === "failed" && result.reply?.status !== NOT_FOUND;
  return visits.length >= MAX_FAULTS_IN_A_ROW && visits.slice(-MAX_FAULTS_IN_A_ROW).every(isFault);
}

/** The requests that a sample has yet to make. Each page is asked for once. */
class SampleQueue {
  readonly #waiting: SampleRequest[] = [];
  readonly #seenKeys = new Set<string>();

  constructor(spider: Spider) {
    for (const start of startsOf(spider)) this.#add(start, start.route, 0);
    for (const start of generatedStartsOf(spider)) {
      if (this.#waiting.length >= MAX_SAMPLED_LINKS) break;
      this.#add(start, start.route, 0);
    }
  }

  addLinksOf({ links = [] }: RequestResult, pageDepth: number): void {
    for (const link of links) if (link.route) this.#add(link, link.route, link.depth ?? pageDepth + 1);
  }

  /** A link with a callback goes before any link that is only followed. */
  take(isWanted: (callback: string | null) => boolean): SampleRequest | undefined {
    const firstForItem = this.#waiting.findIndex(({ route }) => route.callback !== null && isWanted(route.callback));
    if (firstForItem < 0 && !isWanted(null)) return undefined;
    const index = firstForItem < 0 ? this.#waiting.findIndex(({ route }) => route.callback === null) : firstForItem;
    return index < 0 ? undefined : this.#waiting.splice(index, 1)[0];
  }

  #add({ url, key }: Target, route: Route, depth: number): void {
    if (!this.#seenKeys.has(key) && route.extra?.kind !== "pdf_link") this.#waiting.push({ url, route, depth });
    this.#seenKeys.add(key);
  }
}

/** A small crawl from the start pages. Each callback with `rows` gets as many pages as there are to be items. */
export async function crawlSample(pages: PageSource, spider: Spider, wantedItems: number): Promise<PageVisit[]> {
  const queue = new SampleQueue(spider);
  const maxVisits = wantedItems * REQUESTS_PER_ITEM + SPARE_REQUESTS;
  const visits: PageVisit[] = [];
  const rowCallbacks = Object.keys(spider.callbacks).filter((name) => givesRows(name, spider));
  function isWanted(callback: string | null): boolean {
    if (givesRows(callback, spider)) return visits.filter((visit) => visit.callback === callback).length < wantedItems;
    const lacksItems = itemsOf(visits).length < wantedItems;
    return callback === null ? (lacksItems && !hasOnlyRows(spider)) || rowCallbacks.some(isWanted) : lacksItems;
  }
  while (visits.length < maxVisits && !seemsDown(visits)) {
    const request = queue.take(isWanted);
    if (!request) break;
    const { url, route, depth } = request;
    const { result } = await pages.visit(url, route, depth);
    queue.addLinksOf(result, depth);
    // A link that robots.txt bars costs no request, and says nothing of the spider.
    if (result.outcome === "skipped" && depth > 0) continue;
    const wantsItem = route.callback !== null && result.outcome !== "followed";
    // A listing's next page has the depth of the one before.
    const isStart = depth === 0 && route.extra?.source !== "next";
    visits.push({ url, form: route.extra?.form, isStart, wantsItem, callback: route.callback, result });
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
  // The listing is not fetched again, so the stored values stand in for its row.
  const readFromPage = Object.keys(spider.callbacks[callback]?.extract ?? {});
  const isFromRow = (name: string) => rowFields(spider).includes(name) && !readFromPage.includes(name);
  const row = Object.fromEntries(Object.entries(fieldsOf(values)).filter(([name]) => isFromRow(name)));
  return { rule: null, callback, follow: false, extra: { row } };
}

/** Fetches the pages of stored items again, unless `sample` has them already. */
export async function revisit(
  pages: PageSource,
  spider: Spider,
  items: readonly PastItem[],
  sample: readonly PageVisit[] = [],
): Promise<Revisit[]> {
  const visits: Revisit[] = [];
  for (const past of items) {
    if (seemsDown(visits)) break;
    const { url } = past.values;
    const route = routeOfItem(past, spider);
    if (!route) continue;
    const sampled = sample.find((visit) => visit.wantsItem && visit.url === url);
    const { result } = sampled ?? (await pages.visit(url, route, 1));
    visits.push({ url, isStart: false, wantsItem: true, callback: route.callback, result, past });
  }
  return visits;
}
