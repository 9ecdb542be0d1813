// A lock that is SQLite's own, on an empty file, so the system drops it with the process and none is ever stale.
import Database from "better-sqlite3";
import { codeOf } from "../../core/errors.ts";

export const isBusy = (error: unknown) => codeOf(error) === "SQLITE_BUSY";

/** Gives the function that frees it. @throws what `isBusy` accepts, if another holds it */
export function takeLock(file: string): () => Promise<void> {
  const lock = new Database(file, { timeout: 0 });
  try {
    lock.pragma("journal_mode = memory");
    lock.exec("begin exclusive");
  } catch (error) {
    lock.close();
    throw error;
  }
  return async () => {
    lock.close();
  };
}
