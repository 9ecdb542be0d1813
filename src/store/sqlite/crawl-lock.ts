import { existsSync, mkdirSync, realpathSync } from "node:fs";
import { dirname, join } from "node:path";
import Database from "better-sqlite3";
import { codeOf } from "../../core/errors.ts";
import { alreadyRunning } from "../refusals.ts";
import type { SpiderName, Unlock } from "../sql/connection.ts";

const LOCK_WAIT_MS = 200;

/** The lock is SQLite's own, on an empty file, so the system drops it with the process and there is never a stale one. */
const lockFile = (databasePath: string, spider: SpiderName) =>
  join(`${realpathSync(databasePath)}-locks`, String(spider.id));

export function lockSpider(databasePath: string, spider: SpiderName): Unlock {
  const file = lockFile(databasePath, spider);
  mkdirSync(dirname(file), { recursive: true });
  const lock = new Database(file, { timeout: LOCK_WAIT_MS });
  try {
    lock.pragma("journal_mode = memory");
    lock.exec("begin exclusive");
    return async () => void lock.close();
  } catch (error) {
    lock.close();
    throw codeOf(error) === "SQLITE_BUSY" ? alreadyRunning(spider) : error;
  }
}

/** A locked file cannot be read, so finding out takes no right to write. */
export function isLocked(databasePath: string, spider: SpiderName): boolean {
  const file = lockFile(databasePath, spider);
  if (!existsSync(file)) return false;
  const lock = new Database(file, { readonly: true, timeout: LOCK_WAIT_MS });
  try {
    lock.pragma("schema_version");
    return false;
  } catch (error) {
    if (codeOf(error) !== "SQLITE_BUSY") throw error;
    return true;
  } finally {
    lock.close();
  }
}
