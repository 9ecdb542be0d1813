import { and, eq, ne, notExists, sql } from "drizzle-orm";
import type { ItemValues } from "../../core/item.ts";
import { dateInUtc, differOnlyInMedia, hashValues } from "../item-values.ts";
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
    .select({ id: items.id, hash: items.hash, source: items.source, removedAt: items.removedAt })
    .from(items)
    .where(and(eq(items.spiderId, spiderId), eq(items.key, value("key"))))
    .prepare();
  const read = db.select(ITEM_COLUMNS).from(items).where(byId).prepare();
  const insert = db
    .insert(items)
    .values({ spiderId, runId, ...placeholders("key", "scrapedAt", "canonicalKey"), ...VALUES })
    .prepare();
  const update = db
    .update(items)
    .set({ ...(runId !== null && { runId }), ...VALUES })
    .where(byId)
    .prepare();
  const confirm = db.update(items).set({ runId }).where(byId).prepare();
  const setRemoved = db.update(items).set(placeholders("removedAt")).where(byId).prepare();
  const setKey = db
    .update(items)
    .set({ canonicalKey: null, hash: "", ...placeholders("key") })
    .where(byId)
    .prepare();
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

    /** Gives the item another address. Its next save then counts as a change. */
    move: (itemId: number, key: string) => void setKey.run({ itemId, key }),

    /** Keeps the item and its text. Returns whether there was one to mark. */
    markRemoved(key: string, now: string): boolean {
      const stored = find.get({ key });
      if (!stored || stored.removedAt !== null) return false;
      setRemoved.run({ itemId: stored.id, removedAt: now });
      logChange.run({ itemId: stored.id, change: "removed", at: now, previous: null });
      return true;
    },

    saveItem(
      key: string,
      item: ItemValues,
      page: { urlId: number; snapshotId: number | null; canonicalKey?: string | undefined },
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
      const { urlId, snapshotId, canonicalKey = null } = page;
      const itemId = stored?.id ?? Number(insert.run({ ...row, key, scrapedAt: now, canonicalKey }).lastInsertRowid);
      const before = stored && stored.hash !== row.hash ? read.get({ itemId }) : undefined;
      // Outside a run the page is the same as before, so any difference is meant.
      const isEdited =
        before !== undefined && (runId === null || before.url !== item.url || !differOnlyInMedia(before, item));
      const isBack = stored !== undefined && stored.removedAt !== null && runId !== null;
      const change = !stored || isBack ? "new" : isEdited ? "changed" : "unchanged";
      if (isBack) setRemoved.run({ itemId, removedAt: null });
      if (stored && runId !== null) confirm.run({ itemId });
      if (change !== "unchanged")
        logChange.run({ itemId, change, at: now, previous: isEdited ? JSON.stringify(before) : null });
      // Another extractor that finds the same values is no change to the item, but its name is kept.
      if (isEdited || (stored && stored.source !== item.source)) update.run({ ...row, itemId });
      if (!stored || isEdited) (stored ? duplicates.markAgain : duplicates.mark)(itemId, item.content);
      if (!stored || isEdited || snapshotId !== null) setPage.run({ itemId, urlId, snapshotId });
      return { itemId, change };
    },
  };
}
