import { and, desc, eq, inArray, isNull, lt, notExists, or, type SQL, type SQLWrapper, sql } from "drizzle-orm";
import type { JsonObject } from "../../core/article.ts";
import type { Item } from "../../core/item.ts";
import { wellFormedJson } from "../../core/well-formed.ts";
import { searchTerms } from "../search-terms.ts";
import { snapshotHtml } from "../snapshot.ts";
import type { ItemQuery } from "../store.ts";
import type { Connection } from "./connection.ts";
import type { Tables } from "./tables.ts";

const BATCH_ITEMS = 100;
/** The index cuts text at spaces, so it cannot find a word in these scripts. */
const UNSPACED_SCRIPT =
  /[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}\p{Script=Thai}\p{Script=Lao}\p{Script=Khmer}\p{Script=Myanmar}]/u;
const SNIPPET_CHARS = 40;

export const itemColumns = ({ items }: Tables) => ({
  id: items.id,
  url: items.url,
  title: items.title,
  content: items.content,
  author: items.author,
  published_date: items.publishedDate,
  source: items.source,
  scraped_at: items.scrapedAt,
  extracted_at: items.extractedAt,
  removed_at: items.removedAt,
  moved_to: items.movedTo,
  // Earlier releases stored half an emoji as it came.
  metadata: sql`${items.metadata}`.mapWith((json): JsonObject => JSON.parse(wellFormedJson(json))),
});

function mentions({ dialect, tables: { items } }: Connection, text: string): SQL | undefined {
  return or(dialect.contains(items.title, text), dialect.contains(items.content, text));
}

/** Where removed items are left out, the first live copy of one stands in for it, or its text would be lost. */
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

function filterOf(connection: Connection, spiderId: number, query: ItemQuery): SQL | undefined {
  const { dialect, tables } = connection;
  const { items } = tables;
  const holds = (column: SQLWrapper, text: string | undefined) =>
    text === undefined ? undefined : dialect.contains(column, text);
  const hasBetterIndex = query.runId !== undefined || query.ids !== undefined;
  return and(
    // A plus keeps SQLite from choosing that column's index.
    hasBetterIndex ? sql`+${items.spiderId} = ${spiderId}` : eq(items.spiderId, spiderId),
    query.lastId === undefined ? undefined : sql`+${items.id} <= ${query.lastId}`,
    query.id === undefined ? undefined : eq(items.id, query.id),
    query.runId === undefined ? undefined : eq(items.runId, query.runId),
    query.ids === undefined ? undefined : inArray(items.id, query.ids),
    query.dedupe ? isOriginal(connection, query) : undefined,
    query.skipRemoved ? isNull(items.removedAt) : undefined,
    holds(items.url, query.url),
    holds(items.title, query.title),
    query.text === undefined ? undefined : mentions(connection, query.text),
  );
}

function select({ db, tables }: Connection, where: SQL | undefined) {
  const { items, itemSketches } = tables;
  const columns = { ...itemColumns(tables), duplicate_of: itemSketches.duplicateOf };
  return db.select(columns).from(items).leftJoin(itemSketches, eq(itemSketches.itemId, items.id)).where(where);
}

async function htmlOf(
  { db, tables: { itemPages, snapshots } }: Connection,
  item: Item,
  { defaultCharset }: ItemQuery,
): Promise<string | null> {
  const [snapshot] = await db
    .select({ body: snapshots.body, charset: snapshots.charset, rendered: snapshots.rendered })
    .from(itemPages)
    .innerJoin(snapshots, eq(snapshots.id, itemPages.snapshotId))
    .where(and(eq(itemPages.itemId, item.id), eq(itemPages.position, 0)));
  return snapshot ? snapshotHtml(snapshot, defaultCharset) : null;
}

/** Each batch starts after the last item of the one before, so a crawl that writes meanwhile shifts nothing. */
async function* newestFirst(
  connection: Connection,
  filter: SQL | undefined,
  { limit, offset = 0 }: ItemQuery,
): AsyncGenerator<Item> {
  const { items } = connection.tables;
  let last: Item | undefined;
  for (let left = limit ?? Number.POSITIVE_INFINITY; left > 0; left -= BATCH_ITEMS) {
    const batch: Item[] = await connection.read(() =>
      select(connection, and(filter, last && sql`(${items.scrapedAt}, ${items.id}) < (${last.scraped_at}, ${last.id})`))
        .orderBy(desc(items.scrapedAt), desc(items.id))
        .limit(Math.min(left, BATCH_ITEMS))
        .offset(last ? 0 : offset),
    );
    last = batch.at(-1);
    for (const item of batch) yield { ...item };
    if (batch.length < BATCH_ITEMS) return;
  }
}

async function* bestFirst(
  connection: Connection,
  spiderId: number,
  words: string,
  query: ItemQuery,
): AsyncGenerator<Item> {
  const { offset = 0, limit = Number.POSITIVE_INFINITY } = query;
  await connection.updateSearch();
  const { ids, snippetOf } = await connection.read(() => connection.search(spiderId, searchTerms(words)));
  const one = select(
    connection,
    and(eq(connection.tables.items.id, sql.placeholder("id")), filterOf(connection, spiderId, query)),
  ).prepare();
  let found = 0;
  for (const id of ids) {
    if (found >= offset + limit) return;
    const [item] = await connection.read(() => one.execute({ id }));
    if (item && found++ >= offset) yield { ...item, snippet: await connection.read(() => snippetOf(id)) };
  }
}

async function* bySubstring(
  connection: Connection,
  spiderId: number,
  words: string[],
  query: ItemQuery,
): AsyncGenerator<Item> {
  const [word = ""] = words;
  for await (const item of newestFirst(
    connection,
    and(filterOf(connection, spiderId, query), ...words.map((one) => mentions(connection, one))),
    query,
  )) {
    const text = [item.content, item.title].find((candidate) => candidate?.toLowerCase().includes(word)) ?? "";
    const [start, end] = [text.toLowerCase().indexOf(word), text.toLowerCase().indexOf(word) + word.length];
    const snippet = `${text.slice(Math.max(0, start - SNIPPET_CHARS), start)}**${text.slice(start, end)}**${text.slice(end, end + SNIPPET_CHARS)}`;
    // Either end may have been cut through a character.
    yield { ...item, snippet: snippet.replace(/\p{Surrogate}/gu, "").replace(/\s+/g, " ") };
  }
}

function matching(connection: Connection, spiderId: number, query: ItemQuery): AsyncGenerator<Item> {
  const { search: words } = query;
  if (words === undefined) return newestFirst(connection, filterOf(connection, spiderId, query), query);
  if (!UNSPACED_SCRIPT.test(words)) return bestFirst(connection, spiderId, words, query);
  return bySubstring(connection, spiderId, words.toLowerCase().match(/[^\s"]+/g) ?? [], query);
}

/** The ids may be too many for a statement, so they are left out here, and so are the offset and the limit. */
async function* matchingWithout(connection: Connection, spiderId: number, query: ItemQuery): AsyncGenerator<Item> {
  const { without, offset = 0, limit = Number.POSITIVE_INFINITY, ...filters } = query;
  let found = 0;
  for await (const item of matching(connection, spiderId, filters)) {
    if (found >= offset + limit) return;
    if (!without?.has(item.id) && found++ >= offset) yield item;
  }
}

export async function* readItems(connection: Connection, spiderId: number, query: ItemQuery): AsyncGenerator<Item> {
  const read = query.without ? matchingWithout : matching;
  for await (const item of read(connection, spiderId, query)) {
    yield query.includeHtml ? { ...item, html: await connection.read(() => htmlOf(connection, item, query)) } : item;
  }
}
