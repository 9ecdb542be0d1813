import { mkdirSync, realpathSync } from "node:fs";
import { join } from "node:path";
import Database from "better-sqlite3";
import { codeOf } from "../../core/errors.ts";
import { alreadyRunning } from "../refusals.ts";
import type { SpiderName, Unlock } from "../sql/connection.ts";

/** The lock is SQLite's own, on an empty file, so the system drops it with the process and there is never a stale one. */
function tryLock(databasePath: string, spider: SpiderName): Database.Database | undefined {
  const folder = `${realpathSync(databasePath)}-locks`;
  mkdirSync(folder, { recursive: true });
  const lock = new Database(join(folder, String(spider.id)), { timeout: 200 });
  try {
    lock.pragma("journal_mode = memory");
    return lock.exec("begin exclusive");
  } catch (error) {
    lock.close();
    if (codeOf(error) !== "SQLITE_BUSY") throw error;
    return undefined;
  }
}

export function lockSpider(databasePath: string, spider: SpiderName): Unlock {
  const lock = tryLock(databasePath, spider);
  if (!lock) throw alreadyRunning(spider);
  return async () => void lock.close();
}

export function isLocked(databasePath: string, spider: SpiderName): boolean {
  return tryLock(databasePath, spider)?.close() === undefined;
}
