// The pages of callbacks with `rows`, and what one run has found at each, inside the caller's transaction.
import { and, count, eq, isNull, ne, notExists, or, sql } from "drizzle-orm";
import type { ListedPage, RowPageState } from "../../rows/listings.ts";
import type { Connection } from "../connection.ts";
import { placeholders, value } from "../placeholders.ts";
import { sightingsInRun } from "./sightings.ts";

export interface PageFinding {
  urlId: number;
  callback: string;
  state: RowPageState;
  problem: string | null;
}

export function rowPages(connection: Connection, spiderId: number, runId: number) {
  const { db, tables } = connection;
  const { items, rowPages: pages, rowSightings: sightings, runs, snapshots, urls } = tables;
  const byUrl = eq(pages.urlId, value("urlId"));
  const ofSpider = eq(pages.spiderId, spiderId);
  const finding = { runId, ...placeholders("callback", "state", "problem") };
  const upsert = (setWhere = sql`true`) =>
    db
      .insert(pages)
      .values({ spiderId, ...placeholders("urlId"), ...finding })
      .onConflictDoUpdate({ target: pages.urlId, set: finding, setWhere })
      .prepare();
  const setFinding = upsert();
  const setFirstFinding = upsert(sql`row_pages.run_id != ${runId}`);
  const find = db.select().from(pages).where(byUrl).prepare();
  const setRead = db
    .update(pages)
    .set({ readRunId: runId, ...placeholders("snapshotId") })
    .where(byUrl)
    .prepare();
  const setRechecked = db.update(pages).set({ recheckRunId: runId }).where(byUrl).prepare();

  /** For each page, the number of its rows that this run has seen nowhere. */
  async function unseenCounts(): Promise<Map<number, number>> {
    const counts = await db
      .select({ urlId: pages.urlId, rows: count() })
      .from(pages)
      .crossJoin(sightings)
      .crossJoin(items)
      .where(
        and(
          ofSpider,
          eq(sightings.urlId, pages.urlId),
          ne(sightings.runId, runId),
          eq(items.id, sightings.itemId),
          isNull(items.removedAt),
          notExists(sightingsInRun(connection, runId)),
        ),
      )
      .groupBy(pages.urlId);
    return new Map(counts.map(({ urlId, rows }) => [urlId, rows]));
  }

  return {
    find: async (urlId: number) => (await find.execute({ urlId }))[0],
    record: (found: PageFinding) => setFinding.execute({ ...found }),
    /** Leaves a page as it is if this run has met it already. */
    recordUnlessMet: (found: PageFinding) => setFirstFinding.execute({ ...found }),
    markRead: (urlId: number, snapshotId: number | null) => setRead.execute({ urlId, snapshotId }),
    markRechecked: (urlId: number) => setRechecked.execute({ urlId }),

    async listAll(): Promise<ListedPage[]> {
      const unseen = await unseenCounts();
      const ownStarts = db.select({ startUrls: runs.startUrls }).from(runs).where(eq(runs.id, runId));
      const hasSameStarts = sql`${runs.startUrls} = (${ownStarts})`.mapWith(Boolean);
      const found = await db
        .select({ page: pages, url: urls.url, foundOn: urls.foundOn, depth: urls.depth, hasSameStarts })
        .from(pages)
        .innerJoin(urls, eq(urls.id, pages.urlId))
        .leftJoin(runs, eq(runs.id, pages.runId))
        .where(ofSpider);
      return found.map(({ page, ...place }) => ({
        ...place,
        urlId: page.urlId,
        callback: page.callback,
        state: page.runId === runId ? page.state : undefined,
        problem: page.problem,
        isRechecked: page.recheckRunId === runId,
        unseenRows: unseen.get(page.urlId) ?? 0,
      }));
    },

    /** The pages with a row that was held back in this run, for a stored row that the run has not seen. */
    async withWaitingRivals(): Promise<Set<number>> {
      const found = await db
        .select({ urlId: pages.urlId })
        .from(pages)
        .crossJoin(sightings)
        .crossJoin(items)
        .where(
          and(
            ofSpider,
            eq(sightings.urlId, pages.urlId),
            eq(sightings.runId, runId),
            eq(sightings.showsItem, false),
            eq(items.id, sightings.itemId),
            or(isNull(items.runId), ne(items.runId, runId)),
          ),
        )
        .groupBy(pages.urlId);
      return new Set(found.map(({ urlId }) => urlId));
    },

    /** Forgets a page that has left its listing, with its copies. A listing whose cursors differ each day leaves many. */
    async forget(urlId: number): Promise<void> {
      await db.delete(pages).where(eq(pages.urlId, urlId));
      const [page] = await db.select({ itemId: urls.itemId }).from(urls).where(eq(urls.id, urlId));
      if (page?.itemId !== null) return;
      await db.update(urls).set({ snapshotId: null }).where(eq(urls.id, urlId));
      await db
        .delete(snapshots)
        .where(and(connection.dialect.within(snapshots.spiderId, spiderId), eq(snapshots.urlId, urlId)));
    },
  };
}

export type RowPages = ReturnType<typeof rowPages>;
