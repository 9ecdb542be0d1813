import { expect, test } from "vitest";
import { parse } from "yaml";
import { reextractItems, writeSpider } from "../../src/app/index.ts";
import { changedFields } from "../../src/core/changed-fields.ts";
import { extract, readChanges } from "../../src/index.ts";
import { buildSpider } from "../../src/spider/spider.ts";
import { article, articleSite, links, prose, redirect, reply, serve } from "../helpers/server.ts";
import { newsSite } from "../helpers/sites.ts";
import { fakeClock, fetchedBy } from "../helpers/time.ts";
import { collect, spiderFor, workspace } from "../helpers/workspace.ts";

const corrected = (topic) => article(topic).replace("on Tuesday", "on Wednesday");
const pathOf = (url) => url && new URL(url).pathname;

function sitemap(site, entries, outer = "urlset", inner = "url") {
  const listed = Object.entries(entries).map(
    ([path, date]) => `<${inner}><loc>${site.url}${path}</loc><lastmod>${date}</lastmod></${inner}>`,
  );
  return `<${outer}>${listed.join("")}</${outer}>`;
}

function feed(site, entries) {
  const listed = Object.entries(entries).map(
    ([path, date]) => `<entry><id>${path}</id><link href="${site.url}${path}"/><updated>${date}</updated></entry>`,
  );
  return `<feed xmlns="http://www.w3.org/2005/Atom"><title>News</title>${listed.join("")}</feed>`;
}

/** `day` crawls a day later, and gives the articles that were fetched and the events since the day before. */
function monitor(site, settings = {}, more = {}) {
  const space = workspace();
  const clock = fakeClock();
  let after = 0;
  async function day(options, hours = 24) {
    clock.pass(hours);
    const paths = await fetchedBy(site, () => space.crawl(spiderFor(site, settings, more), options));
    const changes = await collect(readChanges({ ...space.options, after }));
    after = changes.at(-1)?.seq ?? after;
    const events = changes.map(({ change, changed_fields, item }) =>
      [change, pathOf(item.url), ...changed_fields, pathOf(item.moved_to) ?? []].flat().join(" "),
    );
    return { fetched: paths.filter((path) => path.startsWith("/a/")), events: events.sort() };
  }
  return { space, day };
}

const QUIET = { fetched: [], events: [] };
const MAY = { "/a/0": "2025-05-01", "/a/1": "2025-05-02", "/a/2": "2025-05-03" };

test("an item is fetched again when its lastmod moves, although its feed's date does not", async () => {
  const site = await serve(articleSite(3));
  Object.assign(site.routes, { "/map.xml": sitemap(site, MAY), "/feed.xml": feed(site, MAY) });
  const { day } = monitor(site, { SITEMAP_URLS: [`${site.url}/feed.xml`, `${site.url}/map.xml`] });
  await day();
  expect(await day()).toEqual(QUIET);
  site.routes["/a/1"] = corrected("item 1");
  site.routes["/map.xml"] = sitemap(site, { ...MAY, "/a/1": "2025-05-20" });
  expect(await day()).toEqual({ fetched: ["/a/1"], events: ["changed /a/1 content"] });
  expect(await day()).toEqual(QUIET);
  site.routes["/a/2"] = corrected("item 2");
  site.routes["/feed.xml"] = feed(site, { ...MAY, "/a/2": "2025-05-21" });
  expect(await day()).toEqual({ fetched: ["/a/2"], events: ["changed /a/2 content"] });
});

test("leaving a sitemap brings a fetch: a 404 then removes the item at once, and a page that is there stays", async () => {
  const site = await serve(articleSite(3));
  const { day } = monitor(site, { USE_SITEMAP: true });
  site.routes["/"] = sitemap(site, MAY);
  await day();
  Object.assign(site.routes, { "/": sitemap(site, { "/a/2": MAY["/a/2"] }), "/a/0": reply(404) });
  expect(await day()).toEqual({ fetched: ["/a/0", "/a/1"], events: ["removed /a/0"] });
  expect(await day()).toEqual(QUIET);
  Object.assign(site.routes, { "/": sitemap(site, MAY), "/a/0": article("item 0") });
  expect((await day()).events).toEqual(["new /a/0"]);
  site.routes["/"] = sitemap(site, MAY).slice(0, 120);
  expect(await day()).toEqual(QUIET);
});

test("entries that pass between a sitemap's pages cost no fetch, and those of a page that is dropped do", async () => {
  const site = await serve(articleSite(3));
  const { day, space } = monitor(site, { USE_SITEMAP: true });
  function publish(...pages) {
    const names = pages.map((_, at) => `/${at}.xml`);
    site.routes["/"] = sitemap(site, Object.fromEntries(names.map((name) => [name, ""])), "sitemapindex", "sitemap");
    for (const [at, paths] of pages.entries())
      site.routes[names[at]] = sitemap(site, Object.fromEntries(paths.map((path) => [path, MAY[path]])));
  }
  publish(["/a/0", "/a/1"], ["/a/2"]);
  await day();
  publish(["/a/0"], ["/a/1", "/a/2"]);
  expect(await day()).toEqual(QUIET);
  expect(space.record(`${site.url}/a/1`).outcome).toBe("stored");
  publish(["/a/0", "/a/1"], ["/a/2"]);
  expect(await day()).toEqual(QUIET);
  publish(["/a/0", "/a/1"]);
  site.routes["/a/2"] = reply(404);
  expect(await day()).toEqual({ fetched: ["/a/2"], events: ["removed /a/2"] });
});

test("a feed's oldest entry only makes room, but one from its middle has been withdrawn", async () => {
  const site = await serve(articleSite(4));
  const { day } = monitor(site, { USE_SITEMAP: true });
  site.routes["/"] = feed(site, MAY);
  await day();
  site.routes["/"] = feed(site, { "/a/1": MAY["/a/1"], "/a/2": MAY["/a/2"], "/a/3": "2025-05-04" });
  expect(await day()).toEqual({ fetched: ["/a/3"], events: ["new /a/3"] });
  Object.assign(site.routes, { "/": feed(site, { "/a/1": MAY["/a/1"], "/a/3": "2025-05-04" }), "/a/2": reply(404) });
  expect(await day()).toEqual({ fetched: ["/a/2"], events: ["removed /a/2"] });
});

test("a sitemap that dates every entry with the time of the request moves nothing", async () => {
  const site = await serve(articleSite(12));
  const { day } = monitor(site, { USE_SITEMAP: true });
  const paths = Object.keys(site.routes).slice(1);
  const stampedOn = (date) => sitemap(site, Object.fromEntries(paths.map((path) => [path, `${date}T06:00:00Z`])));
  site.routes["/"] = stampedOn("2025-06-02");
  await day();
  site.routes["/"] = stampedOn("2025-06-03");
  expect(await day()).toEqual(QUIET);
});

test("a sitemap that is read for the first time moves the entries dated after their fetch", async () => {
  const site = await serve(articleSite(2));
  const settings = {};
  const { day } = monitor(site, settings);
  await day();
  settings.SITEMAP_URLS = [`${site.url}/map.xml`];
  site.routes["/map.xml"] = sitemap(site, { "/a/0": "2025-05-01", "/a/1": "2025-06-02T18:00:00Z" });
  expect((await day()).fetched).toEqual(["/a/1"]);
});

test("REVISIT_EVERY never ends", async () => {
  const site = await serve(articleSite(1));
  const { day } = monitor(site, { REVISIT_AFTER: ["1d"], REVISIT_EVERY: "30d" });
  const fetches = [];
  for (const days of [0, 2, 29, 2, 400, 1, 30]) fetches.push((await day({}, 24 * days)).fetched.length);
  expect(fetches).toEqual([1, 1, 0, 1, 1, 0, 1]);
});

test.each([
  ["an earlier crawl", [301]],
  ["the same crawl", [308]],
  ["the same crawl", [301, 301]],
])("an address that leads for good to an item of %s is removed, and says where to (%j)", async (when, statuses) => {
  const site = await serve(articleSite(1));
  const { day, space } = monitor(site, { CONCURRENT_REQUESTS: 1 });
  await day();
  Object.assign(site.routes, { "/": links("/a/renamed"), "/a/renamed": article("item 0") });
  if (when === "an earlier crawl") await day();
  site.routes["/a/0"] = redirect(statuses.length > 1 ? "/between" : "/a/renamed", statuses[0]);
  site.routes["/between"] = redirect("/a/renamed", 301);
  expect((await day({ refresh: true })).events).toContain("removed /a/0 /a/renamed");
  expect((await space.items("test", { skipRemoved: true })).map(({ url }) => pathOf(url))).toEqual(["/a/renamed"]);
  site.routes["/a/0"] = article("item 0");
  expect((await day({ refresh: true })).events).toEqual(["new /a/0"]);
});

test("a redirect for now, or to a page that gives no item, removes nothing", async () => {
  const site = await serve(articleSite(3));
  const { day } = monitor(site);
  await day();
  Object.assign(site.routes, { "/a/0": redirect("/a/2", 302), "/a/1": redirect("/", 301) });
  expect((await day({ refresh: true })).events).toEqual([]);
});

const BY_SELECTORS = {
  EXTRACTOR_ORDER: ["custom"],
  CUSTOM_SELECTORS: { title: "h1", content: ".text" },
  MIN_CONTENT_CHARS: 10,
};
const post = (text, more = "") =>
  `<html lang="en"><body><h1>Satama</h1><div class="text">${text}</div>${more}<footer>Lehti</footer></body></html>`;
const FULL = prose("the harbour").join(" ");
const FIELD = '<input name="p" type="PASSWORD">';
const FORM = `<form><p>Tämä sisältö on suojattu.</p><p><label>Salasana: ${FIELD}</label></p></form>`;

test.each([
  ["in its place", post(FORM)],
  ["beside a teaser", post("The committee met on Tuesday …", `<div>${FIELD}</div>`)],
])("a password form %s never replaces a text", async (_where, locked) => {
  const site = await serve({ "/": links("/a/0"), "/a/0": post(FULL) });
  const { day, space } = monitor(site, BY_SELECTORS);
  await day();
  site.routes["/a/0"] = locked;
  expect((await day({ refresh: true })).events).toEqual([]);
  expect(space.record(`${site.url}/a/0`)).toMatchObject({ outcome: "rejected", reason: "login_wall" });
  await space.run(reextractItems, { spider: "test" });
  expect(await space.items()).toMatchObject([{ content: FULL }]);
});

test("a password form is no article at first sight either, and a login box in a sidebar hides no cut", async () => {
  expect((await extract(post(FORM), { settings: BY_SELECTORS })).attempts).toMatchObject([{ reason: "login_wall" }]);
  const sidebar = `<aside><form>${FIELD}</form></aside>`;
  const site = await serve({ "/": links("/a/0"), "/a/0": post(FULL, sidebar) });
  const { day } = monitor(site, BY_SELECTORS);
  await day();
  site.routes["/a/0"] = post(prose("the harbour")[0], sidebar);
  expect((await day({ refresh: true })).events).toEqual(["changed /a/0 content"]);
});

test("WATCH_FIELDS says which fields make a change, and the others are brought up to date in silence", async () => {
  const themed = (page, name) => page.replace("</head>", `<meta property="og:site_name" content="${name}"></head>`);
  const site = await serve({ "/": links("/a/0"), "/a/0": themed(article("x"), "Gazette") });
  const settings = {};
  const { day, space } = monitor(site, settings);
  await day();
  site.routes["/a/0"] = themed(article("x"), "The Gazette");
  expect((await day({ refresh: true })).events).toEqual(["changed /a/0 sitename"]);
  settings.WATCH_FIELDS = ["title", "content"];
  site.routes["/a/0"] = themed(article("x"), "Gazette Online");
  expect((await day({ refresh: true })).events).toEqual([]);
  expect((await space.items())[0].metadata.sitename).toBe("Gazette Online");
  site.routes["/a/0"] = themed(corrected("x"), "Gazette");
  expect((await day({ refresh: true })).events).toEqual(["changed /a/0 content"]);
  // A reader who missed a change gets the fields of both.
  expect(await collect(readChanges({ ...space.options, after: 1 }))).toMatchObject([
    { changed_fields: ["sitename", "content"] },
  ]);
});

test("a field that an upgrade adds is no change, and one that the spider adds is", () => {
  const older = { url: "http://a.test/", title: "T", content: "C", author: null, published_date: null, metadata: {} };
  expect(changedFields(older, { ...older, metadata: { language: "en", desk: "ports" } })).toEqual(["desk"]);
  expect(changedFields(older, { ...older, metadata: { language: "en" } }, ["language"])).toEqual([]);
});

test("a watched field that no item has is named", () => {
  const { warnings } = buildSpider({ settings: { WATCH_FIELDS: "titel, desk", FIELDS: { desk: { css: "b" } } } });
  expect(warnings).toMatchObject([{ key: "settings.WATCH_FIELDS", fix: 'Did you mean "title"?' }]);
});

test("new writes a revisit plan and the fields to watch", async () => {
  const site = await serve(newsSite(12).routes);
  const input = { url: site.url, requests: 30, settings: { AUTOTHROTTLE_ENABLED: false } };
  const { text } = await workspace().run(writeSpider, input);
  expect(parse(text).settings).toMatchObject({
    REVISIT_AFTER: ["1h", "1d", "7d"],
    REVISIT_EVERY: "30d",
    WATCH_FIELDS: ["title", "content"],
  });
});
