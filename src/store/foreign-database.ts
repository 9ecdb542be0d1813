// Opens any database for `db transfer`, to be read without knowing its tables. Nothing in it is changed.
import type { ForeignDatabase } from "./foreign-rows.ts";
import type { DatabaseAddress } from "./store.ts";

export type { ForeignDatabase, PythonRow } from "./foreign-rows.ts";

export async function openForeignDatabase(address: DatabaseAddress): Promise<ForeignDatabase> {
  return address.url === undefined
    ? (await import("./sqlite/foreign-database.ts")).openForeignFile(address.path)
    : (await import("./postgres/foreign-database.ts")).openForeignServer(address);
}
