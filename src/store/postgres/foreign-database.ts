import type { ForeignDatabase, PythonRow } from "../foreign-database.ts";
import { quoted } from "../sql/connection.ts";
import { locationOf } from "./failures.ts";
import { Session } from "./session.ts";

export async function openForeignServer(url: string): Promise<ForeignDatabase> {
  const session = new Session(url);
  await session.connect();
  await session.all(
    "begin isolation level repeatable read, read only; set local datestyle = iso; set local timezone = utc",
  );
  const tables = await session.all<{ tablename: string }>(
    "select tablename from pg_tables where schemaname = any(current_schemas(false))",
  );
  return {
    location: locationOf(url),
    tables: tables.map(({ tablename }) => tablename),
    async *rows(table) {
      const { columns, rows } = await session.cursor(`select * from ${quoted(table)} order by id`);
      for await (const row of rows) yield Object.fromEntries(columns.map((name, at) => [name, row[at]])) as PythonRow;
    },
    close: () => session.close(),
  };
}
