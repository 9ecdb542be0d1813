// Compares a sitemap or a feed with its last reading. An item is fetched again if its entry has a new date, or has left.
import { and, eq } from "drizzle-orm";
import type { Effects, FoundLink, QueuedRequest, RequestResult } from "../../frontier.ts";
import { dateInUtc } from "../../item-values.ts";
import { placeholders, value } from "../placeholders.ts";
import type { BufferedConnection } from "../write-buffer.ts";
import { inBatches } from "./batches.ts";
import type { Revisitor } from "./revisitor.ts";
import type { UrlHistory, UrlStanding } from "./url-history.ts";

/** Some sitemaps give every entry the time of the request, which says nothing of the pages. */
const STAMP_TOLERANCE_MS = 5 * 60_000;
const MIN_STAMPED_ENTRIES = 10;
const MIN_STAMPED_SHARE = 0.9;

interface SitemapWatcherParts {
  runId: number;
  history: UrlHistory;
  revisitor: Revisitor;
  /** If not, every listed page is fetched anyway, and only those that leave need a revisit. */
  trustsHistory: boolean;
}

interface StoredEntry {
  urlId: number;
  listedDate: string | null;
}

/** One reading of one sitemap, while it is compared with the last. */
interface SitemapReading {
  sitemapId: number;
  /** False if the entries merely have the time of the request. */
  datesCount: boolean;
  /** False if the sitemap broke off, and so says nothing of the entries after the break. */
  isWhole: boolean;
  /** For a feed, the time of its oldest entry. One that was no newer and has left has only made room. Otherwise NaN. */
  rolledOffAt: number;
  effects: Effects;
  now: string;
}

/** NaN for no date, so that every comparison with it is false. */
const timeOf = (date: string | null | undefined) => Date.parse(dateInUtc(date ?? null) ?? "");

function isStampedNow(links: readonly FoundLink[], now: string): boolean {
  const time = Date.parse(now);
  const stamped = links.filter(({ listedDate }) => Math.abs(timeOf(listedDate) - time) < STAMP_TOLERANCE_MS).length;
  return stamped >= MIN_STAMPED_ENTRIES && stamped >= links.length * MIN_STAMPED_SHARE;
}

function oldestTime(links: readonly FoundLink[]): number {
  return links.reduce((oldest, { listedDate }) => Math.min(oldest, timeOf(listedDate)), Number.POSITIVE_INFINITY);
}

/** Works inside the caller's transaction. */
export function sitemapWatcher(
  connection: BufferedConnection,
  { runId, history, revisitor, trustsHistory }: SitemapWatcherParts,
) {
  const { db, buffer, insertAll, tables } = connection;
  const { sitemapEntries: entries, urls } = tables;
  const ofSitemap = eq(entries.sitemapId, value("sitemapId"));
  const ofUrl = eq(entries.urlId, value("urlId"));
  const findAll = db
    .select({ key: urls.key, urlId: entries.urlId, listedDate: entries.listedDate })
    .from(entries)
    .innerJoin(urls, eq(urls.id, entries.urlId))
    .where(and(ofSitemap, eq(entries.hasLeft, false)))
    .prepare();
  const findArrived = db
    .select({ listedDate: entries.listedDate })
    .from(entries)
    .where(and(ofUrl, eq(entries.runId, runId), eq(entries.hasLeft, false)))
    .prepare();
  const setDate = db
    .update(entries)
    .set({ runId, ...placeholders("listedDate") })
    .where(and(ofSitemap, ofUrl))
    .prepare();
  const setLeft = db.update(entries).set({ runId, hasLeft: true }).where(and(ofSitemap, ofUrl)).prepare();
  const remove = db.delete(entries).where(and(ofSitemap, ofUrl)).prepare();
  const takeLeft = db
    .delete(entries)
    .where(and(ofUrl, eq(entries.hasLeft, true)))
    .returning({ listedDate: entries.listedDate, runId: entries.runId })
    .prepare();

  async function noteDeparture(sitemapId: number, entry: StoredEntry, reading: SitemapReading): Promise<void> {
    const { urlId, listedDate } = entry;
    const standing = await history.get(urlId);
    // A sitemap that is cut into pages passes entries on from one page to the next.
    const isPassedOn = (await findArrived.execute({ urlId })).some((other) => other.listedDate === listedDate);
    if (isPassedOn || standing.itemId === null) await remove.execute({ sitemapId, urlId });
    else await setLeft.execute({ sitemapId, urlId });
    if (isPassedOn) return;
    await revisitor.revisit(standing, reading.effects, reading.now);
    // The entries of a sitemap leave with it, when it leaves its index.
    for (const inner of await findAll.execute({ sitemapId: urlId })) await noteDeparture(urlId, inner, reading);
  }

  /** An entry that is new to this sitemap, for a URL that has an item already. */
  async function noteArrival(link: FoundLink, standing: UrlStanding, reading: SitemapReading): Promise<void> {
    const { listedDate = null, route } = link;
    const departures = await takeLeft.execute({ urlId: standing.id });
    if (!trustsHistory) return;
    const isPassedOn = departures.some((left) => left.runId === runId && left.listedDate === listedDate);
    if (isPassedOn) return revisitor.callOff(standing, reading.effects);
    // With no earlier date to go by, the page was edited if its entry is dated after its last fetch.
    const isEdited = reading.datesCount && timeOf(listedDate) > timeOf(standing.fetchedAt);
    const hasReturned = departures.length > 0;
    if (route && (isEdited || hasReturned)) await revisitor.revisit(standing, reading.effects, reading.now);
  }

  async function noteArrivals(links: FoundLink[], reading: SitemapReading): Promise<void> {
    for (const batch of inBatches(links)) {
      const standings = await history.findAll(batch.map(({ key }) => key));
      for (const link of batch) {
        const standing = standings.get(link.key);
        if (standing && standing.itemId !== null) await noteArrival(link, standing, reading);
      }
    }
  }

  async function noteNewDate({ urlId }: StoredEntry, link: FoundLink, reading: SitemapReading): Promise<void> {
    const { listedDate = null, route } = link;
    await setDate.execute({ sitemapId: reading.sitemapId, urlId, listedDate });
    const needsRevisit = trustsHistory && route !== undefined && listedDate !== null;
    if (needsRevisit) await revisitor.revisit(await history.get(urlId), reading.effects, reading.now);
  }

  async function noteMissing(entry: StoredEntry, reading: SitemapReading): Promise<void> {
    const { sitemapId, rolledOffAt, isWhole } = reading;
    if (timeOf(entry.listedDate) <= rolledOffAt) await remove.execute({ sitemapId, urlId: entry.urlId });
    else if (isWhole) await noteDeparture(sitemapId, entry, reading);
  }

  return {
    /**
     * Call it before the sitemap's links are added, so that a page which is fetched again is not counted as known too.
     * Returns the links that are new to this sitemap.
     */
    async compare(
      { urlId: sitemapId }: QueuedRequest,
      { outcome, listsLatestOnly }: RequestResult,
      links: readonly FoundLink[],
      effects: Effects,
      now: string,
    ): Promise<FoundLink[]> {
      await buffer.flush([urls]);
      const earlier = new Map((await findAll.execute({ sitemapId })).map((entry) => [entry.key, entry]));
      // A URL that is listed twice counts where it is first, which is with its latest date.
      const listed = new Map(links.toReversed().map((link) => [link.key, link]));
      const reading = {
        sitemapId,
        datesCount: !isStampedNow(links, now),
        isWhole: outcome === "followed",
        rolledOffAt: listsLatestOnly && links.length > 0 ? oldestTime(links) : Number.NaN,
        effects,
        now,
      };
      const arrivals = [...listed.values()].filter(({ key }) => !earlier.has(key));
      await noteArrivals(arrivals, reading);
      for (const entry of earlier.values()) {
        const link = listed.get(entry.key);
        if (!link) await noteMissing(entry, reading);
        else if (reading.datesCount && (link.listedDate ?? null) !== entry.listedDate)
          await noteNewDate(entry, link, reading);
      }
      return arrivals;
    },

    /** Stores the new entries. Call it after the sitemap's links are added, when each has an id. */
    async remember({ urlId: sitemapId }: QueuedRequest, arrivals: readonly FoundLink[]): Promise<void> {
      for (const batch of inBatches(arrivals)) {
        const standings = await history.findAll(batch.map(({ key }) => key));
        const rows = batch.flatMap(({ key, listedDate = null }) => {
          const urlId = standings.get(key)?.id;
          return urlId === undefined ? [] : { sitemapId, urlId, listedDate, runId, hasLeft: 0 };
        });
        // An entry that had left is still there if its URL has lost its item since.
        await insertAll(entries, rows, ["sitemapId", "urlId"]);
      }
    },
  };
}
