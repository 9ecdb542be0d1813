import { setTimeout as sleep } from "node:timers/promises";
import type Database from "better-sqlite3";
import { sql } from "drizzle-orm";
import { drizzle } from "drizzle-orm/better-sqlite3";
import { alias } from "drizzle-orm/sqlite-core";
import pLimit from "p-limit";
import type { SearchTerms } from "../search-terms.ts";
import {
  type Connection,
  type ConnectionOptions,
  type Dialect,
  type Dump,
  type IndexSearch,
  type Purpose,
  type Queries,
  quoted,
  type ResultsOf,
  selectAll,
} from "../sql/connection.ts";
import { aside } from "./aside.ts";
import { bulkWrites } from "./bulk-writes.ts";
import { counts } from "./counts.ts";
import { isLocked, lockSpider } from "./crawl-lock.ts";
import { isOutOfRoom } from "./failures.ts";
import { inspector } from "./inspector.ts";
import { openFile } from "./open-file.ts";
import { hasLittleRoom, keepReserve } from "./room.ts";
import { tables } from "./schema.ts";
import { rank, snippetReader } from "./search.ts";
import { BATCH_ITEMS, searchIndex } from "./search-index.ts";
import { emptyLog, transactions } from "./transactions.ts";

/** The driver's default of 16 MB buys no speed here, since the system caches the file too. */
const PAGE_CACHE_KB = 4000;

/** The free pages that one transaction gives back. It moves as many pages through the log, which needs room itself. */
const VACUUM_PAGES = 2000;
const VACUUM_PAGES_IN_LITTLE_ROOM = 64;
/** The pause between the transactions of a long job, so that other processes get the lock. */
const STEP_PAUSE_MS = 10;
/** The steps of indexing are far shorter, and a crawl waits for them. */
const INDEX_PAUSE_MS = 2;

const isInList: Dialect["keyIn"] = (column, list) => sql`${column} in (select value from json_each(${list}))`;
const isInScopedList: Dialect["keyInScope"] = (_table, scope, column, list) =>
  sql`${scope} and ${isInList(column, list)}`;

const dialect: Dialect = {
  alias,
  // There is one writer at a time.
  locking: (select) => select,
  within: (scope, id) => sql`${scope} = ${id}`,
  keyIs: (column, key) => sql`${column} = ${key}`,
  keyIn: isInList,
  numberIn: isInList,
  keyInScope: isInScopedList,
  numberInScope: isInScopedList,
  tableOf: (texts) => sql`json_each(${texts})`,
  // Without a collation the index is searched by the other values only, and all the rows that share those are read.
  lastInRow: (id) => sql`${id} collate binary`,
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

/** Gives some free pages back, and says whether there were any. */
function vacuumStep(sqlite: Database.Database, path: string): boolean {
  const freePages = () => Number(sqlite.pragma("freelist_count", { simple: true }));
  const before = freePages();
  sqlite.exec(`pragma incremental_vacuum(${hasLittleRoom(path) ? VACUUM_PAGES_IN_LITTLE_ROOM : VACUUM_PAGES})`);
  return freePages() < before;
}

async function oneByOne<Steps extends readonly (() => unknown)[]>(steps: Steps): Promise<ResultsOf<Steps>> {
  const results: unknown[] = [];
  for (const step of steps) results.push(await step());
  return results as ResultsOf<Steps>;
}

function dumpOf(sqlite: Database.Database): Dump {
  return {
    async *rows(...wanted) {
      yield* sqlite
        .prepare<[], unknown[]>(selectAll(...wanted))
        .raw()
        .iterate();
    },
    async highestId(table, column) {
      const everUsed = "(select seq from sqlite_sequence where name = ?)";
      const highest = sqlite.prepare(`select coalesce(${everUsed}, max(${quoted(column)})) from ${quoted(table)}`);
      return Number(highest.pluck().get(table));
    },
  };
}

/** Opens the file, creating or migrating it as needed. One that cannot be written can still be read. */
export async function connectSqlite(
  path: string,
  purpose?: Purpose,
  options: ConnectionOptions = {},
): Promise<Connection> {
  const file = await openFile(path, purpose);
  const { sqlite, refusal } = file;
  configure(sqlite);
  const { explained, read, transact, letOthersRun, close } = transactions(file, path, purpose, options);
  const index = searchIndex(sqlite, options);
  /** The full-text index is behind, and cannot be written. */
  let isIndexStuck = false;
  /** Each step is a transaction of its own, so that others can use the database and the event loop between them. */
  async function indexUpTo(items: number, signal?: AbortSignal): Promise<void> {
    let left = items;
    const step = async () => {
      left -= index.catchUp();
      return left > 0 && index.isBehind();
    };
    while (await transact(step)) await sleep(INDEX_PAUSE_MS, undefined, { signal });
  }
  /** A write keeps its place in this line while it indexes, so that the next one cannot end before it. */
  const inOrder = pLimit(1);
  const write: Connection["write"] = (_spiderId, operation) =>
    inOrder(async () => {
      const { result, isBatchDue } = await transact(async (isCramped) => ({
        result: await operation(),
        isBatchDue: !isCramped && index.isBehindByBatch(),
      }));
      // The write has been committed, so it must not seem to fail. A search tries again.
      if (isBatchDue) await indexUpTo(BATCH_ITEMS).catch(() => {});
      return result;
    });
  /** Runs each step as a transaction of its own, for as long as it says that there is more to do. */
  const inSteps = async (step: () => boolean) => {
    while (await transact(async () => step())) await sleep(STEP_PAUSE_MS);
  };
  const side = aside(path, explained);
  function searchHere(terms: SearchTerms): IndexSearch {
    let snippetOf: ((id: number) => string) | undefined;
    return {
      rank: (among) =>
        read(async () => rank(sqlite, isIndexStuck ? index.standIn(among.spiderIds) : "items_search", terms, among)),
      snippetOf: (id) =>
        read(async () => {
          snippetOf ??= snippetReader(sqlite, terms);
          return snippetOf(id);
        }),
    };
  }
  return {
    db: drizzle(sqlite) as unknown as Queries,
    tables,
    dialect,
    read,
    write,
    hasManyWriters: false,
    inspector: inspector(sqlite, path, { read, write }, file.migratedAt),
    ...counts(sqlite, read),
    letOthersRun,
    together: oneByOne,
    ...bulkWrites(sqlite, letOthersRun),
    search: (terms) => {
      const here = searchHere(terms);
      // Only this connection can read its temporary tables, and the copy of a file that cannot be written.
      const chosen = () => (options.isServing && !refusal && !isIndexStuck ? side.search(terms) : here);
      return { rank: (among) => chosen().rank(among), snippetOf: (id) => chosen().snippetOf(id) };
    },
    async updateSearch(signal) {
      try {
        if (await read(async () => index.isBehind())) await indexUpTo(Number.POSITIVE_INFINITY, signal);
        isIndexStuck = false;
      } catch (error) {
        if (error !== refusal && !isOutOfRoom(error)) throw error;
        isIndexStuck = true;
      }
    },
    keepLogShort: refusal ? async () => {} : side.keepLogShort,
    async returnSpace(table) {
      await inSteps(() => vacuumStep(sqlite, path));
      if (table === undefined) {
        await inSteps(() => index.replaceStale() > 0 || index.compact());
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
    close: () => inOrder(() => side.close().finally(close)),
  };
}
