import type { SQL } from "drizzle-orm";
import {
  blob,
  index,
  integer,
  primaryKey,
  type SQLiteColumn,
  sqliteTable,
  text,
  uniqueIndex,
} from "drizzle-orm/sqlite-core";

/** What `defineTables` builds with. PostgreSQL's kit has the same members. */
export const sqliteKit = {
  table: sqliteTable,
  text,
  index,
  uniqueIndex,
  primaryKey,
  integer: (name: string) => integer(name),
  flag: (name: string) => integer(name, { mode: "boolean" }).notNull(),
  json: (name: string) => text(name, { mode: "json" }),
  bytes: (name: string) => blob(name, { mode: "buffer" }),
  rowId: () => integer("id").primaryKey(),
  /** Ids that users see are never used twice. */
  lastingId: () => integer("id").primaryKey({ autoIncrement: true }),
  /** There is one writer at a time, so any rising number is in commit order. */
  commitOrder: (name: string) => integer(name).primaryKey({ autoIncrement: true }),
  /** What an index holds of a column whose text may have any length. */
  indexed: (column: SQLiteColumn): SQLiteColumn | SQL => column,
  /** The columns of an index that finds a row or two within a spider or a run. Query it with the dialect's `within`. */
  pinpoint: (scope: SQLiteColumn, narrow: SQLiteColumn | SQL): [SQLiteColumn | SQL, SQLiteColumn | SQL] => [
    scope,
    narrow,
  ],
  /** Every index here ends in the row's id by itself. */
  thenById: (_id: SQLiteColumn): SQLiteColumn[] => [],
};

export type ColumnKit = typeof sqliteKit;
