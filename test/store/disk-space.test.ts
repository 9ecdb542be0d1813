import { execFileSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { copyFileSync, statSync, truncateSync } from "node:fs";
import { join } from "node:path";
import Database from "better-sqlite3";
import { expect, test } from "vitest";
import { deleteSpider, pruneKeptHtml } from "../../src/app/index.ts";
import { smallDisk } from "../helpers/small-disk.ts";
import { workspace } from "../helpers/workspace.ts";
import { releasedWorkspace } from "./released-data.ts";
import { storeTexts } from "./stored-texts.ts";

const PAGE_BYTES = 30_000;
const page = () => randomBytes(PAGE_BYTES);
const texts = (count) => Array.from({ length: count }, () => `ferry ${randomBytes(1500).toString("base64")}`);

test("deleting a spider gives back the room of its pages, its items and their index", async () => {
  const space = workspace(null);
  const size = () => statSync(space.database).size;
  await storeTexts(space, "kept", texts(3));
  const before = size();
  await storeTexts(space, "large", texts(300), page);
  await space.items("large", { search: "ferry", limit: 1 });
  await space.run(deleteSpider, { spider: "large" });
  expect(size()).toBeLessThan(before + 100_000);
  expect(await space.items("kept", { search: "ferry" })).toHaveLength(3);
});

test("prune gives back the room of what was deleted earlier", async () => {
  const space = workspace(null);
  await storeTexts(space, "large", []);
  const emptyBytes = statSync(space.database).size;
  await storeTexts(space, "large", texts(100), page);
  new Database(space.database).exec("delete from spiders").close();
  expect(await space.run(pruneKeptHtml)).toMatchObject({ pages: 0 });
  expect(statSync(space.database).size).toBeLessThan(emptyBytes + PAGE_BYTES);
});

test("on a full disk, search, prune and deleting a spider all work", async () => {
  const space = workspace(null);
  await storeTexts(space, "first", texts(200), page);
  await storeTexts(space, "second", texts(200), page);
  const disk = await smallDisk(space);
  execFileSync("cp", ["-r", `${space.dataDir}/.`, disk.outside]);
  disk.fill("filler");
  expect((await disk.cli("show first --search ferry")).stdout).toContain("**ferry**");
  // One that removes nothing must not use up the room that the next one needs.
  expect(await disk.cli("db prune")).toMatchObject({ status: 0 });
  disk.fill("more");
  expect((await disk.cli("db prune first --days 0")).stdout).toContain("Removed 188 kept pages");
  expect(disk.free()).toBeGreaterThan(170 * PAGE_BYTES);
  disk.fill("yet more");
  expect(await disk.cli("spiders delete second -f")).toMatchObject({ status: 0 });
  expect(disk.free()).toBeGreaterThan(200 * PAGE_BYTES);
});

test("without a reserve, prune says how much room it needs, and that much is enough", async () => {
  const space = releasedWorkspace("sqlite");
  const disk = await smallDisk(space);
  copyFileSync(space.database, join(disk.outside, "scrapai.db"));
  disk.fill("filler");
  expect(await disk.cli("db prune --days 0")).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("free 4 MB"),
  });
  truncateSync(join(disk.outside, "filler"), statSync(join(disk.outside, "filler")).size - 4_000_000);
  expect(await disk.cli("db prune --days 0")).toMatchObject({ status: 0 });
});
