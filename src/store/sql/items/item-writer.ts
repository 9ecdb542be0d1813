import { isDeepStrictEqual } from "node:util";
import { and, eq, ne, notExists, sql } from "drizzle-orm";
import { changedFields, differsOnlyInMedia } from "../../../core/changed-fields.ts";
import type { ItemChangeRecord, ItemValues } from "../../../core/item.ts";
import { leftOutOf } from "../../../core/left-out.ts";
import { wellFormedJson } from "../../../core/well-formed.ts";
import type { ItemChange } from "../../frontier.ts";
import { digestOf, type ItemDigest, itemRow } from "../../item-values.ts";
import type { PackedSnapshot } from "../../snapshot.ts";
import type { Connection } from "../connection.ts";
import { placeholders, value } from "../placeholders.ts";
import type { Tables } from "../tables.ts";
import { duplicateMarker } from "./duplicates.ts";
import { itemColumns } from "./item-columns.ts";

export const ITEM_VALUES = placeholders(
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

interface ItemPage {
  urlId: number;
  snapshotId: number | null;
  canonicalKey?: string | undefined;
  digest?: ItemDigest | undefined;
}

interface ItemEdit {
  before: ItemValues;
  /** The watched fields that differ. With none, the new values are stored, but no change is reported. */
  fields: string[];
}

type StoredItem = Pick<Tables["items"]["$inferSelect"], "id" | "hash" | "source" | "metadata" | "removedAt">;

/** Writes one run's items and snapshots, or those made outside any run, inside the caller's transaction. */
export function itemWriter(
  connection: Connection,
  spiderId: number,
  runId: number | null,
  watchedFields: readonly string[] = [],
) {
  const { db, dialect, insertAll, tables } = connection;
  const { changes, itemPages, items, rowPages, snapshots, urls } = tables;
  const duplicates = duplicateMarker(connection, spiderId);
  const byId = eq(items.id, value("itemId"));
  const find = db
    .select({
      id: items.id,
      hash: items.hash,
      source: items.source,
      metadata: items.metadata,
      removedAt: items.removedAt,
    })
    .from(items)
    .where(and(dialect.within(items.spiderId, spiderId), dialect.keyIs(items.key, value("key"))))
    .prepare();
  const read = db.select(itemColumns(tables)).from(items).where(byId).prepare();
  const update = db
    .update(items)
    .set({ ...(runId !== null && { runId }), ...ITEM_VALUES })
    .where(byId)
    .prepare();
  const setRun = db.update(items).set({ runId }).where(byId).prepare();
  const setMetadata = db.update(items).set(placeholders("metadata")).where(byId).prepare();
  const setRemoved = db.update(items).set(placeholders("removedAt", "movedTo")).where(byId).prepare();
  const setKey = db
    .update(items)
    .set({ canonicalKey: null, hash: "", ...placeholders("key") })
    .where(byId)
    .prepare();
  const setPage = db
    .insert(itemPages)
    .values({ position: 0, ...placeholders("itemId", "urlId", "snapshotId") })
    .onConflictDoUpdate({ target: [itemPages.itemId, itemPages.position], set: placeholders("urlId", "snapshotId") })
    .prepare();
  const usedByItem = db
    .select({ one: sql`1` })
    .from(urls)
    .innerJoin(itemPages, eq(itemPages.itemId, urls.itemId))
    .where(and(eq(urls.id, snapshots.urlId), eq(itemPages.snapshotId, snapshots.id)));
  const usedByRows = db
    .select({ one: sql`1` })
    .from(rowPages)
    .where(and(eq(rowPages.urlId, snapshots.urlId), eq(rowPages.snapshotId, snapshots.id)));
  const deleteOlder = db
    .delete(snapshots)
    .where(
      and(
        dialect.within(snapshots.spiderId, spiderId),
        eq(snapshots.urlId, value("urlId")),
        ne(snapshots.id, value("latestId")),
        notExists(usedByItem),
        notExists(usedByRows),
      ),
    )
    .prepare();

  function logChange(itemId: number, change: ItemChangeRecord["change"], at: string, edit?: ItemEdit) {
    const previous = edit ? JSON.stringify(edit.before) : null;
    const fields = edit ? JSON.stringify(edit.fields) : null;
    return insertAll(changes, [{ spiderId, runId, itemId, change, at, previous, fields }]);
  }

  /** How an item differs from the stored one. Nothing if the stored values are to stay. */
  async function editOf(itemId: number, item: ItemValues): Promise<ItemEdit | undefined> {
    const [before] = await read.execute({ itemId });
    if (!before) return undefined;
    // Outside a run the page is the same as before, so any difference is meant.
    if (runId === null) return { before, fields: changedFields(before, item, "all") };
    const fields = changedFields(before, item, watchedFields);
    const isNotWorthStoring = fields.length === 0 && differsOnlyInMedia(before, item);
    return isNotWorthStoring ? undefined : { before, fields };
  }

  async function addItem(key: string, item: ItemValues, page: ItemPage, now: string): Promise<number> {
    const { urlId, snapshotId, canonicalKey = null, digest = digestOf(item) } = page;
    const row = { ...itemRow(item, digest.hash), spiderId, runId, key, scrapedAt: now, canonicalKey };
    const [itemId] = (await insertAll(items, [row])) as [number];
    await logChange(itemId, "new", now);
    await duplicates.mark(itemId, digest.sketch);
    await insertAll(itemPages, [{ itemId, position: 0, urlId, snapshotId }]);
    return itemId;
  }

  /** An unchanged item keeps its values, except for `left_out`, which tells what its text lacks of today's page. */
  async function refreshLeftOut({ id, metadata }: StoredItem, item: ItemValues): Promise<void> {
    const leftOut = leftOutOf(item);
    if (!leftOut || isDeepStrictEqual(metadata.left_out, leftOut)) return;
    await setMetadata.execute({
      itemId: id,
      metadata: wellFormedJson(JSON.stringify({ ...metadata, left_out: leftOut })),
    });
  }

  /** Notes that this run has found the item, and puts its change, if it has one, in the feed. */
  async function recordChange(stored: StoredItem, edit: ItemEdit | undefined, now: string): Promise<ItemChange> {
    const itemId = stored.id;
    const watchedEdit = edit?.fields.length ? edit : undefined;
    // Only a fetch can show that a removed page is back.
    const hasReturned = stored.removedAt !== null && runId !== null;
    if (hasReturned) await setRemoved.execute({ itemId, removedAt: null, movedTo: null });
    if (runId !== null) await setRun.execute({ itemId });
    if (!hasReturned && !watchedEdit) return "unchanged";
    const change = hasReturned ? "new" : "changed";
    await logChange(itemId, change, now, watchedEdit);
    return change;
  }

  async function updateItem(stored: StoredItem, item: ItemValues, page: ItemPage, now: string): Promise<ItemChange> {
    const { urlId, snapshotId, digest = digestOf(item) } = page;
    const itemId = stored.id;
    const edit = stored.hash === digest.hash ? undefined : await editOf(itemId, item);
    const change = await recordChange(stored, edit, now);
    // Another extractor that finds the same values is no change to the item, but its name is kept.
    if (edit || stored.source !== item.source) await update.execute({ ...itemRow(item, digest.hash), itemId });
    else await refreshLeftOut(stored, item);
    if (edit && edit.before.content !== item.content) await duplicates.markAgain(itemId, digest.sketch);
    if (edit || snapshotId !== null) await setPage.execute({ itemId, urlId, snapshotId });
    return change;
  }

  return {
    addItem,

    async saveSnapshot(urlId: number, snapshot: PackedSnapshot, now: string): Promise<number> {
      const row = { ...snapshot, pinned: Number(snapshot.pinned), spiderId, urlId, createdAt: now };
      return (await insertAll(snapshots, [row]))[0] as number;
    },

    /** A URL keeps its latest snapshot, and the one that its item or its rows came from. */
    dropOlderSnapshots: (urlId: number, latestId: number) => deleteOlder.execute({ urlId, latestId }),

    /** The item with this key, removed or not. */
    async withKey(key: string) {
      const [stored] = await find.execute({ key });
      return stored && (await read.execute({ itemId: stored.id }))[0];
    },

    withId: async (itemId: number) => (await read.execute({ itemId }))[0],

    /** Gives the item another address. Its next save then counts as a change. */
    move: (itemId: number, key: string) => setKey.execute({ itemId, key }),

    /** Keeps the item and its text. Returns whether there was one to mark. */
    async markRemoved(key: string, now: string, movedTo: string | null = null): Promise<boolean> {
      const [stored] = await find.execute({ key });
      if (!stored || stored.removedAt !== null) return false;
      await setRemoved.execute({ itemId: stored.id, removedAt: now, movedTo });
      await logChange(stored.id, "removed", now);
      return true;
    },

    async saveItem(
      key: string,
      item: ItemValues,
      page: ItemPage,
      now: string,
    ): Promise<{ itemId: number; change: ItemChange }> {
      const [stored] = await find.execute({ key });
      if (!stored) return { itemId: await addItem(key, item, page, now), change: "new" };
      return { itemId: stored.id, change: await updateItem(stored, item, page, now) };
    },
  };
}

export type ItemWriter = ReturnType<typeof itemWriter>;
