import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "csv-parse/sync";
import { expect, test } from "vitest";
import { getItem, itemHistory, readChanges, readItems, saveExport } from "../../src/app/index.ts";
import { article, articleSite, prose, serve } from "../helpers/server.ts";
import { spiderFor, workspace } from "../helpers/workspace.ts";

async function crawled(routes = articleSite(7), settings = {}) {
  const site = await serve(routes);
  const space = workspace();
  await space.crawl(spiderFor(site, { CONCURRENT_REQUESTS: 1, ...settings }));
  const save = async (input) => saveExport(await space.runtime(), { spider: "test", ...input });
  return { site, space, save, read: (path) => readFileSync(join(space.folder, path), "utf8") };
}

test("crawl by a file's name in spiders/, then show", async () => {
  const site = await serve(articleSite(20));
  const space = workspace();
  space.write("spiders/spider.json", spiderFor(site, { EXTRACTOR_ORDER: ["trafilatura"] }, { name: "gazette" }));
  const crawl = await space.command(["crawl", "spider", "--limit", "5", "-o", "out.jsonl"]);
  expect(crawl).toMatchObject({
    status: 0,
    stderr: "",
    stdout: expect.stringMatching(/stored +5.*\n +source: trafilatura +5/),
  });
  expect(readFileSync(join(space.folder, "out.jsonl"), "utf8").trim().split("\n")).toHaveLength(5);
  const [newest] = await space.items("gazette");
  const { stdout } = await space.command(["show", "spider", "1"]);
  expect(stdout).toMatch(/^source: trafilatura$/m);
  expect(stdout).toContain(newest.content);
  expect(stdout).toContain(`fingerprint: ${newest.metadata.fingerprint}`);
});

test("show lists the newest five, filters in any letter case, and picks by place or id", async () => {
  const { space } = await crawled({ ...articleSite(7), "/a/2": article("ÉCOLES") });
  const list = await space.command(["show", "test"]);
  expect(list.stdout.match(/^\d\. .*/gm)).toEqual(
    ["item 6", "item 5", "item 4", "item 3", "ÉCOLES"].map((topic, index) => `${index + 1}. Report on ${topic}`),
  );
  expect(list.stdout).not.toContain(prose("item 6")[1]);
  const titles = async (filter) =>
    (await space.read(readItems, { spider: "test", ...filter })).map(({ title }) => title);
  expect(await titles({ title: "écoles" })).toEqual(["Report on ÉCOLES"]);
  expect(await titles({ text: "ABOUT ITEM 1", url: "/A/" })).toEqual(["Report on item 1"]);
  expect(await space.run(getItem, { spider: "test", position: 2 })).toMatchObject({ title: "Report on item 5" });
  expect(await space.run(getItem, { spider: "test", id: 1 })).toMatchObject({ title: "Report on item 0" });
  expect(await space.command(["show", "test", "8"])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("no item number 8"),
  });
});

test("an item's history and the feed of changes both tell of an edit", async () => {
  const { site, space } = await crawled(articleSite(1));
  site.routes["/a/0"] = article("item 0").replaceAll("Report on", "News of");
  await space.crawl("test", { refresh: true });
  expect(await space.run(itemHistory, { spider: "test", id: 1 })).toMatchObject([
    { change: "new", diff: [] },
    { change: "changed", diff: [{ field: "title", removed: ["Report on item 0"], added: ["News of item 0"] }] },
  ]);
  expect(await space.read(readChanges, { after: 1 })).toMatchObject([{ seq: 2, changed_fields: ["title"] }]);
  await expect(space.run(itemHistory, { spider: "test", id: 2 })).rejects.toMatchObject({ code: "no_such_item" });
});

test("a list of items that is aborted fails, and does not pass for the whole list", async () => {
  const { space } = await crawled(articleSite(2));
  const controller = new AbortController();
  const items = readItems(await space.runtime(), { spider: "test" }, { signal: controller.signal });
  await items.next();
  controller.abort();
  await expect(items.next()).rejects.toMatchObject({ code: "interrupted" });
});

test("a page's control characters never reach the terminal", async () => {
  const site = await serve({ "/": "<h1>Red \x1b[31m\x9b2J alert\x07</h1>" });
  const space = workspace();
  await space.crawl(
    spiderFor(
      site,
      { EXTRACTOR_ORDER: [] },
      { rules: [], callbacks: { page: { extract: { title: { css: "h1::text" } } } } },
    ),
  );
  const outputs = await Promise.all([[], ["1"], ["--json"]].map((args) => space.command(["show", "test", ...args])));
  for (const { stdout } of outputs) expect(stdout.replaceAll("\n", "")).toMatch(/^\P{Cc}*Red \P{Cc}*$/u);
});

test("the three export formats hold the same rows", async () => {
  const { save, read } = await crawled({
    ...articleSite(3),
    "/a/1": article('"quotes", commas').replaceAll("Report on", "=1+1"),
  });
  await Promise.all(["json", "jsonl", "csv"].map((format) => save({ format, output: `out/items.${format}` })));
  const rows = JSON.parse(read("out/items.json"));
  expect(rows.map(({ id }) => id)).toEqual([3, 2, 1]);
  expect(rows[0]).not.toHaveProperty("html");
  expect(
    read("out/items.jsonl")
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line)),
  ).toEqual(rows);
  const table = parse(read("out/items.csv"), { columns: true });
  expect(Object.keys(table[0]).slice(0, 7)).toEqual([
    "id",
    "url",
    "title",
    "content",
    "author",
    "published_date",
    "scraped_at",
  ]);
  expect(table[1]).toMatchObject({
    title: `'=1+1 "quotes", commas`,
    content: rows[1].content,
    source: rows[1].source,
    images: "[]",
  });
});

test("export filters, adds HTML on request, and writes no file for no items", async () => {
  const { space, read } = await crawled(articleSite(3));
  const none = await space.command(["export", "test", "-f", "csv", "--title", "absent"]);
  expect(none).toMatchObject({ status: 0, stdout: expect.stringContaining("No items") });
  expect(existsSync(join(space.dataDir, "default/test/exports"))).toBe(false);
  const { count, path } = (
    await space.command(["export", "test", "-f", "JSONL", "-l", "1", "--include-html", "--json"])
  ).json();
  expect([count, path]).toEqual([
    1,
    expect.stringMatching(/^data\/default\/test\/exports\/export_\d{8}_\d{6}\.jsonl$/),
  ]);
  expect(JSON.parse(read(path)).html).toBe(article("item 2"));
  expect((await space.command(["export", "test", "-f", "json", "-o", "-"])).json()).toHaveLength(3);
});

test("an export that cannot be written says why and leaves nothing", async () => {
  const { space, save } = await crawled(articleSite(1));
  space.write("out/taken", "a file");
  await expect(save({ format: "csv", output: "out/taken/items.csv" })).rejects.toMatchObject({
    code: "write_failed",
    message: expect.stringContaining("out/taken/items.csv: cannot be written"),
  });
  expect(readdirSync(join(space.folder, "out"))).toEqual(["taken"]);
});

test("KEEP_HTML off keeps no page, unless the HTML is asked for", async () => {
  const { site, space } = await crawled(articleSite(1), { KEEP_HTML: false });
  expect(await space.items("test", { includeHtml: true })).toMatchObject([{ html: null }]);
  await space.command([
    "crawl",
    "test",
    "--save-html",
    "--scrapy-args",
    "-s DELTAFETCH_ENABLED=False -s USER_AGENT='a b'",
  ]);
  expect(await space.items("test", { includeHtml: true })).toMatchObject([{ html: article("item 0") }]);
  expect(site.requests.at(-1).headers["user-agent"]).toBe("a b");
});
