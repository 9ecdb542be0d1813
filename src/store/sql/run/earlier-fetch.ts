// When what an earlier run found at a URL spares this run the request.
import { DAY_MS, now } from "../../../core/clock.ts";
import type { Reason } from "../../../core/outcomes.ts";
import type { Route } from "../../../spider/routing.ts";
import type { FoundLink, RunRules } from "../../frontier.ts";
import { isNextPage } from "../../request-kinds.ts";
import type { UrlStanding } from "./url-history.ts";

export const KNOWN: Reason = { code: "known", message: "it gave an item in an earlier crawl" };

/** A day without a time may be any time zone's, so it is over everywhere only this long after its start in UTC. */
const DAY_ENDS_MS = 1.5 * DAY_MS;

function retryLater(dueAt: number): Reason {
  const time = new Date(dueAt).toISOString().slice(0, "YYYY-MM-DDTHH:MM".length);
  return { code: "retry_later", message: `it gave no item before, and is tried again after ${time} UTC` };
}

/** A page that only leads on, such as a sitemap, which is still listed with a `lastmod` from before its last fetch. */
function isUnmodifiedListing(standing: UrlStanding, { route, listedDate }: FoundLink): boolean {
  const onlyLeadsOn = route?.callback === null && standing.outcome === "followed";
  if (!onlyLeadsOn || standing.listedDate !== listedDate) return false;
  const modifiedBy = Date.parse(listedDate ?? "") + (listedDate?.includes("T") ? 0 : DAY_ENDS_MS);
  return Date.parse(standing.fetchedAt ?? "") >= modifiedBy;
}

/** Rows move between pages, and a page that is passed over would end its listing. */
export function isReadByEveryRun({ callback, extra }: Route, { rowCallbacks = [] }: RunRules): boolean {
  return isNextPage(extra) || (callback !== null && rowCallbacks.includes(callback));
}

/** Why the link need not be fetched. Nothing if it must be. */
export function whyEarlierFetchStands(standing: UrlStanding, link: FoundLink, rules: RunRules): Reason | undefined {
  if (!rules.skipKnown || (link.route && isReadByEveryRun(link.route, rules))) return undefined;
  if (standing.known) return KNOWN;
  const spiderHasChanged = standing.fetchedUnder !== rules.fingerprint;
  if (spiderHasChanged || !rules.trustsHistory) return undefined;
  if (standing.dueAt !== null && standing.dueAt > now()) return retryLater(standing.dueAt);
  if (!isUnmodifiedListing(standing, link)) return undefined;
  return { code: "not_modified", message: `its lastmod is still ${link.listedDate}` };
}
