import { mkdirSync } from "node:fs";
import { dirname } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import Database from "better-sqlite3";
import { type BetterSQLite3Database, drizzle } from "drizzle-orm/better-sqlite3";
import { codeOf } from "../../core/errors.ts";
import { explained } from "./failures.ts";
import { migrate } from "./migrations.ts";

const LOCK_WAIT_MS = 10_000;
/** The driver's default of 16 MB buys no speed here, since the system caches the file too. */
const PAGE_CACHE_KB = 4000;

export interface Connection {
  db: BetterSQLite3Database;
  sqlite: Database.Database;
  path: string;
  read<T>(operation: () => T): T;
  /** One transaction, which takes the write lock first so that it never has to give up halfway. */
  write<T>(operation: () => T): T;
  close(): void;
}

function open(path: string): Database.Database {
  mkdirSync(dirname(path), { recursive: true });
  const sqlite = new Database(path, { timeout: LOCK_WAIT_MS });
  try {
    migrate(sqlite, path);
    // In WAL mode this survives a killed process; a power cut can cost the last commits, but never the file.
    sqlite.pragma("synchronous = normal");
    sqlite.pragma("foreign_keys = on");
    sqlite.pragma(`cache_size = -${PAGE_CACHE_KB}`);
    // SQLite's own LIKE and lower() know only ASCII.
    sqlite.function("contains_folded", { deterministic: true }, (text, folded) =>
      Number(typeof text === "string" && text.toLowerCase().includes(String(folded))),
    );
    return sqlite;
  } catch (error) {
    sqlite.close();
    throw error;
  }
}

export async function connect(path: string): Promise<Connection> {
  const giveUpAt = Date.now() + LOCK_WAIT_MS;
  for (;;) {
    try {
      const sqlite = explained(path, () => open(path));
      const transaction = sqlite.transaction((operation: () => unknown) => operation());
      return {
        db: drizzle(sqlite),
        sqlite,
        path,
        read: (operation) => explained(path, operation),
        write: <T>(operation: () => T) => explained(path, () => transaction.immediate(operation) as T),
        close: () => sqlite.close(),
      };
    } catch (error) {
      // Switching to WAL fails at once, without waiting, while another process is creating the same file.
      if (codeOf(error) !== "database_locked" || Date.now() >= giveUpAt) throw error;
      await sleep(20 + Math.random() * 50);
    }
  }
}
