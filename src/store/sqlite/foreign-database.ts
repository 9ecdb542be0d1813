import { existsSync } from "node:fs";
import Database from "better-sqlite3";
import { ConfigError, codeOf, ScrapaiError } from "../../core/errors.ts";
import type { ForeignDatabase, PythonRow } from "../foreign-rows.ts";
import { quoted } from "../sql/connection.ts";
import { isWritable, type OpenFile, openCopy, openInPlace } from "./read-only.ts";

const LOCK_WAIT_MS = 5000;

function open(file: string): OpenFile {
  if (existsSync(file) && !isWritable(file)) return openInPlace(file, LOCK_WAIT_MS) ?? openCopy(file);
  const sqlite = new Database(file, { readonly: true, fileMustExist: true, timeout: LOCK_WAIT_MS });
  return { sqlite, close: () => sqlite.close() };
}

export function openForeignFile(file: string): ForeignDatabase {
  let opened: OpenFile | undefined;
  try {
    opened = open(file);
    const { sqlite, close } = opened;
    return {
      location: file,
      tables: sqlite.prepare<[], string>("select name from sqlite_master where type = 'table'").pluck().all(),
      async *rows(table) {
        yield* sqlite.prepare<[], PythonRow>(`select * from ${quoted(table)} order by id`).iterate();
      },
      close: async () => close(),
    };
  } catch (error) {
    opened?.close();
    if (error instanceof ScrapaiError) throw error;
    const problem = codeOf(error) === "SQLITE_NOTADB" ? "this is not a SQLite database" : "it cannot be opened";
    throw new ConfigError({ file, problem, fix: "Check the path: sqlite:///relative.db, or sqlite:////absolute.db." });
  }
}
