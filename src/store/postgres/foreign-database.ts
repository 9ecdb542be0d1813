import type { ForeignDatabase, PythonRow } from "../foreign-rows.ts";
import { quoted } from "../sql/connection.ts";
import type { ServerAddress } from "../store.ts";
import { locationOf } from "./failures.ts";
import { Session } from "./session.ts";

export async function openForeignServer(address: ServerAddress): Promise<ForeignDatabase> {
  const session = new Session(address);
  await session.connect();
  await session.all(
    "begin isolation level repeatable read, read only; set local datestyle = iso; set local timezone = utc",
  );
  const tables = await session.all<{ tablename: string }>(
    "select tablename from pg_tables where schemaname = any(current_schemas(false))",
  );
  return {
    location: locationOf(address.url),
    tables: tables.map(({ tablename }) => tablename),
    async *rows(table) {
      const { columns, rows } = await session.cursor(`select * from ${quoted(table)} order by id`);
      for await (const row of rows) yield Object.fromEntries(columns.map((name, at) => [name, row[at]])) as PythonRow;
    },
    close: () => session.close(),
  };
}
