// From a reply to its document, without a server.
import fc from "fast-check";
import { expect, test } from "vitest";
import { DOCUMENT_FORMATS, DOCUMENT_SETTINGS } from "../../src/extract/document/document.ts";
import { readDocument } from "../../src/extract/document/read-document.ts";
import { SiteMap } from "../../src/extract/document/site-map.ts";
import { Page } from "../../src/html/page.ts";
import { buildSpider } from "../../src/spider/spider.ts";
import { article, links, prose } from "../helpers/server.ts";

const { settings } = buildSpider({}, { settings: DOCUMENT_SETTINGS });
const PLAIN = { formats: ["markdown"], attributes: [], onlyMainContent: true, includeTags: [], excludeTags: [] };
const MENU = '<nav><a href="/">Home</a> <a href="/about">About us</a></nav>';
const SHELL = '<!doctype html><title>App</title><div id="root"></div><script src="/app.js"></script>';
const BOT_CHECK = `<title>Just a moment...</title><h1>Checking your browser before accessing the site</h1>
<p>Please verify you are a human. Enable JavaScript and cookies to continue.</p><script src="/check.js"></script>`;

function step(body, options = {}, { type = "text/html", status = 200, url = "http://site.test/news/a", ...job } = {}) {
  const reply = { url, status, headers: { "content-type": type }, body: Buffer.from(body) };
  return readDocument({ reply, wantsBrowser: false, options: { ...PLAIN, ...options }, ...job }, settings);
}
const read = (...args) => step(...args).content;
const codesOf = ({ warnings }) => warnings.map(({ code }) => code);

test("an article gives its headline and its text, and the whole page gives its menu too", () => {
  const main = read(article("ferries"), { formats: ["markdown", "html"] });
  expect(main.markdown).toBe(["# Report on ferries", ...prose("ferries")].join("\n\n"));
  expect(main.html).toMatch(/^<h1>Report on ferries<\/h1><p>The committee/);
  expect(main.warnings).toEqual([]);
  const whole = read(article("ferries"), { onlyMainContent: false });
  expect(whole.markdown).toContain("Site menu");
  expect(whole.metadata).toEqual(main.metadata);
});

test("a listing keeps every entry, and takes no teaser's date for its own", () => {
  const topics = ["ferries", "bridges", "schools", "markets"];
  const teaser = (topic) =>
    `<h2><a href="/${topic}">News of ${topic}</a></h2><time datetime="2024-03-05">5 March 2024</time><p>${prose(topic)[0]}</p>`;
  const { markdown, metadata } = read(
    `<title>News</title>${MENU}<main><h1>News</h1>${topics.map(teaser).join("")}</main>`,
  );
  for (const topic of topics) expect(markdown).toContain(`## [News of ${topic}](http://site.test/${topic})`);
  expect(markdown).not.toContain("About us");
  expect(metadata.published_date).toBeNull();
});

test.each([
  ["a short page", `${MENU}<h1>Closed</h1><p>Back on Monday.</p>`, "# Closed\n\nBack on Monday."],
  ["a bare list of links", links("/x"), "- [Link to /x](http://site.test/x)"],
  ["a page that is only a menu", MENU, "[Home](http://site.test/) [About us](http://site.test/about)"],
])("%s is still a document", (_what, html, markdown) => {
  expect(read(html)).toMatchObject({ markdown, warnings: [] });
});

test("a list of links within the text is kept, and the menus around it are not", () => {
  const topics = ["/select", "/insert", "/update", "/delete", "/create", "/drop"];
  const { markdown } = read(
    MENU + article("ferries", { after: links("/legal") }).replace("</p>", `</p>${links(...topics)}`),
  );
  expect(markdown.match(/(?<=site\.test)\/\w*/g)).toEqual(topics);
});

test("a table of figures has no language", () => {
  const rows = Array.from({ length: 20 }, (_, at) => `<tr><td>3.${at % 9}.1<td>2.${at % 7}.0`);
  expect(read(`<table>${rows.join("")}</table>`).metadata.language).toBeNull();
});

test("a warning tells of text that was left out", () => {
  const comment = (topic) => `<div class="comment"><p>${prose(topic).join(" ")}</p></div>`;
  const comments = `<section id="comments"><h2>3 comments</h2>${["cats", "dogs", "owls"].map(comment).join("")}</section>`;
  const content = read(article("ferries").replace("</article>", `</article>${comments}`));
  expect(content.markdown).not.toContain("owls");
  expect(content.warnings).toEqual([{ code: "left_out", message: expect.stringMatching(/\d\d% of the text/) }]);
});

test("includeTags gives exactly its elements, once each, without excludeTags", () => {
  const html = `${MENU}<div class="a"><p>One <a href="1">link</a></p><p class="a">Two</p><p class="ad">Buy</p></div><b>Three</b><b>Four</b>`;
  const content = read(html, { includeTags: ["b", ".a"], excludeTags: [".ad"], formats: ["markdown", "links"] });
  expect(content.markdown).toBe("One [link](http://site.test/news/1)\n\nTwo\n\n**Three**\n\n**Four**");
  expect(content.links).toEqual([{ url: "http://site.test/news/1", text: "link" }]);
  expect(codesOf(read(html, { includeTags: [".none"] }))).toEqual(["no_match"]);
});

test("a selector with tables nested deep in :is() is still compiled, and finds its row", () => {
  const rows = Array(5).fill(".a > tr").join(" ");
  const nested = Array(8)
    .fill(rows)
    .reduce((inner, outer) => `${outer}:is(${inner})`);
  const html = "<table><tr><td>One</td></tr></table><p>Two";
  expect(read(html, { includeTags: [nested, "td:is(table > tr > td)"] }).markdown).toBe("One");
});

test("the whole page's html keeps its markup, with absolute addresses and without scripts", () => {
  const html = `<title>T</title><p class="x">a &amp; <a href="../b">b</a><script>1</script><style>p{}</style><noscript>no</noscript>
<img src="data:image/png;base64,AA" srcset="s,1.png 1x, /l.png 2x"><a href="mailto:a@site.test">m</a>`;
  expect(read(html, { formats: ["html"], onlyMainContent: false }, { rendering: {} }).html).toBe(
    `<body><p class="x">a &amp; <a href="http://site.test/b">b</a>
<img src="" srcset="http://site.test/news/s,1.png 1x, http://site.test/l.png 2x"><a href="mailto:a@site.test">m</a></p></body>`,
  );
});

test("links, images and attributes", () => {
  const html = `<base href="/b/"><a href="#top">t</a><a href="x" data-id="7"></a><a href="x">X</a><a href="javascript:go()">j</a>
<template><a href="{{id}}">i</a></template><img data-src="real.png" src="data:image/gif;base64,AA">`;
  const attributes = ["id", "constructor"].map((attribute) => ({ selector: "a", attribute }));
  expect(read(html, { formats: ["links", "images"], attributes })).toMatchObject({
    links: [{ url: "http://site.test/b/x", text: "X" }],
    images: ["http://site.test/b/real.png"],
    attributes: [{ values: ["7"] }, { values: [] }],
  });
});

test.each([
  ["text/plain", "# Notes\n\n*as* written", "# Notes\n\n*as* written"],
  ["text/markdown", "<p align=center>Logo</p>\n\n# Tool", "<p align=center>Logo</p>\n\n# Tool"],
  ["application/json", '{"a": "```"}\n', '````json\n{"a": "```"}\n````'],
  ["application/rss+xml", "<rss/>", "```xml\n<rss/>\n```"],
])("%s is given as it is", (type, body, markdown) => {
  expect(read(body, { formats: ["markdown", "raw_html"] }, { type })).toMatchObject({ markdown, raw_html: body });
});

test("a page that declares no charset is read as Latin-1 only if it is not UTF-8", () => {
  expect(read(Buffer.from("<p>Grüße aus Köln", "latin1")).markdown).toBe("Grüße aus Köln");
  expect(read(Buffer.concat([Buffer.from("<p>Grüße aus Köln "), Buffer.of(0xc3)])).markdown).toBe(
    "Grüße aus Köln \ufffd",
  );
});

test.each([
  ["a shell", SHELL, {}, {}, "render"],
  [
    "a shell with a menu and a footer",
    `${MENU}<main></main><footer>${prose("x")[0]}</footer><script src=a></script>`,
    {},
    {},
    "render",
  ],
  ["an article with scripts", `${article("x")}<script src=a></script>`, {}, {}, "done"],
  [
    "one that lacks the wanted element",
    `${article("x")}<script src=a></script>`,
    { includeTags: [".price"] },
    {},
    "render",
  ],
  [
    "one whose URL names a route",
    `${article("x")}<script src=a></script>`,
    {},
    { url: "http://site.test/#/guide" },
    "render",
  ],
  ["a short page without scripts", "<p>Closed", {}, {}, "done"],
  ["an error page", SHELL, {}, { status: 404 }, "done"],
  ["a bot check, even on demand", BOT_CHECK, {}, { wantsBrowser: true }, "done"],
])("%s: whether it is rendered", (_what, html, options, job, next) => {
  expect(step(html, options, job).next).toBe(next);
});

test("a page's refresh is a redirect, but not an error page's", () => {
  const html = '<meta http-equiv="refresh" content="3; url=/"><p>One moment.';
  expect(step(html)).toEqual({ next: "redirect", url: "http://site.test/" });
  expect(codesOf(read(html, {}, { status: 404 }))).toEqual(["http_status"]);
});

test("a wall is given with a warning", () => {
  const content = read(BOT_CHECK);
  expect(codesOf(content)).toEqual(["bot_check"]);
  expect(content.markdown).toContain("verify you are a human");
});

test("a failed rendering fails an empty shell, and is a warning on a page that has text", () => {
  const rendering = { failure: { code: "no_browser", message: "no Chromium was found" } };
  expect(() => step(SHELL, {}, { rendering })).toThrow("no Chromium was found");
  expect(codesOf(read("<p>Closed until Monday.<script src=a></script>", {}, { rendering }))).toEqual(["no_browser"]);
});

test("any markup gives every format, and its html has no script and loses no text", () => {
  const pieces = [
    "<p>",
    "</p>",
    "<div class=a>",
    "</div>",
    "<table><tr><td>",
    "<script>x</script>",
    "<a href=x>",
    "<h1>",
    "<li>",
    "<svg>",
  ];
  const markup = fc.array(fc.constantFrom(...pieces, "word ", "&lt;script&gt;", "&amp;"), { maxLength: 30 });
  const textOf = (html) =>
    new Page(html).blocks
      .map(({ text }) => text)
      .join("")
      .replace(/[\s|]/g, "");
  fc.assert(
    fc.property(markup, (parts) => {
      const html = `<body>${parts.join("")}`;
      const content = read(html, { formats: DOCUMENT_FORMATS, onlyMainContent: false }, { rendering: {} });
      expect(Object.keys(content)).toEqual(expect.arrayContaining([...DOCUMENT_FORMATS]));
      expect(content.html).not.toContain("<script");
      expect(textOf(content.html)).toBe(textOf(html));
    }),
    { numRuns: 60 },
  );
});

test("a map keeps the most relevant links, however they arrive", () => {
  const batches = fc.array(fc.array(fc.nat(40)));
  const linkOf = (id) => ({ url: `u${id}`, key: `u${id}`, relevance: id % 4 });
  fc.assert(
    fc.property(batches, fc.integer({ min: 1, max: 10 }), (lists, limit) => {
      const map = new SiteMap(limit);
      for (const ids of lists) map.add({ links: ids.map(linkOf), hasOtherFolders: false });
      const all = [...new Set(lists.flat())].map(linkOf).sort((a, b) => b.relevance - a.relevance);
      expect(map.links).toEqual(all.slice(0, limit));
      expect(map.isOverLimit).toBe(all.length > limit);
    }),
  );
});
