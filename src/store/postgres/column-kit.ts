import { sql } from "drizzle-orm";
import {
  bigint,
  boolean,
  customType,
  index,
  type PgColumn,
  pgTable,
  primaryKey,
  text,
  uniqueIndex,
} from "drizzle-orm/pg-core";
import type { ColumnKit } from "../sqlite/column-kit.ts";

export const integer = (name: string) => bigint(name, { mode: "number" });
export const identity = () => integer("id").primaryKey().generatedByDefaultAsIdentity();

/** JSON is kept as text, since `jsonb` reorders keys and refuses `\u0000`. */
export const json = customType<{ data: unknown; driverData: string }>({
  dataType: () => "text",
  toDriver: (value) => JSON.stringify(value),
  fromDriver: (stored) => JSON.parse(stored),
});

export const bytes = customType<{ data: Buffer }>({ dataType: () => "bytea" });

const kit = {
  table: pgTable,
  text,
  index,
  uniqueIndex,
  primaryKey,
  integer,
  json,
  flag: (name: string) => boolean(name).notNull(),
  bytes,
  rowId: identity,
  lastingId: identity,
  /** Negative until the commit, at which a trigger gives it the next number. */
  commitOrder: (name: string) => integer(name).primaryKey().default(sql`-nextval('changes_pending')`),
  /** An index entry may have 2,704 bytes, and a key with a form in it can have more. */
  indexed: (column: PgColumn) => sql`md5(${column})`,
  /** The planner takes a new spider or run to have one row, and would then use any index that begins with it. */
  pinpoint: (scope: PgColumn, narrow: unknown) => [narrow, scope],
  thenById: (id: PgColumn) => [id],
} satisfies Record<keyof ColumnKit, unknown>;

/** drizzle's builders have the same methods for both databases, but no type in common. SQLite's stand for both. */
export const postgresKit = kit as unknown as ColumnKit;
