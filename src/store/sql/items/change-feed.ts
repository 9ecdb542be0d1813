import { and, asc, eq, gt, inArray, lte, notExists, type SQL, sql } from "drizzle-orm";
import { changedFields } from "../../../core/changed-fields.ts";
import { callbackOf, flatFieldsOf, type ItemChangeRecord, type ItemValues, RECORD_PREFIX } from "../../../core/item.ts";
import { loopSharer } from "../../../core/share-loop.ts";
import { wellFormedJson } from "../../../core/well-formed.ts";
import type { Connection } from "../connection.ts";
import { BATCH_ITEMS, batchesOf, itemBytes } from "./batch-size.ts";
import { itemColumns } from "./item-columns.ts";

/** One statement passes over at most this many changes, which may all be outdated, or of other projects. */
const WINDOW_CHANGES = 1000;

/** A spider's changes, or with none those of the whole project. */
interface ChangeScope {
  project: string;
  spiderId: number | undefined;
}

type Changes = Connection["tables"]["changes"];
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

/** Whether the change has another of its item that meets the condition. */
function otherChanges(
  { db, dialect, tables: { changes } }: Connection,
  condition: (other: Changes) => SQL | undefined,
) {
  const other = dialect.alias(changes, "other") as unknown as Changes;
  return db
    .select({ one: sql`1` })
    .from(other)
    .where(and(eq(other.itemId, changes.itemId), condition(other)));
}

export const isLatestOfItem = (connection: Connection) =>
  notExists(otherChanges(connection, (other) => gt(other.seq, connection.tables.changes.seq)));

async function changesWhere(
  connection: Connection,
  isWanted: SQL | undefined,
  since: number,
): Promise<ItemChangeRecord[]> {
  const { db, tables } = connection;
  const { changes, itemSketches, items, spiders } = tables;
  const wasNewSince = otherChanges(connection, (other) => and(eq(other.change, "new"), gt(other.seq, since)));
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
    .where(and(eq(items.id, changes.itemId), isWanted))
    .orderBy(asc(changes.seq));
  const changed = new Map(rows.filter(({ change }) => change === "changed").map(({ item }) => [item.id, item]));
  const edits = await editsSince(connection, since, changed);
  return rows.map((row) => ({ ...row, changed_fields: [], ...edits.get(row.item.id) }));
}

/** The first batch within one window of changes, and the `seq` up to which all has been looked at, unless that is the end. */
async function batchInWindow(connection: Connection, scope: ChangeScope, since: number, from: number) {
  const { db, tables } = connection;
  const { changes, items, spiders } = tables;
  const isAhead = and(
    gt(changes.seq, from),
    scope.spiderId === undefined ? undefined : eq(changes.spiderId, scope.spiderId),
  );
  // A plus keeps SQLite from choosing that column's index.
  const inProject = inArray(
    sql`+${changes.spiderId}`,
    db.select({ id: spiders.id }).from(spiders).where(eq(spiders.project, scope.project)),
  );
  const wantedUpTo = (seq: number | undefined) =>
    and(isAhead, seq === undefined ? undefined : lte(changes.seq, seq), inProject, isLatestOfItem(connection));
  const [end] = await db
    .select({ seq: changes.seq })
    .from(changes)
    .where(isAhead)
    .orderBy(asc(changes.seq))
    .limit(1)
    .offset(WINDOW_CHANGES);
  const sizes = await db
    .select({ seq: changes.seq, bytes: itemBytes(tables) })
    .from(changes)
    .crossJoin(items)
    .where(and(eq(items.id, changes.itemId), wantedUpTo(end?.seq)))
    .orderBy(asc(changes.seq))
    .limit(BATCH_ITEMS);
  const lastSeq = batchesOf(sizes).next().value?.at(-1)?.seq;
  if (lastSeq === undefined) return { batch: [], lookedUpTo: end?.seq };
  return { batch: await changesWhere(connection, wantedUpTo(lastSeq), since), lookedUpTo: lastSeq };
}

/**
 * One batch of the changes after `since`, starting after `from`, where the last batch ended. An item appears only at its
 * latest change, which is called new if the item was new at any time after `since`.
 * `seq` is in commit order, so a change can never appear below one that has been read.
 */
export async function changesAfter(
  connection: Connection,
  scope: ChangeScope,
  since: number,
  from: number,
): Promise<ItemChangeRecord[]> {
  const letOthersRun = loopSharer();
  for (let start = from; ; await letOthersRun()) {
    const { batch, lookedUpTo } = await connection.read(() => batchInWindow(connection, scope, since, start));
    if (batch.length > 0 || lookedUpTo === undefined) return batch;
    start = lookedUpTo;
  }
}
