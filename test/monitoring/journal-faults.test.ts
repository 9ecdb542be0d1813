// The day's JSONL, with real processes that meet a real fault while they append to it.
import { readdirSync, readFileSync, rmSync, statSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { articleSite, serve } from "../helpers/server.ts";
import { smallDisk } from "../helpers/small-disk.ts";
import { jsonLines } from "../helpers/spider-run.ts";
import { CLI, pathsOf, spiderFor, workspace } from "../helpers/workspace.ts";

const COUNT = 40;
const ROOM_FOR_A_FEW_LINES = 8192;
const ALL_PATHS = Object.keys(articleSite(COUNT)).slice(1).sort();

/** Loaded before the program, which then dies as soon as its first bytes are in a JSONL file. */
const DIE_IN_APPEND = `
const fs = require("node:fs");
const write = fs.WriteStream.prototype._write;
fs.WriteStream.prototype._writev = null;
fs.WriteStream.prototype._write = function (bytes, encoding, done) {
  const die = () => process.kill(process.pid, "SIGKILL");
  write.call(this, bytes, encoding, String(this.path).endsWith(".jsonl") ? die : done);
};`;

async function setUp() {
  const site = await serve(articleSite(COUNT));
  const space = workspace();
  return { space, file: space.write("test.json", spiderFor(site)), crawls: join(space.dataDir, "default/test/crawls") };
}

const pathsIn = (folder) =>
  pathsOf(readdirSync(folder).flatMap((name) => jsonLines(readFileSync(join(folder, name), "utf8"))));

test("after kill -9 in the append, the next crawl writes each item once", async () => {
  const { space, file, crawls } = await setUp();
  const command = [process.execPath, "--require", space.write("die.cjs", DIE_IN_APPEND), CLI];
  expect(await space.cli(["crawl", file], { command })).toMatchObject({ status: null });
  expect(pathsIn(crawls)).toHaveLength(1);
  await space.crawl(file);
  await space.crawl(file);
  expect(pathsIn(crawls)).toEqual(ALL_PATHS);
});

test("a disk that fills up in the append fails the crawl, and the next one writes each item once", async () => {
  const { space, file, crawls } = await setUp();
  const disk = await smallDisk(space, { folder: crawls, dataDir: space.dataDir });
  const filler = join(disk.outside, "filler");
  disk.fill("filler");
  truncateSync(filler, statSync(filler).size - ROOM_FOR_A_FEW_LINES);
  expect(await disk.cli(`crawl ${file}`)).toMatchObject({ status: 1, stderr: expect.stringMatching(/\.jsonl.*full/) });
  rmSync(filler);
  expect(pathsIn(disk.outside)).toEqual([]);
  expect(await disk.cli(`crawl ${file}`)).toMatchObject({ status: 0 });
  expect(pathsIn(disk.outside)).toEqual(ALL_PATHS);
});
