import { and, asc, eq, gt, inArray, notExists, sql } from "drizzle-orm";
import { changedFields } from "../../../core/changed-fields.ts";
import { callbackOf, flatFieldsOf, type ItemChangeRecord, type ItemValues, RECORD_PREFIX } from "../../../core/item.ts";
import { wellFormedJson } from "../../../core/well-formed.ts";
import type { ItemVersion } from "../../store.ts";
import type { Connection } from "../connection.ts";
import { itemColumns } from "./item-columns.ts";

const BATCH_CHANGES = 100;

type Edit = Pick<ItemChangeRecord, "changed_fields" | "previous_values">;

/** An article's earlier text would double the size of the feed, so only these fields come with their earlier values. */
const hasPreviousValue = (name: string, item: ItemValues) =>
  callbackOf(item) !== undefined || name.startsWith(RECORD_PREFIX);

/** The edit after one more change. A field keeps the value from before its first change. */
export function withChange(edit: Edit, fields: string[], previous: string | null, item: ItemValues): Edit {
  const added = fields.filter((name) => !edit.changed_fields.includes(name));
  const changed_fields = [...edit.changed_fields, ...added];
  const wanted = added.filter((name) => hasPreviousValue(name, item));
  if (previous === null || wanted.length === 0) return { ...edit, changed_fields };
  const before = new Map(Object.entries(flatFieldsOf(JSON.parse(wellFormedJson(previous)))));
  const values = Object.fromEntries(wanted.map((name) => [name, before.get(name) ?? null]));
  return { changed_fields, previous_values: { ...edit.previous_values, ...values } };
}

/** What has changed in each of these items since `since`, however many changes that took. */
async function editsSince(
  { db, tables: { changes } }: Connection,
  since: number,
  current: ReadonlyMap<number, ItemValues>,
): Promise<Map<number, Edit>> {
  const edits = new Map<number, Edit>();
  if (current.size === 0) return edits;
  const rows = await db
    .select({ itemId: changes.itemId, fields: changes.fields, previous: changes.previous })
    .from(changes)
    .where(and(inArray(changes.itemId, [...current.keys()]), sql`+${changes.seq} > ${since}`))
    .orderBy(asc(changes.seq));
  for (const { itemId, fields, previous } of rows) {
    const item = current.get(itemId) as ItemValues;
    // Rows from earlier releases do not name their fields, which must then be found from the values before the change.
    const names = fields ?? (previous === null ? [] : changedFields(JSON.parse(previous), item));
    edits.set(itemId, withChange(edits.get(itemId) ?? { changed_fields: [] }, names, previous, item));
  }
  return edits;
}

/**
 * One batch of the changes after `since`, starting after `from`, where the last batch ended. An item appears only at its
 * latest change, which is called new if the item was new at any time after `since`.
 * `seq` is in commit order, so a change can never appear below one that has been read.
 */
export async function changesAfter(
  connection: Connection,
  project: string,
  spiderId: number | undefined,
  since: number,
  from: number,
): Promise<ItemChangeRecord[]> {
  const { db, dialect, tables } = connection;
  const { changes, itemSketches, items, spiders } = tables;
  const other = dialect.alias(changes, "other");
  const otherChanges = (condition: ReturnType<typeof and>) =>
    db
      .select({ one: sql`1` })
      .from(other)
      .where(and(eq(other.itemId, changes.itemId), condition));
  const wasNewSince = otherChanges(and(eq(other.change, "new"), gt(other.seq, since)));
  const isLatestOfItem = notExists(otherChanges(gt(other.seq, changes.seq)));
  // A plus keeps SQLite from choosing that column's index.
  const inProject = inArray(
    sql`+${changes.spiderId}`,
    db.select({ id: spiders.id }).from(spiders).where(eq(spiders.project, project)),
  );
  const rows = await db
    .select({
      seq: changes.seq,
      change: sql<
        ItemChangeRecord["change"]
      >`case when ${changes.change} = 'changed' and exists ${wasNewSince} then 'new' else ${changes.change} end`,
      spider: sql<string>`(select ${spiders.name} from ${spiders} where ${spiders.id} = ${changes.spiderId})`,
      item: { ...itemColumns(tables), duplicate_of: itemSketches.duplicateOf },
    })
    .from(changes)
    .crossJoin(items)
    .leftJoin(itemSketches, eq(itemSketches.itemId, items.id))
    .where(
      and(
        eq(items.id, changes.itemId),
        gt(changes.seq, from),
        spiderId === undefined ? inProject : eq(changes.spiderId, spiderId),
        isLatestOfItem,
      ),
    )
    .orderBy(asc(changes.seq))
    .limit(BATCH_CHANGES);
  const changed = new Map(rows.filter(({ change }) => change === "changed").map(({ item }) => [item.id, item]));
  const edits = await editsSince(connection, since, changed);
  return rows.map((row) => ({ ...row, changed_fields: [], ...edits.get(row.item.id) }));
}

/** Oldest first. A change keeps the values from before it, so each version's values are in the next change. */
export async function itemVersions({ db, tables }: Connection, itemId: number): Promise<ItemVersion[]> {
  const { changes, items } = tables;
  const rows = await db.select().from(changes).where(eq(changes.itemId, itemId)).orderBy(asc(changes.seq));
  const [current] = await db.select(itemColumns(tables)).from(items).where(eq(items.id, itemId));
  return rows.map(({ seq, change, at }, index) => {
    const replaced = rows.slice(index + 1).find(({ previous }) => previous !== null)?.previous;
    return { seq, change, at, values: replaced ? JSON.parse(wellFormedJson(replaced)) : current };
  });
}
