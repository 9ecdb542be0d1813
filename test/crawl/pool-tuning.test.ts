import { spawnSync } from "node:child_process";
import { cachedDataVersionTag } from "node:v8";
import { expect, test } from "vitest";
import { PagePool } from "../../src/crawl/threads/page-pool.ts";
import { MAX_SHARED_BYTES, SizeLimit } from "../../src/crawl/threads/size-limit.ts";
import { ROOT } from "../helpers/workspace.ts";

// This tag is a hash of V8's flags.
test("starting the threads leaves V8's flags alone in a library user's process", async () => {
  const before = cachedDataVersionTag();
  await new PagePool({ threads: 0 }).start();
  expect(cachedDataVersionTag()).toBe(before);
});

test("the command line's settings change V8's flags, and this Node knows each of them", () => {
  const script = `import { cachedDataVersionTag } from "node:v8";
    import { allowCompilerSettings, spareTheCompiler } from "./dist/core/compiler-settings.js";
    const before = cachedDataVersionTag();
    allowCompilerSettings();
    spareTheCompiler();
    console.log(cachedDataVersionTag() !== before);`;
  const ran = spawnSync(process.execPath, ["--input-type=module", "-e", script], { cwd: ROOT, encoding: "utf8" });
  expect(ran).toMatchObject({ status: 0, stdout: "true\n", stderr: "" });
});

const MB = 1024 * 1024;

function notePages(limit: SizeLimit, count: number): void {
  for (let page = 0; page < count; page++) limit.notePage();
}

test("a slow page now and then sends no other to a solitary thread", () => {
  const limit = new SizeLimit();
  limit.noteSlow(MB);
  notePages(limit, 100);
  limit.noteSlow(MB);
  expect([limit.allows(MAX_SHARED_BYTES), limit.allows(MAX_SHARED_BYTES + 1)]).toEqual([true, false]);
});

test("slow pages close together send those of their size there, for a while", () => {
  const limit = new SizeLimit();
  limit.noteSlow(MB);
  notePages(limit, 99);
  limit.noteSlow(MB);
  notePages(limit, 99);
  expect([limit.allows(MB), limit.allows(MB / 2)]).toEqual([false, true]);
  limit.notePage();
  expect(limit.allows(MB)).toBe(true);
});
