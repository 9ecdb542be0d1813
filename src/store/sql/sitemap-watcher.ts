// Compares a sitemap or a feed with its last reading, and has the items fetched again whose entries have moved or left.
import { and, eq } from "drizzle-orm";
import type { Effects, FoundLink, QueuedRequest, RequestResult } from "../frontier.ts";
import { dateInUtc } from "../item-values.ts";
import type { Connection } from "./connection.ts";
import { inBatches } from "./link-adder.ts";
import { placeholders, value } from "./placeholders.ts";
import type { Revisitor } from "./revisitor.ts";
import type { UrlHistory } from "./url-history.ts";

/** Some sitemaps give every entry the time of the request, which says nothing of the pages. */
const STAMP_TOLERANCE_MS = 5 * 60_000;
const MIN_STAMPED_ENTRIES = 10;
const MIN_STAMPED_SHARE = 0.9;

interface RunParts {
  runId: number;
  history: UrlHistory;
  revisitor: Revisitor;
  /** If not, every listed page is fetched anyway, and only those that leave need a revisit. */
  trustsHistory: boolean;
}

interface Entry {
  urlId: number;
  listedDate: string | null;
}

/** NaN for no date, so that every comparison with it is false. */
const timeOf = (date: string | null | undefined) => Date.parse(dateInUtc(date ?? null) ?? "");

function isStampedNow(links: readonly FoundLink[], now: string): boolean {
  const time = Date.parse(now);
  const stamped = links.filter(({ listedDate }) => Math.abs(timeOf(listedDate) - time) < STAMP_TOLERANCE_MS).length;
  return stamped >= MIN_STAMPED_ENTRIES && stamped >= links.length * MIN_STAMPED_SHARE;
}

/** An entry that leaves a feed at its old end has only made room. */
function oldestTime(links: readonly FoundLink[]): number {
  return links.reduce((oldest, { listedDate }) => Math.min(oldest, timeOf(listedDate)), Number.POSITIVE_INFINITY);
}

/** Works inside the caller's transaction. */
export function sitemapWatcher(connection: Connection, { runId, history, revisitor, trustsHistory }: RunParts) {
  const { db, insertAll, tables } = connection;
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

  async function noteDeparture(sitemapId: number, entry: Entry, effects: Effects, now: string): Promise<void> {
    const { urlId, listedDate } = entry;
    const met = await history.get(urlId);
    // A sitemap that is cut into pages passes entries on from one page to the next.
    const isPassedOn = (await findArrived.execute({ urlId })).some((other) => other.listedDate === listedDate);
    if (isPassedOn || met.itemId === null) await remove.execute({ sitemapId, urlId });
    else await setLeft.execute({ sitemapId, urlId });
    if (isPassedOn) return;
    await revisitor.revisit(met, effects, now);
    // The entries of a sitemap leave with it, when it leaves its index.
    for (const inner of await findAll.execute({ sitemapId: urlId })) await noteDeparture(urlId, inner, effects, now);
  }

  async function noteArrivals(links: FoundLink[], datesCount: boolean, effects: Effects, now: string): Promise<void> {
    for (const batch of inBatches(links)) {
      const known = await history.findAll(batch.map(({ key }) => key));
      for (const { key, listedDate = null, route } of batch) {
        const met = known.get(key);
        if (!met || met.itemId === null) continue;
        const departures = await takeLeft.execute({ urlId: met.id });
        if (!trustsHistory) continue;
        const isPassedOn = departures.some((left) => left.runId === runId && left.listedDate === listedDate);
        // With no earlier date to go by, an entry has moved if it is dated after its page was fetched.
        const isEdited = datesCount && timeOf(listedDate) > timeOf(met.fetchedAt);
        if (isPassedOn) await revisitor.callOff(met, effects);
        else if (route && (isEdited || departures.length > 0)) await revisitor.revisit(met, effects, now);
      }
    }
  }

  return {
    /**
     * Goes before the sitemap's links are added, so that a page which is fetched again is not counted as known too.
     * Returns the links that are new to this sitemap.
     */
    async compare(
      { urlId: sitemapId }: QueuedRequest,
      { outcome, listsLatestOnly }: RequestResult,
      links: readonly FoundLink[],
      effects: Effects,
      now: string,
    ): Promise<FoundLink[]> {
      const earlier = new Map((await findAll.execute({ sitemapId })).map((entry) => [entry.key, entry]));
      // A URL that is listed twice counts where it is first, which is with its latest date.
      const listed = new Map(links.toReversed().map((link) => [link.key, link]));
      const datesCount = !isStampedNow(links, now);
      const arrivals = [...listed.values()].filter(({ key }) => !earlier.has(key));
      await noteArrivals(arrivals, datesCount, effects, now);
      const rolledOffAt = listsLatestOnly && links.length > 0 ? oldestTime(links) : Number.NaN;
      for (const entry of earlier.values()) {
        const { urlId } = entry;
        const link = listed.get(entry.key);
        const listedDate = link?.listedDate ?? null;
        if (link) {
          if (!datesCount || listedDate === entry.listedDate) continue;
          await setDate.execute({ sitemapId, urlId, listedDate });
          const hasMoved = trustsHistory && link.route !== undefined && listedDate !== null;
          if (hasMoved) await revisitor.revisit(await history.get(urlId), effects, now);
        } else if (timeOf(entry.listedDate) <= rolledOffAt) await remove.execute({ sitemapId, urlId });
        // A sitemap that breaks off says nothing of the entries after the break.
        else if (outcome === "followed") await noteDeparture(sitemapId, entry, effects, now);
      }
      return arrivals;
    },

    /** Goes after the sitemap's links are added, when each has an id. */
    async remember({ urlId: sitemapId }: QueuedRequest, arrivals: readonly FoundLink[]): Promise<void> {
      for (const batch of inBatches(arrivals)) {
        const known = await history.findAll(batch.map(({ key }) => key));
        const rows = batch.flatMap(({ key, listedDate = null }) => {
          const urlId = known.get(key)?.id;
          return urlId === undefined ? [] : { sitemapId, urlId, listedDate, runId };
        });
        await insertAll(entries, rows);
      }
    },
  };
}
