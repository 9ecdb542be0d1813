import { readFileSync } from "node:fs";
import type Database from "better-sqlite3";
import { readMigrationFiles } from "drizzle-orm/migrator";
import { ScrapaiError } from "../../core/errors.ts";
import { packageFile } from "../../core/package-files.ts";

export function knownMigrations() {
  const migrationsFolder = packageFile("migrations/sqlite");
  const { entries } = JSON.parse(readFileSync(`${migrationsFolder}/meta/_journal.json`, "utf8")) as {
    entries: { tag: string }[];
  };
  return readMigrationFiles({ migrationsFolder }).map((migration, index) => ({
    ...migration,
    name: entries[index]?.tag,
  }));
}

/** drizzle's own migrator looks at the table before it takes the lock, so two first uses at once would collide. */
export function migrate(sqlite: Database.Database, path: string): void {
  const known = knownMigrations();
  const hasTable = (name: string) =>
    sqlite.prepare("select 1 from sqlite_master where name = ?").get(name) !== undefined;
  const pending = sqlite.transaction(() => {
    if (!hasTable("__drizzle_migrations")) {
      if (!hasTable("spiders")) return known;
      throw new ScrapaiError(
        "database_foreign",
        `${path}: another program wrote this database. Point DATABASE_URL or DATA_DIR elsewhere; "scrapai db transfer" then copies Python ScrapAI's data in.`,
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
