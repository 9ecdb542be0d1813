import { and, asc, desc, eq, isNotNull, type SQL, sql } from "drizzle-orm";
import { fieldsAsText, type Item } from "../../../core/item.ts";
import { searchTerms } from "../../search-terms.ts";
import { snapshotHtml } from "../../snapshot.ts";
import type { ItemQuery } from "../../store.ts";
import type { Connection } from "../connection.ts";
import { itemColumns } from "./item-columns.ts";
import { filterOf, mentionsAnywhere } from "./item-filter.ts";

const BATCH_ITEMS = 100;
/** The index cuts text at spaces, so it cannot find a word in these scripts. */
const UNSPACED_SCRIPT =
  /[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}\p{Script=Thai}\p{Script=Lao}\p{Script=Khmer}\p{Script=Myanmar}]/u;
const SNIPPET_CHARS = 40;

function select({ db, tables }: Connection, where: SQL | undefined) {
  const { items, itemSketches } = tables;
  const columns = { ...itemColumns(tables), duplicate_of: itemSketches.duplicateOf };
  return db.select(columns).from(items).leftJoin(itemSketches, eq(itemSketches.itemId, items.id)).where(where);
}

/** A row's page is kept once for all its rows. One that the page no longer shows has none. */
async function htmlOf({ db, tables }: Connection, item: Item, { defaultCharset }: ItemQuery): Promise<string | null> {
  const { itemPages, rowPages, rowSightings, snapshots } = tables;
  const ofItem = db
    .select({ id: itemPages.snapshotId })
    .from(itemPages)
    .where(and(eq(itemPages.itemId, item.id), eq(itemPages.position, 0)));
  const ofRow = db
    .select({ id: rowPages.snapshotId })
    .from(rowSightings)
    .innerJoin(rowPages, and(eq(rowPages.urlId, rowSightings.urlId), eq(rowPages.readRunId, rowSightings.runId)))
    .where(and(eq(rowSightings.itemId, item.id), eq(rowSightings.showsItem, true), isNotNull(rowPages.snapshotId)))
    .orderBy(desc(rowSightings.runId), rowSightings.urlId)
    .limit(1);
  const [snapshot] = await db
    .select({ body: snapshots.body, charset: snapshots.charset, rendered: snapshots.rendered })
    .from(snapshots)
    .where(eq(snapshots.id, sql`coalesce(${ofItem}, ${ofRow})`));
  return snapshot ? snapshotHtml(snapshot, defaultCharset) : null;
}

/** Each batch starts after the last item of the one before, so a crawl that writes meanwhile shifts nothing. */
async function* byAge(
  connection: Connection,
  filter: SQL | undefined,
  { limit, offset = 0, oldestFirst }: ItemQuery,
): AsyncGenerator<Item> {
  const { items } = connection.tables;
  const direction = oldestFirst ? asc : desc;
  const comesAfter = sql.raw(oldestFirst ? ">" : "<");
  let last: Item | undefined;
  for (let left = limit ?? Number.POSITIVE_INFINITY; left > 0; left -= BATCH_ITEMS) {
    const isAfterLastBatch =
      last && sql`(${items.scrapedAt}, ${items.id}) ${comesAfter} (${last.scraped_at}, ${last.id})`;
    const batch: Item[] = await connection.read(() =>
      select(connection, and(filter, isAfterLastBatch))
        .orderBy(direction(items.scrapedAt), direction(items.id))
        .limit(Math.min(left, BATCH_ITEMS))
        .offset(last ? 0 : offset),
    );
    last = batch.at(-1);
    for (const item of batch) yield { ...item };
    if (batch.length < BATCH_ITEMS) return;
  }
}

/** Searches the full-text index, and applies the rest of the query to each item that it finds. */
async function* bestFirst(
  connection: Connection,
  spiderId: number,
  words: string,
  query: ItemQuery,
): AsyncGenerator<Item> {
  const { offset = 0, limit = Number.POSITIVE_INFINITY } = query;
  await connection.updateSearch();
  const { ids, snippetOf } = await connection.read(() => connection.search(spiderId, searchTerms(words)));
  const findIfWanted = select(
    connection,
    and(eq(connection.tables.items.id, sql.placeholder("id")), filterOf(connection, spiderId, query)),
  ).prepare();
  let found = 0;
  for (const id of ids) {
    if (found >= offset + limit) return;
    const [item] = await connection.read(() => findIfWanted.execute({ id }));
    if (!item) continue;
    found++;
    if (found > offset) yield { ...item, snippet: await connection.read(() => snippetOf(id)) };
  }
}

/** The text around the first place that has the word, which is in lower case, with the word in bold. */
function snippetAround(item: Item, word: string): string {
  const text =
    [item.content, item.title, fieldsAsText(item)].find((candidate) => candidate?.toLowerCase().includes(word)) ?? "";
  const start = text.toLowerCase().indexOf(word);
  const end = start + word.length;
  const before = text.slice(Math.max(0, start - SNIPPET_CHARS), start);
  const after = text.slice(end, end + SNIPPET_CHARS);
  // Either end may have been cut through a character.
  return `${before}**${text.slice(start, end)}**${after}`.replace(/\p{Surrogate}/gu, "").replace(/\s+/g, " ");
}

async function* bySubstring(
  connection: Connection,
  spiderId: number,
  words: string[],
  query: ItemQuery,
): AsyncGenerator<Item> {
  const [firstWord = ""] = words;
  const filter = and(filterOf(connection, spiderId, query), ...words.map((word) => mentionsAnywhere(connection, word)));
  for await (const item of byAge(connection, filter, query)) {
    yield { ...item, snippet: snippetAround(item, firstWord) };
  }
}

function matching(connection: Connection, spiderId: number, query: ItemQuery): AsyncGenerator<Item> {
  const { search: words } = query;
  if (words === undefined) return byAge(connection, filterOf(connection, spiderId, query), query);
  if (!UNSPACED_SCRIPT.test(words)) return bestFirst(connection, spiderId, words, query);
  return bySubstring(connection, spiderId, words.toLowerCase().match(/[^\s"]+/g) ?? [], query);
}

/** `without` may have too many ids for a statement, so it is applied here, and therefore the offset and the limit too. */
async function* matchingWithout(connection: Connection, spiderId: number, query: ItemQuery): AsyncGenerator<Item> {
  const { without, offset = 0, limit = Number.POSITIVE_INFINITY, ...filters } = query;
  let found = 0;
  for await (const item of matching(connection, spiderId, filters)) {
    if (found >= offset + limit) return;
    if (without?.has(item.id)) continue;
    found++;
    if (found > offset) yield item;
  }
}

export async function* readItems(connection: Connection, spiderId: number, query: ItemQuery): AsyncGenerator<Item> {
  const read = query.without ? matchingWithout : matching;
  for await (const item of read(connection, spiderId, query)) {
    yield query.includeHtml ? { ...item, html: await connection.read(() => htmlOf(connection, item, query)) } : item;
  }
}
