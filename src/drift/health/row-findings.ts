// Puts what is known of a spider's listings into the words and figures of a health check.
import type { Advised } from "../../core/next-steps.ts";
import type { ReasonCode } from "../../core/outcomes.ts";
import { rowAdvice } from "../../crawl/advice.ts";
import type { PageOfRows } from "../../store/kept-rows.ts";
import type { ExaminedListing } from "../rows/examine.ts";
import type { Listing } from "../rows/listings.ts";
import type { HealthFinding, RowPageFigures } from "./checkup.ts";
import { isMost } from "./significance.ts";

/** A page with one of these was read, and yet some or all of its rows were not stored. */
const FAULTS_OF_READING: (ReasonCode | null)[] = ["no_match", "missing_key", "too_many_rows", "bad_json", "bad_next"];
const MAX_LISTED_PAGES = 20;

export function rowFindings({ name: callback, faults, storedPages }: ExaminedListing): HealthFinding[] {
  return faults.map(({ name, description }) => ({
    check: storedPages.length > 0 ? "drift" : "extraction",
    field: name,
    message: `${callback}: ${name} ${description}`,
  }));
}

/** By the records alone: what the latest fetches made of the pages that have rows. */
export function* unreadListings(allPages: readonly PageOfRows[]): Generator<HealthFinding> {
  for (const callback of new Set(allPages.map((page) => page.callback))) {
    const pages = allPages.filter((page) => page.callback === callback && page.liveRows > 0);
    const unread = pages.filter(({ reason }) => FAULTS_OF_READING.includes(reason));
    // The pages after a first one that fails are not fetched, and so keep their earlier outcome.
    const [example] = unread;
    if (!example || (example !== pages[0] && !isMost(unread.length, pages.length))) continue;
    const message = `${callback}: ${unread.length} of ${pages.length} pages with stored rows were not read in full`;
    yield { check: "extraction", field: "rows", message: `${message}, e.g. ${example.url}: ${example.message}` };
  }
}

function troubleOf(spider: Advised, reason: ReasonCode | null = null, message: string | null = null) {
  return { reason, message, advice: (reason && rowAdvice(reason, spider)) ?? null };
}

export function figuresOfVisits(spider: Advised, listings: readonly Listing[]): RowPageFigures[] {
  return listings.flatMap(({ name, visits }) =>
    visits.map(({ url, stored, result: { rowItems, reason } }) => ({
      url,
      callback: name,
      stored: stored?.liveRows ?? 0,
      rows: rowItems?.length ?? 0,
      ...troubleOf(spider, reason?.code, reason?.message),
    })),
  );
}

export function figuresOfRecords(spider: Advised, pages: readonly PageOfRows[]): RowPageFigures[] {
  return pages.slice(0, MAX_LISTED_PAGES).map(({ url, callback, liveRows, reason, message }) => ({
    url,
    callback,
    stored: liveRows,
    rows: null,
    ...troubleOf(spider, reason, message),
  }));
}
