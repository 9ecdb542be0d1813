// A listing is the pages that one callback with `rows` reads. This fetches them again, beside what they gave before.
import { Page } from "../../html/page.ts";
import type { Callback } from "../../spider/schema.ts";
import type { Spider } from "../../spider/spider.ts";
import type { PageOfRows } from "../../store/kept-rows.ts";
import { snapshotHtml } from "../../store/snapshot.ts";
import { showsOwnPage } from "../health/access.ts";
import type { PageSource } from "../health/page-source.ts";
import { type PageVisit, seemsDown } from "../health/sample.ts";
import { type ComparedItem, comparedRow } from "./pairing.ts";

export interface ListingVisit extends PageVisit {
  /** Absent for a page that has no stored rows. */
  stored: PageOfRows | undefined;
  /** A crawl from the start pages came to it. A page that the listing no longer leads to may rightly be empty. */
  isReached: boolean;
}

export interface Listing {
  /** The callback's. */
  name: string;
  callback: Callback;
  storedPages: PageOfRows[];
  visits: ListingVisit[];
}

export const rowsOfVisit = ({ url, result }: PageVisit): ComparedItem[] =>
  (result.rowItems ?? []).map((row) => comparedRow(row, result.snapshot?.url ?? url));

export function pageOfVisit({ result: { snapshot } }: PageVisit, { settings }: Spider): Page | undefined {
  return snapshot && new Page(snapshotHtml(snapshot, settings.DEFAULT_CHARSET), snapshot.url);
}

/** A page that did not come says nothing of the spider. */
export function hasAnswered(visit: PageVisit): boolean {
  const { outcome, reason } = visit.result;
  const hasCome = (outcome !== "failed" && outcome !== "skipped") || reason?.code === "bad_json";
  return hasCome && showsOwnPage(visit);
}

export function isVisitTo(page: PageOfRows, { url, form, result }: PageVisit): boolean {
  return (page.url === url || page.url === result.snapshot?.url) && page.route?.extra?.form === form;
}

/** Without a sample, a listing's first page is taken to be reached, and so is each that a reached one links to. */
function wouldBeReached({ url, foundOn }: PageOfRows, storedPages: PageOfRows[], earlier: ListingVisit[]): boolean {
  const isFirst = !storedPages.some((page) => page.url === foundOn && page.url !== url);
  const linksToIt = ({ result }: ListingVisit) => Array.from(result.links ?? []).some((link) => link.url === url);
  return isFirst || earlier.some((visit) => visit.isReached && linksToIt(visit));
}

/** Each listing's pages from the sample, and then stored ones until there are `count`. */
export async function visitListings(
  { spider, pages }: { spider: Spider; pages: PageSource },
  allStored: readonly PageOfRows[],
  sample: readonly PageVisit[],
  count: number,
): Promise<Listing[]> {
  const listings: Listing[] = [];
  for (const [name, callback] of Object.entries(spider.callbacks).filter(([, { rows }]) => rows)) {
    const storedPages = allStored.filter((page) => page.callback === name);
    const visits = sample
      .filter((visit) => visit.callback === name)
      .map((visit) => ({ ...visit, stored: storedPages.find((page) => isVisitTo(page, visit)), isReached: true }));
    const unvisited = storedPages.filter((page) => !visits.some((visit) => visit.stored === page));
    const liveFirst = unvisited.toSorted((one, other) => Number(one.liveRows === 0) - Number(other.liveRows === 0));
    // Where a listing now ends on its first page, one more shows whether it should.
    for (const stored of liveFirst.slice(0, Math.max(count - visits.length, Number(visits.length === 1)))) {
      if (seemsDown(visits)) break;
      const { url, route } = stored;
      const { result } = await pages.visit(url, { rule: null, follow: true, ...route, callback: name }, 1);
      const form = route?.extra?.form;
      const isReached = sample.length === 0 && wouldBeReached(stored, storedPages, visits);
      visits.push({ url, form, isStart: false, wantsItem: true, callback: name, result, stored, isReached });
    }
    listings.push({ name, callback, storedPages, visits });
  }
  return listings;
}
