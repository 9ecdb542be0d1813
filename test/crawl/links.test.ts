import { expect, test } from "vitest";
import { writeSpider } from "../../src/app/index.ts";
import { readSitemap } from "../../src/extract/sitemap.ts";
import { linkUrl } from "../../src/html/link-url.ts";
import { article, links, reply, serve } from "../helpers/server.ts";
import { pathsOf, spiderFor, workspace } from "../helpers/workspace.ts";

const latin1 = (markup) =>
  reply(200, { "content-type": "text/html; charset=iso-8859-1" }, Buffer.from(markup, "latin1"));

test.each([
  ["windows-1252", "/año?q=año#ñ", "/a%C3%B1o?q=a%F1o#%C3%B1"],
  ["windows-1252", " ?q=a\nñ o&r=%F1 ", "/?q=a%F1%20o&r=%F1"],
  ["windows-1252", "?q=я", "/?q=%26%231103%3B"],
  ["windows-1252", "#top?ñ", "/#top?%C3%B1"],
  ["Shift_JIS", "?q=日本", "/?q=%93%FA%96{"],
  ["UTF-8", "?q=ñ", "/?q=%C3%B1"],
  ["UTF-16LE", "?q=ñ", "/?q=%C3%B1"],
])("on a page in %s, the link %j leads to %s", (encoding, reference, path) => {
  expect(linkUrl(reference, "http://site.test/", encoding).href).toBe(`http://site.test${path}`);
});

test("queries are sent in the page's encoding, and those that differ in one such byte are two pages", async () => {
  const site = await serve({
    "/": latin1(links("/a/?q=año", "/a/?q=a&ntilde;o", "/a/?q=a%f1o", "/a/?q=aéo")),
    "/a/?q=a%F1o": article("years"),
    "/a/?q=a%E9o": article("accents"),
  });
  const { items } = await workspace().crawl(spiderFor(site));
  expect(
    site
      .pages()
      .map(({ url }) => url)
      .sort(),
  ).toEqual(["/", "/a/?q=a%E9o", "/a/?q=a%F1o"]);
  expect(items).toBe(2);
});

test("a listing's rows are followed in the page's encoding too", async () => {
  const site = await serve({ "/": latin1(links("/a/?q=año")), "/a/?q=a%F1o": article("years") });
  const iterate = { selector: "li", follow: { url: { css: "a::attr(href)" }, callback: "parse_article" } };
  const spider = spiderFor(
    site,
    {},
    { rules: [{ allow: ["/$"], callback: "rows" }], callbacks: { rows: { iterate } } },
  );
  expect((await workspace().crawl(spider)).items).toBe(1);
});

test("links in a template do not count, unless it is a shadow root", async () => {
  const patterns = `<template><div>${links("/a/{{id}}", "/{{name}}.pdf")}</div></template>`;
  const site = await serve({
    "/": `${links("/a/1")}${patterns}<div><template shadowrootmode="open">${links("/a/2")}</template></div>`,
    "/a/1": article("one", { after: patterns }),
    "/a/2": article("two"),
  });
  const space = workspace();
  await space.crawl(spiderFor(site, { PDF_MODE: "links_only" }));
  expect(pathsOf(await space.items())).toEqual(["/a/1", "/a/2"]);
  expect(site.pages()).toHaveLength(3);
});

const TOPICS = ["bridges", "canals", "ferries", "harbours", "locks", "tunnels"];
const STORIES = TOPICS.map((topic) => `/a/report-on-${topic}.html`);
const framedSite = () =>
  serve({
    "/": `<html><head><title>Town news</title></head><frameset cols="20%,*"><frame src="menu.html">
<frameset rows="*,10%"><frame src="welcome.html"><frame src="banner.html"></frameset></frameset></html>`,
    "/menu.html": links(...STORIES),
    "/welcome.html": '<p>Welcome</p><iframe src="/embedded.html"></iframe>',
    "/banner.html": "<p>Since 1998</p>",
    ...Object.fromEntries(STORIES.map((path, index) => [path, article(TOPICS[index])])),
  });

test("a frameset's frames are read for their links, unless a rule denies them", async () => {
  const site = await framedSite();
  const space = workspace();
  await space.crawl(
    spiderFor(site, {}, { rules: [{ allow: ["/a/", "banner"], deny: ["banner"], callback: "parse_article" }] }),
  );
  expect(pathsOf(await space.items())).toEqual(STORIES);
  expect(["/welcome.html", "/banner.html", "/embedded.html"].map(site.hits)).toEqual([1, 0, 0]);
});

test("new finds the articles behind a frameset", async () => {
  const site = await framedSite();
  const space = workspace();
  const settings = { AUTOTHROTTLE_ENABLED: false, DOWNLOAD_DELAY: 0 };
  const { text } = await space.run(writeSpider, { url: `${site.url}/`, name: "test", requests: 30, settings });
  await space.crawl(space.write("test.yaml", text));
  expect(pathsOf(await space.items())).toEqual(STORIES);
});

test("xml:base counts on a feed, an entry and a link, each relative to the one outside it", () => {
  const entry = (attributes, link) => `<entry ${attributes}><id>urn:x</id><title>A title</title>${link}</entry>`;
  const feed = `<feed xmlns="http://www.w3.org/2005/Atom" xml:base="../blog/"><title>News</title>
${entry("", '<link href="one?a=1&amp;b=2"/>')}
${entry('xml:base="2026/"', "<link rel='alternate' href='two' />")}
${entry('xml:base="2026/"', '<link href="three" xml:base="may/"/>')}
${entry('xml:base="http://other.test/x/"', '<link href="four"></link>')}
${entry("", '<link href="five"/>')}</feed>`;
  const { entries } = readSitemap(Buffer.from(feed), null, "http://site.test/feeds/atom.xml");
  expect(entries.map(({ url }) => url)).toEqual([
    "http://site.test/blog/one?a=1&b=2",
    "http://site.test/blog/2026/two",
    "http://site.test/blog/2026/may/three",
    "http://other.test/x/four",
    "http://site.test/blog/five",
  ]);
});
