// The set-up steps behind `npm start`, `npm test` and `npm run build`. They run before anything is installed or built.
import { spawnSync } from "node:child_process";
import { chmodSync, cpSync, existsSync, readdirSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("..", import.meta.url));
export const CLI = join(ROOT, "dist/cli/main.js");
const TSC = join(ROOT, "node_modules/typescript/bin/tsc");
const VITE = join(ROOT, "node_modules/vite/bin/vite.js");
const BUILD_STEPS = [[TSC], [join(ROOT, "scripts/bundle.mjs")], [VITE, "build", "ui", "--logLevel", "warn"]];
/** The server's `/docs` needs only these of Swagger UI, so the package ships them and does not depend on it. */
const API_PAGE_FILES = [
  "swagger-ui-bundle.js",
  "swagger-ui-bundle.js.LICENSE.txt",
  "swagger-ui.css",
  "LICENSE",
  "NOTICE",
];

/** Standard output is kept for the results of the command that follows. @param {string} message */
export function say(message) {
  process.stderr.write(`${message}\n`);
}

/** @param {string} command @param {string[]} args @param {NodeJS.ProcessEnv} [env] @returns {boolean} */
export function succeeds(command, args, env = {}) {
  return (
    spawnSync(command, args, { cwd: ROOT, stdio: ["inherit", 2, 2], env: { ...process.env, ...env } }).status === 0
  );
}

/** @param {string} message @returns {never} */
export function fail(message) {
  say(`error: ${message}`);
  process.exit(1);
}

/** @param {string[]} args */
export function npm(args) {
  const script = process.env.npm_execpath;
  // Under `npm install -g`, the inner npm would inherit "global".
  const local = { npm_config_global: "false", npm_config_location: "project" };
  const done = script ? succeeds(process.execPath, [script, ...args], local) : succeeds("npm", args, local);
  if (!done)
    fail(
      `"npm ${args[0]}" failed. Where no prebuilt better-sqlite3 can be downloaded, it needs python3, make and a C++ compiler.`,
    );
}

/** @param {string} path */
function changedAt(path) {
  return statSync(join(ROOT, path), { throwIfNoEntry: false })?.mtimeMs ?? 0;
}

export function install() {
  if (existsSync(TSC) && changedAt("node_modules/.package-lock.json") >= changedAt("package-lock.json")) return;
  say("Installing dependencies. Compiling better-sqlite3 can take two minutes.");
  npm(["ci", "--include=dev", "--no-audit", "--no-fund"]);
}

export function build() {
  // npm may run `prepare` without the development dependencies.
  if (!existsSync(TSC)) npm(["ci", "--include=dev", "--ignore-scripts", "--no-audit", "--no-fund"]);
  rmSync(join(ROOT, "dist"), { recursive: true, force: true });
  if (!BUILD_STEPS.every((args) => succeeds(process.execPath, args))) {
    // Without this, the faulty output would pass for an up-to-date build.
    rmSync(CLI, { force: true });
    fail("the build failed.");
  }
  chmodSync(CLI, 0o755);
  for (const file of API_PAGE_FILES)
    cpSync(join(ROOT, "node_modules/swagger-ui-dist", file), join(ROOT, "dist/api-page", file));
}

/** The type check writes this after the build, which does not read it. */
export const API_TYPES = join("ui", "src", "api", "routes.d.ts");

/** @param {string} folder */
function sourcesIn(folder) {
  const files = readdirSync(join(ROOT, folder), { recursive: true, encoding: "utf8" });
  return files.map((file) => join(folder, file)).filter((path) => path !== API_TYPES);
}

export function buildIfStale() {
  const builtAt = changedAt("dist/cli/main.js");
  if (["src", "ui"].flatMap(sourcesIn).some((file) => changedAt(file) > builtAt)) build();
}

/** Only root on Debian or its like can. @param {string} title @param {string} name */
export function installDebianPackage(title, name) {
  if (process.getuid?.() !== 0 || spawnSync("apt-get", ["--version"]).status !== 0) return false;
  say(`The tests need ${title}. Installing it with apt-get.`);
  const env = { DEBIAN_FRONTEND: "noninteractive" };
  return (
    succeeds("apt-get", ["update", "-qq"], env) &&
    succeeds("apt-get", ["install", "-y", "-qq", "--no-install-recommends", name], env)
  );
}
