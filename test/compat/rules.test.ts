import { expect, test } from "vitest";
import { importSpider, listSpiders } from "../../src/app/index.ts";
import { article, links, serve } from "../helpers/server.ts";
import { crawlFile, importProblems } from "../helpers/spider-run.ts";
import { workspace } from "../helpers/workspace.ts";

const anyArticle = (request, response) =>
  response.writeHead(200, { "content-type": "text/html" }).end(article(request.url));

test("a file with every key is imported, and listed with its source URL", async () => {
  const space = workspace();
  const file = {
    name: "paper",
    source_url: "https://example.com/about",
    start_urls: ["https://example.com/"],
    allowed_domains: ["example.com"],
    rules: [{ callback: "parse_it" }],
    sections: [{ match: ["/b/"] }],
    callbacks: { parse_it: { extract: { title: { css: "h1" } } } },
    settings: { DOWNLOAD_DELAY: "2", ROBOTSTXT_OBEY: "True" },
  };
  const imported = await space.command(["spiders", "import", "-", "--project", "news"], {
    input: `\ufeff${JSON.stringify(file, null, "\t").replaceAll("\n", "\r\n")}`,
  });
  expect(imported.stdout).toMatch(
    /"paper" created in project "news".*domains: example.com.*1 start URL, 2 rules, 1 callback/s,
  );
  expect(await space.run(listSpiders)).toMatchObject([
    { name: "paper", project: "news", active: true, source_url: file.source_url },
  ]);
});

test("each bad key is refused by its path", async () => {
  const problems = await importProblems({
    name: "no spaces",
    source_url: "ftp://example.com/",
    start_urls: ["example.com"],
    allowed_domains: ["https://example.com/"],
    rules: [{ allow: ["("], deny: [" "], priority: 1001 }],
    sections: [{ extract: { price: "auto" } }],
    callbacks: { empty: { extract: {} } },
    settings: { CONCURRENT_REQUESTS: 0, DOWNLOAD_DELAY: 61 },
    extra: 1,
  });
  expect(Object.keys(problems).sort()).toEqual([
    "allowed_domains[0]",
    "callbacks.empty.extract",
    "extra",
    "name",
    "rules[0].allow[0]",
    "rules[0].deny[0]",
    "rules[0].priority",
    "sections[0].extract.price",
    "settings.CONCURRENT_REQUESTS",
    "settings.DOWNLOAD_DELAY",
    "source_url",
    "start_urls[0]",
  ]);
  expect(problems["start_urls[0]"]).toContain('Write "https://example.com"');
});

test("what only the whole file shows is refused too", async () => {
  const mixed = { extract: { title: "auto", price: { css: "b" } } };
  const problems = await importProblems({
    start_urls: [],
    rules: [{ callback: "parse_prodcut" }],
    sections: [mixed, mixed],
    callbacks: { parse: { extract: { a: { css: "a" } } } },
  });
  expect(Object.keys(problems).sort()).toEqual([
    "callbacks.parse",
    "rules[0].callback",
    "sections[1].extract",
    "start_urls",
  ]);
});

test.each([
  ["bad.json", '{\n  "rules": [],\n}', "line 2, column 14"],
  ["bad.yaml", "rules:\n  - allow: [a]\n   callback: parse_article\n", "line 3, column"],
])("%s is refused with its line and column", async (file, text, place) => {
  const space = workspace();
  await expect(space.run(importSpider, { spider: space.write(file, text) })).rejects.toMatchObject({
    code: "config",
    message: expect.stringContaining(place),
  });
});

test("every key of a rule has its effect", async () => {
  const site = await serve({
    "/": `<div class="top">${links("/css/1")}</div><p id="side"><a href="/xpath/1">x</a></p>${links("/css/outside", "/a/1", "/a/draft", "/a/first", "/hub", "/end", "http://127.0.0.2/a/9")}<link href="/tagged">`,
    "/hub": links("/a/2"),
    "/end": links("/a/unreached"),
    "*": anyArticle,
  });
  const callback = "parse_article";
  const { paths, rows } = await crawlFile({
    start_urls: [site.url],
    allowed_domains: ["127.0.0.1"],
    rules: [
      { allow: ["/a/"], deny: ["draft"], callback },
      { allow: ["/css/", "/xpath/"], restrict_css: [".top"], restrict_xpaths: ["//p[@id='side']"], callback },
      { allow: ["/tagged"], tags: ["link"], callback },
      { allow: ["/hub"], callback: null },
      { allow: ["/end"], follow: false },
      { allow: ["first"], priority: 9, callback: "parse_first" },
    ],
    callbacks: { parse_first: { extract: { title: { css: "h1::text" } } } },
  });
  expect(paths).toEqual(["/a/1", "/a/2", "/a/first", "/css/1", "/tagged", "/xpath/1"]);
  expect(rows.filter((row) => row.callback)).toMatchObject([{ callback: "parse_first", title: "Report on /a/first" }]);
  expect(site.hits("/end")).toBe(1);
});

test("each form of a section's extract becomes its rule", async () => {
  const site = await serve({
    "/": links("/hub"),
    "/hub": links("/auto/1", "/own/1", "/mixed/1", "/auto/denied"),
    "*": anyArticle,
  });
  const { rows } = await crawlFile({
    start_urls: [site.url],
    sections: [
      { match: ["/hub"] },
      { match: ["/auto/"], deny: ["denied"], extract: "auto" },
      { match: ["/own/"], extract: { heading: { css: "h1::text" } } },
      { match: ["/mixed/"], extract: { title: "auto", content: "auto", menu: { css: "nav a::text" } } },
    ],
  });
  expect(rows).toMatchObject([
    { title: "Report on /auto/1", source: "learned" },
    { title: "Report on /mixed/1", source: "learned", menu: "Site menu" },
    { callback: "parse_section_3", heading: "Report on /own/1", source: "custom" },
  ]);
});
