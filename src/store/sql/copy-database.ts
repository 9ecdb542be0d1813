// Copies one of our databases into another, row by row and with every id, so that `seq` and item ids stay valid.
import { getTableColumns, getTableName } from "drizzle-orm";
import type { SQLiteTable } from "drizzle-orm/sqlite-core";
import { ScrapaiError } from "../../core/errors.ts";
import type { Connection, Dump, RawRow } from "./connection.ts";

const BATCH_ROWS = 500;
const BATCH_BYTES = 8 * 1024 * 1024;

const sizeOf = (cell: unknown) => (typeof cell === "string" || cell instanceof Uint8Array ? cell.length : 0);

async function copyTable(dump: Dump, target: Connection, table: SQLiteTable): Promise<number> {
  const name = getTableName(table);
  const columns = Object.entries(getTableColumns(table));
  // A cursor has a `seq` too, which only refers to the feed's and must not set its counter back.
  const counter = columns.find(([key, { primary }]) => primary && (key === "id" || key === "seq"))?.[1].name;
  let [batch, bytes, copied] = [[] as RawRow[], 0, 0];
  for await (const cells of dump.rows(
    name,
    columns.map(([, column]) => column.name),
    counter,
  )) {
    batch.push(
      Object.fromEntries(
        columns.map(([key], at) => [key, typeof cells[at] === "boolean" ? Number(cells[at]) : cells[at]]),
      ),
    );
    bytes += cells.reduce((sum: number, cell) => sum + sizeOf(cell), 0);
    copied++;
    if (batch.length < BATCH_ROWS && bytes < BATCH_BYTES) continue;
    await target.insertAll(table, batch);
    [batch, bytes] = [[], 0];
  }
  await target.insertAll(table, batch);
  const highest = counter ? await dump.highestId(name, counter) : 0;
  if (counter && highest > 0) await target.reserveIds(name, counter, highest);
  return copied;
}

/** One transaction on each side: a copy that breaks off leaves nothing, and crawls may go on in the source. */
export function copyDatabase(
  source: Connection,
  target: Connection,
  { skipItems }: { skipItems?: boolean | undefined },
): Promise<Record<string, number>> {
  const { spiders, spiderVersions, crawlQueue } = target.tables;
  const tables: SQLiteTable[] = skipItems ? [spiders, spiderVersions, crawlQueue] : Object.values(target.tables);
  return source.dump((dump) =>
    target.write(undefined, async () => {
      for (const table of [spiders, crawlQueue]) {
        if ((await target.db.select({ id: table.id }).from(table).limit(1)).length === 0) continue;
        throw new ScrapaiError(
          "database_not_empty",
          `${target.inspector.location} has spiders or a queue already, and a copy keeps its ids. Point DATABASE_URL at an empty database.`,
        );
      }
      const copied: Record<string, number> = {};
      for (const table of tables) copied[getTableName(table)] = await copyTable(dump, target, table);
      return copied;
    }),
  );
}
