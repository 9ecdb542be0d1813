import { cpSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { changeRows, importSpider, rollBackSpider } from "../../src/app/index.ts";
import { workspaceOf } from "../../src/app/runtime/workspace.ts";
import { findSpiderSource } from "../../src/app/spiders/find-spider.ts";
import { run, runtimeIn } from "../helpers/runtime.ts";
import { workspace } from "../helpers/workspace.ts";

const spiderAt = (page) => ({ name: "news", start_urls: [`http://site.test/${page}`] });
const pageOf = ({ start_urls }) => start_urls[0].split("/").at(-1);

/** Imports two versions of the file in the folder `original`, and then opens a copy of that. Paths count from the copy. */
async function copiedProject(file, { isUnmarked = false } = {}) {
  const { folder, write } = workspace(null);
  const original = await runtimeIn(join(folder, "original"));
  for (const page of ["first", "second"]) {
    write(join("original", file), spiderAt(page));
    await run(original, importSpider, { spider: file });
  }
  if (isUnmarked) await run(original, changeRows, { sql: "update spiders set file = replace(file, '/./', '/')" });
  await original.close();
  cpSync(original.root, join(folder, "copy"), { recursive: true });
  const runtime = await runtimeIn(join(folder, "copy"));
  return {
    write: (path, page) => write(join("copy", path), spiderAt(page)),
    remove: (path) => rmSync(runtime.path(path)),
    pageIn: (path) => pageOf(JSON.parse(readFileSync(runtime.path(path), "utf8"))),
    pageToCrawl: async () => pageOf((await findSpiderSource("news", await workspaceOf({ runtime }))).definition),
    rollBack: () => run(runtime, rollBackSpider, { spider: "news", version: 1 }),
  };
}

test.each([false, true])("a copy reads its own spiders/; stored by an earlier release: %s", async (isUnmarked) => {
  const copy = await copiedProject("spiders/site.json", { isUnmarked });
  copy.write("spiders/site.json", "edited");
  expect(await copy.pageToCrawl()).toBe("edited");
  copy.remove("spiders/site.json");
  expect(await copy.rollBack()).toMatchObject({ file: null });
  expect(copy.pageIn("../original/spiders/site.json")).toBe("second");
});

test.each([false, true])("a copy rolls back its own file; stored by an earlier release: %s", async (isUnmarked) => {
  const copy = await copiedProject("sites/news.json", { isUnmarked });
  await copy.rollBack();
  expect(["sites/news.json", "../original/sites/news.json"].map(copy.pageIn)).toEqual(["first", "second"]);
});

test("a file from outside the project is not taken for its namesake in spiders/", async () => {
  const copy = await copiedProject("../shared/spiders/news.json");
  copy.write("spiders/news.json", "namesake");
  expect(await copy.pageToCrawl()).toBe("second");
  await copy.rollBack();
  expect(copy.pageIn("../shared/spiders/news.json")).toBe("first");
});
