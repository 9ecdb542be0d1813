// What a connection's side thread runs. Each call opens the file anew, so the thread holds nothing between calls.
import Database from "better-sqlite3";
import type { SearchTerms } from "../search-terms.ts";
import type { RankedItems } from "../sql/connection.ts";
import { rank, snippetReader } from "./search.ts";

/** The driver's errors would lose their message on the way to the main thread. */
export type SideResult<T> = { value: T } | { failure: { message: string; code: string } };

function withFile<T>(path: string, work: (sqlite: Database.Database) => T): SideResult<T> {
  let sqlite: Database.Database | undefined;
  try {
    sqlite = new Database(path, { fileMustExist: true });
    return { value: work(sqlite) };
  } catch (error) {
    if (!(error instanceof Database.SqliteError)) throw error;
    return { failure: { message: error.message, code: error.code } };
  } finally {
    sqlite?.close();
  }
}

export const rankIn = ({ path, terms, among }: { path: string; terms: SearchTerms; among: RankedItems }) =>
  withFile(path, (sqlite) => rank(sqlite, "items_search", terms, among));

export const snippetIn = ({ path, terms, id }: { path: string; terms: SearchTerms; id: number }) =>
  withFile(path, (sqlite) => snippetReader(sqlite, terms)(id));

/** It waits for nobody, and moves as much of the log into the file as no reader still needs. */
export const checkpoint = (path: string) => withFile(path, (sqlite) => void sqlite.pragma("wal_checkpoint(passive)"));
