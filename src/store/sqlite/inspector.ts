import type Database from "better-sqlite3";
import { ConfigError, codeOf, messageOf } from "../../core/errors.ts";
import type { Inspector } from "../store.ts";
import type { Connection } from "./connection.ts";
import { knownMigrations } from "./migrations.ts";

const COMMENTS = /^(?:\s+|--[^\n]*|\/\*[\s\S]*?\*\/)*/;
const quoted = (name: string) => `"${name.replaceAll('"', '""')}"`;

function prepare(sqlite: Database.Database, text: string): Database.Statement {
  const verb = /^\w*/.exec(text.replace(COMMENTS, ""))?.[0].toLowerCase();
  const refusal = new ConfigError({
    key: "SQL",
    problem: "only SELECT, UPDATE and DELETE are allowed",
    fix: "Give one such statement.",
  });
  // A PRAGMA may act as it is prepared.
  if (!["select", "with", "update", "delete"].includes(verb ?? "")) throw refusal;
  const statement = sqlite.prepare(text);
  if (verb === "with" && !statement.readonly) throw refusal;
  return statement;
}

/** What is wrong with the user's own SQL is theirs to fix. */
function asUsage<T>(operation: () => T): T {
  try {
    return operation();
  } catch (error) {
    if (!(error instanceof RangeError) && !/^SQLITE_(?:ERROR|CONSTRAINT|MISMATCH)/.test(codeOf(error) ?? ""))
      throw error;
    throw new ConfigError({
      key: "SQL",
      problem: messageOf(error),
      fix: '"scrapai db tables" and "scrapai db inspect TABLE" show what there is.',
    });
  }
}

function plain(value: unknown): string | number | null {
  if (typeof value === "bigint") return Number.isSafeInteger(Number(value)) ? Number(value) : String(value);
  return Buffer.isBuffer(value) ? value.toString("hex") : (value as string | number | null);
}

export function inspector({ sqlite, path, read, write }: Connection): Inspector {
  const pluck = (text: string) => sqlite.prepare(text).pluck();
  return {
    location: path,
    revision: async () =>
      read(() => {
        const last = Number(pluck("select max(created_at) from __drizzle_migrations").get());
        return knownMigrations().find(({ folderMillis }) => folderMillis === last)?.name ?? "unknown";
      }),
    bytes: async () =>
      read(() => Number(pluck("select page_count * page_size from pragma_page_count, pragma_page_size").get())),
    bytesByTable: async () =>
      read(
        () =>
          sqlite
            .prepare(
              `select iif(tbl_name glob 'items_search*', 'items_search', tbl_name) as "table", sum(pgsize) as bytes from dbstat('main', 1) join sqlite_master using (name) group by 1 order by 2 desc`,
            )
            .all() as { table: string; bytes: number }[],
      ),
    tables: async () =>
      read(
        () =>
          pluck(
            "select name from pragma_table_list where schema = 'main' and type = 'table' and name not like 'sqlite%' and name not like '\\_%' escape '\\' order by name",
          ).all() as string[],
      ),
    rowCount: async (table) => read(() => Number(pluck(`select count(*) from ${quoted(table)}`).get())),
    columns: async (table) =>
      read(
        () =>
          sqlite
            .prepare('select name, lower(type) as type, not "notnull" as nullable from pragma_table_info(?)')
            .all(table) as { name: string; type: string; nullable: number }[],
      ).map((column) => ({ ...column, nullable: Boolean(column.nullable) })),
    writes: async (text) => read(() => asUsage(() => !prepare(sqlite, text).readonly)),
    change: async (text) => write(() => asUsage(() => prepare(sqlite, text).run().changes)),
    select(text) {
      const statement = read(() => asUsage(() => prepare(sqlite, text).raw().safeIntegers()));
      async function* rows() {
        const cursor = asUsage(() => statement.iterate()) as IterableIterator<unknown[]>;
        const next = () => read(() => asUsage(() => cursor.next()));
        try {
          for (let row = next(); !row.done; row = next()) yield row.value.map(plain);
        } finally {
          cursor.return?.();
        }
      }
      return { columns: statement.columns().map(({ name }) => name), rows: rows() };
    },
  };
}
