import { and, asc, desc, eq, isNotNull, sql } from "drizzle-orm";
import type { ItemValues } from "../../../core/item.ts";
import { wellFormedJson } from "../../../core/well-formed.ts";
import type { ItemVersion } from "../../store.ts";
import type { Connection } from "../connection.ts";
import { itemColumns } from "./item-columns.ts";

/** A change keeps the values from before it, so a version's values are in the next change that has any. */
export async function valuesAt(
  { db, tables }: Connection,
  itemId: number,
  seq: number,
): Promise<ItemValues | undefined> {
  const { changes, items } = tables;
  // The item is read first. If it changes between the two statements, the second finds that change.
  const [current] = await db.select(itemColumns(tables)).from(items).where(eq(items.id, itemId));
  const [next] = await db
    .select({ previous: changes.previous })
    .from(changes)
    .where(and(eq(changes.itemId, itemId), sql`+${changes.seq} > ${seq}`, isNotNull(changes.previous)))
    .orderBy(asc(changes.seq))
    .limit(1);
  return next?.previous ? JSON.parse(wellFormedJson(next.previous)) : current;
}

/** Newest first, and one at a time, since each has the item's whole text. */
export async function* readVersions(
  connection: Connection,
  itemId: number,
  beforeSeq = Number.MAX_SAFE_INTEGER,
): AsyncGenerator<ItemVersion> {
  const { db, read } = connection;
  const { changes } = connection.tables;
  const all = await read(() =>
    db
      .select({ seq: changes.seq, change: changes.change, at: changes.at })
      .from(changes)
      .where(and(eq(changes.itemId, itemId), sql`+${changes.seq} < ${beforeSeq}`))
      .orderBy(desc(changes.seq)),
  );
  for (const version of all) {
    const values = await read(() => valuesAt(connection, itemId, version.seq));
    if (values) yield { ...version, values };
  }
}

/** Oldest first. */
export async function itemVersions(connection: Connection, itemId: number): Promise<ItemVersion[]> {
  const versions: ItemVersion[] = [];
  for await (const version of readVersions(connection, itemId)) versions.push(version);
  return versions.reverse();
}
