// Tells a listing whose link to its next page is no longer found from one that has become shorter.
import type { Listing, ListingVisit } from "./listings.ts";
import { rowsOfVisit } from "./listings.ts";
import { faultOf, type RowFault } from "./row-faults.ts";

/** The stored pages that were found on this one. */
export const pagesAfter = ({ url }: ListingVisit, { visits }: Listing) =>
  visits.filter(({ stored }) => stored?.foundOn === url && stored.url !== url);

/** It does not matter whether `next` or a rule found the link. */
export function* lostNextPage(listing: Listing): Generator<RowFault> {
  const { name, visits, storedPages } = listing;
  const reached = visits.filter(({ isReached }) => isReached);
  const reachedKeys = new Set(reached.flatMap(rowsOfVisit).map(({ key }) => key));
  // A site may answer for a page past the end with the last one's rows.
  const hasOwnRows = (visit: ListingVisit) => rowsOfVisit(visit).some(({ key }) => !reachedKeys.has(key));
  for (const from of reached.filter(({ result }) => result.rowItems?.length)) {
    const cameBefore = (url: string) => storedPages.some((page) => page.url === url && page.foundOn !== from.url);
    const leadsOn = Array.from(from.result.links ?? []).some(
      ({ url, route }) => route?.callback === name && url !== from.url && !cameBefore(url),
    );
    const cutOff = pagesAfter(from, listing).find((visit) => !visit.isReached && hasOwnRows(visit));
    if (leadsOn || !cutOff) continue;
    yield faultOf("next", `finds no page after ${from.url}, although ${cutOff.url} still has rows`);
    return;
  }
}
