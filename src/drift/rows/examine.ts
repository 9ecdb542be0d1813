// Compares a listing as it is today with its stored rows. `health` reports the faults, and `repair` mends them.
import { replayWithHooks } from "../../crawl/pages/replay.ts";
import { sumOf } from "../../selectors/counting.ts";
import { Router } from "../../spider/routing.ts";
import type { Spider } from "../../spider/spider.ts";
import type { PageOfRows } from "../../store/kept-rows.ts";
import type { SpiderRecords } from "../health/records.ts";
import { describeVisit } from "../health/sample.ts";
import { isMost } from "../health/significance.ts";
import { readRevisions } from "../health/spider-edits.ts";
import { suspectCrawls, type VersionedRow } from "./earlier-rows.ts";
import { hasAnswered, type Listing, type ListingVisit, pageOfVisit, rowsOfVisit } from "./listings.ts";
import { lostNextPage } from "./lost-page.ts";
import { type ComparedItem, comparedRow, oneOfEachKey } from "./pairing.ts";
import { duplicateKeys, faultOf, isSameFault, type RowFault, rowFaults } from "./row-faults.ts";
import { type IsShown, valuesShownOn } from "./shown-values.ts";

export interface ExaminedListing extends Listing {
  faults: RowFault[];
  /** Stored rows with right values: today's, or those from before the crawl that a redesign spoiled. */
  standard: ComparedItem[];
  /** By today's pages. */
  isShown: IsShown;
}

interface Sources {
  spider: Spider;
  records: SpiderRecords;
}

const ROWS_PER_PAGE = 1000;
/** Of a page's live rows, and again of its removed ones. Each row's versions take a read of their own. */
const VERSIONED_ROWS_PER_PAGE = 100;
/** Where no page of today has stored rows, so many other pages show what the rows were like. */
const STAND_IN_PAGES = 2;
/** A listing may shrink, so only a fall to under this share is a fault when the other rows have left its pages. */
const MIN_REMAINING_SHARE = 1 / 3;
const MIN_ROWS_TO_FALL = 10;

async function readRows(pages: readonly PageOfRows[], records: SpiderRecords) {
  const live: ComparedItem[] = [];
  const versioned = new Map<string, VersionedRow>();
  for (const { urlId, url } of pages) {
    const rows = await records.rowsOnPage({ urlId, areRemoved: false, limit: ROWS_PER_PAGE });
    const removed = await records.rowsOnPage({ urlId, areRemoved: true, limit: VERSIONED_ROWS_PER_PAGE });
    live.push(...rows.filter(({ isShown }) => isShown).map((row) => comparedRow(row, url)));
    for (const { key, item } of [...rows.slice(0, VERSIONED_ROWS_PER_PAGE), ...removed])
      versioned.set(key, { key, pageUrl: url, versions: await records.itemVersions(item.id) });
  }
  return { live: oneOfEachKey(live), versioned: [...versioned.values()] };
}

/** What today's spider makes of the pages as they were when their rows were stored. */
async function rowsOfKeptPages(name: string, pages: readonly PageOfRows[], { spider, records }: Sources) {
  const rows: ComparedItem[] = [];
  for (const { snapshotId, url } of pages) {
    const snapshot = snapshotId === null ? undefined : await records.keptSnapshot(snapshotId);
    const replayed = snapshot && (await replayWithHooks(snapshot, name, spider, new Router(spider)));
    rows.push(...(replayed?.rowItems ?? []).map((row) => comparedRow(row, url)));
  }
  return rows;
}

/** The pages that had rows and should have some now. */
function pagesThatCount({ visits }: Listing): ListingVisit[] {
  const hadRows = visits.filter((visit) => visit.stored?.liveRows && hasAnswered(visit));
  const hasReached = visits.some((visit) => visit.isReached && hasAnswered(visit));
  return hadRows.filter(({ isReached, result }) => (isReached || !hasReached) && result.reason?.code !== "no_rows");
}

function* tooFewRows(listing: Listing): Generator<RowFault> {
  const pages = pagesThatCount(listing);
  const empty = pages.filter(({ result }) => !result.rowItems?.length);
  const before = sumOf(pages, ({ stored }) => stored?.liveRows ?? 0);
  // Rows may have moved to pages that had none.
  const now = sumOf(listing.visits, ({ result }) => result.rowItems?.length ?? 0);
  const [example] = empty;
  if (example && (empty.length === pages.length || isMost(empty.length, pages.length))) {
    const where = `${empty.length} of ${pages.length} pages that had rows`;
    yield faultOf("rows", `gives no item on ${where}, e.g. ${describeVisit(example)}`);
  } else if (before >= MIN_ROWS_TO_FALL && now < before * MIN_REMAINING_SHARE) {
    const troubled = pages.find(({ result }) => result.reason);
    const cause = troubled ? `, e.g. ${describeVisit(troubled)}` : "";
    yield faultOf("rows", `gives ${now} where the same pages had ${before}${cause}`);
  }
}

function shownOn({ visits }: Listing, spider: Spider): IsShown {
  const read = visits.filter((visit) => hasAnswered(visit) && visit.result.reason?.code !== "no_rows");
  return valuesShownOn(read.flatMap((visit) => pageOfVisit(visit, spider) ?? []));
}

export async function examineListing(listing: Listing, sources: Sources): Promise<ExaminedListing> {
  const { spider, records } = sources;
  const { name, callback, storedPages, visits } = listing;
  const revisited = visits.filter(hasAnswered).flatMap(({ stored }) => stored ?? []);
  const compared = revisited.length > 0 ? revisited : storedPages.slice(0, STAND_IN_PAGES);
  const { live, versioned } = await readRows(compared, records);
  const fresh = visits.flatMap(rowsOfVisit);
  const isShown = shownOn(listing, spider);
  const faultsBeside = (rows: ComparedItem[]) =>
    rows.length > 0 && fresh.length > 0 ? rowFaults(callback, rows, fresh, isShown) : [];

  // A fault comes from an edit of the spider, and not from the site, if the kept pages give the same as today's.
  const sinceStored = faultsBeside(live);
  const kept = sinceStored.length > 0 ? await rowsOfKeptPages(name, compared, sources) : [];
  const sinceKept = faultsBeside(kept);
  const isMeant = (fault: RowFault) =>
    kept.length > 0 && (fault.misleads || fault.part === "rows") && !sinceKept.some((one) => isSameFault(one, fault));

  const runs = (await records.latestRuns()).toReversed();
  const lasting = suspectCrawls(callback, versioned, runs, await readRevisions(records)).flatMap(
    ({ before, faults: then }) => {
      const faults = faultsBeside(before).filter((fault) => then.some((earlier) => isSameFault(earlier, fault)));
      return faults.length > 0 ? { before, faults } : [];
    },
  );
  const all = [
    ...tooFewRows(listing),
    ...lasting.flatMap(({ faults }) => faults),
    ...sinceStored.filter((fault) => !isMeant(fault)),
    ...duplicateKeys(fresh, callback.rows?.key ?? []),
    ...lostNextPage(listing),
  ];
  const faults = all.filter((fault, index) => all.findIndex((other) => isSameFault(other, fault)) === index);
  return { ...listing, faults, standard: lasting[0]?.before ?? live, isShown };
}
