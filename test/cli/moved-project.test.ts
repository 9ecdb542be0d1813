import { cpSync, mkdirSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { findSpiderSource, importSpider, rollBack } from "../helpers/app/data.ts";
import { inWorkspace } from "../helpers/app/runtime.ts";
import { workspace } from "../helpers/workspace.ts";

function writeSpider(file, page) {
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, JSON.stringify({ name: "news", start_urls: [`http://site.test/${page}`] }));
}

const pageOf = ({ start_urls }) => start_urls[0].split("/").at(-1);
const pageIn = (file) => pageOf(JSON.parse(readFileSync(file, "utf8")));
const pageToCrawl = () => inWorkspace({}, async (space) => pageOf((await findSpiderSource("news", space)).definition));

/** Imports two versions of the file in the folder `original`, and then goes into a copy of that. */
async function inCopy(file, { isUnmarked = false } = {}) {
  const root = realpathSync(workspace().folder);
  const start = process.cwd();
  onTestFinished(() => process.chdir(start));
  mkdirSync(join(root, "original"));
  process.chdir(join(root, "original"));
  for (const page of ["first", "second"]) {
    writeSpider(file, page);
    await importSpider(file, {});
  }
  const unmark = "update spiders set file = replace(file, '/./', '/')";
  if (isUnmarked) await inWorkspace({}, ({ store }) => store.inspector.change(unmark));
  cpSync(".", "../copy", { recursive: true });
  process.chdir("../copy");
}

test.each([false, true])("a copy reads its own spiders/; stored by an earlier release: %s", async (isUnmarked) => {
  await inCopy("spiders/site.json", { isUnmarked });
  writeSpider("spiders/site.json", "edited");
  expect(await pageToCrawl()).toBe("edited");
  rmSync("spiders/site.json");
  expect(await rollBack("news", 1, {})).toMatchObject({ file: null });
  expect(pageIn("../original/spiders/site.json")).toBe("second");
});

test.each([false, true])("a copy rolls back its own file; stored by an earlier release: %s", async (isUnmarked) => {
  await inCopy("sites/news.json", { isUnmarked });
  await rollBack("news", 1, {});
  expect(["sites/news.json", "../original/sites/news.json"].map(pageIn)).toEqual(["first", "second"]);
});

test("a file from outside the project is not taken for its namesake in spiders/", async () => {
  await inCopy("../shared/spiders/news.json");
  writeSpider("spiders/news.json", "namesake");
  expect(await pageToCrawl()).toBe("second");
  await rollBack("news", 1, {});
  expect(pageIn("../shared/spiders/news.json")).toBe("first");
});
