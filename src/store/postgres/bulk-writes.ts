// Writes many rows in one statement. Each column goes as one array, so the statement's text and plan serve any number.
import { getTableColumns, getTableName } from "drizzle-orm";
import type { SQLiteTable } from "drizzle-orm/sqlite-core";
import { type Connection, onConflictReplace, quoted, type RawRow, sizeOfCell } from "../sql/connection.ts";
import type { Session } from "./session.ts";
import { arrayOf } from "./values.ts";

/** An update may compare each of its rows with each of the others. */
const MAX_ROWS = 500;
/** Far below the gigabyte that the server takes in one message. */
const MAX_BYTES = 32 * 1024 * 1024;

function* inParts(rows: readonly RawRow[], keys: string[]): Generator<RawRow[]> {
  let part: RawRow[] = [];
  let bytes = 0;
  for (const row of rows) {
    part.push(row);
    for (const key of keys) bytes += sizeOfCell(row[key]);
    if (part.length < MAX_ROWS && bytes < MAX_BYTES) continue;
    yield part;
    part = [];
    bytes = 0;
  }
  if (part.length > 0) yield part;
}

/** The pieces of a statement's text. */
interface Wording {
  table: string;
  columns: string[];
  /** The arrays, as a table. */
  given: string;
}

export function bulkWrites(session: Session): Pick<Connection, "insertAll" | "updateAll" | "takeIds"> {
  /** All the parts are sent before it returns, as `together` needs. */
  function send(table: SQLiteTable, rows: readonly RawRow[], keys: string[], write: (wording: Wording) => string) {
    const columns = getTableColumns(table);
    const types = keys.map((key) => columns[key]?.getSQLType() ?? "text");
    const text = write({
      table: quoted(getTableName(table)),
      columns: keys.map((key) => quoted(columns[key]?.name ?? key)),
      given: `unnest(${types.map((type, index) => `$${index + 1}::${type}[]`)})`,
    });
    const arraysOf = (part: RawRow[]) =>
      keys.map((key, index) =>
        arrayOf(
          types[index] as string,
          part.map((row) => row[key]),
        ),
      );
    return Promise.all(Array.from(inParts(rows, keys), (part) => session.query({ text }, arraysOf(part))));
  }

  return {
    async insertAll(table, rows, replacingBy) {
      if (!rows[0]) return [];
      const keys = Object.keys(rows[0]);
      const replacing = replacingBy ? onConflictReplace(table, keys, replacingBy) : "";
      const returning = "id" in getTableColumns(table) ? "returning id" : "";
      const results = await send(
        table,
        rows,
        keys,
        ({ table, columns, given }) =>
          `insert into ${table} (${columns}) select * from ${given} ${replacing} ${returning}`,
      );
      return results.flatMap((added) => added.rows.map(({ id }) => id));
    },

    async updateAll(table, rows) {
      if (!rows[0]) return;
      const keys = ["id", ...Object.keys(rows[0]).filter((key) => key !== "id")];
      // Only `any` can use the index, so a plan that was made for a small table never reads the whole of a large one.
      await send(
        table,
        rows,
        keys,
        ({ table, columns, given }) => `
          update ${table} set ${columns.slice(1).map((column) => `${column} = given.${column}`)}
          from ${given} given (${columns}) where ${table}.id = any($1::bigint[]) and +${table}.id = given.id`,
      );
    },

    async takeIds(table, count) {
      const taken = await session.all<{ id: number }>(
        "select nextval((select pg_get_serial_sequence($1, 'id')::regclass)) as id from generate_series(1, $2::integer)",
        getTableName(table),
        count,
      );
      return taken.map(({ id }) => id);
    },
  };
}
