// Writes the items of rows, a page's at a time, inside the caller's transaction.
// A row gets no sketch and no canonical key, so that it is never taken for a copy of another.
import { and } from "drizzle-orm";
import { changedFields } from "../../../core/changed-fields.ts";
import type { ItemChangeRecord, ItemValues } from "../../../core/item.ts";
import { groupBy } from "../../../core/lists.ts";
import type { ItemChange } from "../../frontier.ts";
import { itemRow } from "../../item-values.ts";
import type { HashedRow } from "../../rows/row-values.ts";
import type { Connection, RawRow } from "../connection.ts";
import { itemColumns } from "../items/item-columns.ts";
import { placeholders, value } from "../placeholders.ts";
import type { Tables } from "../tables.ts";

export type StoredRow = Pick<Tables["items"]["$inferSelect"], "id" | "key" | "url" | "hash" | "runId" | "removedAt">;

/** A row of a page, with its item if it has one. */
export interface FoundRow {
  row: HashedRow;
  stored: StoredRow | undefined;
}

export interface SavedRow {
  id: number;
  change: ItemChange;
}

type KnownRow = FoundRow & { stored: StoredRow };

interface RowEdit {
  before: ItemValues;
  fields: string[];
}

/** `runId` is null outside a run, where every difference counts and no removed row comes back. */
export function rowWriter(
  { db, dialect, insertAll, updateAll, letOthersRun, tables }: Connection,
  spiderId: number,
  runId: number | null,
  watchedFields: readonly string[] = [],
) {
  const { changes, items } = tables;
  const { id, key, url, hash, removedAt } = items;
  const byIds = dialect.numberIn(id, value("ids"));
  const findByKeys = db
    .select({ id, key, url, hash, removedAt, runId: items.runId })
    .from(items)
    .where(and(dialect.within(items.spiderId, spiderId), dialect.keyIn(key, value("keys"))))
    .prepare();
  const readByIds = db.select(itemColumns(tables)).from(items).where(byIds).prepare();
  const setSeen = db.update(items).set({ runId, removedAt: null }).where(byIds).prepare();
  const setUrl = db.update(items).set(placeholders("url")).where(byIds).prepare();
  const setRemoved = db.update(items).set(placeholders("removedAt")).where(byIds).prepare();

  const idsOf = (rows: readonly KnownRow[]) => dialect.list(rows.map(({ stored }) => stored.id));

  function feedEntry(itemId: number, change: ItemChangeRecord["change"], at: string, edit?: RowEdit) {
    const previous = edit ? JSON.stringify(edit.before) : null;
    return { spiderId, runId, itemId, change, at, previous, fields: edit ? JSON.stringify(edit.fields) : null };
  }

  /** Returns the new items' ids by their keys. */
  async function addAll(rows: readonly HashedRow[], now: string): Promise<Map<string, number>> {
    // V8 gives an object that begins with a spread a shape of its own, which took most of a crawl's lasting garbage.
    const lines = rows.map((row) => ({
      spiderId,
      runId,
      key: row.key,
      scrapedAt: now,
      ...itemRow(row.item, row.hash),
    }));
    const ids = await insertAll(items, lines);
    return new Map(rows.map((row, index) => [row.key, ids[index] as number]));
  }

  /** Stores the values that differ. Returns, by the items' ids, the edits that touch a watched field. */
  async function editAll(known: readonly KnownRow[]): Promise<Map<number, RowEdit>> {
    const edits = new Map<number, RowEdit>();
    const differing = new Map(
      known.filter(({ row, stored }) => row.hash !== stored.hash).map((one) => [one.stored.id, one]),
    );
    if (differing.size === 0) return edits;
    const lines: RawRow[] = [];
    for (const before of await readByIds.execute({ ids: idsOf([...differing.values()]) })) {
      const { item, hash, hasOwnUrl } = (differing.get(before.id) as KnownRow).row;
      const after = hasOwnUrl ? item : { ...item, url: before.url };
      const fields = changedFields(before, after, runId === null ? "all" : watchedFields);
      if (fields.length > 0) edits.set(before.id, { before, fields });
      lines.push({ id: before.id, ...itemRow(item, hash) });
      await letOthersRun();
    }
    await updateAll(items, lines);
    return edits;
  }

  /** A row without a URL of its own has that of the first page on which a run sees it. */
  async function markSeen(known: readonly KnownRow[]): Promise<void> {
    const unseen = known.filter(({ stored }) => stored.runId !== runId);
    if (unseen.length > 0) await setSeen.execute({ ids: idsOf(unseen) });
    const moved = unseen.filter(({ row, stored }) => row.item.url !== stored.url);
    for (const [url, rows] of groupBy(moved, ({ row }) => row.item.url))
      await setUrl.execute({ url, ids: idsOf(rows) });
  }

  function changeOf(stored: StoredRow | undefined, edit: RowEdit | undefined): ItemChange {
    // Only a fetch can show that a removed row is back.
    if (!stored || (stored.removedAt !== null && runId !== null)) return "new";
    return edit ? "changed" : "unchanged";
  }

  return {
    /** The items with these keys, removed or not. */
    async findAll(keys: readonly string[]): Promise<Map<string, StoredRow>> {
      const found = keys.length === 0 ? [] : await findByKeys.execute({ keys: dialect.list(keys) });
      return new Map(found.map((stored) => [stored.key, stored]));
    },

    /** No two of the rows may have one key. Returns what became of each, by its key. */
    async saveAll(rows: readonly FoundRow[], now: string): Promise<Map<string, SavedRow>> {
      const known = rows.filter((found): found is KnownRow => found.stored !== undefined);
      const newRows = rows.filter(({ stored }) => !stored).map(({ row }) => row);
      const newIds = await addAll(newRows, now);
      const edits = await editAll(known);
      if (runId !== null) await markSeen(known);
      const saved = new Map<string, SavedRow>();
      const feed = [];
      for (const { row, stored } of rows) {
        const itemId = stored?.id ?? (newIds.get(row.key) as number);
        const change = changeOf(stored, edits.get(itemId));
        saved.set(row.key, { id: itemId, change });
        if (change !== "unchanged") feed.push(feedEntry(itemId, change, now, edits.get(itemId)));
      }
      await insertAll(changes, feed);
      return saved;
    },

    /** The items keep their values. */
    async markRemoved(ids: readonly number[], now: string): Promise<void> {
      if (ids.length === 0) return;
      await setRemoved.execute({ ids: dialect.list(ids), removedAt: now });
      await insertAll(
        changes,
        ids.map((itemId) => feedEntry(itemId, "removed", now)),
      );
    },
  };
}

export type RowWriter = ReturnType<typeof rowWriter>;
