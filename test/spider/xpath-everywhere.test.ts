import { expect, test } from "vitest";
import { buildSpider } from "../../src/spider/spider.ts";
import { article, links, prose, serve } from "../helpers/server.ts";
import { pathsOf, spiderFor, workspace } from "../helpers/workspace.ts";

test("rules and settings take XPath", async () => {
  const site = await serve({
    "/": `<main>${links("/a/tides")}</main>${links("/a/outside")}`,
    "/a/tides": article("tides", { after: '<a href="/a/tides/2">Onward</a>' }).replace("<p>", "<p>Buy soap.</p><p>"),
    "/a/tides/2": article("buoys"),
  });
  const space = workspace();
  const settings = {
    EXTRACTOR_ORDER: ["custom"],
    CUSTOM_SELECTORS: { title: 'xpath:substring-after(//h1, "on ")', content: "//article" },
    REMOVE_SELECTORS: ['//p[contains(., "soap")]'],
    NEXT_PAGE_SELECTOR: '//a[. = "Onward"]/@href',
    FIELDS: { menu: { css: "(//nav/a)[1]/text()" } },
  };
  const rules = [{ allow: ["/a/"], restrict_css: ["./body/main"], callback: "parse_article" }];
  await space.crawl(spiderFor(site, settings, { rules }));
  const items = await space.items();
  expect(items).toMatchObject([{ title: "tides", source: "custom", metadata: { menu: "Site menu" } }]);
  expect(items[0].content).toContain(prose("buoys")[0]);
  expect(items[0].content).not.toContain("soap");
});

test("iterate and lists take XPath", async () => {
  const site = await serve({
    "/": links("/list"),
    "/list": '<h2>Ferries</h2><table><tr><td><a href="/boat/1">Tern</a></table>',
    "/boat/1": "<dl><dt>Seats<dd>40<dt>Cars<dd>6</dl>",
  });
  const pair = {
    name: { css: "./text()" },
    count: { css: "xpath:following-sibling::dd/text()", processors: ["number"] },
  };
  const callbacks = {
    listing: {
      iterate: { selector: "//table/tr", follow: { url: { css: ".//a/@href" }, callback: "boat" } },
      extract: { kind: { xpath: "preceding::h2[1]/text()" } },
    },
    boat: { extract: { facts: { type: "nested_list", selector: "//dt", extract: pair } } },
  };
  const space = workspace();
  await space.crawl(spiderFor(site, {}, { rules: [{ allow: ["/list"], callback: "listing" }], callbacks }));
  const facts = [
    { name: "Seats", count: 40 },
    { name: "Cars", count: 6 },
  ];
  expect(await space.items()).toMatchObject([{ metadata: { kind: "Ferries", facts } }]);
});

test("the browser waits for and clicks XPath, with has-class and without a tbody", async () => {
  const button = `<table><tr><td><button class="big more">More >></button></table>`;
  const site = await serve({
    "/": links("/a/1"),
    "/a/1": article("locks", { after: button }).replace(
      "</body>",
      `<script>document.querySelector("button").onclick = ({ target }) => {
        document.querySelector("article").innerHTML += "<p>${prose("weirs")[0]}</p>"; target.remove(); }</script>`,
    ),
  });
  const settings = {
    EXTRACTOR_ORDER: ["playwright", "learned"],
    PLAYWRIGHT_WAIT_SELECTOR: "./body/article | //ul",
    PLAYWRIGHT_WAIT_TIMEOUT: 10,
    PLAYWRIGHT_CLICK: `//table/tr/td/button[has-class("more", 'big')][. = "More >>"]`,
    SCROLL_DELAY: 0,
  };
  const space = workspace();
  await space.crawl(spiderFor(site, settings, { start_urls: [`${site.url}/a/1`] }));
  const items = await space.items();
  expect(pathsOf(items)).toEqual(["/a/1"]);
  expect(items[0].content).toContain(prose("weirs")[0]);
});

test("analyze --test takes XPath", async () => {
  const space = workspace();
  const file = space.write("page.html", article("tides"));
  expect((await space.command(["analyze", file, "--test", "//article/p"])).stdout).toContain("//article/p: 3 matches");
});

const warningsOf = (cell) =>
  buildSpider({ callbacks: { row: { rows: { selector: "//tr" }, extract: { cell } } } }).warnings.map(
    ({ problem, fix }) => `${problem}. ${fix}`,
  );

test.each([
  [{ xpath: "//td/text()" }, "Write .//td/text() to search the row, or /html//td/text() if you mean the page"],
  [{ css: "xpath:normalize-space(//td)" }, "Write normalize-space(.//td) to search the row"],
  [{ css: "td/a" }, "it is read as CSS, and so matches nothing. Write ./td/a for XPath"],
  [{ css: "h2", processors: ["number"] }, "number gets the element's HTML, not its text"],
])("%j in a row gets a warning", (cell, warning) => {
  expect(warningsOf(cell)).toEqual([expect.stringContaining(warning)]);
});

test.each([
  { xpath: ".//td[. = //h1]/text()" },
  { xpath: "/html//h1/text()" },
  { xpath: 'concat("(//", td)' },
  { css: "h2", to_text: true, processors: ["number"] },
])("%j in a row gets none", (cell) => {
  expect(warningsOf(cell)).toEqual([]);
});
