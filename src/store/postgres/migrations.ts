import { codeOf, messageOf, ScrapaiError } from "../../core/errors.ts";
import { foreignDatabase } from "../refusals.ts";
import { knownMigrations } from "../sql/migration-files.ts";
import { locationOf } from "./failures.ts";
import { MIGRATING } from "./locks.ts";
import type { Session } from "./session.ts";

const MIN_VERSION = 13;

export async function lastMigration(session: Session): Promise<number> {
  return (await session.all<{ at: number }>("select max(created_at) as at from __drizzle_migrations"))[0]?.at ?? 0;
}

/** drizzle's own migrator takes no lock, so workers that start together would collide. */
export async function migrate(session: Session): Promise<void> {
  const known = knownMigrations("postgres");
  const location = locationOf(session.url);
  const pending = async () => {
    const [facts] = await session.all<{ ours: boolean; used: boolean; usable: boolean }>(`
      select count(*) filter (where tablename = '__drizzle_migrations') > 0 as ours,
        count(*) filter (where tablename = 'spiders') > 0 as used,
        current_setting('server_encoding') = 'UTF8' and current_setting('server_version_num')::int >= ${MIN_VERSION}0000 as usable
      from pg_tables where schemaname = 'public'`);
    if (facts?.ours) return known.after(await lastMigration(session), location);
    if (facts?.used) throw foreignDatabase(location);
    if (facts?.usable) return known.after(0, location);
    throw new ScrapaiError(
      "database_refused",
      `${location}: it takes PostgreSQL ${MIN_VERSION} or later, and a database in UTF-8. Create one with \`createdb -E UTF8 -T template0\`.`,
    );
  };
  if ((await pending()).length === 0) return;
  const applied = session.transaction(
    `begin; set local search_path = public; select pg_advisory_xact_lock(${MIGRATING}, 0)`,
    async () => {
      const migrations = await pending();
      await session.all(
        "create table if not exists __drizzle_migrations (id serial primary key, hash text not null, created_at bigint)",
      );
      for (const { sql, hash, folderMillis } of migrations) {
        await session.all(sql.join("\n"));
        await session.all("insert into __drizzle_migrations (hash, created_at) values ($1, $2)", hash, folderMillis);
      }
    },
  );
  await applied.catch((error) => {
    if (codeOf(error) !== "database_unwritable") throw error;
    const fix = `Run "scrapai db migrate" once, as a user who may create and alter tables in it.`;
    const problem = `its tables are not yet those of this release, and cannot be made so (${messageOf(error.cause)})`;
    throw new ScrapaiError("database_unwritable", `${location}: ${problem}. ${fix}`, { cause: error });
  });
}
