import { and, eq, type SQL, sql } from "drizzle-orm";
import type { Item } from "../../../core/item.ts";
import { loopSharer } from "../../../core/share-loop.ts";
import { snapshotHtml } from "../../snapshot.ts";
import type { ItemQuery } from "../../store.ts";
import type { Connection } from "../connection.ts";
import { batchesOf } from "./batch-size.ts";
import { itemColumns } from "./item-columns.ts";
import { filterOf, scopeOf } from "./item-filter.ts";
import { scanItems } from "./item-scan.ts";
import { itemSearch, substringSearch } from "./item-search.ts";
import { snapshotIdsOf } from "./kept-pages.ts";

function select({ db, tables }: Connection, where: SQL | undefined) {
  const { items, itemSketches } = tables;
  const columns = { ...itemColumns(tables), duplicate_of: itemSketches.duplicateOf };
  return db.select(columns).from(items).leftJoin(itemSketches, eq(itemSketches.itemId, items.id)).where(where);
}

async function htmlOf(connection: Connection, item: Item, { defaultCharset }: ItemQuery): Promise<string | null> {
  const { db, tables } = connection;
  const { snapshots } = tables;
  const { ofItem, ofRow } = snapshotIdsOf(connection, item.id);
  const [snapshot] = await db
    .select({ body: snapshots.body, charset: snapshots.charset, rendered: snapshots.rendered })
    .from(snapshots)
    .where(eq(snapshots.id, sql`coalesce(${ofItem}, ${ofRow})`));
  return snapshot ? snapshotHtml(snapshot, defaultCharset) : null;
}

const prepareByIds = (connection: Connection) =>
  select(connection, connection.dialect.numberIn(connection.tables.items.id, sql.placeholder("ids"))).prepare();
const preparedByIds = new WeakMap<Connection, ReturnType<typeof prepareByIds>>();

/** Building this statement takes as long as running it, and every page of items needs it. */
function selectByIds(connection: Connection) {
  const statement = preparedByIds.get(connection) ?? prepareByIds(connection);
  preparedByIds.set(connection, statement);
  return statement;
}

async function* byAge(
  connection: Connection,
  spiderId: number,
  condition: SQL | undefined,
  query: ItemQuery,
): AsyncGenerator<Item> {
  for await (const places of scanItems(connection, spiderId, condition, query)) {
    for (const batch of batchesOf(places)) {
      const ids = batch.map(({ id }) => id);
      const found = await connection.read(() => selectByIds(connection).execute({ ids: connection.dialect.list(ids) }));
      const byId = new Map(found.map((item) => [item.id, item]));
      yield* ids.flatMap((id) => byId.get(id) ?? []);
    }
  }
}

/** The item with this id, if it is one that the query's filters let through. */
export async function findItem(
  connection: Connection,
  id: number,
  query: ItemQuery,
): Promise<{ item: Item; spiderId: number } | undefined> {
  const { db, tables } = connection;
  const { items, itemSketches } = tables;
  const isOfRun = query.runId === undefined ? undefined : eq(items.runId, query.runId);
  const [found] = await db
    .select({ item: { ...itemColumns(tables), duplicate_of: itemSketches.duplicateOf }, spiderId: items.spiderId })
    .from(items)
    .leftJoin(itemSketches, eq(itemSketches.itemId, items.id))
    .where(and(eq(items.id, id), isOfRun, filterOf(connection, query)));
  return found;
}

/** Searches the full-text index, and applies the rest of the query to each item that it finds. */
async function* bestFirst(
  connection: Connection,
  spiderId: number,
  words: string,
  query: ItemQuery,
): AsyncGenerator<Item> {
  const { offset = 0, limit = Number.POSITIVE_INFINITY, without, signal } = query;
  const search = itemSearch(connection, words);
  const ids = await search.rank({ spiderIds: [spiderId], signal });
  const hasId = eq(connection.tables.items.id, sql.placeholder("id"));
  const isWanted = and(hasId, scopeOf(connection, spiderId, query), filterOf(connection, query));
  const findIfWanted = select(connection, isWanted).prepare();
  const letOthersRun = loopSharer();
  let found = 0;
  for (const id of ids) {
    if (found >= offset + limit) return;
    await letOthersRun();
    signal?.throwIfAborted();
    const [item] = without?.has(id) ? [] : await connection.read(() => findIfWanted.execute({ id }));
    if (!item) continue;
    found++;
    if (found > offset) yield { ...item, snippet: await search.snippetOf(item) };
  }
}

async function* matching(connection: Connection, spiderId: number, query: ItemQuery): AsyncGenerator<Item> {
  const { search: words } = query;
  const filter = filterOf(connection, query);
  if (words === undefined) return yield* byAge(connection, spiderId, filter, query);
  const bySubstring = substringSearch(connection, words);
  if (!bySubstring) return yield* bestFirst(connection, spiderId, words, query);
  for await (const item of byAge(connection, spiderId, and(filter, bySubstring.condition), query))
    yield { ...item, snippet: bySubstring.snippetOf(item) };
}

export async function* readItems(connection: Connection, spiderId: number, query: ItemQuery): AsyncGenerator<Item> {
  for await (const item of matching(connection, spiderId, query)) {
    yield query.includeHtml ? { ...item, html: await connection.read(() => htmlOf(connection, item, query)) } : item;
  }
}
