import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "csv-parse/sync";
import { expect, test } from "vitest";
import { article, articleSite, prose, serve } from "../helpers/server.ts";
import { spiderFor, workspace } from "../helpers/workspace.ts";

async function crawled(routes = articleSite(7), settings = {}) {
  const site = await serve(routes);
  const space = workspace();
  await space.crawl(spiderFor(site, { CONCURRENT_REQUESTS: 1, ...settings }));
  return { site, space, read: (path) => readFileSync(join(space.folder, path), "utf8") };
}

test("crawl by a file's name in spiders/, then show", async () => {
  const site = await serve(articleSite(20));
  const space = workspace();
  space.write("spiders/spider.json", spiderFor(site, { EXTRACTOR_ORDER: ["trafilatura"] }, { name: "gazette" }));
  const crawl = await space.cli(["crawl", "spider", "--limit", "5", "-o", "out.jsonl"]);
  expect(crawl).toMatchObject({
    status: 0,
    stderr: "",
    stdout: expect.stringMatching(/stored +5.*\n +source: trafilatura +5/),
  });
  expect(readFileSync(join(space.folder, "out.jsonl"), "utf8").trim().split("\n")).toHaveLength(5);
  const [newest] = await space.items("gazette");
  const { stdout } = await space.cli(["show", "spider", "1"]);
  expect(stdout).toMatch(/^source: trafilatura$/m);
  expect(stdout).toContain(newest.content);
  expect(stdout).toContain(`fingerprint: ${newest.metadata.fingerprint}`);
});

test("show lists the newest five, filters in any letter case, and picks by place or id", async () => {
  const { space } = await crawled({ ...articleSite(7), "/a/2": article("ÉCOLES") });
  const titles = async (...args) =>
    [(await space.cli(["show", "test", ...args, "--json"])).json()]
      .flat()
      .map(({ title }) => title.slice("Report on ".length));
  const [list, byTitle, byText, second, byId, beyond] = await Promise.all([
    space.cli(["show", "test"]),
    titles("--title", "écoles"),
    titles("-t", "ABOUT ITEM 1", "--url", "/A/"),
    titles("2"),
    titles("--id", "1"),
    space.cli(["show", "test", "8"]),
  ]);
  expect(list.stdout.match(/^\d\. .*/gm)).toEqual(
    ["item 6", "item 5", "item 4", "item 3", "ÉCOLES"].map((topic, index) => `${index + 1}. Report on ${topic}`),
  );
  expect(list.stdout).not.toContain(prose("item 6")[1]);
  expect([byTitle, byText, second, byId]).toEqual([["ÉCOLES"], ["item 1"], ["item 5"], ["item 0"]]);
  expect(beyond).toMatchObject({ status: 1, stderr: expect.stringContaining("no item number 8") });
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
  const outputs = await Promise.all([[], ["1"], ["--json"]].map((args) => space.cli(["show", "test", ...args])));
  for (const { stdout } of outputs) expect(stdout.replaceAll("\n", "")).toMatch(/^\P{Cc}*Red \P{Cc}*$/u);
});

test("the three export formats hold the same rows", async () => {
  const { space, read } = await crawled({
    ...articleSite(3),
    "/a/1": article('"quotes", commas').replaceAll("Report on", "=1+1"),
  });
  await Promise.all(
    ["json", "jsonl", "csv"].map((format) => space.cli(["export", "test", "-f", format, "-o", `out/items.${format}`])),
  );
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
  const none = await space.cli(["export", "test", "-f", "csv", "--title", "absent"]);
  expect(none).toMatchObject({ status: 0, stdout: expect.stringContaining("No items") });
  expect(existsSync(join(space.dataDir, "default/test/exports"))).toBe(false);
  const { count, path } = (
    await space.cli(["export", "test", "-f", "JSONL", "-l", "1", "--include-html", "--json"])
  ).json();
  expect([count, path]).toEqual([
    1,
    expect.stringMatching(/^data\/default\/test\/exports\/export_\d{8}_\d{6}\.jsonl$/),
  ]);
  expect(JSON.parse(read(path)).html).toBe(article("item 2"));
  expect((await space.cli(["export", "test", "-f", "json", "-o", "-"])).json()).toHaveLength(3);
});

test("an export that cannot be written says why and leaves nothing", async () => {
  const { space } = await crawled(articleSite(1));
  space.write("out/taken", "a file");
  const result = await space.cli(["export", "test", "-f", "csv", "-o", "out/taken/items.csv"]);
  expect(result).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("out/taken/items.csv: cannot be written"),
  });
  expect(readdirSync(join(space.folder, "out"))).toEqual(["taken"]);
});

test("KEEP_HTML off keeps no page, unless the HTML is asked for", async () => {
  const { site, space } = await crawled(articleSite(1), { KEEP_HTML: false });
  expect(await space.items("test", { includeHtml: true })).toMatchObject([{ html: null }]);
  await space.cli(["crawl", "test", "--save-html", "--scrapy-args", "-s DELTAFETCH_ENABLED=False -s USER_AGENT='a b'"]);
  expect(await space.items("test", { includeHtml: true })).toMatchObject([{ html: article("item 0") }]);
  expect(site.requests.at(-1).headers["user-agent"]).toBe("a b");
});
