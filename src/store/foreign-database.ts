// Any database, read without knowing its tables, for `db transfer`. It is not changed.
import type { DatabaseAddress } from "./store.ts";

export type PythonRow = Record<string, string | number | boolean | null | undefined>;

export interface ForeignDatabase {
  location: string;
  tables: string[];
  /** In the order of their ids. Read one table at a time. */
  rows(table: string): AsyncIterable<PythonRow>;
  close(): Promise<void>;
}

export async function openForeignDatabase(address: DatabaseAddress): Promise<ForeignDatabase> {
  return address.url === undefined
    ? (await import("./sqlite/foreign-database.ts")).openForeignFile(address.path)
    : (await import("./postgres/foreign-database.ts")).openForeignServer(address.url);
}
