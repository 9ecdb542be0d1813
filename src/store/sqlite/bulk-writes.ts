// Writes many rows, each with one run of a prepared statement.
import type Database from "better-sqlite3";
import { getTableColumns, getTableName } from "drizzle-orm";
import type { SQLiteTable } from "drizzle-orm/sqlite-core";
import { type Connection, onConflictReplace, quoted, type RawRow } from "../sql/connection.ts";

const ROWS_BETWEEN_PAUSES = 200;

function columnNames(table: SQLiteTable, keys: string[]): string[] {
  const columns = getTableColumns(table);
  return keys.map((key) => quoted(columns[key]?.name ?? key));
}

export function bulkWrites(
  sqlite: Database.Database,
  letOthersRun: Connection["letOthersRun"],
): Pick<Connection, "insertAll" | "updateAll" | "takeIds"> {
  const statements = new Map<string, Database.Statement>();

  function prepared(shape: string, write: () => string): Database.Statement {
    const statement = statements.get(shape) ?? sqlite.prepare(write());
    statements.set(shape, statement);
    return statement;
  }

  /** Gives the id that was inserted last after each row. */
  async function runForEach(statement: Database.Statement, rows: readonly RawRow[], keys: string[]): Promise<number[]> {
    const ids: number[] = [];
    for (const row of rows) {
      ids.push(Number(statement.run(keys.map((key) => row[key])).lastInsertRowid));
      if (ids.length % ROWS_BETWEEN_PAUSES === 0) await letOthersRun();
    }
    return ids;
  }

  return {
    async insertAll(table, rows, replacingBy) {
      if (!rows[0]) return [];
      const keys = Object.keys(rows[0]);
      const name = getTableName(table);
      const statement = prepared(`insert ${name} ${keys} ${replacingBy}`, () => {
        const replacing = replacingBy ? onConflictReplace(table, keys, replacingBy) : "";
        return `insert into ${quoted(name)} (${columnNames(table, keys)}) values (${keys.map(() => "?")}) ${replacing}`;
      });
      return runForEach(statement, rows, keys);
    },

    async updateAll(table, rows) {
      if (!rows[0]) return;
      const keys = Object.keys(rows[0]).filter((key) => key !== "id");
      const name = getTableName(table);
      const statement = prepared(
        `update ${name} ${keys}`,
        () => `update ${quoted(name)} set ${columnNames(table, keys).map((column) => `${column} = ?`)} where id = ?`,
      );
      await runForEach(statement, rows, [...keys, "id"]);
    },

    takeIds: async () => [],
  };
}
