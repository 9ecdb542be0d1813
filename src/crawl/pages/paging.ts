// Takes a listing from page to page by its callback's `next`, and ends it where it would go round or on for ever.
import { createHash } from "node:crypto";
import { MAX_EMPTY_PAGES, MAX_LISTING_PAGES } from "../../core/limits.ts";
import type { Reason } from "../../core/outcomes.ts";
import { declaredNextPage, nextPageOf, type PageRequest, type PagingInput } from "../../extract/fields/next-page.ts";
import { pageKey } from "../../spider/identity.ts";
import { isCounted, type Next, type Paging } from "../../spider/next.ts";
import type { Spider } from "../../spider/spider.ts";

/** One page of a listing, as far as paging needs to know it. */
export interface ListingPage extends PagingInput {
  callback: string;
  next: Next;
  /** Absent on the first page. */
  paging: Paging | undefined;
  /** What identifies each of its rows. */
  rowIds: string[];
  frame: string[] | undefined;
}

export type NextRequest = PageRequest & { paging: Paging };

const HASH_CHARS = 12;
const hashOf = (parts: unknown) =>
  createHash("sha1").update(JSON.stringify(parts)).digest("base64url").slice(0, HASH_CHARS);

const rowsHashOf = ({ rowIds }: ListingPage) => hashOf(rowIds.toSorted());
const addressHashOf = ({ url, form }: PageRequest, { settings }: Spider) => hashOf([pageKey(url, settings), form]);
const isPowerOfTwo = (number: number) => Number.isInteger(Math.log2(number));

export function badNext(callback: string, problem: string): Reason {
  return { code: "bad_next", message: `callbacks.${callback}.next ${problem}` };
}

/** Nothing unless the page only repeats an earlier one. Then `no_rows` says that the listing has been read to its end. */
export function whyRepeated(page: ListingPage): Reason | undefined {
  const { callback, next, paging, rowIds } = page;
  if (!paging || rowIds.length === 0) return undefined;
  const rows = rowsHashOf(page);
  const same = paging.earlier.findLast((earlier) => earlier.rows === rows);
  if (!same) return undefined;
  const repeats = `the rows of page ${same.page} again`;
  // Until a second page has differed from the first, nothing shows that the site heeds the parameter at all.
  if (paging.pagesRead === 1) {
    const fix = "parameter" in next ? `check that the site knows "${next.parameter}"` : "check its link";
    return badNext(callback, `gave ${repeats}; if the listing has more, ${fix}`);
  }
  // Many sites answer a number that is too high with their first or their last page.
  const isEnd = isCounted(next) || same.page === paging.pagesRead;
  return isEnd
    ? { code: "no_rows", message: `the listing has ended: it gives ${repeats}` }
    : badNext(callback, `gave ${repeats}`);
}

function pagingAfter(page: ListingPage, url: string, spider: Spider): Paging {
  const { paging, rowIds, request, frame } = page;
  const pagesRead = (paging?.pagesRead ?? 0) + 1;
  const kept = paging?.earlier.filter((earlier) => isPowerOfTwo(earlier.page)) ?? [];
  return {
    pagesRead,
    emptyPages: rowIds.length > 0 ? 0 : (paging?.emptyPages ?? 0) + 1,
    url,
    earlier: [...kept, { page: pagesRead, address: addressHashOf(request, spider), rows: rowsHashOf(page) }],
    frame: isCounted(page.next) ? frame : undefined,
  };
}

function whyNotToGoOn({ pagesRead, emptyPages, earlier }: Paging, address: string): string | undefined {
  const same = earlier.find((page) => page.address === address);
  if (same) return `leads from page ${pagesRead} back to page ${same.page}`;
  if (emptyPages >= MAX_EMPTY_PAGES) return `still leads on after ${MAX_EMPTY_PAGES} pages without rows`;
  if (pagesRead >= MAX_LISTING_PAGES) return `still leads on after ${MAX_LISTING_PAGES.toLocaleString("en")} pages`;
  return undefined;
}

/** With neither part, the listing ends with this page. */
export function turnPage(page: ListingPage, spider: Spider): { nextPage?: NextRequest; fault?: Reason } {
  const { callback, next } = page;
  const { request, problem } = nextPageOf(next, page);
  if (problem) return { fault: badNext(callback, problem) };
  if (!request) {
    // On later pages the way has been seen to work, and some sites declare a next page on their last one too.
    const declared = page.paging || isCounted(next) ? undefined : declaredNextPage(page);
    return declared
      ? { fault: badNext(callback, `found nothing, although the page has rel="next" to ${declared}`) }
      : {};
  }
  const address = addressHashOf(request, spider);
  // A last page often links to itself, or gives the cursor that it was asked with.
  const ownAddresses = [page.request, { ...page.request, url: page.page.url ?? page.request.url }];
  if (!isCounted(next) && ownAddresses.some((own) => addressHashOf(own, spider) === address)) return {};
  const paging = pagingAfter(page, request.url, spider);
  const obstacle = whyNotToGoOn(paging, address);
  return obstacle ? { fault: badNext(callback, obstacle) } : { nextPage: { ...request, paging } };
}
