// Finds the rows that have left their listings, once a run has no request left, inside the caller's transaction.
// A row that the run has not seen may still be there, so first the pages on which it could be are asked for once more.
import { nowInIso } from "../../../core/clock.ts";
import type { Effects, RunEnd, RunRules, UnconfirmedRows } from "../../frontier.ts";
import {
  gapIn,
  isUnlinked,
  isWanted,
  type ListedPage,
  type Listing,
  listingsOf,
  wasRead,
} from "../../rows/listings.ts";
import { edgesBeside, type PageEdge, pagesAtEdges } from "../../rows/shifts.ts";
import type { Connection } from "../connection.ts";
import type { LinkAdder } from "../run/link-adder.ts";
import type { UrlHistory } from "../run/url-history.ts";
import { type RowPages, rowPages } from "./row-pages.ts";
import { type RowWriter, rowWriter } from "./row-writer.ts";
import { type RowSightings, rowSightings } from "./sightings.ts";

interface ReviewerParts {
  runId: number;
  history: UrlHistory;
  links: LinkAdder;
}

interface ReviewedListing {
  pages: Listing;
  /** The page that kept it from being read to its end. */
  gap: ListedPage | undefined;
}

type RowsEnd = Pick<RunEnd, "removed" | "unconfirmed">;

function problemOf({ state, problem, callback }: ListedPage): string {
  if (state === undefined || problem === null) return "this crawl did not come to it";
  if (state === "empty") return `${problem}; if the page has no rows now, set callbacks.${callback}.rows.empty`;
  return problem;
}

export class ListingReviewer {
  readonly #rules: RunRules;
  readonly #parts: ReviewerParts;
  readonly #pages: RowPages;
  readonly #sightings: RowSightings;
  readonly #writer: RowWriter;

  constructor(connection: Connection, rules: RunRules, parts: ReviewerParts) {
    this.#rules = rules;
    this.#parts = parts;
    this.#pages = rowPages(connection, rules.spider.id, parts.runId);
    this.#sightings = rowSightings(connection, parts.runId);
    this.#writer = rowWriter(connection, rules.spider.id, parts.runId);
  }

  /** Queues the pages that could show a row which seems gone. Each is asked for only once in a run. */
  async queueRechecks(effects: Effects, now: string): Promise<void> {
    const withRivals = await this.#pages.withWaitingRivals();
    for (const { pages, gap } of await this.#review()) {
      if (gap) continue;
      // A link to the next page may have broken, which looks just like a listing that has shrunk.
      const unlinked = pages.filter((page) => isUnlinked(page) && !page.isRechecked);
      const inDoubt =
        unlinked.length > 0
          ? unlinked
          : [...(await this.#besideMissedRows(pages)), ...pages.filter(({ urlId }) => withRivals.has(urlId))];
      for (const page of new Set(inDoubt)) if (!page.isRechecked) await this.#recheck(page, effects, now);
    }
  }

  /** At the end of a run that has made all its requests. */
  async markRemoved(hasStartFailed: boolean): Promise<RowsEnd> {
    const listings = await this.#review();
    // A site on its way down may answer 404 for pages that it still has.
    const isSiteUp = !hasStartFailed && listings.some(({ pages }) => pages.some(wasRead));
    for (const listing of listings) {
      const isInDoubt = !isSiteUp && !listing.pages.some(wasRead);
      listing.gap ??= listing.pages.find((page) => isUnlinked(page) || (isInDoubt && page.unseenRows > 0));
    }
    const unfinished = listings.filter(({ gap }) => gap);
    const protectedPages = new Set(unfinished.flatMap(({ pages }) => pages.map(({ urlId }) => urlId)));
    let removed = 0;
    for (const page of listings.flatMap(({ pages, gap }) => (gap ? [] : pages))) {
      removed += await this.#removeUnseen(page, protectedPages);
      await this.#sightings.forgetMovedFrom(page.urlId);
      if (page.state === undefined && page.unseenRows === 0) await this.#pages.forget(page.urlId);
    }
    for (const { urlId } of unfinished.flatMap(({ pages }) => pages.filter(wasRead)))
      await this.#sightings.forgetMovedFrom(urlId);
    return { removed, unconfirmed: await this.#unconfirmedIn(unfinished) };
  }

  async #review(): Promise<ReviewedListing[]> {
    const { startsFrom = "own" } = this.#rules;
    if (startsFrom === "elsewhere") return [];
    const listings = listingsOf(await this.#pages.listAll()).filter(isWanted);
    return listings.map((pages) => ({ pages, gap: gapIn(pages, startsFrom === "given") }));
  }

  /** The pages on which an unseen row would be, if the listing has shifted in mid-crawl. */
  async #besideMissedRows(listing: Listing): Promise<ListedPage[]> {
    const read = listing.filter(wasRead);
    if (read.length < 2) return [];
    const edges: PageEdge[] = [];
    for (const { urlId } of listing.filter(({ unseenRows }) => unseenRows > 0)) {
      const unseen = await this.#sightings.unseenOn(urlId);
      const neighbourIds = unseen.flatMap(({ previousId, nextId }) => [previousId ?? [], nextId ?? []].flat());
      const neighbours = await this.#sightings.ofItems(neighbourIds);
      const placesOf = (id: number) => (neighbours.get(id) ?? []).filter(({ runId }) => runId === this.#parts.runId);
      for (const place of unseen) edges.push(...edgesBeside(place, placesOf));
    }
    return pagesAtEdges(read, edges);
  }

  async #recheck({ urlId }: ListedPage, effects: Effects, now: string): Promise<void> {
    const { history, links } = this.#parts;
    const standing = await history.get(urlId);
    const { url, key, foundOn, depth, route, fetchedUnder } = standing;
    await this.#pages.markRechecked(urlId);
    if (!route) return;
    const sighting = { url, key, foundOn, depth, rule: route.rule };
    await links.enqueue(standing, sighting, route, effects, now, { isStale: fetchedUnder !== this.#rules.fingerprint });
  }

  /** A row stays if a listing that was not read to its end had it too. Returns how many it marked. */
  async #removeUnseen({ urlId, state, unseenRows }: ListedPage, protectedPages: ReadonlySet<number>): Promise<number> {
    if (unseenRows === 0 || state === undefined || state === "unwanted") return 0;
    const unseen = (await this.#sightings.unseenOn(urlId)).map(({ itemId }) => itemId);
    const sightings = await this.#sightings.ofItems(unseen);
    const gone = unseen.filter((id) => !sightings.get(id)?.some((sighting) => protectedPages.has(sighting.urlId)));
    await this.#writer.markRemoved(gone, nowInIso());
    return gone.length;
  }

  async #unconfirmedIn(unfinished: ReviewedListing[]): Promise<UnconfirmedRows | undefined> {
    const lacking = unfinished.filter(({ pages }) => pages.some(({ unseenRows }) => unseenRows > 0));
    const gap = lacking[0]?.gap;
    if (!gap) return undefined;
    const ids = new Set<number>();
    for (const { urlId, unseenRows } of lacking.flatMap(({ pages }) => pages)) {
      if (unseenRows > 0) for (const { itemId } of await this.#sightings.unseenOn(urlId)) ids.add(itemId);
    }
    return { count: ids.size, url: gap.url, message: problemOf(gap) };
  }
}
