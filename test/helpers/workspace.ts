import { spawn } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import Database from "better-sqlite3";
import { inject, onTestFinished } from "vitest";
import { crawl, readItems } from "../../src/index.ts";
import { runCommand } from "./command.ts";
import { SHORT_LIVED } from "./node-flags.ts";
import { postgresDatabase } from "./postgres.ts";
import { read, run, runtimeIn } from "./runtime.ts";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const CLI = join(ROOT, "dist/cli/main.js");

/** A spider that stores what is under /a/ and follows the rest, without auto-throttle's slow start. */
export function spiderFor(site, settings = {}, more = {}) {
  return {
    name: "test",
    start_urls: [`${site.url}/`],
    rules: [{ allow: ["/a/"], callback: "parse_article" }, {}],
    settings: { AUTOTHROTTLE_ENABLED: false, ...settings },
    ...more,
  };
}

export async function collect(iterable) {
  const values = [];
  for await (const value of iterable) values.push(value);
  return values;
}

/** An empty folder with its own database, for the library and the built CLI alike. */
export function workspace(postgres = inject("onPostgres") ? postgresDatabase() : undefined) {
  const folder = mkdtempSync(join(tmpdir(), "scrapai-test-"));
  const dataDir = join(folder, "data");
  const database = join(dataDir, "scrapai.db");
  const options = { dataDir, databaseUrl: postgres?.url };
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  let opening: ReturnType<typeof runtimeIn> | undefined;
  const runtime = () => {
    opening ??= runtimeIn(folder, options);
    return opening;
  };

  function start(args, { env = {}, input = "", command = [process.execPath, ...SHORT_LIVED, CLI] } = {}) {
    const child = spawn(command[0], [...command.slice(1), ...args], {
      cwd: folder,
      env: { ...process.env, DATABASE_URL: postgres?.url, ...env },
    });
    onTestFinished(() => void child.kill("SIGKILL"));
    const output = { stdout: "", stderr: "" };
    for (const name of Object.keys(output)) {
      child[name].setEncoding("utf8").on("data", (text) => {
        output[name] += text;
      });
    }
    child.stdin.on("error", () => {}).end(input);
    const done = new Promise((resolve) =>
      child.on("close", (status) => resolve({ status, ...output, json: () => JSON.parse(output.stdout) })),
    );
    return { child, done, output };
  }

  function query(sql, ...parameters) {
    if (postgres) return postgres.query(sql, ...parameters);
    const db = new Database(database, { readonly: true });
    try {
      return db.prepare(sql).all(...parameters);
    } finally {
      db.close();
    }
  }

  return {
    folder,
    ...options,
    /** For the library. */
    options,
    database,
    start,
    query,
    /** The one that `run` and `read` use. */
    runtime,
    run: async (useCase, input = {}, context = {}) => run(await runtime(), useCase, input, context),
    read: async (stream, input = {}, context = {}) => read(await runtime(), stream, input, context),
    /** The same result as `cli`, without a process. */
    command: (args, { input } = {}) => runCommand(args, { cwd: folder, env: { DATABASE_URL: postgres?.url }, input }),
    cli: (args, how) => start(args, how).done,
    crawl: (spider, more) => crawl(spider, { ...options, ...more }),
    items: (name = "test", more = {}) => collect(readItems(name, { ...options, ...more })),
    record: (url) => query("select * from urls where url = ?", url)[0],
    write(name, content) {
      const path = join(folder, name);
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(
        path,
        typeof content === "string" || content instanceof Uint8Array ? content : JSON.stringify(content),
      );
      return path;
    },
  };
}

export const pathsOf = (items) => items.map(({ url }) => new URL(url).pathname).sort();
