// Clicks through a listing's pages, collecting its links.
import { setTimeout as sleep } from "node:timers/promises";
import type { Element } from "domhandler";
import type { Page as Tab } from "playwright-core";
import type { Reason } from "../core/outcomes.ts";
import { withoutFragment } from "../core/urls.ts";
import { nofollowRefusals, robotsWishes } from "../extract/robots-tags.ts";
import { Page } from "../html/page.ts";
import { findFirst } from "../html/tree.ts";
import type { PaginatedListing } from "../spider/discovery.ts";
import type { Spider } from "../spider/spider.ts";
import { readHtml } from "./read-html.ts";
import type { Traffic } from "./traffic.ts";
import { inTime } from "./waiting.ts";

/** Filled in as the pages are read, so that what was found stays when a click leads to another URL. */
export interface Pagination {
  listing: PaginatedListing;
  links: Set<string>;
  /** Those of the links that ask not to be followed, under ROBOTS_META_OBEY. */
  refusals?: Map<string, Reason>;
  pagesRead: number;
  /** The gap between requests that the host is owed. */
  delayMs: number;
}

/** The tab that shows the listing. */
interface OpenListing {
  tab: Tab;
  traffic: Traffic;
  settings: Spider["settings"];
  signal: AbortSignal;
}

const CLICK_TIMEOUT_MS = 5000;
/** A slow server's next page gets this long to show a new link. */
const PATIENCE_MS = 3000;
const POLL_MS = 250;

/** The most that one page of the listing should take, beside the wait for its selector. */
export const clickingMs = ({ listing, delayMs }: Pagination) =>
  listing.click_delay * 1000 + delayMs + CLICK_TIMEOUT_MS + PATIENCE_MS;

/** The selector may match the link itself, or a card around it. */
function hrefIn(element: Element): string | undefined {
  return element.attribs.href ?? findFirst(element, ({ name }) => name === "a")?.attribs.href;
}

/** Tells whether any was new. */
async function addLinks({ tab, traffic, settings, signal }: OpenListing, pagination: Pagination): Promise<boolean> {
  const { listing, links } = pagination;
  const address = tab.url();
  const page = new Page(await readHtml(tab, address, signal), address, traffic.encoding);
  const wishes = robotsWishes(traffic.document?.headers["x-robots-tag"], [page], settings);
  const whyUnfollowed = nofollowRefusals(page, wishes, settings);
  const before = links.size;
  for (const match of listing.link_selector.select(page.document)) {
    const link = page.resolve(typeof match === "string" ? match : hrefIn(match));
    if (!link) continue;
    const url = withoutFragment(link);
    const refusal = whyUnfollowed(url);
    pagination.refusals ??= new Map();
    // One link that may be followed is enough, on whichever page it stands.
    if (!refusal) pagination.refusals.delete(url);
    else if (!links.has(url)) pagination.refusals.set(url, refusal);
    links.add(url);
  }
  return links.size > before;
}

/** Adds the links that the tab shows, and tells whether a new one came in time. */
async function awaitNewLinks(open: OpenListing, pagination: Pagination): Promise<boolean> {
  for (let waited = 0; !(await addLinks(open, pagination)); waited += POLL_MS) {
    if (waited >= PATIENCE_MS) return false;
    await sleep(POLL_MS, undefined, { signal: open.signal });
  }
  return true;
}

/** Stops at `max_pages`, when the next button is gone or disabled, or when a click brings no new link. */
export async function paginate(open: OpenListing, pagination: Pagination): Promise<void> {
  const { tab, settings, signal } = open;
  const waitMs = settings.PLAYWRIGHT_WAIT_TIMEOUT * 1000;
  const { next_selector, wait_selector, max_pages, click_delay } = pagination.listing;
  const next = tab.locator(next_selector.forBrowser).filter({ visible: true }).first();
  while (pagination.pagesRead < max_pages) {
    if (wait_selector)
      await inTime(tab.locator(wait_selector.forBrowser).first().waitFor({ state: "attached", timeout: waitMs }));
    if (!(await awaitNewLinks(open, pagination))) return;
    pagination.pagesRead++;
    const hasNext = pagination.pagesRead < max_pages && (await next.count()) > 0 && !(await next.isDisabled());
    if (!hasNext) return;
    // Each click is a request, so it keeps the host's delay.
    await sleep(Math.max(0, pagination.delayMs - click_delay * 1000), undefined, { signal });
    // A banner may cover the button.
    if (!(await inTime(next.click({ timeout: CLICK_TIMEOUT_MS })))) await next.dispatchEvent("click");
    await sleep(click_delay * 1000, undefined, { signal });
  }
}
