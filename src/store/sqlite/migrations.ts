import type Database from "better-sqlite3";
import { foreignDatabase } from "../refusals.ts";
import { knownMigrations } from "../sql/migration-files.ts";

/** drizzle's own migrator looks at the table before it takes the lock, so two first uses at once would collide. */
export function migrate(sqlite: Database.Database, path: string): void {
  const known = knownMigrations("sqlite");
  const hasTable = (name: string) =>
    sqlite.prepare("select 1 from sqlite_master where name = ?").get(name) !== undefined;
  const pending = sqlite.transaction(() => {
    if (hasTable("__drizzle_migrations"))
      return known.after(
        Number(sqlite.prepare("select max(created_at) from __drizzle_migrations").pluck().get()),
        path,
      );
    if (hasTable("spiders")) throw foreignDatabase(path);
    return known.after(0, path);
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
