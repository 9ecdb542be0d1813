// Lets a transaction read in bulk, decide in memory and write in bulk, since on a server each statement is a round trip.
//
// Its users still deal with one row at a time. Their writes wait here, and their reads go through a `Lookup`, which asks
// the database only for what it lacks, after the writes that wait for its tables. So reading ahead changes only the speed.
// Any other statement on such a table needs `flush` before it if it reads, and `directly` around it if it writes.
import { getTableColumns } from "drizzle-orm";
import type { SQLiteColumn, SQLiteTable } from "drizzle-orm/sqlite-core";
import { groupBy } from "../../core/lists.ts";
import type { Connection, RawRow } from "./connection.ts";
import { Lookup } from "./lookup.ts";
import { value } from "./placeholders.ts";

/** Once more writes than this wait, the next read flushes them, so that a transaction's memory does not grow with its size. */
const MAX_WAITING_WRITES = 10_000;

export interface BufferedConnection extends Connection {
  buffer: WriteBuffer;
}

export const buffered = (connection: Connection): BufferedConnection => ({
  ...connection,
  buffer: new WriteBuffer(connection),
});

/** One table's waiting writes, which are made in this order. */
class WaitingWrites {
  readonly deletedIds: number[] = [];
  readonly inserted: RawRow[] = [];
  /** By their ids, which are the values of `replacingBy`. */
  readonly replacing = new Map<number, RawRow>();
  replacingBy: readonly string[] = [];
  readonly updated = new Map<number, RawRow>();
  /** The entries for each statement that was given to `gathering`. */
  readonly gathered = new Map<(entries: never[]) => unknown, unknown[]>();
}

export class WriteBuffer {
  readonly #connection: Connection;
  readonly #waiting = new Map<SQLiteTable, WaitingWrites>();
  readonly #spareIds = new Map<SQLiteTable, number[]>();
  readonly #lookups: { tables: readonly SQLiteTable[]; lookup: { clear(): void } }[] = [];
  #waitingCount = 0;
  readonly #deletions = new Map<SQLiteTable, { execute(values: { ids: unknown }): unknown }>();

  constructor(connection: Connection) {
    this.#connection = connection;
  }

  /** Call it inside a transaction. When it returns, all is written and nothing is remembered. */
  async during<T>(work: () => Promise<T>): Promise<T> {
    try {
      const result = await work();
      await this.flush();
      return result;
    } finally {
      this.#forgetWrites();
      this.#spareIds.clear();
      for (const { lookup } of this.#lookups) lookup.clear();
    }
  }

  /** `tables` are those whose writes can change what `read` gives. */
  lookup<Key, Value>(
    tables: readonly SQLiteTable[],
    read: (keys: Key[]) => Promise<Iterable<readonly [Key, Value]>>,
  ): Lookup<Key, Value> {
    const lookup = new Lookup<Key, Value>(async (keys) => {
      await (this.#waitingCount > MAX_WAITING_WRITES ? this.flush() : this.flush(tables));
      return read(keys);
    });
    this.#lookups.push({ tables, lookup });
    return lookup;
  }

  /** All of a table's rows must have the same keys. */
  insert(table: SQLiteTable, row: RawRow): void {
    this.#writesTo(table).inserted.push(row);
  }

  /** Takes ids in advance for `insertWithIds`. Those that it does not use are never used. */
  async expectRows(table: SQLiteTable, count: number): Promise<void> {
    if (count > 0) this.#spareIds.set(table, await this.#connection.takeIds(table, count));
  }

  /** Gives the rows' ids. Without enough from `expectRows` it inserts at once, so the rows must refer to none that waits. */
  async insertWithIds(table: SQLiteTable, rows: readonly RawRow[]): Promise<number[]> {
    const ids = this.#spareIds.get(table)?.splice(0, rows.length) ?? [];
    if (ids.length < rows.length) return this.#connection.insertAll(table, rows);
    for (const [index, row] of rows.entries()) this.insert(table, { id: ids[index], ...row });
    return ids;
  }

  /** Inserts a row, or replaces the one with its values of `replacingBy`. `id` must tell such rows apart. */
  put(table: SQLiteTable, id: number, row: RawRow, replacingBy: readonly string[]): void {
    const writes = this.#writesTo(table);
    writes.replacing.set(id, row);
    writes.replacingBy = replacingBy;
  }

  /** A row's changes are joined into one. */
  update(table: SQLiteTable, id: number, changes: RawRow): void {
    const { updated } = this.#writesTo(table);
    updated.set(id, Object.assign(updated.get(id) ?? { id }, changes));
  }

  /** By the primary key, of a row that is stored or was given to `put`. */
  delete(table: SQLiteTable, id: number): void {
    const { deletedIds, replacing, updated } = this.#writesTo(table);
    deletedIds.push(id);
    replacing.delete(id);
    // SQLite may give the id to a new row.
    updated.delete(id);
  }

  /** Gives a function that collects entries for one statement of the caller's own, which follows all other writes. */
  gathering<Entry>(table: SQLiteTable, write: (entries: Entry[]) => unknown): (entry: Entry) => void {
    return (entry) => {
      const { gathered } = this.#writesTo(table);
      const entries = gathered.get(write) ?? [];
      gathered.set(write, entries);
      entries.push(entry);
    };
  }

  /** Writes all that waits, in one round trip. With `tables`, it does so only if something waits for one of them. */
  async flush(tables?: readonly SQLiteTable[]): Promise<void> {
    const isNeeded = tables ? tables.some((table) => this.#waiting.has(table)) : this.#waiting.size > 0;
    if (!isNeeded) return;
    // There a table comes after those that it refers to.
    const inOrder: SQLiteTable[] = Object.values(this.#connection.tables);
    const steps = inOrder.flatMap((table) => this.#stepsFor(table));
    for (const { gathered } of this.#waiting.values())
      for (const [write, entries] of gathered) steps.push(() => write(entries as never[]));
    this.#forgetWrites();
    await this.#connection.together(steps);
  }

  /** For work that changes these tables by statements of its own. */
  async directly<T>(tables: readonly SQLiteTable[], work: () => PromiseLike<T>): Promise<T> {
    await this.flush(tables);
    const result = await work();
    for (const entry of this.#lookups) if (entry.tables.some((table) => tables.includes(table))) entry.lookup.clear();
    return result;
  }

  #forgetWrites(): void {
    this.#waiting.clear();
    this.#waitingCount = 0;
  }

  /** Call it once for each write. */
  #writesTo(table: SQLiteTable): WaitingWrites {
    this.#waitingCount++;
    const writes = this.#waiting.get(table) ?? new WaitingWrites();
    this.#waiting.set(table, writes);
    return writes;
  }

  #stepsFor(table: SQLiteTable): (() => unknown)[] {
    const writes = this.#waiting.get(table);
    if (!writes) return [];
    const { insertAll, updateAll } = this.#connection;
    const sameColumns = groupBy(writes.updated.values(), (row) => Object.keys(row).join());
    return [
      () => this.#deleteAll(table, writes.deletedIds),
      () => insertAll(table, writes.inserted),
      () => insertAll(table, [...writes.replacing.values()], writes.replacingBy),
      ...Array.from(sameColumns.values(), (rows) => () => updateAll(table, rows)),
    ];
  }

  #deleteAll(table: SQLiteTable, ids: number[]): unknown {
    if (ids.length === 0) return;
    const { db, dialect } = this.#connection;
    let deletion = this.#deletions.get(table);
    if (!deletion) {
      const primaryKey = Object.values(getTableColumns(table)).find(({ primary }) => primary) as SQLiteColumn;
      deletion = db
        .delete(table)
        .where(dialect.numberIn(primaryKey, value("ids")))
        .prepare();
      this.#deletions.set(table, deletion);
    }
    return deletion.execute({ ids: dialect.list(ids) });
  }
}
