// A runtime connects to PostgreSQL by its own variables, and never by the process's.
import { chmodSync } from "node:fs";
import { afterAll, afterEach, beforeAll, expect, test, vi } from "vitest";
import { startPostgres } from "../../scripts/postgres-server.mjs";
import { listSchedules, selectRows } from "../../src/app/index.ts";
import { postgresDatabase } from "../helpers/postgres.ts";
import { read, run, runtimeIn } from "../helpers/runtime.ts";
import { workspace } from "../helpers/workspace.ts";

const PASSWORD = "s3:cr\\et";
const WHO_AM_I =
  "select concat_ws(' ', current_user, current_setting('application_name'), current_setting('work_mem'))";

let server: Awaited<ReturnType<typeof startPostgres>>;
let url: URL;

beforeAll(async () => {
  const access = "host all scrapai 127.0.0.1/32 trust\nhost all ada 127.0.0.1/32 scram-sha-256";
  server = await startPostgres({ files: { "pg_hba.conf": access } });
  const database = postgresDatabase(server);
  database.run(`create user ada superuser password '${PASSWORD}'`);
  url = new URL(database.url);
});
afterAll(() => server?.remove());
afterEach(() => vi.unstubAllEnvs());

/** Connects as the store and as the queue of jobs do. */
async function whoAmI(space, databaseUrl, env) {
  const runtime = await runtimeIn(space.folder, { databaseUrl, env: { HOME: space.folder, ...env } });
  expect(await run(runtime, listSchedules)).toEqual([]);
  return JSON.stringify(await read(runtime, selectRows, { sql: WHO_AM_I }));
}

test("the PG variables of the runtime fill in what the URL leaves out", async () => {
  const env = {
    PGHOST: url.hostname,
    PGPORT: url.port,
    PGDATABASE: url.pathname.slice(1),
    PGUSER: "ada",
    PGPASSWORD: PASSWORD,
    PGAPPNAME: "monitor",
    PGOPTIONS: "-c work_mem=7MB",
  };
  expect(await whoAmI(workspace(null), "postgresql://", env)).toContain("ada monitor 7MB");
  expect(await whoAmI(workspace(null), url.href, env)).toContain("scrapai monitor 7MB");
});

test("those of the process count for nothing", async () => {
  const space = workspace(null);
  const env = { PGPASSWORD: PASSWORD, PGAPPNAME: "monitor", PGOPTIONS: "-c work_mem=7MB", PGSSLMODE: "require" };
  for (const [name, value] of Object.entries(env)) vi.stubEnv(name, value);
  expect(await whoAmI(space, url.href, {})).toContain("scrapai scrapai 4MB");
  await expect(whoAmI(space, url.href.replace("scrapai@", "ada@"), {})).rejects.toThrow(/password/);
});

test("a password may be in the home's .pgpass, or in PGPASSFILE, if nobody else can read it", async () => {
  const space = workspace(null);
  const asAda = url.href.replace("scrapai@", "ada@");
  const entries = `# Ours\n*:*:*:bob:wrong\r\n127.0.0.1:${url.port}:*:ada:s3\\:cr\\\\et\r\n*:*:*:*:wrong\n`;
  chmodSync(space.write("passwords", entries), 0o600);
  expect(await whoAmI(space, asAda, { PGPASSFILE: "passwords" })).toContain("ada scrapai");
  const file = space.write(".pgpass", entries);
  chmodSync(file, 0o644);
  await expect(whoAmI(space, asAda, {})).rejects.toThrow("chmod 600");
  chmodSync(file, 0o600);
  expect(await whoAmI(space, asAda, {})).toContain("ada scrapai");
});
