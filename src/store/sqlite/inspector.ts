import type Database from "better-sqlite3";
import { codeOf, messageOf } from "../../core/errors.ts";
import { unwantedSql, wrongSql } from "../refusals.ts";
import { type Connection, quoted } from "../sql/connection.ts";
import { knownMigrations } from "../sql/migration-files.ts";
import { announcesWrite } from "../sql/user-sql.ts";
import type { Inspector } from "../store.ts";
import { lastMigration } from "./migrations.ts";

function prepare(sqlite: Database.Database, text: string): Database.Statement {
  // This check comes first, since a PRAGMA may act as it is prepared.
  const mayWrite = announcesWrite(text);
  const statement = sqlite.prepare(text);
  if (!mayWrite && !statement.readonly) throw unwantedSql();
  return statement;
}

/** Turns a fault in the user's own SQL into a ConfigError. */
async function asUsage<T>(operation: () => T): Promise<T> {
  try {
    return operation();
  } catch (error) {
    const isTheirs = error instanceof RangeError || /^SQLITE_(?:ERROR|CONSTRAINT|MISMATCH)/.test(codeOf(error) ?? "");
    throw isTheirs ? wrongSql(messageOf(error)) : error;
  }
}

function plain(value: unknown): string | number | null {
  if (typeof value === "bigint") return Number.isSafeInteger(Number(value)) ? Number(value) : String(value);
  return Buffer.isBuffer(value) ? value.toString("hex") : (value as string | number | null);
}

export function inspector(
  sqlite: Database.Database,
  path: string,
  { read, write }: Pick<Connection, "read" | "write">,
  migratedAt: number | undefined,
): Inspector {
  const all = <Row>(text: string, ...values: string[]) =>
    read(async () => sqlite.prepare<string[], Row>(text).all(...values));
  const number = (text: string) => read(async () => Number(sqlite.prepare(text).pluck().get()));
  return {
    location: path,
    revision: async () =>
      knownMigrations("sqlite").nameOf(migratedAt ?? (await read(async () => lastMigration(sqlite)))),
    bytes: () => number("select page_count * page_size from pragma_page_count, pragma_page_size"),
    bytesByTable: () =>
      all(`select iif(tbl_name glob 'items_search*', 'items_search', tbl_name) as "table", sum(pgsize) as bytes
        from dbstat('main', 1) join sqlite_master using (name) group by 1 order by 2 desc`),
    async tables() {
      const found = await all<{ name: string }>(`select name from pragma_table_list
        where schema = 'main' and type = 'table' and name not like 'sqlite%' and name not glob '_*' order by name`);
      return found.map(({ name }) => name);
    },
    rowCount: (table) => number(`select count(*) from ${quoted(table)}`),
    async columns(table) {
      const found = await all<{ name: string; type: string; nullable: number }>(
        'select name, lower(type) as type, not "notnull" as nullable from pragma_table_info(?)',
        table,
      );
      return found.map((column) => ({ ...column, nullable: Boolean(column.nullable) }));
    },
    writes: (text) => read(() => asUsage(() => !prepare(sqlite, text).readonly)),
    change: (text) => write(undefined, () => asUsage(() => prepare(sqlite, text).run().changes)),
    async select(text, onResult) {
      const statement = await read(() => asUsage(() => prepare(sqlite, text).raw().safeIntegers()));
      async function* rows() {
        const cursor = (await asUsage(() => statement.iterate())) as IterableIterator<unknown[]>;
        const next = () => read(() => asUsage(() => cursor.next()));
        try {
          for (let row = await next(); !row.done; row = await next()) yield row.value.map(plain);
        } finally {
          cursor.return?.();
        }
      }
      await onResult({ columns: statement.columns().map(({ name }) => name), rows: rows() });
    },
  };
}
