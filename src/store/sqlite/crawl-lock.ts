// A spider's lock is a file's, beside the database.
import { existsSync, mkdirSync, realpathSync } from "node:fs";
import { dirname, join } from "node:path";
import Database from "better-sqlite3";
import { alreadyRunning } from "../refusals.ts";
import type { SpiderName, Unlock } from "../sql/connection.ts";
import { isBusy, takeLock } from "./file-lock.ts";
import { retryWhileLocked } from "./turns.ts";

/** `isLocked` holds the file for an instant, which must not make a crawl give up. */
const LOCK_WAIT_MS = 200;

const lockFile = (databasePath: string, spider: SpiderName) =>
  join(`${realpathSync(databasePath)}-locks`, String(spider.id));

/** @throws ScrapaiError `already_running` */
export async function lockSpider(databasePath: string, spider: SpiderName): Promise<Unlock> {
  const file = lockFile(databasePath, spider);
  mkdirSync(dirname(file), { recursive: true });
  try {
    return await retryWhileLocked(() => takeLock(file), isBusy, LOCK_WAIT_MS);
  } catch (error) {
    throw isBusy(error) ? alreadyRunning(spider) : error;
  }
}

/** A locked file cannot be read, so finding out takes no right to write, and no waiting. */
export function isLocked(databasePath: string, spider: SpiderName): boolean {
  const file = lockFile(databasePath, spider);
  if (!existsSync(file)) return false;
  const lock = new Database(file, { readonly: true, timeout: 0 });
  try {
    lock.pragma("schema_version");
    return false;
  } catch (error) {
    if (!isBusy(error)) throw error;
    return true;
  } finally {
    lock.close();
  }
}
