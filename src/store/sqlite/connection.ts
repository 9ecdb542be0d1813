import { setTimeout as sleep } from "node:timers/promises";
import type Database from "better-sqlite3";
import { getTableColumns, getTableName, sql } from "drizzle-orm";
import { drizzle } from "drizzle-orm/better-sqlite3";
import { alias, type SQLiteTable } from "drizzle-orm/sqlite-core";
import pLimit from "p-limit";
import {
  type Connection,
  type Dialect,
  type Dump,
  type Purpose,
  type Queries,
  quoted,
  selectAll,
} from "../sql/connection.ts";
import { counts } from "./counts.ts";
import { isLocked, lockSpider } from "./crawl-lock.ts";
import { explain, isOutOfRoom } from "./failures.ts";
import { inspector } from "./inspector.ts";
import { openFile } from "./open-file.ts";
import { hasLittleRoom, keepReserve } from "./room.ts";
import { tables } from "./schema.ts";
import { search } from "./search.ts";
import { searchIndex } from "./search-index.ts";

/** The driver's default of 16 MB buys no speed here, since the system caches the file too. */
const PAGE_CACHE_KB = 4000;

/** Free pages that one transaction gives back. It moves as many, through the log, which needs room itself. */
const VACUUM_PAGES = 2000;
const VACUUM_PAGES_IN_LITTLE_ROOM = 64;
/** Between the transactions of a long job, so that other processes get the lock. */
const STEP_PAUSE_MS = 10;

/** One for all connections: the driver waits for a lock by blocking the thread, which the lock's holder would need. */
const turns = pLimit(1);

const among: Dialect["keyIn"] = (column, list) => sql`${column} in (select value from json_each(${list}))`;

const dialect: Dialect = {
  alias,
  within: (scope, id) => sql`${scope} = ${id}`,
  keyIs: (column, key) => sql`${column} = ${key}`,
  keyIn: among,
  numberIn: among,
  list: (values) => JSON.stringify(values),
  contains: (column, text) => sql`contains_folded(${column}, ${text.toLowerCase()})`,
  secondsAfter: (time, seconds) => sql`strftime('%Y-%m-%dT%H:%M:%fZ', ${time}, ${`+${seconds} seconds`})`,
};

function configure(sqlite: Database.Database): void {
  sqlite.pragma(`cache_size = -${PAGE_CACHE_KB}`);
  // SQLite's own LIKE and lower() know only ASCII.
  sqlite.function("contains_folded", { deterministic: true }, (text, folded) =>
    Number(typeof text === "string" && text.toLowerCase().includes(String(folded))),
  );
}

/** Moves the log into the file and gives its room back, as far as that takes no waiting for others. */
function emptyLog(sqlite: Database.Database): void {
  const wait = sqlite.pragma("busy_timeout", { simple: true });
  sqlite.pragma("busy_timeout = 0");
  try {
    sqlite.pragma("wal_checkpoint(truncate)");
  } finally {
    sqlite.pragma(`busy_timeout = ${wait}`);
  }
}

/** Gives some free pages back, and says whether there were any. */
function vacuumStep(sqlite: Database.Database, path: string): boolean {
  const freePages = () => Number(sqlite.pragma("freelist_count", { simple: true }));
  const before = freePages();
  sqlite.exec(`pragma incremental_vacuum(${hasLittleRoom(path) ? VACUUM_PAGES_IN_LITTLE_ROOM : VACUUM_PAGES})`);
  return freePages() < before;
}

function inserter(sqlite: Database.Database): Connection["insertAll"] {
  const statements = new Map<string, Database.Statement>();
  const prepare = (table: SQLiteTable, keys: string[]) => {
    const columns = getTableColumns(table);
    const names = keys.map((key) => quoted(columns[key]?.name ?? key));
    return sqlite.prepare(`insert into ${quoted(getTableName(table))} (${names}) values (${keys.map(() => "?")})`);
  };
  return async (table, rows) => {
    if (!rows[0]) return [];
    const keys = Object.keys(rows[0]);
    const shape = `${getTableName(table)} ${keys}`;
    const statement = statements.get(shape) ?? prepare(table, keys);
    statements.set(shape, statement);
    return rows.map((row) => Number(statement.run(keys.map((key) => row[key])).lastInsertRowid));
  };
}

function dumpOf(sqlite: Database.Database): Dump {
  return {
    async *rows(...wanted) {
      yield* sqlite
        .prepare<[], unknown[]>(selectAll(...wanted))
        .raw()
        .iterate();
    },
    highestId: async (table, column) =>
      Number(
        sqlite
          .prepare(
            `select coalesce((select seq from sqlite_sequence where name = ?), max(${quoted(column)})) from ${quoted(table)}`,
          )
          .pluck()
          .get(table),
      ),
  };
}

/** Opens the file, creating or migrating it as needed. One that cannot be written can still be read. */
export async function connectSqlite(path: string, purpose?: Purpose): Promise<Connection> {
  const file = await openFile(path, purpose, turns);
  const { sqlite, refusal } = file;
  configure(sqlite);
  const begin = sqlite.prepare("begin immediate");
  const commit = sqlite.prepare("commit");
  const index = searchIndex(sqlite);
  let isIndexStuck = false;
  const explained = async <T>(operation: () => PromiseLike<T>) => {
    try {
      file.checkIsCurrent?.();
      return await operation();
    } catch (error) {
      throw explain(path, error, purpose);
    }
  };
  const read: Connection["read"] = (operation) => turns(() => explained(operation));
  const transact = <T>(operation: (isCramped: boolean) => PromiseLike<T>) =>
    read(async () => {
      if (refusal) throw refusal;
      const isCramped = hasLittleRoom(path);
      // A long log that no longer fits into the file would block every write, even one that deletes.
      if (isCramped) emptyLog(sqlite);
      // Taking the write lock first means never having to give up halfway.
      begin.run();
      try {
        const result = await operation(isCramped);
        commit.run();
        return result;
      } finally {
        if (sqlite.inTransaction) sqlite.exec("rollback");
      }
    });
  const write: Connection["write"] = (_spiderId, operation) =>
    transact(async (isCramped) => {
      const result = await operation();
      if (!isCramped && index.isBehindByBatch()) index.catchUp();
      return result;
    });
  const inSteps = async (step: () => boolean) => {
    while (await transact(async () => step())) await sleep(STEP_PAUSE_MS);
  };
  return {
    db: drizzle(sqlite) as unknown as Queries,
    tables,
    dialect,
    read,
    write,
    hasManyWriters: false,
    inspector: inspector(sqlite, path, { read, write }, file.migratedAt),
    ...counts(sqlite, read),
    insertAll: inserter(sqlite),
    search: (spiderId, terms) =>
      search(sqlite, isIndexStuck ? index.standIn(spiderId) : "items_search", spiderId, terms),
    async updateSearch() {
      try {
        if (await read(async () => index.isBehind())) await inSteps(() => index.catchUp() && index.isBehind());
        isIndexStuck = false;
      } catch (error) {
        if (error !== refusal && !isOutOfRoom(error)) throw error;
        isIndexStuck = true;
      }
    },
    async returnSpace(table) {
      await inSteps(() => vacuumStep(sqlite, path));
      if (table === undefined) {
        await inSteps(() => index.replaceStale() || index.compact());
        await inSteps(() => vacuumStep(sqlite, path));
      }
      await read(async () => emptyLog(sqlite));
    },
    lockSpider: (spider) =>
      explained(async () => {
        if (refusal) throw refusal;
        if (purpose !== "free_space") keepReserve(path);
        return lockSpider(path, spider);
      }),
    isLocked: (spider) => explained(async () => isLocked(path, spider)),
    // A reader blocks nobody, so it needs no turn.
    dump: (work) =>
      explained(async () => {
        sqlite.exec("begin");
        return work(dumpOf(sqlite)).finally(() => sqlite.exec("rollback"));
      }),
    async reserveIds(table, _column, highest) {
      sqlite.prepare("delete from sqlite_sequence where name = ?").run(table);
      sqlite.prepare("insert into sqlite_sequence values (?, ?)").run(table, BigInt(highest));
    },
    close: () => turns(async () => file.close()),
  };
}
