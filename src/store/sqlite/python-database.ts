// Reads a SQLite database that Python ScrapAI wrote. It is opened read-only, and its rows are given as they are.
import Database from "better-sqlite3";
import { ConfigError, codeOf } from "../../core/errors.ts";

export type PythonRow = Record<string, string | number | null | undefined>;

export interface PythonDatabase {
  /** In the order of their ids. A table that an older release lacked has none. */
  rows(
    table: "spiders" | "spider_rules" | "spider_settings" | "scraped_items" | "crawl_queue",
    spiderId?: number,
  ): Iterable<PythonRow>;
  close(): void;
}

export function openPythonDatabase(file: string): PythonDatabase {
  let sqlite: Database.Database | undefined;
  try {
    const opened = new Database(file, { readonly: true, fileMustExist: true });
    sqlite = opened;
    const tables = opened.prepare("select name from sqlite_master where type = 'table'").pluck().all();
    if (!tables.includes("spiders") || !tables.includes("spider_rules")) {
      throw new ConfigError({
        file,
        problem: "Python ScrapAI did not write this database",
        fix: "Name its scrapai.db.",
      });
    }
    return {
      rows(table, spiderId) {
        if (!tables.includes(table)) return [];
        const statement = opened.prepare<unknown[], PythonRow>(
          `select * from ${table} ${spiderId === undefined ? "" : "where spider_id = ?"} order by id`,
        );
        return spiderId === undefined ? statement.iterate() : statement.iterate(spiderId);
      },
      close: () => opened.close(),
    };
  } catch (error) {
    sqlite?.close();
    if (error instanceof ConfigError) throw error;
    const problem = codeOf(error) === "SQLITE_NOTADB" ? "this is not a SQLite database" : "it cannot be opened";
    throw new ConfigError({ file, problem, fix: "Check the path: sqlite:///relative.db, or sqlite:////absolute.db." });
  }
}
