import { readFileSync } from "node:fs";
import { readMigrationFiles } from "drizzle-orm/migrator";
import { packageFile } from "../../core/package-files.ts";
import { newerDatabase } from "../refusals.ts";

export function knownMigrations(dialect: "sqlite" | "postgres") {
  const migrationsFolder = packageFile(`migrations/${dialect}`);
  const { entries } = JSON.parse(readFileSync(`${migrationsFolder}/meta/_journal.json`, "utf8")) as {
    entries: { tag: string }[];
  };
  const all = readMigrationFiles({ migrationsFolder });
  return {
    /** The migrations that a database still needs. `last` is the time of the latest one that it has had. */
    after(last: number, location: string) {
      const newestKnown = all.at(-1)?.folderMillis ?? 0;
      if (last > newestKnown) throw newerDatabase(location);
      return all.filter(({ folderMillis }) => folderMillis > last);
    },
    nameOf(time: number): string {
      const index = all.findIndex(({ folderMillis }) => folderMillis === time);
      return entries[index]?.tag ?? "unknown";
    },
  };
}
