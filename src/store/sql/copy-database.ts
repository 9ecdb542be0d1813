// Copies one of our databases into another, row by row and with every id, so that `seq` and item ids stay valid.
import { getTableColumns, getTableName } from "drizzle-orm";
import type { SQLiteTable } from "drizzle-orm/sqlite-core";
import { ScrapaiError } from "../../core/errors.ts";
import { type Connection, type Dump, type RawRow, sizeOfCell } from "./connection.ts";

const BATCH_ROWS = 500;
const BATCH_BYTES = 8 * 1024 * 1024;

/** PostgreSQL gives flags as booleans, and `insertAll` takes them as 0 and 1. */
const rawValue = (cell: unknown) => (typeof cell === "boolean" ? Number(cell) : cell);

/** The column that the database numbers by itself, if the table has one. */
function counterOf(table: SQLiteTable): string | undefined {
  // A cursor has a `seq` too, but not as its primary key: it only refers to the feed's.
  const counter = Object.values(getTableColumns(table)).find(
    ({ name, primary }) => primary && (name === "id" || name === "seq"),
  );
  return counter?.name;
}

async function* batchesOf(dump: Dump, table: SQLiteTable): AsyncGenerator<RawRow[]> {
  const columns = getTableColumns(table);
  const keys = Object.keys(columns);
  const names = Object.values(columns).map(({ name }) => name);
  let batch: RawRow[] = [];
  let bytes = 0;
  for await (const cells of dump.rows(getTableName(table), names, counterOf(table))) {
    batch.push(Object.fromEntries(keys.map((key, index) => [key, rawValue(cells[index])])));
    bytes += cells.reduce((sum: number, cell) => sum + sizeOfCell(cell), 0);
    if (batch.length < BATCH_ROWS && bytes < BATCH_BYTES) continue;
    yield batch;
    batch = [];
    bytes = 0;
  }
  yield batch;
}

/** Returns how many rows it copied. */
async function copyTable(dump: Dump, target: Connection, table: SQLiteTable): Promise<number> {
  let copied = 0;
  for await (const batch of batchesOf(dump, table)) {
    await target.insertAll(table, batch);
    copied += batch.length;
  }
  const counter = counterOf(table);
  if (counter) {
    const highest = await dump.highestId(getTableName(table), counter);
    if (highest > 0) await target.reserveIds(getTableName(table), counter, highest);
  }
  return copied;
}

async function requireEmpty({ db, tables, inspector }: Connection): Promise<void> {
  for (const table of [tables.spiders, tables.crawlQueue]) {
    const rows = await db.select({ id: table.id }).from(table).limit(1);
    if (rows.length === 0) continue;
    throw new ScrapaiError(
      "database_not_empty",
      `${inspector.location} has spiders or a queue already, and a copy keeps its ids. Point DATABASE_URL at an empty database.`,
    );
  }
}

/** One transaction on each side: a copy that breaks off leaves nothing, and crawls may go on in the source. */
export function copyDatabase(
  source: Connection,
  target: Connection,
  { skipItems }: { skipItems?: boolean | undefined },
): Promise<Record<string, number>> {
  // Schedules stay behind, since PostgreSQL keeps its own in the workers' queue.
  const { schedules: _schedules, lastFirings: _lastFirings, ...others } = target.tables;
  const { spiders, spiderVersions, crawlQueue } = others;
  const tables: SQLiteTable[] = skipItems ? [spiders, spiderVersions, crawlQueue] : Object.values(others);
  return source.dump((dump) =>
    target.write(undefined, async () => {
      await requireEmpty(target);
      const copied: Record<string, number> = {};
      for (const table of tables) copied[getTableName(table)] = await copyTable(dump, target, table);
      return copied;
    }),
  );
}
