// A spider's stored rows by their pages, for `reextract`, `health`, `repair` and `why`.
import { and, asc, count, desc, eq, inArray, isNotNull, isNull, like, sql } from "drizzle-orm";
import { nowInIso } from "../../../core/clock.ts";
import type { ReasonCode } from "../../../core/outcomes.ts";
import type { KeptRowQuery, KeptRows, RewrittenRows } from "../../kept-rows.ts";
import type { Connection } from "../connection.ts";
import { itemColumns } from "../items/item-columns.ts";
import { placeholders, value } from "../placeholders.ts";
import type { Tables } from "../tables.ts";
import { rewriteRows } from "./row-rewriter.ts";

function rowColumns(tables: Tables) {
  const { key, hash, runId } = tables.items;
  return { key, hash, runId, item: itemColumns(tables) };
}

const isShown = ({ rowPages, rowSightings }: Tables) =>
  and(eq(rowSightings.runId, rowPages.readRunId), eq(rowSightings.showsItem, true));

function pagesOfRows({ db, tables }: Connection, spiderId: number, urlIds: readonly number[] | undefined) {
  const { items, rowPages, rowSightings, urls } = tables;
  return db
    .select({
      urlId: urls.id,
      url: urls.url,
      callback: rowPages.callback,
      foundOn: urls.foundOn,
      snapshotId: rowPages.snapshotId,
      readRunId: rowPages.readRunId,
      route: urls.route,
      reason: sql<ReasonCode | null>`${urls.reason}`,
      message: urls.message,
      liveRows: count(sql`case when ${and(isShown(tables), isNull(items.removedAt))} then 1 end`),
      removedRows: count(items.removedAt),
    })
    .from(rowPages)
    .innerJoin(urls, eq(urls.id, rowPages.urlId))
    .innerJoin(rowSightings, eq(rowSightings.urlId, rowPages.urlId))
    .innerJoin(items, eq(items.id, rowSightings.itemId))
    .where(and(eq(rowPages.spiderId, spiderId), urlIds && inArray(rowPages.urlId, [...urlIds])))
    .groupBy(rowPages.urlId, urls.id)
    .orderBy(asc(urls.depth), asc(urls.id));
}

function rowsOnPage({ db, tables }: Connection, { urlId, areRemoved, limit = Number.MAX_SAFE_INTEGER }: KeptRowQuery) {
  const { items, rowPages, rowSightings } = tables;
  const hasWantedState = areRemoved ? isNotNull(items.removedAt) : isNull(items.removedAt);
  return db
    .select({ ...rowColumns(tables), isShown: sql`${isShown(tables)}`.mapWith(Boolean) })
    .from(rowSightings)
    .innerJoin(rowPages, eq(rowPages.urlId, rowSightings.urlId))
    .innerJoin(items, eq(items.id, rowSightings.itemId))
    .where(and(eq(rowSightings.urlId, urlId), areRemoved === undefined ? undefined : hasWantedState))
    .orderBy(...(areRemoved ? [desc(items.removedAt)] : []), asc(items.id))
    .limit(limit);
}

async function saveRows(connection: Connection, spiderId: number, page: RewrittenRows): Promise<void> {
  const { db, tables } = connection;
  const { items, urls } = tables;
  const { urlId, snapshotId, newKeys, reason } = page;
  const setKey = db
    .update(items)
    .set(placeholders("key"))
    .where(eq(items.id, value("itemId")))
    .prepare();
  for (const newKey of newKeys) await setKey.execute(newKey);
  const [url] = await db.select({ taken: urls.takenRunId, seen: urls.seenRunId }).from(urls).where(eq(urls.id, urlId));
  if (!url) return;
  await rewriteRows(connection, spiderId, { ...page, fetchRunId: url.taken ?? url.seen }, nowInIso());
  // A URL's outcome is that of its latest fetch, which rows from an older snapshot do not change.
  await db
    .update(urls)
    .set({ outcome: "stored", reason: reason?.code ?? null, message: reason?.message ?? null, failures: 0 })
    .where(and(eq(urls.id, urlId), eq(urls.snapshotId, snapshotId), sql`${urls.outcome} != 'failed'`));
}

export function keptRows(connection: Connection, spiderId: number): KeptRows {
  const { db, dialect, read, write, tables } = connection;
  const { items } = tables;
  const isRow = and(eq(items.spiderId, spiderId), like(items.key, "row:%"));
  const hasKey = and(dialect.within(items.spiderId, spiderId), dialect.keyIn(items.key, value("keys")));
  const findByKeys = db.select(rowColumns(tables)).from(items).where(hasKey).prepare();
  return {
    pages: (urlIds) => read(() => pagesOfRows(connection, spiderId, urlIds)),
    count: async () => (await read(() => db.select({ rows: count() }).from(items).where(isRow)))[0]?.rows ?? 0,
    onPage: (query) => read(() => rowsOnPage(connection, query)),
    withKeys: async (keys) => (keys.length === 0 ? [] : read(() => findByKeys.execute({ keys: dialect.list(keys) }))),
    save: (page) => write(spiderId, () => saveRows(connection, spiderId, page)),
  };
}
