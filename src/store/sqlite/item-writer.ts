import { and, eq, ne, notExists, sql } from "drizzle-orm";
import type { ItemValues } from "../../core/item.ts";
import { dateInUtc, hashValues } from "../item-values.ts";
import type { PackedSnapshot } from "../snapshot.ts";
import type { ItemChange } from "../store.ts";
import type { Connection } from "./connection.ts";
import { duplicateMarker } from "./duplicates.ts";
import { ITEM_COLUMNS } from "./item-reader.ts";
import { placeholders, value } from "./placeholders.ts";
import { changes, itemPages, items, snapshots, urls } from "./schema.ts";

const VALUES = placeholders(
  "url",
  "source",
  "hash",
  "extractedAt",
  "publishedDate",
  "publishedUtc",
  "title",
  "author",
  "content",
  "metadata",
);

/** Writes one run's items and snapshots, or those made outside any run, inside the caller's transaction. */
export function itemWriter(connection: Connection, spiderId: number, runId: number | null) {
  const { db } = connection;
  const duplicates = duplicateMarker(connection, spiderId);
  const byId = eq(items.id, value("itemId"));
  const find = db
    .select({ id: items.id, hash: items.hash, source: items.source })
    .from(items)
    .where(and(eq(items.spiderId, spiderId), eq(items.key, value("key"))))
    .prepare();
  const read = db.select(ITEM_COLUMNS).from(items).where(byId).prepare();
  const insert = db
    .insert(items)
    .values({ spiderId, runId, ...placeholders("key", "scrapedAt"), ...VALUES })
    .prepare();
  const update = db
    .update(items)
    .set({ ...(runId !== null && { runId }), ...VALUES })
    .where(byId)
    .prepare();
  const confirm = db.update(items).set({ runId }).where(byId).prepare();
  const logChange = db
    .insert(changes)
    .values({ spiderId, runId, ...placeholders("itemId", "change", "at", "previous") })
    .prepare();
  const setPage = db
    .insert(itemPages)
    .values({ position: 0, ...placeholders("itemId", "urlId", "snapshotId") })
    .onConflictDoUpdate({ target: [itemPages.itemId, itemPages.position], set: placeholders("urlId", "snapshotId") })
    .prepare();
  const insertSnapshot = db
    .insert(snapshots)
    .values({
      spiderId,
      ...placeholders("urlId", "url", "createdAt", "pinned", "charset", "codec", "body", "rendered", "extras"),
    })
    .prepare();
  const usedByItem = db
    .select({ one: sql`1` })
    .from(urls)
    .innerJoin(itemPages, eq(itemPages.itemId, urls.itemId))
    .where(and(eq(urls.id, snapshots.urlId), eq(itemPages.snapshotId, snapshots.id)));
  const deleteOlder = db
    .delete(snapshots)
    .where(
      and(
        eq(snapshots.spiderId, spiderId),
        eq(snapshots.urlId, value("urlId")),
        ne(snapshots.id, value("latestId")),
        notExists(usedByItem),
      ),
    )
    .prepare();

  return {
    saveSnapshot(urlId: number, snapshot: PackedSnapshot, now: string): number {
      return Number(
        insertSnapshot.run({ ...snapshot, pinned: Number(snapshot.pinned), urlId, createdAt: now }).lastInsertRowid,
      );
    },

    /** A URL keeps its latest snapshot, and the one that its item came from. */
    dropOlderSnapshots(urlId: number, latestId: number): void {
      deleteOlder.run({ urlId, latestId });
    },

    saveItem(
      key: string,
      item: ItemValues,
      page: { urlId: number; snapshotId: number | null },
      now: string,
    ): { itemId: number; change: ItemChange } {
      const row = {
        ...item,
        hash: hashValues(item),
        extractedAt: item.extracted_at,
        publishedDate: item.published_date,
        publishedUtc: dateInUtc(item.published_date),
        metadata: JSON.stringify(item.metadata),
      };
      const stored = find.get({ key });
      const itemId = stored?.id ?? Number(insert.run({ ...row, key, scrapedAt: now }).lastInsertRowid);
      const change = !stored ? "new" : stored.hash === row.hash ? "unchanged" : "changed";
      if (change === "unchanged" && runId !== null) confirm.run({ itemId });
      if (change !== "unchanged")
        logChange.run({ itemId, change, at: now, previous: stored ? JSON.stringify(read.get({ itemId })) : null });
      // Another extractor that finds the same values is no change to the item, but its name is kept.
      if (change === "changed" || (stored && stored.source !== item.source)) update.run({ ...row, itemId });
      if (change !== "unchanged") (stored ? duplicates.markAgain : duplicates.mark)(itemId, item.content);
      if (change !== "unchanged" || page.snapshotId !== null) setPage.run({ itemId, ...page });
      return { itemId, change };
    },
  };
}
