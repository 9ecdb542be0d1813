import { mkdirSync } from "node:fs";
import { dirname } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import Database from "better-sqlite3";
import { type BetterSQLite3Database, drizzle } from "drizzle-orm/better-sqlite3";
import { readMigrationFiles } from "drizzle-orm/migrator";
import { codeOf, ScrapaiError } from "../../core/errors.ts";
import { packageFile } from "../../core/package-files.ts";
import { explained } from "./failures.ts";

const LOCK_WAIT_MS = 10_000;
/** The driver's default of 16 MB buys no speed here, since the system caches the file too. */
const PAGE_CACHE_KB = 4000;

export interface Connection {
  db: BetterSQLite3Database;
  path: string;
  read<T>(operation: () => T): T;
  /** One transaction, which takes the write lock first so that it never has to give up halfway. */
  write<T>(operation: () => T): T;
  close(): void;
}

/** drizzle's own migrator looks at the table before it takes the lock, so two first uses at once would collide. */
function migrate(sqlite: Database.Database, path: string): void {
  const known = readMigrationFiles({ migrationsFolder: packageFile("migrations/sqlite") });
  const hasTable = (name: string) =>
    sqlite.prepare("select 1 from sqlite_master where name = ?").get(name) !== undefined;
  const pending = sqlite.transaction(() => {
    if (!hasTable("__drizzle_migrations")) {
      if (!hasTable("spiders")) return known;
      throw new ScrapaiError(
        "database_foreign",
        `${path}: another program wrote this database. Point DATABASE_URL or DATA_DIR elsewhere.`,
      );
    }
    const last = Number(sqlite.prepare("select max(created_at) from __drizzle_migrations").pluck().get());
    if (last > (known.at(-1)?.folderMillis ?? 0)) {
      throw new ScrapaiError(
        "database_newer",
        `${path}: a newer scrapai wrote this database. Upgrade scrapai to open it.`,
      );
    }
    return known.filter(({ folderMillis }) => folderMillis > last);
  });
  if (pending().length === 0) return;
  // This counts only before the first table, and lets the space of pruned snapshots be given back.
  sqlite.pragma("auto_vacuum = incremental");
  sqlite.pragma("journal_mode = wal");
  const apply = sqlite.transaction(() => {
    const migrations = pending();
    sqlite.exec(
      "create table if not exists __drizzle_migrations (id integer primary key, hash text not null, created_at numeric)",
    );
    for (const { sql, hash, folderMillis } of migrations) {
      sqlite.exec(sql.join("\n"));
      sqlite.prepare("insert into __drizzle_migrations (hash, created_at) values (?, ?)").run(hash, folderMillis);
    }
  });
  apply.immediate();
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
