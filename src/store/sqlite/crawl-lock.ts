import { mkdirSync, realpathSync } from "node:fs";
import { join } from "node:path";
import Database from "better-sqlite3";
import { codeOf, ScrapaiError } from "../../core/errors.ts";
import type { StoredSpider } from "../store.ts";
import { explained } from "./failures.ts";

/**
 * Keeps a spider to one crawl at a time, and returns the function that frees it. The lock is SQLite's own, on an
 * empty file, so the system drops it when the process dies and there is never a stale one to clear.
 */
export function lockSpider(databasePath: string, spider: StoredSpider): () => void {
  return explained(databasePath, () => {
    const folder = `${realpathSync(databasePath)}-locks`;
    mkdirSync(folder, { recursive: true });
    const lock = new Database(join(folder, String(spider.id)), { timeout: 200 });
    try {
      lock.pragma("journal_mode = memory");
      lock.exec("begin exclusive");
    } catch (error) {
      lock.close();
      if (codeOf(error) !== "SQLITE_BUSY") throw error;
      throw new ScrapaiError(
        "already_running",
        `"${spider.name}" is being crawled right now. Wait for that crawl, or stop it.`,
      );
    }
    return () => void lock.close();
  });
}

export function isLocked(databasePath: string, spider: StoredSpider): boolean {
  try {
    lockSpider(databasePath, spider)();
    return false;
  } catch (error) {
    if (codeOf(error) === "already_running") return true;
    throw error;
  }
}
