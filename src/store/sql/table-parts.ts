import type { SQLiteColumn } from "drizzle-orm/sqlite-core";
import type { ColumnKit } from "../sqlite/column-kit.ts";

/** What a group of tables in a file of its own is built with: the database's kit, and the ids that it may refer to. */
export interface TableParts extends Record<"spiders" | "runs" | "items", { id: SQLiteColumn }> {
  kit: ColumnKit;
}
