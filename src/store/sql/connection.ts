// What the store's logic needs of a database. All that SQLite and PostgreSQL do differently is behind this.
import { getTableColumns, type SQL, type SQLWrapper } from "drizzle-orm";
import type { alias, BaseSQLiteDatabase, SQLiteTable } from "drizzle-orm/sqlite-core";
import type { SearchTerms } from "../search-terms.ts";
import type { Inspector, StoredSpider } from "../store.ts";
import type { Tables } from "./tables.ts";

/** Await a query, or `execute` a prepared one. `get`, `all` and `run` are SQLite's alone. */
export type Queries = Pick<BaseSQLiteDatabase<"async", unknown>, "select" | "insert" | "update" | "delete">;

/** A row under its columns' names in TypeScript, with values as the driver takes them: JSON as text, flags as 0 and 1. */
export type RawRow = Record<string, unknown>;

export type SpiderName = Pick<StoredSpider, "id" | "name">;

export type Unlock = () => Promise<void>;

/**
 * Why a database is opened. With no purpose, one that cannot be written is opened for reading. With `write` that is an
 * error at once. `free_space` may also use the room that is kept back for a full disk.
 */
export type Purpose = "write" | "free_space";

export interface ConnectionOptions {
  /** The process answers requests meanwhile, and runs nothing long on its event loop. */
  isServing?: boolean | undefined;
}

export interface WriteTerms {
  /** The commit does not wait for the disk, so a crash of the server may undo it. */
  isDispensable?: boolean | undefined;
}

/** What each of some steps gives. */
export type ResultsOf<Steps extends readonly (() => unknown)[]> = {
  -readonly [Index in keyof Steps]: Awaited<ReturnType<Steps[Index]>>;
};

export interface Dialect {
  alias: typeof alias;
  /** Makes a select keep its rows from other transactions until this one ends. */
  locking<Select>(select: Select): Select;
  /** `scope = id`, where `scope` is the first column of a `pinpoint` index in tables.ts. */
  within(scope: SQLWrapper, id: number): SQL;
  /** `column = key`, for a column of long texts that tables.ts indexes with `indexed`. */
  keyIs(column: SQLWrapper, key: SQLWrapper | string): SQL;
  /** `column in keys`. Here and in `numberIn`, the placeholder's value must be made by `list`. */
  keyIn(column: SQLWrapper, keys: SQLWrapper): SQL;
  numberIn(column: SQLWrapper, numbers: SQLWrapper): SQL;
  /** `scope and column in list`, for an index of the table that begins with the scope and goes on with the column. */
  keyInScope(table: SQLiteTable, scope: SQL, column: SQLWrapper, keys: SQLWrapper): SQL;
  numberInScope(table: SQLiteTable, scope: SQL, column: SQLWrapper, numbers: SQLWrapper): SQL;
  /** Texts that were put together by `list`, as a table whose column is `value`. */
  tableOf(texts: SQLWrapper): SQL;
  /** An id as the last value of a row that is compared with an index's columns. */
  lastInRow(id: number): SQL;
  list(values: readonly (string | number)[]): unknown;
  /** Whether the column has the text anywhere in it, in any letter case. */
  contains(column: SQLWrapper, text: string): SQL;
  secondsAfter(isoTime: SQLWrapper, seconds: number): SQL;
}

export interface RankedItems {
  spiderIds: readonly number[];
  /** Only the items with this id or a lower one. */
  lastId: number;
}

/** Its methods take their own turns, so call them outside `read`. */
export interface IndexSearch {
  /** The ids of the newest `MAX_RANKED` matches, best first. */
  rank(among: RankedItems): Promise<number[]>;
  snippetOf(id: number): Promise<string>;
}

export interface Connection {
  db: Queries;
  tables: Tables;
  dialect: Dialect;
  inspector: Inspector;
  /** Whether writers of different spiders run at once. */
  hasManyWriters: boolean;
  /** Every query runs inside `read` or `write`, which do not nest. An operation awaits nothing but its queries. */
  read<T>(operation: () => PromiseLike<T>): Promise<T>;
  /** One transaction. Those with the same `spiderId` take turns, and so do those without one. */
  write<T>(spiderId: number | undefined, operation: () => PromiseLike<T>, terms?: WriteTerms): Promise<T>;
  /**
   * Inside `write`, runs steps that need nothing of each other's results, in one round trip to a server. Statements run
   * in the order of their steps, as long as each step sends its own before it awaits anything.
   */
  together<const Steps extends readonly (() => unknown)[]>(steps: Steps): Promise<ResultsOf<Steps>>;
  /** For a transaction that may be long to await between its steps, so that a server can answer meanwhile. */
  letOthersRun(): Promise<void>;
  /**
   * Gives the new rows' ids, if the table has such a column. Every row must have the same keys as the first. With
   * `replacingBy`, the columns of a unique index, a row takes the place of a stored one that has the same values there.
   */
  insertAll(table: SQLiteTable, rows: readonly RawRow[], replacingBy?: readonly string[]): Promise<number[]>;
  /** Each row has the `id` of another stored one, and new values for the same columns as the first. */
  updateAll(table: SQLiteTable, rows: readonly RawRow[]): Promise<void>;
  /** Ids for rows that this transaction will insert later. SQLite gives none, since inserting at once costs it no more. */
  takeIds(table: SQLiteTable, count: number): Promise<number[]>;
  /**
   * These two take their own turns, so call them outside `read`. They leave the event loop free, however many rows
   * there are.
   */
  countItems(spiderId: number): Promise<number>;
  /** The run's requests that are waiting or under way. */
  countQueued(runId: number): Promise<number>;
  /** With `isServing`, its statements, which may take seconds, hold up neither this connection nor the event loop. */
  search(terms: SearchTerms): IndexSearch;
  /** Brings the full-text index up to date, if it can be written. `search` finds every item either way. */
  updateSearch(signal?: AbortSignal): Promise<void>;
  keepLogShort(signal: AbortSignal): Promise<void>;
  /** Gives the space of deleted rows back to the disk, for one table or for all. */
  returnSpace(table?: "snapshots"): Promise<void>;
  /** Keeps a spider to one crawl at a time. The lock goes when its process dies. */
  lockSpider(spider: SpiderName): Promise<Unlock>;
  isLocked(spider: SpiderName): Promise<boolean>;
  /** For copying a database: its rows as they were at the start of `work`, and the highest id that each table has used. */
  dump<T>(work: (dump: Dump) => Promise<T>): Promise<T>;
  /** Makes sure that no later row gets this id or a lower one. Call it inside `write`. */
  reserveIds(table: string, column: string, highest: number): Promise<void>;
  close(): Promise<void>;
}

export interface Dump {
  rows(table: string, columns: string[], orderBy: string | undefined): AsyncIterable<unknown[]>;
  highestId(table: string, column: string): Promise<number>;
}

export const quoted = (name: string) => `"${name.replaceAll('"', '""')}"`;

export const selectAll = (table: string, columns: string[], orderBy: string | undefined) =>
  `select ${columns.map(quoted)} from ${quoted(table)}${orderBy ? ` order by ${quoted(orderBy)}` : ""}`;

export const sizeOfCell = (cell: unknown) => (typeof cell === "string" || cell instanceof Uint8Array ? cell.length : 0);

/** The clause of an insert for `replacingBy`. Both lists have the columns' names in TypeScript. */
export function onConflictReplace(table: SQLiteTable, keys: readonly string[], replacingBy: readonly string[]): string {
  const columns = getTableColumns(table);
  const nameOf = (key: string) => quoted(columns[key]?.name ?? key);
  const others = keys.filter((key) => !replacingBy.includes(key)).map(nameOf);
  return `on conflict (${replacingBy.map(nameOf)}) do update set ${others.map((name) => `${name} = excluded.${name}`)}`;
}
