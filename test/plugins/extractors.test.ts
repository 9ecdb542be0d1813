import { describe, expect, test } from "vitest";
import { evaluate, extractPage } from "../../src/app/index.ts";
import { article, links, serve } from "../helpers/server.ts";
import { pathsOf, spiderFor } from "../helpers/workspace.ts";
import { NOTICE_TEXT, notice, SHORT_LIMIT, withPlugin } from "./helpers.ts";

const url = "https://example.com/a/1";

async function extractWith(extractor, html = notice("Pier closed"), input = {}) {
  const space = await withPlugin({ extractors: { notice: extractor } });
  return space.run(extractPage, { html, url, order: ["notice", "learned"], ...input });
}

test("an extractor's name is the source, and the page supplies what it leaves out", async () => {
  const { article, attempts } = await extractWith(({ $ }) => ({ title: $("h1").text(), content: $(".notice").text() }));
  expect(article).toMatchObject({
    title: "Pier closed",
    content: NOTICE_TEXT,
    markdown: NOTICE_TEXT,
    author: "Ines Marlow",
    source: "notice",
    metadata: { language: "en", provenance: { title: "plugin", author: "meta" } },
  });
  expect(attempts).toMatchObject([{ extractor: "notice", outcome: "accepted" }]);
});

test("`html` becomes text and Markdown, and `content` stays text", async () => {
  const html = `<h2>Piles</h2><p>${NOTICE_TEXT}</p><ul><li><a href="/map">Map</a></li></ul>`;
  const marked = await extractWith(() => ({ html, author: " Tomas\nEide ", published_date: "2 March 2026" }));
  expect(marked.article).toMatchObject({
    content: `Piles\n\n${NOTICE_TEXT}\n\nMap`,
    markdown: `## Piles\n\n${NOTICE_TEXT}\n\n- [Map](https://example.com/map)`,
    author: "Tomas Eide",
    published_date: "2026-03-02",
  });
  const content = `${NOTICE_TEXT}\n\n<script>alert(1)</script>`;
  const plain = await extractWith(() => ({ content, html: null, published_date: new Date("2026-03-02T07:30:00Z") }));
  expect(plain.article).toMatchObject({ content, published_date: expect.stringMatching(/^2026-03-02T07:30:00/) });
  expect(plain.article.clean_html).toContain("&lt;script&gt;");
});

test.each([
  ["nothing", () => undefined, "no_content"],
  ["a blank text", () => ({ title: "Pier closed", content: " " }), "no_content"],
  ["too little", () => ({ content: "Closed." }), "too_short"],
])("after %s, the next extractor is tried", async (_name, extractor, reason) => {
  const { article: found, attempts } = await extractWith(extractor, article("tides"));
  expect([found.source, attempts[0]]).toMatchObject(["learned", { outcome: "rejected", reason }]);
});

test("`$` is cheerio as people know it", async () => {
  const html = notice(
    "Café",
    '<table><tr><td>1</td><td class="b">é &amp; <b>2</b></td></tr></table><input type="radio" checked>',
  );
  let seen: unknown;
  await extractWith(({ $, url, html: source }) => {
    seen = {
      url,
      source,
      text: $("tbody > tr td:nth-child(2)").text(),
      inner: $("td:has(b):contains(é)").html(),
      outer: $("b").prop("outerHTML"),
      properties: [
        $("nav a").prop("href"),
        $("nav a").attr("href"),
        $("h1").prop("tagName"),
        $("input").is(":checked"),
      ],
      walked: $("b").closest("td").prev().text(),
      extracted: $.extract({ cells: ["td"] }),
      changed: $(".b").append("<i>3</i>").addClass("c").find("b").replaceWith("<u>4</u>").end().prop("outerHTML"),
    };
  }, html);
  expect(seen).toEqual({
    url,
    source: html,
    text: "é & 2",
    inner: "é &amp; <b>2</b>",
    outer: "<b>2</b>",
    properties: ["https://example.com/a/menu", "/a/menu", "H1", true],
    walked: "1",
    extracted: { cells: ["1", "é & 2"] },
    changed: '<td class="b c">é &amp; <u>4</u><i>3</i></td>',
  });
});

test("what an extractor changes through `$`, no other extractor, field or metadata sees", async () => {
  const left = [];
  const wrecker = ({ $ }) => {
    $("nav, .notice").remove();
    $("h1").text("Wrecked");
    $("meta")[0].attribs.content = "Somebody Else";
    left.push($("body").text().trim());
  };
  const space = await withPlugin({ extractors: { wrecker, notice: ({ $ }) => ({ content: $(".notice").text() }) } });
  const settings = { FIELDS: { menu: { css: "nav a::text" }, heading: { css: "h1::text" } } };
  const { article } = await space.run(extractPage, { html: notice("Pier"), order: ["wrecker", "notice"], settings });
  expect(left).toEqual(["Wrecked"]);
  expect(article).toMatchObject({
    content: NOTICE_TEXT,
    author: "Ines Marlow",
    metadata: { menu: "Menu", heading: "Pier" },
  });
});

test.each([
  [() => null.length, "threw TypeError: Cannot read properties of null (reading 'length')"],
  [() => "text", "gave text, not { title, content }"],
  [({ $ }) => ({ content: $("h1") }), 'gave an object of class LoadedCheerio as "content", not text'],
  [() => ({ contents: NOTICE_TEXT }), 'gave the unknown key "contents". Did you mean "content"?'],
  [() => Promise.reject(new Error("late")), "gave a promise, but it must not be async. Do what has to wait in onItem"],
])("a faulty extractor is named, and no later one covers for it: %#", async (extractor, what) => {
  const message = `plugin "ports": extractor "notice" ${what}`;
  expect(await extractWith(extractor, article("tides"))).toEqual({
    article: null,
    record: null,
    attempts: [{ extractor: "notice", outcome: "failed", reason: "plugin_error", message }],
  });
});

test("a processor gets its options, stands among the built-in ones, and is not called for null", async () => {
  const shout = (value, { marks = 1 }) => String(value).toUpperCase() + "!".repeat(marks);
  const space = await withPlugin({ processors: { shout, lookUp: () => new Map() } });
  const extractFields = (FIELDS) => space.run(extractPage, { html: article("tides"), settings: { FIELDS } });
  const { article: found } = await extractFields({
    loud: {
      css: "nav a::text",
      processors: [
        { type: "Shout", marks: 2 },
        { type: "replace", old: " ", new: "-" },
      ],
    },
    absent: { css: "aside", processors: ["shout"] },
  });
  expect(found.metadata).toMatchObject({ loud: "SITE-MENU!!", absent: null });
  const failed = await extractFields({ a: { css: "h1", processors: ["lookup"] } });
  const message = 'plugin "ports": processor "lookUp" gave an object of class Map, which cannot be stored';
  expect([failed.article, failed.attempts[0]]).toMatchObject([null, { reason: "plugin_error", message }]);
});

const MODULE = `import { isMainThread } from "node:worker_threads";
export default {
  extractors: {
    notice({ $, url }) {
      if ($("#throw").length > 0) throw new Error("no pier");
      if ($("#spin").length > 0) for (;;);
      return { title: $("h1").text(), content: $(".notice").text() };
    },
  },
  processors: {
    place(value) {
      if (value === "Pier spins") for (;;);
      return isMainThread ? "main" : "thread";
    },
  },
};`;
const SETTINGS = {
  EXTRACTOR_ORDER: ["notice", "text"],
  FIELDS: { place: { css: "h1::text", processors: ["place"] } },
};

describe.each([
  { mayBlock: true, place: expect.stringMatching(/^(?:main|thread)$/) },
  { mayBlock: false, place: "thread" },
])("in a runtime with mayBlock $mayBlock", ({ mayBlock, place }) => {
  test("a plugin that throws or spins fails that page alone, whose links are still followed", async () => {
    const site = await serve({
      "/": links("/a/fine", "/a/throws", "/a/spins", "/a/spins-later"),
      "/a/fine": notice("Pier closed"),
      "/a/throws": notice("Pier closed", '<a id="throw" href="/a/behind">On</a>'),
      "/a/behind": notice("Pier open"),
      "/a/spins": notice("Pier closed", '<p id="spin">'),
      "/a/spins-later": notice("Pier spins"),
    });
    const space = await withPlugin(MODULE, { mayBlock, env: SHORT_LIMIT });
    expect(await space.crawl(spiderFor(site, SETTINGS))).toMatchObject({ items: 2, sources: { notice: 2 } });
    const items = await space.items();
    expect(pathsOf(items)).toEqual(["/a/behind", "/a/fine"]);
    expect(items.map(({ metadata }) => metadata.place)).toEqual([place, place]);
    const records = ["/a/throws", "/a/spins", "/a/spins-later"].map((path) => space.record(site.url + path));
    expect(records.map(({ outcome, reason, message }) => [outcome, reason, message])).toEqual([
      [
        "failed",
        "plugin_error",
        expect.stringMatching(/^plugin "ports": extractor "notice" threw Error: no pier \(ports\.mjs:\d+\)$/),
      ],
      ["failed", "plugin_error", 'plugin "ports": extractor "notice" was still running after 3 s'],
      ["failed", "plugin_error", 'plugin "ports": processor "place" was still running after 3 s'],
    ]);
  });

  test("`extract` and `eval` use the plugin", async () => {
    const space = await withPlugin(MODULE, { mayBlock });
    const { article } = await space.run(extractPage, { html: notice("Pier closed"), settings: SETTINGS });
    expect(article).toMatchObject({ source: "notice", metadata: { place } });
    space.write("pages/pier.html", notice("Pier closed"));
    space.write("pages/pier.txt", NOTICE_TEXT);
    const { results } = await space.run(evaluate, { folder: "pages", extractors: ["notice"] });
    expect(results).toMatchObject([{ name: "notice", f1: 1 }]);
  });
});

test("a plugin that is an object works in a runtime that may not block, in the main thread", async () => {
  const site = await serve({ "/": links("/a/1"), "/a/1": notice("Pier closed") });
  const seen = [];
  const extractor = ({ $, url }) => {
    seen.push(new URL(url).pathname);
    return { content: $(".notice").text() };
  };
  const space = await withPlugin({ extractors: { notice: extractor } }, { mayBlock: false });
  expect(await space.crawl(spiderFor(site, { EXTRACTOR_ORDER: ["notice"] }))).toMatchObject({ sources: { notice: 1 } });
  expect(seen).toContain("/a/1");
});

test("a failure on an article's later page fails the article, rather than storing a part of it", async () => {
  const site = await serve({
    "/": links("/a/1"),
    "/a/1": notice("Pier closed", '<a rel="next" href="/more">Next</a>'),
    "/more": notice("Pier closed", '<p id="throw">'),
  });
  const space = await withPlugin(MODULE);
  await space.crawl(spiderFor(site, { ...SETTINGS, NEXT_PAGE_SELECTOR: "a[rel=next]" }));
  expect(space.record(`${site.url}/a/1`)).toMatchObject({ outcome: "failed", reason: "plugin_error" });
});
