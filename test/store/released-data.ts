import { mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import Database from "better-sqlite3";
import { postgresDatabase } from "../helpers/postgres.ts";
import { ROOT, workspace } from "../helpers/workspace.ts";

export const DATABASES = ["sqlite", "postgres"];

export const releasedFile = (name) => readFileSync(join(ROOT, "test/fixtures/release-76b4af1", name), "utf8");

/** A workspace whose database is as release 76b4af1 left it. */
export function releasedWorkspace(database) {
  if (database === "postgres") {
    const server = postgresDatabase();
    server.run(releasedFile("postgres.sql"));
    return workspace(server);
  }
  const space = workspace(null);
  mkdirSync(space.dataDir);
  // The dump writes the full-text index's own tables, which the driver otherwise guards.
  new Database(space.database).unsafeMode().exec(releasedFile("sqlite.sql")).close();
  return space;
}
