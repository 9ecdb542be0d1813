import { spawnSync } from "node:child_process";
import { generate } from "selfsigned";
import { afterAll, afterEach, beforeAll, expect, inject, test, vi } from "vitest";
import { startPostgres } from "../../scripts/postgres-server.mjs";
import { transferDatabase } from "../../src/app/index.ts";
import { inFleet } from "../../src/app/jobs/in-fleet.ts";
import { Session } from "../../src/store/postgres/session.ts";
import { postgresDatabase } from "../helpers/postgres.ts";
import { runtimeIn } from "../helpers/runtime.ts";
import { workspace } from "../helpers/workspace.ts";

const IS_ENCRYPTED =
  "select case when ssl then 'tls' else 'plain' end as kind from pg_stat_ssl where pid = pg_backend_pid()";
const MODES = ["", "disable", "allow", "prefer", "require", "verify-ca", "verify-full"];

const certificate = (name, extension, ca?) =>
  generate([{ name: "commonName", value: name }], { keyType: "ec", algorithm: "sha256", extensions: [extension], ca });
const authority = (name) => certificate(name, { name: "basicConstraints", cA: true });

let server: Awaited<ReturnType<typeof startPostgres>>;
const ours = await authority("Our authority");
const stranger = await authority("Another authority");

/** The server's certificate names `localhost` alone. `template1` takes any connection, and other databases only TLS. */
beforeAll(async () => {
  const names = { name: "subjectAltName", altNames: [{ type: 2, value: "localhost" }] };
  const leaf = await certificate("localhost", names, { key: ours.private, cert: ours.cert });
  server = await startPostgres({
    files: {
      "server.crt": leaf.cert,
      "server.key": leaf.private,
      "postgresql.auto.conf": "ssl = on",
      "pg_hba.conf": "host template1 all 127.0.0.1/32 trust\nhostssl all all 127.0.0.1/32 trust",
    },
  });
});
afterAll(() => server?.remove());
afterEach(() => vi.unstubAllEnvs());

/** With no certificates of the developer's own. */
function emptyHome() {
  const space = workspace(null);
  vi.stubEnv("HOME", space.folder);
  return space;
}

async function connect(url) {
  const session = new Session({ url, env: process.env, root: process.cwd() });
  await session.connect();
  const [{ kind }] = await session.all(IS_ENCRYPTED);
  await session.close();
  return kind;
}

async function expectAsPsql(url) {
  const psql = spawnSync(server.psql, ["-XAtc", IS_ENCRYPTED, url], { encoding: "utf8" });
  const outcome = await connect(url).catch(() => "refused");
  expect(outcome, url).toBe(psql.stdout.trim() || "refused");
  return outcome;
}

test("every sslmode connects where psql does, and is encrypted where psql is", async () => {
  const { write } = emptyHome();
  const right = `sslrootcert=${write("ours.pem", ours.cert)}`;
  const wrong = `sslrootcert=${write("stranger.pem", stranger.cert)}`;
  const starts = [
    `${server.url}/template1?`,
    `${server.url}/template1?${right}&`,
    `${server.url}/template1?${wrong}&`,
    `${server.url}/template1?sslrootcert=missing.pem&`,
    `${server.url.replace("127.0.0.1", "localhost")}/postgres?${right}&`,
    `${inject("postgres").url}/postgres?`,
  ];
  const outcomes = new Set();
  for (const start of starts) {
    for (const mode of MODES) outcomes.add(await expectAsPsql(mode ? `${start}sslmode=${mode}` : start.slice(0, -1)));
  }
  expect([...outcomes].sort()).toEqual(["plain", "refused", "tls"]);
});

test("PGSSLMODE, PGSSLROOTCERT and ~/.postgresql/root.crt count too", async () => {
  const { write } = emptyHome();
  const url = `${server.url}/template1`;
  vi.stubEnv("PGSSLMODE", "require");
  expect(await expectAsPsql(url)).toBe("tls");
  write(".postgresql/root.crt", stranger.cert);
  expect(await expectAsPsql(url)).toBe("refused");
  vi.stubEnv("PGSSLROOTCERT", write("our roots & more.pem", ours.cert));
  expect(await expectAsPsql(url)).toBe("tls");
  expect(await expectAsPsql(`${url}?sslmode=disable`)).toBe("plain");
});

test("the driver's own parameters keep their meaning, and a refusal says what to change", async () => {
  emptyHome();
  const url = `${server.url}/postgres`;
  expect(await connect(`${url}?sslmode=no-verify`)).toBe("tls");
  await expect(connect(`${url}?ssl=true`)).rejects.toThrow("sslrootcert=FILE");
  await expect(connect(`${url}?sslrootcert=system`)).rejects.toThrow("sslrootcert=FILE");
  await expect(connect(`${url}?sslrootcert=system&sslmode=require`)).rejects.toThrow("Use verify-full");
  await expect(connect(`${url}?sslmode=required`)).rejects.toThrow("Use one of disable, allow");
  await expect(connect(`${url}?sslmode=disable`)).rejects.toThrow("Check the user and sslmode");
  await expect(connect(`${server.url}/absent?sslmode=allow`)).rejects.toThrow("createdb");
});

test("the workers' queue and `db transfer` connect in the same way", async () => {
  const space = emptyHome();
  const { url } = postgresDatabase(server);
  for (const databaseUrl of [url, `${url}?sslmode=require`]) {
    const runtime = await runtimeIn(space.folder, { databaseUrl });
    expect(await inFleet({ runtime }, ({ jobs }) => jobs.schedules())).toEqual([]);
  }
  expect(await space.run(transferDatabase, { url: `${url}?sslmode=require` })).toMatchObject({
    spiders: { copied: 0 },
  });
});
