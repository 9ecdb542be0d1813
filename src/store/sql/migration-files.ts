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
    /** `last` is the time of the last one that the database has had. */
    after(last: number, location: string) {
      if (last > (all.at(-1)?.folderMillis ?? 0)) throw newerDatabase(location);
      return all.filter(({ folderMillis }) => folderMillis > last);
    },
    nameOf: (time: number) => entries[all.findIndex(({ folderMillis }) => folderMillis === time)]?.tag ?? "unknown",
  };
}
