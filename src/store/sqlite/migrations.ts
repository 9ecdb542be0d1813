import type Database from "better-sqlite3";
import { foreignDatabase } from "../refusals.ts";
import { knownMigrations } from "../sql/migration-files.ts";

const hasTable = (sqlite: Database.Database, name: string) =>
  sqlite.prepare("select 1 from sqlite_master where name = ?").get(name) !== undefined;

/** The time of the last migration that was applied, or 0 if there has been none. */
export function lastMigration(sqlite: Database.Database): number {
  if (!hasTable(sqlite, "__drizzle_migrations")) return 0;
  return Number(sqlite.prepare("select max(created_at) from __drizzle_migrations").pluck().get());
}

/** Refuses a database that another program or a newer release wrote. */
export function pendingMigrations(sqlite: Database.Database, path: string) {
  return sqlite.transaction(() => {
    if (!hasTable(sqlite, "__drizzle_migrations") && hasTable(sqlite, "spiders")) throw foreignDatabase(path);
    return knownMigrations("sqlite").after(lastMigration(sqlite), path);
  })();
}

/** drizzle's own migrator looks at the table before it takes the lock, so two first uses at once would collide. */
export function migrate(sqlite: Database.Database, path: string): void {
  if (pendingMigrations(sqlite, path).length === 0) return;
  // This counts only before the first table, and lets the space of pruned snapshots be given back.
  sqlite.pragma("auto_vacuum = incremental");
  sqlite.pragma("journal_mode = wal");
  const apply = sqlite.transaction(() => {
    const migrations = pendingMigrations(sqlite, path);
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
