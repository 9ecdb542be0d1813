import { expect, test } from "vitest";
import { makeCopy, readCopy } from "../../src/app/index.ts";
import { snapshotOfCopy } from "../../src/app/upkeep/copies/held.ts";
import { elementNumbered, pageOfSnapshot } from "../../src/crawl/pages/numbered-elements.ts";
import { Page } from "../../src/html/page.ts";
import { collapse, textPieces } from "../../src/html/tree.ts";
import { apiIn } from "../helpers/api.ts";
import { storeSpider } from "../helpers/jobs.ts";
import { article, links, prose, redirect, reply, serve } from "../helpers/server.ts";
import { shareThreads } from "../helpers/shared-threads.ts";
import { fakeClock } from "../helpers/time.ts";
import { spiderFor, workspace } from "../helpers/workspace.ts";

shareThreads();

const css = (text) => reply(200, { "content-type": "text/css" }, text);
const png = (text) => reply(200, { "content-type": "image/png" }, text);
const base64 = (text) => Buffer.from(text).toString("base64");

/** The copy's reply, with the texts of each fate. */
async function marked(space, input) {
  const copy = await space.run(makeCopy, { spider: "test", marks: true, ...input });
  const { elements } = new Page((await space.run(readCopy, { copy: copy.id })).html);
  const textsOf = (test) => elements.filter(test).map((element) => collapse(textPieces(element).join(" ")));
  const withFate = (fate) =>
    textsOf(({ name, attribs }) => name === "scrapai-text" && attribs["data-scrapai-fate"] === fate).filter(Boolean);
  return {
    ...copy,
    codes: copy.notes.map(({ code }) => code),
    keptTexts: withFate("kept"),
    leftOut: [...withFate("lost"), ...withFate("dropped")],
    navigation: withFate("navigation"),
    ownRows: textsOf(({ attribs }) => "data-scrapai-item" in attribs),
  };
}

test("an article's marks are those of the stored item, or of a definition, whichever extractor wins", async () => {
  const [first, second, third] = prose("ferries");
  const page = `<!doctype html><title>Report on ferries</title><nav><a href="/">Home</a> <a href="/x">Sport</a></nav>
<article><h1>Report on ferries</h1><p>${first} <span class="ad">Buy boats.</span> So it ended.</p>
<div>${second}<br><br>${third}</div></article><footer><p>All rights reserved.</p><b class="desk">Harbour desk</b></footer>`;
  const site = await serve({ "/": links("/a/1", "/a/short"), "/a/1": page, "/a/short": "<h1>Soon</h1><p>Wait.</p>" });
  const space = workspace();
  const settings = { REMOVE_SELECTORS: [".ad"], FIELDS: { desk: { css: ".desk::text" } } };
  await space.crawl(spiderFor(site, settings));
  const [{ id, url }] = await space.items();
  const fetches = site.pages().length;
  const whole = ["Report on ferries", first, "So it ended.", second, third, "Harbour desk"];

  expect(await marked(space, { item: id })).toMatchObject({
    kept: true,
    marks: { exact: true, counts: { kept: 5, navigation: 1 } },
    codes: [],
    keptTexts: whole,
    leftOut: ["Buy boats.", "All rights reserved."],
    navigation: ["Home", "Sport"],
  });
  const tried = (more) => marked(space, { url, definition: spiderFor(site, { ...settings, ...more }) });
  for (const extractor of ["trafilatura", "readability"])
    expect((await tried({ EXTRACTOR_ORDER: [extractor] })).keptTexts, extractor).toEqual(whole);
  const CUSTOM_SELECTORS = { title: "h1", content: "article div" };
  const SITE_BOILERPLATE = [{ text: third, at: "anywhere" }];
  expect(await tried({ EXTRACTOR_ORDER: ["custom"], CUSTOM_SELECTORS, SITE_BOILERPLATE })).toMatchObject({
    marks: { exact: true },
    keptTexts: ["Report on ferries", second, "Harbour desk"],
  });
  const FIELDS = { content: { xpath: "//footer/p/text()" }, links: { xpath: "count(//a)" } };
  expect(await tried({ FIELDS })).toMatchObject({
    keptTexts: ["Report on ferries", "All rights reserved."],
    codes: ["unplaced_fields"],
  });
  expect(await marked(space, { url: `${site.url}/a/short` })).toMatchObject({ keptTexts: [], codes: ["no_item"] });

  await storeSpider(space, spiderFor(site, { EXTRACTOR_ORDER: ["custom"], CUSTOM_SELECTORS }));
  const outdated = await marked(space, { item: id });
  expect(outdated).toMatchObject({ marks: { exact: false }, codes: ["outdated"] });
  expect(outdated.keptTexts).toEqual(expect.arrayContaining([first, second, third]));
  expect(site.pages().length).toBe(fetches);
});

test("the title, the author and the day are marked as kept, although they are not in the text", async () => {
  const byline = '<p>By <a rel="author" href="/ines">Ines Marlow</a> on <time datetime="2026-06-01">1 June 2026</time>';
  const page = `<title>Report on tides</title><nav>Report on tides</nav><article><p>${prose("tides").join("<p>")}</article>`;
  const site = await serve({ "/a/1": `${page}<footer>${byline}</footer>` });
  expect(await marked(workspace(), { url: `${site.url}/a/1`, definition: spiderFor(site) })).toMatchObject({
    keptTexts: ["Report on tides", ...prose("tides"), "Ines Marlow", "1 June 2026"],
    leftOut: ["By", "on"],
  });
});

test("a row's page has what was read of every row marked, and the item's own row", async () => {
  const row = (name) => `<tr><td><a href="/${name}">${name}</a><td>${name.length} kg<td>unread`;
  const site = await serve({ "/": `<table>${["cod", "hake", "plaice"].map(row).join("")}</table>`, "/j": '{"a":[1]}' });
  const space = workspace();
  const extract = { name: { css: "a::text" }, weight: { css: "td:nth-child(2)", to_text: true } };
  const callbacks = { fish: { rows: { selector: "tr", key: ["name"] }, extract } };
  await space.crawl(spiderFor(site, {}, { rules: [], callbacks }));
  const hake = (await space.items()).find(({ metadata }) => metadata.name === "hake");
  expect(await marked(space, { item: hake.id })).toMatchObject({
    keptTexts: ["cod", "3 kg", "hake", "4 kg", "plaice", "6 kg"],
    leftOut: ["unread", "unread", "unread"],
    ownRows: ["hake 4 kg unread"],
    codes: [],
  });
  await expect(marked(space, { url: `${site.url}/j` })).rejects.toMatchObject({ code: "not_html" });
});

test("a fresh page is held for its numbers, by any server, until it expires", async () => {
  const clock = fakeClock();
  const site = await serve({
    "/robots.txt": "User-agent: *\nDisallow: /a/closed",
    "/": links("/a/1"),
    "/a/1": article("tides"),
    "/a/moved": redirect("/noindex"),
    "/noindex": '<meta name="robots" content="noindex"><p>Not for the index.</p>',
  });
  const space = workspace();
  await space.crawl(spiderFor(site, { KEEP_HTML: false }));
  const [{ id: item, url }] = await space.items();
  await expect(marked(space, { item })).rejects.toMatchObject({ code: "not_kept" });
  const copy = await marked(space, { item, fresh: true });
  expect(copy).toMatchObject({ kept: false, codes: [], keptTexts: ["Report on tides", ...prose("tides")] });
  expect(await marked(space, { url: `${site.url}/a/moved` })).toMatchObject({ codes: ["no_item"] });
  for (const [path, code] of [
    ["/a/closed", "robots"],
    ["/a/none", "http_status"],
  ])
    await expect(marked(space, { url: site.url + path })).rejects.toMatchObject({ code });

  site.routes["/a/1"] = "<p>Another page</p>";
  const api = await apiIn(space);
  const { text } = await api.get(`copies/${copy.id}/html`);
  const number = Number(/<h1 data-scrapai-n="(\d+)"/.exec(text)[1]);
  const page = pageOfSnapshot(await snapshotOfCopy(await space.runtime(), copy.id), { DEFAULT_CHARSET: "utf-8" });
  expect([page.url, ...textPieces(elementNumbered(page, number))]).toEqual([url, "Report on tides"]);
  clock.pass(2.1);
  expect(await api.get(`copies/${copy.id}/html`)).toMatchObject({
    status: 410,
    body: { error: { code: "copy_expired" } },
  });
});

test("the oldest copies make room for a new one", async () => {
  const { copies } = await (await workspace().runtime()).store();
  const bytes = Buffer.alloc(50);
  const snapshot = { url: "u", createdAt: "t", charset: null, body: bytes, rendered: null, extras: null };
  for (const key of ["1", "2", "3"])
    await copies.hold({ key, spiderId: null, expiresAt: `999${key}`, snapshot, document: bytes }, 250);
  expect(await Promise.all(["1", "2", "3"].map(copies.documentOf))).toEqual([undefined, bytes, bytes]);
});

test("a page's files come with a caller's rights and none of the spider's secrets, within their limits", async () => {
  const space = workspace();
  const api = await apiIn(space);
  const closed = await serve({ "*": css("p{color:red}") }, { host: "127.0.0.2" });
  const sheets = ["/s/main.css", `${closed.url}/x.css`, "/away.css", `${api.url}/healthz`, "/page.css", "/huge.css"];
  const head = sheets.map((href) => `<link rel="stylesheet" href="${href}">`).join("");
  const many = Array.from({ length: 70 }, (_, at) => `<img src="/many.png?${at}">`).join("");
  const after = `<img src="data:," data-src="/lazy.png"><img srcset="/set.png 1x, /big.png 2x">${many}`;
  const site = await serve({
    "/": links("/a/1"),
    "/a/1": article("tides", { head, after }),
    "/s/main.css": css('@import "more.css" screen; h1{background:url(dot.png)} p:after{content:"</style><b>"}'),
    "/s/more.css": css("@import url(main.css); a:link{color:teal}"),
    "/s/dot.png": png("dot"),
    "/lazy.png": png("lazy"),
    "/set.png": png("set"),
    "/many.png": png("many"),
    "/away.css": redirect(`${closed.url}/y.css`),
    "/page.css": "<p>A secret page</p>",
    "/huge.css": css(" ".repeat(2 ** 21 + 1)),
  });
  const DEFAULT_REQUEST_HEADERS = { "X-Key": "operators-secret" };
  await space.crawl(spiderFor(site, { DEFAULT_REQUEST_HEADERS }, { allowed_domains: ["127.0.0.1", "127.0.0.2"] }));
  site.requests.length = 0;

  const { body: copy } = await api.post("spiders/test/copies", { url: `${site.url}/a/1` });
  expect(copy).toMatchObject({ kept: true, marks: null, styles: { total: 7, missing: 5 } });
  expect(copy.notes.map(({ message }) => message)).toEqual([
    expect.stringMatching(/^5 of the 7 style sheets are missing: 127.0.0.2:\d+ has a private address/),
    "12 of the 72 images are missing: a copy takes at most 60.",
  ]);
  const { text, headers } = await api.get(`copies/${copy.id}/html`);
  expect(headers.get("content-security-policy")).toMatch(/^sandbox allow-same-origin; default-src 'none';/);
  for (const file of ["dot", "lazy", "set"]) expect(text).toContain(`data:image/png;base64,${base64(file)}"`);
  const imported = Buffer.from(/@import url\("[^,]*,(.*?)"\) screen/.exec(text)[1], "base64").toString();
  expect(imported).toContain("a[data-href]{color:teal}");
  expect(text).not.toMatch(/secret page|<\/style><b>|127\.0\.0/);
  expect(closed.requests).toEqual([]);
  expect(JSON.stringify(api.logs)).not.toContain("healthz");
  expect(site.requests.filter((request) => request.headers["x-key"])).toEqual([]);

  await api.post("spiders/test/copies", { url: `${site.url}/a/1` });
  expect(site.hits("/s/main.css")).toBe(1);
  const steered = await api.post("spiders/test/copies", { url: `${site.url}/a/2` });
  expect(steered.body.error.message).toMatch(/it is the operator's/);
  const definition = { start_urls: [`${closed.url}/`] };
  const refused = await api.post("spiders/unsaved/copies", { url: `${closed.url}/`, definition });
  expect([refused.status, closed.requests]).toEqual([403, []]);
});

test("a fresh page is rendered if the spider would render it", async () => {
  const script = `document.body.innerHTML = ${JSON.stringify(`<h1>Report on tides</h1><p>${prose("tides").join("<p>")}`)}`;
  const site = await serve({ "/a/1": `<title>Report on tides</title><body><script>${script}</script>` });
  const definition = spiderFor(site, { EXTRACTOR_ORDER: ["trafilatura", "playwright"] });
  expect(await marked(workspace(), { url: `${site.url}/a/1`, definition })).toMatchObject({
    rendered: true,
    keptTexts: ["Report on tides", ...prose("tides")],
  });
});
