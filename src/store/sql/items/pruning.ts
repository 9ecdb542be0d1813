import { and, count, desc, eq, inArray, isNotNull, lt, notInArray, sql } from "drizzle-orm";
import type { Pruned } from "../../store.ts";
import type { Connection } from "../connection.ts";
import type { Tables } from "../tables.ts";

/** The newest items' pages, and the first pages of rows, are what `health` and `repair` compare a site with. */
const REFERENCE_PAGES = 12;
/** Small transactions, so that crawls can write in between, and so that one fits on a disk that is nearly full. */
const BATCH_SNAPSHOTS = 100;

const packedBytes = ({ snapshots }: Tables) =>
  sql<number>`length(${snapshots.body}) + coalesce(length(${snapshots.rendered}), 0) + coalesce(length(${snapshots.extras}), 0)`;

async function referenceSnapshotIds(
  { db, tables: { itemPages, items, rowPages } }: Connection,
  spiderId: number,
): Promise<number[]> {
  const newest = db
    .select({ id: items.id })
    .from(items)
    .where(eq(items.spiderId, spiderId))
    .orderBy(desc(items.scrapedAt), desc(items.id))
    .limit(REFERENCE_PAGES);
  const pages = await db.select({ id: itemPages.snapshotId }).from(itemPages).where(inArray(itemPages.itemId, newest));
  const ofRows = await db
    .select({ id: rowPages.snapshotId })
    .from(rowPages)
    .where(and(eq(rowPages.spiderId, spiderId), isNotNull(rowPages.snapshotId)))
    .orderBy(desc(rowPages.readRunId), rowPages.urlId)
    .limit(REFERENCE_PAGES);
  return [...pages, ...ofRows].flatMap(({ id }) => id ?? []);
}

/** The rows that refer to the snapshots are found by way of their URLs, since `snapshotId` has no index. */
async function deleteSnapshots({ db, tables }: Connection, batch: { id: number; urlId: number }[]): Promise<void> {
  const { itemPages, rowPages, snapshots, urls } = tables;
  const ids = batch.map(({ id }) => id);
  const urlIds = batch.map(({ urlId }) => urlId);
  const itemIds = db.select({ id: urls.itemId }).from(urls).where(inArray(urls.id, urlIds));
  await db
    .update(itemPages)
    .set({ snapshotId: null })
    .where(and(inArray(itemPages.itemId, itemIds), inArray(itemPages.snapshotId, ids)));
  await db
    .update(rowPages)
    .set({ snapshotId: null })
    .where(and(inArray(rowPages.urlId, urlIds), inArray(rowPages.snapshotId, ids)));
  await db
    .update(urls)
    .set({ snapshotId: null })
    .where(and(inArray(urls.id, urlIds), inArray(urls.snapshotId, ids)));
  await db.delete(snapshots).where(inArray(snapshots.id, ids));
}

/** Deletes the snapshots from before a time, except those that are pinned and those of the newest items. */
export async function pruneSnapshots(connection: Connection, spiderId: number, before: string): Promise<Pruned> {
  const { db, tables, read, write, returnSpace } = connection;
  const { snapshots } = tables;
  const isOld = and(
    eq(snapshots.spiderId, spiderId),
    lt(snapshots.createdAt, before),
    eq(snapshots.pinned, false),
    notInArray(snapshots.id, await read(() => referenceSnapshotIds(connection, spiderId))),
  );
  const pruned = { pages: 0, bytes: 0 };
  for (;;) {
    const batch = await read(() =>
      db
        .select({ id: snapshots.id, urlId: snapshots.urlId, bytes: packedBytes(tables) })
        .from(snapshots)
        .where(isOld)
        .limit(BATCH_SNAPSHOTS),
    );
    if (batch.length === 0) break;
    await write(spiderId, () => deleteSnapshots(connection, batch));
    pruned.pages += batch.length;
    pruned.bytes += batch.reduce((sum, { bytes }) => sum + bytes, 0);
  }
  if (pruned.pages > 0) await returnSpace("snapshots");
  return pruned;
}

export async function keptBytes({ db, tables }: Connection, spiderId: number): Promise<Pruned> {
  const { snapshots } = tables;
  const [kept] = await db
    .select({ pages: count(), bytes: sql<number>`coalesce(sum(${packedBytes(tables)}), 0)` })
    .from(snapshots)
    .where(eq(snapshots.spiderId, spiderId));
  return kept as Pruned;
}
