// A throwaway PostgreSQL for the tests and the benchmarks: the machine's own programs, or Debian's, or conda-forge's.
import { execFileSync, spawnSync } from "node:child_process";
import { once } from "node:events";
import { chownSync, existsSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { fail, installDebianPackage, say, succeeds } from "./steps.mjs";

/** Not in the checkout, which the unprivileged user that runs the server for root may be unable to read. */
const CONDA = join(tmpdir(), "scrapai-postgresql");
const DEBIAN = "/usr/lib/postgresql";
const NOBODY = 65534;

function findPrograms() {
  const debians = existsSync(DEBIAN) ? readdirSync(DEBIAN).map((version) => join(DEBIAN, version, "bin")) : [];
  const folders = [...debians.sort().reverse(), ...(process.env.PATH ?? "").split(delimiter), join(CONDA, "bin")];
  return folders.find((folder) => ["postgres", "initdb", "pg_ctl"].every((name) => existsSync(join(folder, name))));
}

export function installPostgres() {
  if (findPrograms()) return;
  if (spawnSync("micromamba", ["--version"]).status === 0) {
    say("The tests need PostgreSQL. Installing it from conda-forge.");
    succeeds("micromamba", ["create", "-q", "-y", "-p", CONDA, "-c", "conda-forge", "postgresql"]);
  }
  if (!findPrograms()) installDebianPackage("PostgreSQL", "postgresql");
  if (!findPrograms()) fail("PostgreSQL could not be installed. Install it, and put `initdb` on your PATH.");
}

async function freePort() {
  const probe = createServer();
  await once(probe.listen(0, "127.0.0.1"), "listening");
  const { port } = /** @type {import("node:net").AddressInfo} */ (probe.address());
  await once(probe.close(), "close");
  return port;
}

/**
 * `durable` keeps fsync on, as a real server has it. `files` are written into its data folder, by their names.
 * @param {{ durable?: boolean, files?: Record<string, string> }} [options]
 */
export async function startPostgres({ durable = false, files = {} } = {}) {
  installPostgres();
  const [programs, folder, port] = [findPrograms() ?? "", mkdtempSync(join(tmpdir(), "scrapai-pg-")), await freePort()];
  // PostgreSQL refuses to run as root.
  const user = process.getuid?.() === 0 ? { uid: NOBODY, gid: NOBODY } : undefined;
  if (user) chownSync(folder, NOBODY, NOBODY);
  const run = (/** @type {string} */ name, /** @type {string[]} */ ...args) =>
    execFileSync(join(programs, name), ["-D", "data", ...args], {
      cwd: folder,
      stdio: ["ignore", "ignore", "inherit"],
      ...user,
    });
  const locale = process.platform === "linux" ? "C.UTF-8" : "en_US.UTF-8";
  run("initdb", "-U", "scrapai", "-A", "trust", "-E", "UTF8", `--locale=${locale}`, "--no-sync");
  for (const [name, content] of Object.entries(files)) {
    const path = join(folder, "data", name);
    writeFileSync(path, content, { mode: 0o600 });
    if (user) chownSync(path, NOBODY, NOBODY);
  }
  const settings = `-p ${port} -c listen_addresses=127.0.0.1 -c unix_socket_directories= -c fsync=${durable}`;
  const start = () => void run("pg_ctl", "-w", "-l", "log", "-o", settings, "start");
  const stop = () => void run("pg_ctl", "-w", "-m", "immediate", "stop");
  start();
  return {
    url: `postgresql://scrapai@127.0.0.1:${port}`,
    psql: join(programs, "psql"),
    start,
    /** As in a crash. */
    stop,
    remove() {
      stop();
      rmSync(folder, { recursive: true, force: true });
    },
  };
}
