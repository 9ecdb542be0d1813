// Turns a query for items into a condition in SQL.
import {
  and,
  eq,
  inArray,
  isNull,
  like,
  lt,
  notExists,
  notLike,
  or,
  type SQL,
  type SQLWrapper,
  sql,
} from "drizzle-orm";
import type { ItemQuery } from "../../store.ts";
import type { Connection } from "../connection.ts";

function mentions({ dialect, tables: { items } }: Connection, text: string): SQL | undefined {
  return or(dialect.contains(items.title, text), dialect.contains(items.content, text));
}

/** As `mentions`, but in all that a search looks in. */
export function mentionsAnywhere(connection: Connection, text: string): SQL | undefined {
  const { metadata } = connection.tables.items;
  const inFields = and(like(metadata, '%"_callback":%'), connection.dialect.contains(metadata, text));
  return or(mentions(connection, text), inFields);
}

/** The item is no copy. Where removed items are left out, a removed original's first live copy stands in for it. */
function isOriginal({ db, dialect, tables: { items, itemSketches } }: Connection, { skipRemoved }: ItemQuery) {
  const hasNoOriginal = isNull(itemSketches.duplicateOf);
  if (!skipRemoved) return hasNoOriginal;
  const other = dialect.alias(items, "other");
  const copy = dialect.alias(itemSketches, "copy");
  const liveOriginal = db
    .select({ id: other.id })
    .from(other)
    .where(and(eq(other.id, itemSketches.duplicateOf), isNull(other.removedAt)));
  const earlierLiveCopy = db
    .select({ id: other.id })
    .from(copy)
    .innerJoin(other, eq(other.id, copy.itemId))
    .where(and(eq(copy.duplicateOf, itemSketches.duplicateOf), lt(copy.itemId, items.id), isNull(other.removedAt)));
  return or(hasNoOriginal, and(notExists(liveOriginal), notExists(earlierLiveCopy)));
}

/** The part of the query that an index answers. */
export function scopeOf({ tables: { items } }: Connection, spiderId: number, query: ItemQuery): SQL | undefined {
  const hasBetterIndex = query.runId !== undefined || query.ids !== undefined;
  return and(
    // A plus keeps SQLite from choosing that column's index.
    hasBetterIndex ? sql`+${items.spiderId} = ${spiderId}` : eq(items.spiderId, spiderId),
    query.lastId === undefined ? undefined : sql`+${items.id} <= ${query.lastId}`,
    query.id === undefined ? undefined : eq(items.id, query.id),
    query.runId === undefined ? undefined : eq(items.runId, query.runId),
    query.ids === undefined ? undefined : inArray(items.id, query.ids),
  );
}

/** The part that must be tested on each item, but for its search words and its `without`. It may name `itemSketches`. */
export function filterOf(connection: Connection, query: ItemQuery): SQL | undefined {
  const { dialect, tables } = connection;
  const { items } = tables;
  const holds = (column: SQLWrapper, text: string | undefined) =>
    text === undefined ? undefined : dialect.contains(column, text);
  return and(
    query.dedupe ? isOriginal(connection, query) : undefined,
    query.skipRemoved ? isNull(items.removedAt) : undefined,
    query.skipRows ? notLike(items.key, "row:%") : undefined,
    holds(items.url, query.url),
    holds(items.title, query.title),
    query.text === undefined ? undefined : mentions(connection, query.text),
  );
}
