// `STOP_AFTER_KNOWN_PAGES`: stops paging through a listing once enough pages in a row are quiet, with no new item.
import type { Reason } from "../../../core/outcomes.ts";
import type { FoundLink } from "../../frontier.ts";
import { isNextPage } from "../../request-kinds.ts";
import type { UrlHistory } from "./url-history.ts";

interface QuietCount {
  runId: number;
  /** The quiet listing pages in a row that led to this one. */
  quietBefore: number;
  limit: number;
}

/** Counts a listing page. At the limit, its links to further listings come back refused. */
export async function untilQuietListings(
  history: UrlHistory,
  links: readonly FoundLink[],
  { runId, quietBefore, limit }: QuietCount,
): Promise<{ links: readonly FoundLink[]; quiet: number }> {
  const standings = await history.findAll(links.map(({ key }) => key));
  const leadsToListing = ({ route, key }: FoundLink) =>
    route !== undefined &&
    (route.callback === null || isNextPage(route.extra) || standings.get(key)?.outcome === "followed");
  const leadsToItem = (link: FoundLink) => (link.route ? !leadsToListing(link) : link.refusal.code === "too_old");
  const isNew = ({ route, key }: FoundLink) =>
    route !== undefined && (standings.get(key)?.firstRunId ?? runId) === runId;

  const itemLinks = links.filter(leadsToItem);
  // A page with no links to items at all, such as a list of sections, says nothing either way.
  const quiet = itemLinks.some(isNew) ? 0 : quietBefore + Number(itemLinks.length > 0);
  if (quiet < limit) return { links, quiet };
  const refusal: Reason = {
    code: "nothing_new",
    message: `${quiet} listing pages in a row had nothing new (STOP_AFTER_KNOWN_PAGES)`,
  };
  return {
    links: links.map((link) => (leadsToListing(link) ? { url: link.url, key: link.key, refusal } : link)),
    quiet,
  };
}
