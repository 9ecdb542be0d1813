import { and, count, desc, eq, inArray, lt, notInArray, sql } from "drizzle-orm";
import type { Pruned } from "../store.ts";
import type { Connection } from "./connection.ts";
import { itemPages, items, snapshots, urls } from "./schema.ts";

/** The newest items' pages are what `health` and `repair` compare a site with. */
const REFERENCE_PAGES = 12;
/** Small transactions, so that crawls can write in between. */
const BATCH_SNAPSHOTS = 500;

const packedBytes = sql<number>`length(${snapshots.body}) + coalesce(length(${snapshots.rendered}), 0) + coalesce(length(${snapshots.extras}), 0)`;

export function pruneSnapshots({ db, sqlite, read, write }: Connection, spiderId: number, before: string): Pruned {
  const newest = db
    .select({ id: items.id })
    .from(items)
    .where(eq(items.spiderId, spiderId))
    .orderBy(desc(items.scrapedAt), desc(items.id))
    .limit(REFERENCE_PAGES);
  const references = read(() =>
    db.select({ id: itemPages.snapshotId }).from(itemPages).where(inArray(itemPages.itemId, newest)).all(),
  ).flatMap(({ id }) => id ?? []);
  const isOld = and(
    eq(snapshots.spiderId, spiderId),
    lt(snapshots.createdAt, before),
    eq(snapshots.pinned, false),
    notInArray(snapshots.id, references),
  );
  const pruned = { pages: 0, bytes: 0 };
  for (;;) {
    const batch = read(() =>
      db
        .select({ id: snapshots.id, urlId: snapshots.urlId, bytes: packedBytes })
        .from(snapshots)
        .where(isOld)
        .limit(BATCH_SNAPSHOTS)
        .all(),
    );
    if (batch.length === 0) return pruned;
    const [ids, ofUrls] = [
      batch.map(({ id }) => id),
      inArray(
        urls.id,
        batch.map(({ urlId }) => urlId),
      ),
    ];
    write(() => {
      db.update(itemPages)
        .set({ snapshotId: null })
        .where(
          and(
            inArray(itemPages.itemId, db.select({ id: urls.itemId }).from(urls).where(ofUrls)),
            inArray(itemPages.snapshotId, ids),
          ),
        )
        .run();
      db.update(urls)
        .set({ snapshotId: null })
        .where(and(ofUrls, inArray(urls.snapshotId, ids)))
        .run();
      db.delete(snapshots).where(inArray(snapshots.id, ids)).run();
      sqlite.exec("pragma incremental_vacuum");
    });
    pruned.pages += batch.length;
    pruned.bytes += batch.reduce((sum, { bytes }) => sum + bytes, 0);
  }
}

export function keptBytes({ db }: Connection, spiderId: number): Pruned {
  return db
    .select({ pages: count(), bytes: sql<number>`coalesce(sum(${packedBytes}), 0)` })
    .from(snapshots)
    .where(eq(snapshots.spiderId, spiderId))
    .get() as Pruned;
}
