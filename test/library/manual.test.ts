import { spawnSync } from "node:child_process";
import { mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { articleSite, serve } from "../helpers/server.ts";
import { ROOT, workspace } from "../helpers/workspace.ts";

const PAGE = readFileSync(join(ROOT, "docs/library.md"), "utf8");
const EXAMPLES = Array.from(PAGE.matchAll(/^```ts\n(.*?)^```/gms), ([, code]) => code);
const exampleWith = (word) => EXAMPLES.find((code) => code.includes(word));

/** A folder in which the package is installed beside Crawlee. */
function project() {
  const space = workspace();
  mkdirSync(join(space.folder, "node_modules"));
  symlinkSync(ROOT, join(space.folder, "node_modules/scrapai"));
  for (const scope of ["@crawlee", "@types"])
    symlinkSync(join(ROOT, "node_modules", scope), join(space.folder, "node_modules", scope));
  return space;
}

async function runExample(code, site) {
  const space = project();
  space.write("example.mjs", code.replaceAll("https://example.com/", `${site.url}/`));
  const { status, stdout, stderr } = await space.cli([], { command: [process.execPath, "example.mjs"] });
  expect(status, stderr).toBe(0);
  return stdout;
}

test("the manual's client runs to its end, and lets the process go", async () => {
  expect(await runExample(exampleWith("await open("), await serve(articleSite(6)))).toMatch(/^5 items\n.*Report on/s);
});

test("the manual's CheerioCrawler gets articles", async () => {
  expect(await runExample(exampleWith("CheerioCrawler"), await serve(articleSite(2)))).toContain("Report on");
});

test("the package's types know each method's options and results", () => {
  const space = project();
  space.write(
    "typed.mts",
    `${exampleWith("await open(")}
    const diagnosis: string | undefined = (await scrapai.health("news", { limit: 3 })).spiders[0]?.diagnosis;
    await scrapai.crawl("news", { onProgress: ({ items }) => items.toFixed() });
    // @ts-expect-error
    await scrapai.crawl("news", { limit: "5" });
    // @ts-expect-error
    (await scrapai.why("news", "https://example.com/")).advise;`,
  );
  const flags = ["--noEmit", "--strict", "--skipLibCheck", "--module", "nodenext", "--types", "node", "typed.mts"];
  const tsc = join(ROOT, "node_modules/typescript/bin/tsc");
  const { status, stdout } = spawnSync(process.execPath, [tsc, ...flags], { cwd: space.folder, encoding: "utf8" });
  expect(status, stdout).toBe(0);
});
