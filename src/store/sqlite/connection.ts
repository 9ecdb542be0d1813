import { mkdirSync } from "node:fs";
import { dirname } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import Database from "better-sqlite3";
import { getTableColumns, getTableName, sql } from "drizzle-orm";
import { drizzle } from "drizzle-orm/better-sqlite3";
import { alias, type SQLiteTable } from "drizzle-orm/sqlite-core";
import { codeOf } from "../../core/errors.ts";
import { Slots } from "../../core/slots.ts";
import { type Connection, type Dialect, type Dump, type Queries, quoted, selectAll } from "../sql/connection.ts";
import { isLocked, lockSpider } from "./crawl-lock.ts";
import { explain } from "./failures.ts";
import { inspector } from "./inspector.ts";
import { migrate } from "./migrations.ts";
import { tables } from "./schema.ts";
import { search } from "./search.ts";
import { searchIndex } from "./search-index.ts";

const LOCK_WAIT_MS = 10_000;
/** The driver's default of 16 MB buys no speed here, since the system caches the file too. */
const PAGE_CACHE_KB = 4000;

/** Each checkpoint waits for the disk, and a crawl rewrites the same few pages many times between two. */
const CHECKPOINT_PAGES = 10_000;

/** One for all connections: the driver waits for a lock by blocking the thread, which the lock's holder would need. */
const turns = new Slots(1);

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

function open(path: string): Database.Database {
  mkdirSync(dirname(path), { recursive: true });
  const sqlite = new Database(path, { timeout: LOCK_WAIT_MS });
  try {
    migrate(sqlite, path);
    // In WAL mode this survives a killed process; a power cut can cost the last commits, but never the file.
    sqlite.pragma("synchronous = normal");
    sqlite.pragma(`wal_autocheckpoint = ${CHECKPOINT_PAGES}`);
    sqlite.pragma("foreign_keys = on");
    sqlite.pragma(`cache_size = -${PAGE_CACHE_KB}`);
    // SQLite's own LIKE and lower() know only ASCII.
    sqlite.function("contains_folded", { deterministic: true }, (text, folded) =>
      Number(typeof text === "string" && text.toLowerCase().includes(String(folded))),
    );
    return sqlite;
  } catch (error) {
    sqlite.close();
    throw error;
  }
}

async function openInTurn(path: string): Promise<Database.Database> {
  const giveUpAt = Date.now() + LOCK_WAIT_MS;
  for (;;) {
    try {
      return await turns.run(async () => open(path));
    } catch (thrown) {
      const error = explain(path, thrown);
      // SQLite does not wait for the lock that switching a new file to WAL needs.
      if (codeOf(error) !== "database_locked" || Date.now() > giveUpAt) throw error;
      await sleep(20 + Math.random() * 50);
    }
  }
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

/** Opens the file, creating or migrating it as needed. */
export async function connectSqlite(path: string): Promise<Connection> {
  const sqlite = await openInTurn(path);
  const [begin, commit] = [sqlite.prepare("begin immediate"), sqlite.prepare("commit")];
  const index = searchIndex(sqlite);
  const explained = async <T>(operation: () => PromiseLike<T>) => {
    try {
      return await operation();
    } catch (error) {
      throw explain(path, error);
    }
  };
  const read: Connection["read"] = (operation) => turns.run(() => explained(operation));
  const write: Connection["write"] = (_spiderId, operation) =>
    read(async () => {
      // Taking the write lock first means never having to give up halfway.
      begin.run();
      try {
        const result = await operation();
        index.catchUp();
        commit.run();
        return result;
      } finally {
        if (sqlite.inTransaction) sqlite.exec("rollback");
      }
    });
  return {
    db: drizzle(sqlite) as unknown as Queries,
    tables,
    dialect,
    read,
    write,
    hasManyWriters: false,
    inspector: inspector(sqlite, path, { read, write }),
    insertAll: inserter(sqlite),
    search: (spiderId, terms) => search(sqlite, spiderId, terms),
    async updateSearch() {
      if (await read(async () => index.isBehind())) await write(undefined, async () => index.catchUp(1));
    },
    returnSpace: () => write(undefined, async () => void sqlite.exec("pragma incremental_vacuum")),
    lockSpider: (spider) => explained(async () => lockSpider(path, spider)),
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
    close: () => read(async () => void sqlite.close()),
  };
}
