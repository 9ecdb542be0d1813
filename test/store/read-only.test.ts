import { execFileSync } from "node:child_process";
import { mkdirSync, readdirSync } from "node:fs";
import { join } from "node:path";
import Database from "better-sqlite3";
import { expect, onTestFinished, test, vi } from "vitest";
import { crawlStatus } from "../../src/app/index.ts";
import { readChanges } from "../../src/index.ts";
import { run, runtimeIn } from "../helpers/runtime.ts";
import { jsonLines } from "../helpers/spider-run.ts";
import { CLI, collect } from "../helpers/workspace.ts";
import { releasedWorkspace } from "./released-data.ts";
import { storeTexts } from "./stored-texts.ts";

/** Root obeys file modes once it has given up this capability. */
const OBEYING_MODES = process.getuid() === 0 ? ["setpriv", "--bounding-set=-dac_override", "--inh-caps=-all"] : [];

/** Takes the right to write away from the data folder, and gives what starts commands on it. */
function readerOf(space) {
  const chmod = (mode) => execFileSync("chmod", ["-R", mode, space.dataDir]);
  chmod("a-w");
  onTestFinished(() => {
    chmod("u+w");
  });
  const temporary = join(space.folder, "tmp");
  mkdirSync(temporary);
  const start = (line, env = {}) =>
    space.start(line.split(" "), {
      command: [...OBEYING_MODES, process.execPath, CLI],
      env: { TMPDIR: temporary, ...env },
    });
  const run = (line, env?) => start(line, env).done;
  return { start, run, temporary, allowWriting: () => chmod("u+w") };
}

test("a read-only folder is read in place, even while its owner writes", async () => {
  const space = releasedWorkspace("sqlite");
  await storeTexts(space, "notes", ["Το γεφύρι"]);
  const reader = readerOf(space);
  const noCopy = { TMPDIR: join(space.folder, "absent") };
  expect((await reader.run("show notes --search γεφυρι", noCopy)).stdout).toContain("Το **γεφύρι**");
  expect(jsonLines((await reader.run("export gazette -f jsonl -o -", noCopy)).stdout)).toHaveLength(5);
  expect(await reader.run("spiders delete notes -f", noCopy)).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("cannot be opened for writing"),
  });

  const { output } = reader.start("changes --follow", noCopy);
  await vi.waitUntil(() => output.stdout.includes("γεφύρι"), { timeout: 60_000 });
  reader.allowWriting();
  await storeTexts(space, "later", ["A later text"]);
  await vi.waitUntil(() => output.stdout.includes("A later text"), { timeout: 60_000 });
});

test("a reader without the right to write sees which crawl is running", async () => {
  const space = releasedWorkspace("sqlite");
  const store = await (await space.runtime()).connect();
  const unlock = await store.lockSpider(await store.findSpider("default", "letters"));
  new Database(space.database).exec("update runs set state = 'running' where id = 4").close();
  const reader = readerOf(space);
  const state = async () => (await reader.run("crawl-status letters --json")).json()[0].state;
  expect(await state()).toBe("running");
  await unlock();
  await store.close();
  expect(await state()).toBe("interrupted");
});

test("an earlier release's database in a read-only folder is read through a copy, and is not said to be migrated", async () => {
  const space = releasedWorkspace("sqlite");
  const reader = readerOf(space);
  expect((await reader.run("show gazette --search елка")).stdout).toContain("**ёлка**");
  expect((await reader.run("db current")).stdout).toBe("0003_search_in_bulk\n");
  expect(await reader.run("db migrate")).toMatchObject({ status: 1, stdout: "" });
  const transferred = await reader.run(`db transfer ${space.database}`, { DATA_DIR: "other" });
  expect(transferred.stdout).toContain("items: 6 copied");
  expect((await reader.run("show gazette", { TMPDIR: join(space.folder, "absent") })).stderr).toContain("Set TMPDIR");
  expect(readdirSync(space.dataDir)).toEqual(["scrapai.db"]);

  // A copy cannot follow the database, and must not seem to.
  const { output, done } = reader.start("changes --follow");
  await vi.waitUntil(() => output.stdout.includes("letter-1"), { timeout: 60_000 });
  expect(readdirSync(reader.temporary)).toEqual([]);
  reader.allowWriting();
  await storeTexts(space, "later", ["A later text"]);
  expect(await done).toMatchObject({ status: 1, stderr: expect.stringContaining("Run this again") });
});

test("a read-only database without a log, as Python ScrapAI's, is transferred without a copy", async () => {
  const space = releasedWorkspace("sqlite");
  await space.items("gazette");
  new Database(space.database).exec("pragma journal_mode = delete").close();
  const env = { DATA_DIR: "other", TMPDIR: join(space.folder, "absent") };
  expect((await readerOf(space).run(`db transfer ${space.database}`, env)).stdout).toContain("items: 6 copied");
});

test("a PostgreSQL database that cannot be written is read, or says that it must be migrated first", async () => {
  const space = releasedWorkspace("postgres");
  const readOnly = { databaseUrl: `${space.databaseUrl}?options=-cdefault_transaction_read_only%3Don` };
  await expect(space.items("gazette", readOnly)).rejects.toThrow('Run "scrapai db migrate" once');
  await space.items("gazette");
  expect(await space.items("gazette", { ...readOnly, search: "елка" })).toHaveLength(1);
  expect(await collect(readChanges({ ...space.options, ...readOnly }))).toHaveLength(6);
  expect(await run(await runtimeIn(space.folder, readOnly), crawlStatus, { spider: "gazette" })).toHaveLength(3);
});
