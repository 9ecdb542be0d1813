import { codeOf, messageOf } from "../../core/errors.ts";
import { wrongSql } from "../refusals.ts";
import { type Connection, quoted } from "../sql/connection.ts";
import { knownMigrations } from "../sql/migration-files.ts";
import { announcesWrite } from "../sql/user-sql.ts";
import type { Inspector } from "../store.ts";
import { locationOf } from "./failures.ts";
import { lastMigration } from "./migrations.ts";
import type { Session } from "./session.ts";

const OUR_TABLES = "pg_tables where schemaname = 'public' and tablename not like '\\_%'";

/** The SQLSTATEs of unsupported features, bad data, broken constraints, bad syntax and exceeded limits. */
const USERS_FAULT = /^(?:0A|2[0-35]|42|54|08P01)/;

/** Turns a fault in the user's own SQL into a ConfigError. */
function asUsage(error: unknown): never {
  const cause = (error as Error).cause ?? error;
  throw USERS_FAULT.test(codeOf(cause) ?? "") ? wrongSql(messageOf(cause)) : error;
}

function plain(value: unknown): string | number | null {
  if (typeof value === "boolean") return Number(value);
  return Buffer.isBuffer(value) ? value.toString("hex") : (value as string | number | null);
}

export function inspector(session: Session, { read, write }: Pick<Connection, "read" | "write">): Inspector {
  const all = <Row>(text: string, ...values: string[]) => read(() => session.all<Row>(text, ...values));
  const number = async (text: string) => (await all<{ figure: number }>(`select (${text}) as figure`))[0]?.figure ?? 0;
  return {
    location: locationOf(session.url),
    revision: async () => knownMigrations("postgres").nameOf(await read(() => lastMigration(session))),
    bytes: () => number("pg_database_size(current_database())"),
    bytesByTable: () =>
      all(
        `select tablename as "table", pg_total_relation_size(quote_ident(tablename)) as bytes from ${OUR_TABLES} order by 2 desc`,
      ),
    tables: async () =>
      (await all<{ tablename: string }>(`select tablename from ${OUR_TABLES} order by 1`)).map(
        ({ tablename }) => tablename,
      ),
    rowCount: (table) => number(`select count(*) from ${quoted(table)}`),
    columns: (table) =>
      all(
        `select column_name as name, data_type as type, is_nullable = 'YES' as nullable from information_schema.columns
        where table_schema = 'public' and table_name = $1 order by ordinal_position`,
        table,
      ),
    writes: async (text) => announcesWrite(text),
    change: async (text) => (await write(undefined, () => session.single(text)).catch(asUsage)).rowCount ?? 0,
    select: (text, onResult) =>
      read(() =>
        session.transaction("begin read only", async () => {
          const { columns, rows } = await session.cursor(text);
          async function* plainRows() {
            for await (const row of rows) yield row.map(plain);
          }
          await onResult({ columns, rows: plainRows() });
        }),
      ).catch(asUsage),
  };
}
