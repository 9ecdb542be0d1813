import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import {
  checkSpiders,
  crawlSpider,
  deleteSpider,
  getSpider,
  importSpider,
  importSpiders,
  listSpiders,
  readItems,
  setSpiderActive,
  spiderVersions,
} from "../../src/app/index.ts";
import { articleSite, serve } from "../helpers/server.ts";
import { CLI, spiderFor, workspace } from "../helpers/workspace.ts";

test("import replaces a spider within its project and keeps its items; delete asks first", async () => {
  const site = await serve(articleSite(2));
  const space = workspace();
  await space.crawl(spiderFor(site));
  const input = JSON.stringify(spiderFor(site, { DEPTH_LIMIT: 3, DOWNLOAD_DELY: 1 }));
  const replaced = await space.cli(["spiders", "import", "-"], { input });
  expect(replaced.stdout).toMatch(/"test" updated in project "default" \(version 2\)\n.*127\.0\.0\.1\n.*2 rules/);
  expect(replaced.stderr).toContain('Did you mean "DOWNLOAD_DELAY"?');
  await space.run(importSpider, { spider: { definition: JSON.parse(input) }, project: "other" });
  const list = async (filter = {}) =>
    (await space.run(listSpiders, filter)).map(({ project, items }) => [project, items]);
  expect(await list({ project: "other" })).toEqual([["other", 0]]);
  expect(await space.run(deleteSpider, { spider: "test", dryRun: true })).toMatchObject({ items: 2, deleted: false });

  expect(await space.command(["spiders", "delete", "test"])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("--force"),
  });
  expect((await space.command(["spiders", "delete", "test"], { input: "n\n" })).stdout).toContain(
    "Nothing was deleted",
  );
  expect(await list()).toEqual([
    ["default", 2],
    ["other", 0],
  ]);
  await space.command(["spiders", "delete", "test"], { input: "y\n" });
  expect(await list()).toEqual([["other", 0]]);
  for (const table of ["items", "urls", "snapshots", "runs", "changes"])
    expect(space.query(`select * from ${table}`)).toEqual([]);
});

test("a program imports and checks definitions, and reads a spider back with its versions", async () => {
  const space = workspace();
  const first = { name: "news", start_urls: ["http://site.test/"] };
  const second = { ...first, settings: { DEPTH_LIMIT: 2 } };
  const faulty = { ...first, settings: { DEPTH_LIMIT: "deep" } };
  const checks = await space.run(checkSpiders, { spiders: [{ definition: first }, { definition: faulty }] });
  expect(checks).toMatchObject([{ spider: "news", problems: [] }, { problems: [{ key: "settings.DEPTH_LIMIT" }] }]);
  expect(await space.run(listSpiders)).toEqual([]);

  for (const definition of [first, second]) await space.run(importSpider, { spider: { definition } });
  await expect(space.run(importSpider, { spider: { definition: faulty } })).rejects.toThrow("settings.DEPTH_LIMIT");
  await expect(space.run(importSpider, { spider: { definition: {} } })).rejects.toThrow("name: is missing");
  await expect(space.run(importSpider, { spider: first })).rejects.toThrow("spider: must be a path, or { definition }");
  await space.run(setSpiderActive, { spider: "news", active: false });
  expect(await space.run(getSpider, { spider: "news" })).toMatchObject({
    version: 2,
    active: false,
    file: null,
    definition: second,
  });
  expect(await space.run(spiderVersions, { spider: "news" })).toMatchObject([
    { current: false, changes: [] },
    { current: true, changes: [{ key: "settings", before: null, after: { DEPTH_LIMIT: 2 } }] },
  ]);
});

test("a folder counts from the runtime's root, and a bad file in it keeps no other out", async () => {
  const space = workspace();
  space.write("sites/a.json", {});
  space.write("sites/b.json", { name: "a" });
  space.write("sites/c.json", { rules: 5 });
  expect(await space.run(importSpiders, { spiders: ["sites"] })).toMatchObject({
    imported: [{ name: "a", change: "created" }],
    problems: [{ key: "name", problem: expect.stringContaining('a.json is named "a" too') }, { key: "rules" }],
  });
  const checks = await space.run(checkSpiders, { spiders: ["sites"] });
  expect(checks.map(({ problems }) => problems.length)).toEqual([0, 0, 1]);
  expect(await space.run(getSpider, { spider: "sites/a.json" })).toMatchObject({
    file: join(space.folder, "sites/a.json"),
  });
});

test("an edit to a file in spiders/ takes effect at the next crawl", async () => {
  const site = await serve(articleSite(2));
  const space = workspace();
  space.write("spiders/test.json", spiderFor(site));
  await space.run(crawlSpider, { spider: "test", limit: 1 });
  space.write("spiders/test.json", spiderFor(site, { EXTRACTOR_ORDER: ["newspaper"] }));
  expect((await space.run(crawlSpider, { spider: "test" })).sources).toEqual({ newspaper4k: 1 });
});

test.each([
  [
    { CUSTOM_SELECTORS: { title: "h1:frist-child" } },
    {},
    /s\.json: settings\.CUSTOM_SELECTORS\.title: .*":first-child"/,
  ],
  [{}, { rules: [{ allow: ["(unclosed"] }] }, /s\.json: rules\[0\]\.allow\[0\]: .*not a Python regex/],
  [{ EXTRACTOR_ORDER: ["trafilatra"] }, {}, /s\.json: settings\.EXTRACTOR_ORDER\[0\]: .*Did you mean "trafilatura"/],
  [{ CONCURRENT_REQUESTS: 0 }, {}, /s\.json: settings\.CONCURRENT_REQUESTS: .*at least 1/],
])("a bad spider file (%o %o) is refused before any request", async (settings, more, message) => {
  const site = await serve(articleSite(1));
  const space = workspace();
  space.write("s.json", spiderFor(site, settings, more));
  const crawling = space.run(crawlSpider, { spider: "s.json" });
  await expect(crawling).rejects.toMatchObject({ code: "config", message: expect.stringMatching(message) });
  expect(site.requests).toEqual([]);
});

test("a bad spider file exits 2, and prints nothing but the error", async () => {
  const space = workspace();
  space.write("s.json", { settings: { CONCURRENT_REQUESTS: 0 } });
  expect(await space.command(["crawl", "s.json"])).toMatchObject({
    status: 2,
    stdout: "",
    stderr: expect.stringContaining("s.json: settings.CONCURRENT_REQUESTS"),
  });
});

test("a spider that is not found is an error that names the likely one", async () => {
  const space = workspace();
  space.write("spiders/gazette.json", { settings: {} });
  const refusal = (message) => ({ code: "config", message: expect.stringMatching(message) });
  await expect(space.run(crawlSpider, { spider: "gazete" })).rejects.toMatchObject(refusal(/Did you mean "gazette"/));
  await expect(space.read(readItems, { spider: "gazette" })).rejects.toMatchObject(refusal(/has not been crawled/));
});

test.each([
  [["crawl", "spiders/gazete.json"], "config", /Did you mean "spiders\/gazette\.json"/],
  [["crawl", "gazette", "--limit", "five"], "usage", /--limit.*whole number/],
  [["crawl", "gazette", "--url", "example.com"], "config", /--url: .*Write "https:\/\/example\.com"/],
  [["crawl", "gazette", "--project", "../up"], "config", /--project: /],
  [["crawl", "gazette", "-o", "items.txt"], "config", /--output: .*\.jsonl/],
  [["export", "gazette", "-f", "cvs"], "usage", /csv/],
])("%j exits 2, with its error as JSON on request", async (args, code, message) => {
  const space = workspace();
  space.write("spiders/gazette.json", { settings: {} });
  const result = await space.command([...args, "--json"]);
  expect(result.status).toBe(2);
  expect(result.json()).toMatchObject({ error: { code, message: expect.stringMatching(message) } });
});

test(".env names the database, and the environment wins over it", async () => {
  const space = workspace();
  space.write(".env", "\ufeffDATABASE_URL=sqlite:///from-file/a.db\r\n");
  await space.command(["spiders", "list"]);
  await space.cli(["spiders", "list"], { env: { DATABASE_URL: "sqlite:///from-env/b.db" } });
  expect(["from-file/a.db", "from-env/b.db", "data"].map((path) => existsSync(join(space.folder, path)))).toEqual([
    true,
    true,
    false,
  ]);
});

test.each([["--help"], ["show", "test"], ["analyze", "page.html"]])(
  "%s loads neither Crawlee nor Playwright",
  async (...args) => {
    const space = workspace();
    space.write("page.html", "<h1>Hello</h1>");
    await space.run(importSpider, { spider: { definition: { name: "test" } } });
    const listLoaded = space.write(
      "loaded.cjs",
      'process.on("exit", () => console.error(Object.keys(require.cache).join("\\n")));',
    );
    const { status, stderr } = await space.cli(args, { command: [process.execPath, "--require", listLoaded, CLI] });
    expect(status).toBe(0);
    expect(stderr).toContain("loaded.cjs");
    expect(stderr).not.toMatch(/@crawlee|playwright/);
  },
);

test("projects lists each project with its spiders", async () => {
  const space = workspace();
  const definition = { name: "paper", start_urls: ["http://paper.test/"] };
  await space.run(importSpider, { spider: { definition }, project: "news" });
  expect((await space.cli(["projects", "list"])).stdout).toMatch(/^project +spiders +queue\nnews +1 +0\n$/);
});
