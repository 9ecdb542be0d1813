// Which pages of rows make up one listing, and whether a run has read that listing to its end.
import { groupBy } from "../../core/lists.ts";
import { withoutSessionIds } from "../../core/session-ids.ts";

/**
 * What a run found at a page of rows. These are stored, so none may be renamed.
 *
 * - `read`: all of its rows, if it has any.
 * - `unread`: it failed, was refused, or was read only in part.
 * - `empty`: the rows' selector matched nothing.
 * - `missing`: a 404, which may be a passing fault.
 * - `gone`: a 410, or a 404 in two runs in a row.
 * - `unwanted`: the spider's rules no longer take it.
 */
export type RowPageState = "read" | "unread" | "empty" | "missing" | "gone" | "unwanted";

/** A page of rows, as one run sees it when no request is left. */
export interface ListedPage {
  urlId: number;
  url: string;
  foundOn: string | null;
  depth: number;
  callback: string;
  /** Undefined if the run has not come to it. */
  state: RowPageState | undefined;
  problem: string | null;
  /** The run has asked for it once more, without a link. */
  isRechecked: boolean;
  /** The last run that met it had this run's start URLs. */
  hasSameStarts: boolean;
  /** The rows that it had, which are not removed, and which this run has seen nowhere. */
  unseenRows: number;
}

/** Its pages are in the order in which they were found. */
export type Listing = ListedPage[];

const PAGE_IN_PATH = /(?:\/(?:page|p|seite|pagina)[-_/]?\d+|\/(?:index|default)[-_]?\d*|[-_/]?\d+)?(?:\.\w{2,5})?\/?$/i;
const PAGING_PARAMETER = /page|cursor|offset|start|skip|after|before|from|token|^p$/i;

/** A URL without what may count its pages. It is the same for `/shop/`, `/shop/page/2` and `/shop?offset=20`. */
export function stemOf(url: string): string {
  const { origin, pathname, searchParams } = new URL(withoutSessionIds(url));
  const others = [...searchParams].filter(([name, value]) => !PAGING_PARAMETER.test(name) && !/^\d*$/.test(value));
  return `${origin}${pathname.replace(PAGE_IN_PATH, "")} ${others.sort()}`;
}

/**
 * Pages are of one listing if one led to the other under the same callback, or if their URLs have one stem. That may
 * join listings which are two, and then a fault in either keeps the rows of both.
 */
export function listingsOf(pages: readonly ListedPage[]): Listing[] {
  const joinedTo = new Map<string, string>();
  function rootOf(stem: string): string {
    const passed: string[] = [];
    let root = stem;
    for (let next = joinedTo.get(root); next !== undefined; next = joinedTo.get(root)) {
      passed.push(root);
      root = next;
    }
    for (const one of passed) joinedTo.set(one, root);
    return root;
  }
  const callbacks = new Map(pages.map(({ url, callback }) => [url, callback]));
  for (const { url, foundOn, callback } of pages) {
    if (foundOn === null || callbacks.get(foundOn) !== callback) continue;
    const own = rootOf(stemOf(url));
    const parents = rootOf(stemOf(foundOn));
    if (own !== parents) joinedTo.set(own, parents);
  }
  const inOrder = pages.toSorted((a, b) => a.depth - b.depth || a.urlId - b.urlId);
  return [...groupBy(inOrder, ({ url }) => rootOf(stemOf(url))).values()];
}

export const wasRead = ({ state }: ListedPage) => state === "read";

/** A start page or a generated URL, which needs no link. */
const isRoot = ({ foundOn }: ListedPage) => foundOn === null;

/** Whether the page had rows that are now missing, and no link has led the run to it. */
export const isUnlinked = (page: ListedPage) => page.state === undefined && page.unseenRows > 0 && !isRoot(page);

/** Whether the run was meant to read the listing. The spider may have left it behind, by starting elsewhere. */
export function isWanted(listing: Listing): boolean {
  if (listing.some(({ state }) => state !== undefined)) return true;
  return !listing.some(isRoot) && listing.some(({ hasSameStarts }) => hasSameStarts);
}

/**
 * The first page that keeps the listing from having been read to its end. A page that is empty or missing is simply past
 * the end if the rows that it had were seen elsewhere, or if the rest of its listing no longer links to it.
 * With `needsEveryRoot`, a start page that the run was not given is such a page too.
 */
export function gapIn(listing: Listing, needsEveryRoot: boolean): ListedPage | undefined {
  const hasReadPage = listing.some(wasRead);
  return listing.find((page) => {
    const { state, unseenRows, isRechecked } = page;
    if (state === "unread") return true;
    if (unseenRows === 0) return false;
    if (state === "missing" || state === "empty") return !(isRechecked && hasReadPage);
    return state === undefined && needsEveryRoot && isRoot(page);
  });
}
