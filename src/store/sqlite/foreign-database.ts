import Database from "better-sqlite3";
import { ConfigError, codeOf } from "../../core/errors.ts";
import type { ForeignDatabase, PythonRow } from "../foreign-database.ts";
import { quoted } from "../sql/connection.ts";

export function openForeignFile(file: string): ForeignDatabase {
  let sqlite: Database.Database | undefined;
  try {
    const opened = new Database(file, { readonly: true, fileMustExist: true });
    sqlite = opened;
    return {
      location: file,
      tables: opened.prepare<[], string>("select name from sqlite_master where type = 'table'").pluck().all(),
      async *rows(table) {
        yield* opened.prepare<[], PythonRow>(`select * from ${quoted(table)} order by id`).iterate();
      },
      close: async () => void opened.close(),
    };
  } catch (error) {
    sqlite?.close();
    const problem = codeOf(error) === "SQLITE_NOTADB" ? "this is not a SQLite database" : "it cannot be opened";
    throw new ConfigError({ file, problem, fix: "Check the path: sqlite:///relative.db, or sqlite:////absolute.db." });
  }
}
