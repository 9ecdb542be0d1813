// Walks a spider's items by age, in short statements, and gives the places of those that are wanted.
// Each statement starts after the last one's end, so a crawl that writes meanwhile shifts nothing.
import { and, asc, desc, eq, type SQL, sql } from "drizzle-orm";
import { loopSharer } from "../../../core/share-loop.ts";
import type { ItemPlace, ItemQuery } from "../../store.ts";
import type { Connection } from "../connection.ts";
import { BATCH_ITEMS, itemBytes } from "./batch-size.ts";
import { scopeOf } from "./item-filter.ts";

/** A window is the items that one statement tests. It grows or shrinks until the statement takes about this long. */
const WINDOW_MS = 6;
const MAX_WINDOW_ITEMS = 100 * BATCH_ITEMS;

export interface SizedPlace extends ItemPlace {
  bytes: number;
}

function nextWindowSize(size: number, tookMs: number): number {
  const wanted = tookMs > WINDOW_MS ? size / 2 : size * 1.5;
  return Math.round(Math.min(Math.max(wanted, BATCH_ITEMS), MAX_WINDOW_ITEMS));
}

function statementsFor({ db, dialect, tables }: Connection, scope: SQL | undefined, oldestFirst: boolean | undefined) {
  const { items, itemSketches } = tables;
  const direction = oldestFirst ? asc : desc;
  const byAge = [direction(items.scrapedAt), direction(items.id)];
  const columns = { id: items.id, scraped_at: items.scrapedAt };
  const compared = (operator: string) => (place: ItemPlace | undefined) =>
    place &&
    sql`(${items.scrapedAt}, ${items.id}) ${sql.raw(operator)} (${place.scraped_at}, ${dialect.lastInRow(place.id)})`;
  const isAfter = compared(oldestFirst ? ">" : "<");
  return {
    isUpTo: compared(oldestFirst ? "<=" : ">="),
    placesAfter: (start: ItemPlace | undefined, condition?: SQL) =>
      db
        .select({ ...columns, bytes: itemBytes(tables) })
        .from(items)
        .leftJoin(itemSketches, eq(itemSketches.itemId, items.id))
        .where(and(scope, isAfter(start), condition))
        .orderBy(...byAge),
    /** It reads the index alone. */
    windowEnd: (start: ItemPlace | undefined, size: number) =>
      db
        .select(columns)
        .from(items)
        .where(and(scope, isAfter(start)))
        .orderBy(...byAge)
        .limit(1)
        .offset(size - 1),
  };
}

type Statements = ReturnType<typeof statementsFor>;

async function* everyPlace({ read }: Connection, { placesAfter }: Statements, query: ItemQuery) {
  let { after: start, offset = 0 } = query;
  for (let left = query.limit ?? Number.POSITIVE_INFINITY; left > 0; left -= BATCH_ITEMS) {
    const places = await read(() => placesAfter(start).limit(Math.min(left, BATCH_ITEMS)).offset(offset));
    yield places;
    if (places.length < BATCH_ITEMS) return;
    start = places.at(-1);
    offset = 0;
  }
}

/** No index knows the condition, and a single statement might test a million items before it found one. */
async function* placesWhere(
  { read }: Connection,
  statements: Statements,
  condition: SQL | undefined,
  query: ItemQuery,
) {
  const { placesAfter, windowEnd, isUpTo } = statements;
  let { after: start, offset: toSkip = 0, limit: left = Number.POSITIVE_INFINITY } = query;
  let size = BATCH_ITEMS;
  while (left > 0) {
    const { end, places } = await read(async () => {
      const startedAt = performance.now();
      const [end] = await windowEnd(start, size);
      const places = await placesAfter(start, and(isUpTo(end), condition));
      size = nextWindowSize(size, performance.now() - startedAt);
      return { end, places };
    });
    // `without` may have too many ids for a statement.
    const found = places.filter(({ id }) => !query.without?.has(id));
    const wanted = found.slice(toSkip, toSkip + left);
    toSkip = Math.max(0, toSkip - found.length);
    left -= wanted.length;
    yield wanted;
    if (!end) return;
    start = end;
  }
}

/** `condition` stands for the query's filters. @throws the reason of the query's signal */
export async function* scanItems(
  connection: Connection,
  spiderId: number,
  condition: SQL | undefined,
  query: ItemQuery,
): AsyncGenerator<SizedPlace[]> {
  const statements = statementsFor(connection, scopeOf(connection, spiderId, query), query.oldestFirst);
  const isFiltered = condition !== undefined || query.without !== undefined;
  const scan = isFiltered
    ? placesWhere(connection, statements, condition, query)
    : everyPlace(connection, statements, query);
  const letOthersRun = loopSharer();
  for await (const places of scan) {
    yield places;
    await letOthersRun();
    query.signal?.throwIfAborted();
  }
}
