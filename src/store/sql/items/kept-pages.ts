import { and, asc, desc, eq, gt, isNotNull, sql } from "drizzle-orm";
import type { Outcome } from "../../../core/outcomes.ts";
import type { KeptSnapshot } from "../../snapshot.ts";
import type { KeptPage, PageOfItem } from "../../store.ts";
import type { Connection } from "../connection.ts";

const BATCH_PAGES = 500;

/** Each URL's latest snapshot, with what came of it. */
export async function* keptPages(connection: Connection, spiderId: number): AsyncGenerator<KeptPage> {
  const { items, snapshots, urls } = connection.tables;
  let after = 0;
  for (;;) {
    const batch = await connection.read(() =>
      connection.db
        .select({
          snapshotId: snapshots.id,
          url: snapshots.url,
          outcome: sql<Outcome>`${urls.outcome}`,
          reason: urls.reason,
          itemId: urls.itemId,
          source: items.source,
          chars: sql<number>`coalesce(length(${items.content}), 0)`,
        })
        .from(snapshots)
        .innerJoin(urls, and(eq(urls.id, snapshots.urlId), eq(urls.snapshotId, snapshots.id)))
        .leftJoin(items, eq(items.id, urls.itemId))
        // The plus keeps SQLite on the primary key, instead of sorting the spider's rows for each batch.
        .where(and(sql`+${snapshots.spiderId} = ${spiderId}`, gt(snapshots.id, after)))
        .orderBy(asc(snapshots.id))
        .limit(BATCH_PAGES),
    );
    yield* batch;
    if (batch.length < BATCH_PAGES) return;
    after = batch.at(-1)?.snapshotId ?? after;
  }
}

/** Two queries, of which at most one gives an id. A row's page is kept once for all its rows. One that the page no longer shows has none. */
export function snapshotIdsOf({ db, tables: { itemPages, rowPages, rowSightings } }: Connection, itemId: number) {
  const ofItem = db
    .select({ id: itemPages.snapshotId })
    .from(itemPages)
    .where(and(eq(itemPages.itemId, itemId), eq(itemPages.position, 0)));
  const ofRow = db
    .select({ id: rowPages.snapshotId })
    .from(rowSightings)
    .innerJoin(rowPages, and(eq(rowPages.urlId, rowSightings.urlId), eq(rowPages.readRunId, rowSightings.runId)))
    .where(and(eq(rowSightings.itemId, itemId), eq(rowSightings.showsItem, true), isNotNull(rowPages.snapshotId)))
    .orderBy(desc(rowSightings.runId), rowSightings.urlId)
    .limit(1);
  return { ofItem, ofRow };
}

export async function keptPageOf(connection: Connection, itemId: number): Promise<PageOfItem | undefined> {
  const { snapshots, urls } = connection.tables;
  const { ofItem, ofRow } = snapshotIdsOf(connection, itemId);
  const [page] = await connection.db
    .select({ snapshotId: snapshots.id, ownId: sql<number | null>`${ofItem}`, route: urls.route })
    .from(snapshots)
    .innerJoin(urls, eq(urls.id, snapshots.urlId))
    .where(eq(snapshots.id, sql`coalesce(${ofItem}, ${ofRow})`));
  return page && { snapshotId: page.snapshotId, hasRows: page.ownId === null, form: page.route?.extra?.form };
}

export async function keptSnapshot(
  { db, tables: { snapshots } }: Connection,
  snapshotId: number,
): Promise<KeptSnapshot | undefined> {
  return (await db.select().from(snapshots).where(eq(snapshots.id, snapshotId)))[0];
}
