import { getTableName, type SQL, type SQLWrapper, sql } from "drizzle-orm";
import { drizzle, type NodePgDatabase } from "drizzle-orm/node-postgres";
import { alias, type PgSelect } from "drizzle-orm/pg-core";
import pLimit from "p-limit";
import {
  type Connection,
  type ConnectionOptions,
  type Dialect,
  type Dump,
  type Queries,
  quoted,
  type ResultsOf,
  type WriteTerms as SharedTerms,
  selectAll,
} from "../sql/connection.ts";
import type { ServerAddress } from "../store.ts";
import { bulkWrites } from "./bulk-writes.ts";
import { counts } from "./counts.ts";
import { crawlLock } from "./crawl-lock.ts";
import { driverError } from "./failures.ts";
import { inspector } from "./inspector.ts";
import { WRITING } from "./locks.ts";
import { migrate } from "./migrations.ts";
import { tables } from "./schema.ts";
import { search } from "./search.ts";
import { Session } from "./session.ts";

export interface WriteTerms extends SharedTerms {
  /** The server ends a transaction that stands still for this long. */
  idleMs?: number;
  /** The key of an advisory lock to take in the place of the spider's, or null for none. */
  lock?: readonly [number, number] | null | undefined;
}

export interface PostgresConnection extends Connection {
  /** `db`, with PostgreSQL's own types. */
  pg: NodePgDatabase;
  session: Session;
  write<T>(spiderId: number | undefined, operation: () => PromiseLike<T>, terms?: WriteTerms): Promise<T>;
}

/** The server's own case folding depends on its locale, so each letter is spelt out in both cases. */
function inAnyCase(text: string): string {
  const code = (letter: string) => `\\U${letter.codePointAt(0)?.toString(16).padStart(8, "0")}`;
  const cases = (letter: string) =>
    [letter, letter.toLowerCase(), letter.toUpperCase()].filter((one) => [...one].length === 1);
  return Array.from(text, (letter) => `[${[...new Set(cases(letter))].map(code).join("")}]`).join("");
}

/**
 * The rows that meet a condition on `one`, for each `one` of an array. Given `any`, the planner takes a new spider to
 * have one row, and reads all of its rows from then on. `offset 0` keeps it from making this into such a join.
 */
function foundForEach(table: SQLWrapper, array: SQL, condition: SQL): SQL {
  const found = sql`select ctid from ${table} where ${condition} offset 0`;
  return sql`${table}.ctid = any(array(select found.ctid from unnest(${array}) one, lateral (${found}) found))`;
}

const dialect: Dialect = {
  alias: alias as unknown as Dialect["alias"],
  locking: (select) => (select as PgSelect).for("update") as never,
  within: (scope, id) => sql`+${scope} = ${id}`,
  keyIs: (column, key) => sql`md5(${column}) = md5(${key}::text)`,
  keyIn: (column, keys) => sql`md5(${column}) = any(array(select md5(one) from unnest(${keys}::text[]) one))`,
  numberIn: (column, numbers) => sql`${column} = any(${numbers}::bigint[])`,
  keyInScope: (table, scope, column, keys) =>
    foundForEach(table, sql`${keys}::text[]`, sql`${scope} and md5(${column}) = md5(one)`),
  numberInScope: (table, scope, column, numbers) =>
    foundForEach(table, sql`${numbers}::bigint[]`, sql`${scope} and ${column} = one`),
  tableOf: (texts) => sql`unnest(${texts}::text[]) list (value)`,
  lastInRow: (id) => sql`${id}`,
  list: (values) => values,
  contains: (column, text) => sql`${column} ~ ${inAnyCase(text)}`,
  secondsAfter: (time, seconds) =>
    sql`to_char(${time}::timestamp + make_interval(secs => ${seconds}), 'YYYY-MM-DD"T"HH24:MI:SS.MS"Z"')`,
};

/** After a failure it still waits for every step, so that none sends a statement once the transaction has ended. */
async function together<Steps extends readonly (() => unknown)[]>(steps: Steps): Promise<ResultsOf<Steps>> {
  const running = steps.map(async (step) => step());
  try {
    return (await Promise.all(running)) as ResultsOf<Steps>;
  } catch (error) {
    await Promise.allSettled(running);
    throw error;
  }
}

/** `changes` has a sequence of its own, which its trigger draws from. */
const SEQUENCE = "coalesce(pg_get_serial_sequence($1, $2), 'changes_committed')::regclass";

function dumpOf(session: Session): Dump {
  return {
    async *rows(...wanted) {
      yield* (await session.cursor(selectAll(...wanted))).rows;
    },
    async highestId(table, column) {
      const lastValue = `select pg_sequence_last_value(${SEQUENCE}) as id`;
      const [highest] = await session.all<{ id: number | null }>(lastValue, table, column);
      return highest?.id ?? 0;
    },
  };
}

/** The statements that begin a transaction, and wait for the spider's other writers. */
function beginning(spiderId: number | undefined, terms: WriteTerms): string {
  const { idleMs, isDispensable, lock = [WRITING, spiderId ?? 0] } = terms;
  const statements = [
    "begin isolation level read committed",
    // A plan that is kept must not depend on a table being small when it was made.
    spiderId !== undefined && "set local enable_seqscan = off; set local plan_cache_mode = force_generic_plan",
    idleMs !== undefined && `set local idle_in_transaction_session_timeout = ${Math.ceil(idleMs)}`,
    isDispensable && "set local synchronous_commit = off",
    lock && `select pg_advisory_xact_lock(${lock})`,
  ];
  return statements.filter(Boolean).join("; ");
}

/** A session runs one operation at a time. It connects for the first. */
function inTurns(session: Session) {
  const turns = pLimit(1);
  const read: Connection["read"] = (operation) =>
    turns(async () => {
      try {
        await session.connect();
        return await operation();
      } catch (error) {
        throw driverError(error);
      }
    });
  return { session, read, close: () => turns(() => session.close()) };
}

/** Connects, and migrates the database as needed. */
export async function connectPostgres(
  address: ServerAddress,
  { isServing }: ConnectionOptions = {},
): Promise<PostgresConnection> {
  const { session, read, close } = inTurns(new Session(address));
  const side = inTurns(new Session(address));
  const write: PostgresConnection["write"] = (spiderId, operation, terms = {}) =>
    read(() => {
      session.prepares = spiderId !== undefined;
      return session.transaction(beginning(spiderId, terms), operation).finally(() => {
        session.prepares = false;
      });
    });
  await read(() => migrate(session)).catch(async (error) => {
    await session.close();
    throw error;
  });
  const pg = drizzle({ client: session as never });
  return {
    pg,
    session,
    db: pg as unknown as Queries,
    tables,
    dialect,
    read,
    write,
    hasManyWriters: true,
    inspector: inspector(session, { read, write }),
    // Every statement waits for the server.
    letOthersRun: async () => {},
    together,
    ...bulkWrites(session),
    search: (terms) => (isServing ? search(side.session, side.read, terms) : search(session, read, terms)),
    // `items.words` is a generated column.
    updateSearch: async () => {},
    // The server has a process for that.
    keepLogShort: async () => {},
    returnSpace: async (table) => {
      const names = table ? [table] : Object.values(tables).map(getTableName);
      await read(() => session.all(`vacuum (skip_locked) ${names.map(quoted)}`));
    },
    ...counts(session, read),
    ...crawlLock(session, read),
    dump: (work) =>
      read(() => session.transaction("begin isolation level repeatable read, read only", () => work(dumpOf(session)))),
    async reserveIds(table, column, highest) {
      await session.all(`select setval(${SEQUENCE}, $3)`, table, column, highest);
    },
    close: () => side.close().finally(close),
  };
}
