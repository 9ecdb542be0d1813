import { and, desc, eq, or, type SQL, type SQLWrapper, sql } from "drizzle-orm";
import type { Item } from "../../core/item.ts";
import { snapshotHtml } from "../snapshot.ts";
import type { ItemQuery } from "../store.ts";
import type { Connection } from "./connection.ts";
import { itemPages, items, snapshots } from "./schema.ts";

const BATCH_ITEMS = 100;

export const ITEM_COLUMNS = {
  id: items.id,
  url: items.url,
  title: items.title,
  content: items.content,
  author: items.author,
  published_date: items.publishedDate,
  source: items.source,
  scraped_at: items.scrapedAt,
  extracted_at: items.extractedAt,
  metadata: items.metadata,
};

function holds(column: SQLWrapper, text: string | undefined): SQL | undefined {
  return text === undefined ? undefined : sql`contains_folded(${column}, ${text.toLowerCase()})`;
}

function htmlOf({ db }: Connection, item: Item): string | null {
  const snapshot = db
    .select({ body: snapshots.body, charset: snapshots.charset, rendered: snapshots.rendered })
    .from(itemPages)
    .innerJoin(snapshots, eq(snapshots.id, itemPages.snapshotId))
    .where(and(eq(itemPages.itemId, item.id), eq(itemPages.position, 0)))
    .get();
  return snapshot ? snapshotHtml(snapshot) : null;
}

/** Each batch starts after the last item of the one before, so a crawl that writes meanwhile shifts nothing. */
export function* readItems(connection: Connection, spiderId: number, query: ItemQuery): Generator<Item> {
  const filter = and(
    eq(items.spiderId, spiderId),
    query.id === undefined ? undefined : eq(items.id, query.id),
    query.runId === undefined ? undefined : eq(items.runId, query.runId),
    holds(items.url, query.url),
    holds(items.title, query.title),
    or(holds(items.title, query.text), holds(items.content, query.text)),
  );
  let last: Item | undefined;
  for (let left = query.limit ?? Number.POSITIVE_INFINITY; left > 0; left -= BATCH_ITEMS) {
    const batch: Item[] = connection.read(() =>
      connection.db
        .select(ITEM_COLUMNS)
        .from(items)
        .where(and(filter, last && sql`(${items.scrapedAt}, ${items.id}) < (${last.scraped_at}, ${last.id})`))
        .orderBy(desc(items.scrapedAt), desc(items.id))
        .limit(Math.min(left, BATCH_ITEMS))
        .offset(last ? 0 : (query.offset ?? 0))
        .all(),
    );
    for (const item of batch)
      yield query.includeHtml ? { ...item, html: connection.read(() => htmlOf(connection, item)) } : { ...item };
    if (batch.length < BATCH_ITEMS) return;
    last = batch.at(-1);
  }
}
