// Finds a few more pages that a callback reads: kept ones, or else some that this page links to.
import { spreadOver } from "../../selectors/rows/measures.ts";
import { callbackNamed } from "../../spider/callbacks.ts";
import { pageKey } from "../../spider/identity.ts";
import { findLinks } from "../../spider/links.ts";
import { Router } from "../../spider/routing.ts";
import type { Spider } from "../../spider/spider.ts";
import { callbackOfPage } from "./page-route.ts";
import { type FoundPage, type Sample, sampleOf } from "./sample.ts";

const MAX_KEPT = 5;
/** Somebody waits while these are fetched at the site's pace. */
const MAX_FETCHED = 3;

export interface UnreadPage {
  url: string;
  message: string;
}

export interface PageFinder {
  /** A spread of the kept pages that these rules took. Null stands for no rule. */
  kept(rules: (number | null)[]): Promise<FoundPage[]>;
  fetch(url: string): Promise<FoundPage | UnreadPage>;
}

const folderOf = (url: string) => new URL(".", url).href;

/** Those in the page's own folder are the most likely to be of its kind. */
function linkedPages(from: Sample, own: Sample, callback: string, spider: Spider): string[] {
  const router = new Router(spider);
  const starts = spreadOver(spider.startUrls, MAX_KEPT).filter((url) => router.routeStart(url).callback === callback);
  const linked = findLinks(from.whole, spider, router).filter(({ route }) => route?.callback === callback);
  const byKey = new Map(
    [...starts, ...linked.map(({ url }) => url)].map((url) => [pageKey(url, spider.settings), url]),
  );
  byKey.delete(pageKey(own.url, spider.settings));
  const urls = [...byKey.values()];
  const near = urls.filter((url) => folderOf(url) === folderOf(own.url));
  return spreadOver(near.length >= MAX_FETCHED ? near : urls, MAX_FETCHED);
}

/** A page that links to none like it may have been reached from the start page. */
async function pagesToFetch(own: Sample, callback: string, spider: Spider, finder: PageFinder): Promise<string[]> {
  const linked = linkedPages(own, own, callback, spider);
  const [startUrl] = spider.startUrls;
  const hasRule = spider.rules.some((rule) => rule.callback === callback);
  if (linked.length > 0 || !startUrl || !hasRule || callbackNamed(callback, spider)?.rows) return linked;
  const start = await finder.fetch(startUrl);
  return "snapshot" in start ? linkedPages(sampleOf(start, spider), own, callback, spider) : [];
}

/** With `fresh`, the kept pages only say which to fetch. */
export async function otherPagesOf(own: Sample, callback: string, spider: Spider, finder: PageFinder, fresh: boolean) {
  const isOther = ({ url }: Sample) => pageKey(url, spider.settings) !== pageKey(own.url, spider.settings);
  const rules = spider.rules.filter((rule) => rule.callback === callback).map(({ index }) => index);
  const kept = (await finder.kept([...rules, null]))
    .map((found) => sampleOf(found, spider))
    .filter((sample) => isOther(sample) && callbackOfPage(sample, spider) === callback);
  if (kept.length > 0 && !fresh) return { samples: spreadOver(kept, MAX_KEPT), unread: [] };
  const urls =
    kept.length > 0
      ? spreadOver(kept, MAX_FETCHED).map(({ url }) => url)
      : await pagesToFetch(own, callback, spider, finder);
  const fetched = await Promise.all(urls.map((url) => finder.fetch(url)));
  return {
    samples: fetched.flatMap((found) => ("snapshot" in found ? sampleOf(found, spider) : [])).filter(isOther),
    unread: fetched.filter((found): found is UnreadPage => "message" in found),
  };
}
