import { isDeepStrictEqual } from "node:util";
import { and, eq } from "drizzle-orm";
import { changedFields, differsOnlyInMedia } from "../../../core/changed-fields.ts";
import type { ItemChangeRecord, ItemValues } from "../../../core/item.ts";
import { leftOutOf } from "../../../core/left-out.ts";
import { wellFormedJson } from "../../../core/well-formed.ts";
import type { ItemChange } from "../../frontier.ts";
import { digestOf, type ItemDigest, itemRow } from "../../item-values.ts";
import type { RawRow } from "../connection.ts";
import { value } from "../placeholders.ts";
import type { Tables } from "../tables.ts";
import type { BufferedConnection } from "../write-buffer.ts";
import { copyFinder } from "./copies.ts";
import { duplicateMarker } from "./duplicates.ts";
import { itemColumns } from "./item-columns.ts";
import { pageWriter, type SourcePage } from "./page-writer.ts";

/** An item that is about to be saved. */
export interface ExpectedItem {
  key: string;
  canonicalKey: string | undefined;
  digest: ItemDigest;
  /** Its URL has given no item before. */
  seemsNew: boolean;
}

interface ItemPage extends SourcePage {
  canonicalKey?: string | undefined;
  digest?: ItemDigest | undefined;
}

interface ItemEdit {
  before: ItemValues;
  /** The watched fields that differ. With none, the new values are stored, but no change is reported. */
  fields: string[];
}

type StoredItem = Pick<Tables["items"]["$inferSelect"], "id" | "key" | "hash" | "source" | "metadata" | "removedAt">;

/** Writes one run's items and snapshots, or those made outside any run, inside the caller's transaction. */
export function itemWriter(
  connection: BufferedConnection,
  spiderId: number,
  runId: number | null,
  watchedFields: readonly string[] = [],
) {
  const { db, dialect, buffer, together, tables } = connection;
  const { changes, items } = tables;
  const duplicates = duplicateMarker(connection, spiderId);
  const pages = pageWriter(connection, spiderId);
  const { id, key, hash, source, metadata, removedAt } = items;
  const findByKeys = db
    .select({ id, key, hash, source, metadata, removedAt })
    .from(items)
    .where(and(dialect.within(items.spiderId, spiderId), dialect.keyIn(key, value("keys"))))
    .prepare();
  const readByIds = db
    .select(itemColumns(tables))
    .from(items)
    .where(dialect.numberIn(id, value("ids")))
    .prepare();

  const storedByKey = buffer.lookup([items], async (keys: string[]) => {
    const found = await findByKeys.execute({ keys: dialect.list(keys) });
    return found.map((stored): [string, StoredItem] => [stored.key, stored]);
  });
  const wholeById = buffer.lookup([items], async (ids: number[]) => {
    const found = await readByIds.execute({ ids: dialect.list(ids) });
    return found.map((item) => [item.id, item] as const);
  });
  const copies = copyFinder(connection, spiderId, storedByKey);

  function update(stored: StoredItem, changes: RawRow): void {
    buffer.update(items, stored.id, changes);
    storedByKey.drop(stored.key);
    wholeById.drop(stored.id);
  }

  function logChange(itemId: number, change: ItemChangeRecord["change"], at: string, edit?: ItemEdit): void {
    const previous = edit ? JSON.stringify(edit.before) : null;
    const fields = edit ? JSON.stringify(edit.fields) : null;
    buffer.insert(changes, { spiderId, runId, itemId, change, at, previous, fields });
  }

  /** How an item differs from the stored one. Nothing if the stored values are to stay. */
  async function editOf(itemId: number, item: ItemValues): Promise<ItemEdit | undefined> {
    const before = await wholeById.get(itemId);
    if (!before) return undefined;
    // Outside a run the page is the same as before, so any difference is meant.
    if (runId === null) return { before, fields: changedFields(before, item, "all") };
    const fields = changedFields(before, item, watchedFields);
    const isNotWorthStoring = fields.length === 0 && differsOnlyInMedia(before, item);
    return isNotWorthStoring ? undefined : { before, fields };
  }

  async function addItem(key: string, item: ItemValues, page: ItemPage, now: string): Promise<number> {
    const { canonicalKey = null, digest = digestOf(item) } = page;
    const row = { spiderId, runId, key, scrapedAt: now, canonicalKey, ...itemRow(item, digest.hash) };
    const [itemId] = (await buffer.insertWithIds(items, [row])) as [number];
    storedByKey.drop(key);
    if (canonicalKey !== null) copies.noteNamed(canonicalKey);
    logChange(itemId, "new", now);
    await duplicates.mark(itemId, digest.sketch);
    pages.setSource(itemId, page);
    return itemId;
  }

  /** An unchanged item keeps its values, except for `left_out`, which tells what its text lacks of today's page. */
  function refreshLeftOut(stored: StoredItem, item: ItemValues): void {
    const leftOut = leftOutOf(item);
    if (!leftOut || isDeepStrictEqual(stored.metadata.left_out, leftOut)) return;
    update(stored, { metadata: wellFormedJson(JSON.stringify({ ...stored.metadata, left_out: leftOut })) });
  }

  /** Notes that this run has found the item, and puts its change, if it has one, in the feed. */
  function recordChange(stored: StoredItem, edit: ItemEdit | undefined, now: string): ItemChange {
    const watchedEdit = edit?.fields.length ? edit : undefined;
    // Only a fetch can show that a removed page is back.
    const hasReturned = stored.removedAt !== null && runId !== null;
    if (hasReturned) update(stored, { removedAt: null, movedTo: null });
    if (runId !== null) update(stored, { runId });
    if (!hasReturned && !watchedEdit) return "unchanged";
    const change = hasReturned ? "new" : "changed";
    logChange(stored.id, change, now, watchedEdit);
    return change;
  }

  async function updateItem(stored: StoredItem, item: ItemValues, page: ItemPage, now: string): Promise<ItemChange> {
    const { snapshotId, digest = digestOf(item) } = page;
    const itemId = stored.id;
    const edit = stored.hash === digest.hash ? undefined : await editOf(itemId, item);
    const change = recordChange(stored, edit, now);
    // Another extractor that finds the same values is no change to the item, but its name is kept.
    if (edit || stored.source !== item.source) update(stored, itemRow(item, digest.hash));
    else refreshLeftOut(stored, item);
    if (edit && edit.before.content !== item.content) await duplicates.markAgain(itemId, digest.sketch);
    if (edit || snapshotId !== null) pages.setSource(itemId, page);
    return change;
  }

  return {
    addItem,
    saveSnapshot: pages.saveSnapshot,
    dropOlderSnapshots: pages.dropOlderSnapshots,
    findSameArticle: copies.find,

    /** Reads in bulk what saving these items needs. */
    async readAhead(expected: readonly ExpectedItem[]): Promise<void> {
      const sketchesOf = (some: ExpectedItem[]) => some.map(({ digest }) => digest.sketch);
      const fresh = expected.filter(({ seemsNew }) => seemsNew);
      const addresses = fresh.flatMap(({ key, canonicalKey }) => [key, canonicalKey ?? key]);
      const [found] = await together([
        () => storedByKey.getAll([...expected.map(({ key }) => key), ...addresses]),
        () => copies.readAhead(addresses),
        () => duplicates.readAheadToMark(sketchesOf(fresh)),
        () => buffer.expectRows(items, fresh.length),
      ]);
      const edited = expected.filter(({ key, digest }) => found.has(key) && found.get(key)?.hash !== digest.hash);
      if (edited.length === 0) return;
      const editedIds = edited.flatMap(({ key }) => found.get(key)?.id ?? []);
      await together([
        () => wholeById.getAll(editedIds),
        () => duplicates.readAheadToMark(sketchesOf(edited)),
        () => duplicates.readAheadToMarkAgain(editedIds),
      ]);
    },

    /** The item with this key, removed or not. */
    async withKey(key: string) {
      const stored = await storedByKey.get(key);
      return stored && wholeById.get(stored.id);
    },

    withId: (itemId: number) => wholeById.get(itemId),

    /** Gives the item another address. Its next save then counts as a change. */
    move: (itemId: number, key: string) =>
      buffer.directly([items], () => db.update(items).set({ key, canonicalKey: null, hash: "" }).where(eq(id, itemId))),

    /** Keeps the item and its text. Returns whether there was one to mark. */
    async markRemoved(key: string, now: string, movedTo: string | null = null): Promise<boolean> {
      const stored = await storedByKey.get(key);
      if (!stored || stored.removedAt !== null) return false;
      update(stored, { removedAt: now, movedTo });
      logChange(stored.id, "removed", now);
      return true;
    },

    async saveItem(
      key: string,
      item: ItemValues,
      page: ItemPage,
      now: string,
    ): Promise<{ itemId: number; change: ItemChange }> {
      const stored = await storedByKey.get(key);
      if (!stored) return { itemId: await addItem(key, item, page, now), change: "new" };
      return { itemId: stored.id, change: await updateItem(stored, item, page, now) };
    },
  };
}

export type ItemWriter = ReturnType<typeof itemWriter>;
