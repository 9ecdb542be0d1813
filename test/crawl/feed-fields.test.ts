import { expect, test } from "vitest";
import { reextractItems } from "../../src/app/index.ts";
import { article, links, redirect, reply, serve } from "../helpers/server.ts";
import { spiderFor, workspace } from "../helpers/workspace.ts";

const feed = (body) => reply(200, { "content-type": "application/xml" }, body);
const rss = (...items) =>
  feed(`<rss version="2.0" xmlns:dc="http://purl.org/dc/elements/1.1/"><channel><title>The Paper</title>
    ${items.map(([link, more]) => `<item><title>A report</title><link>${link}</link>${more}</item>`).join("")}</channel></rss>`);
const CREDITS = "<pubDate>Tue, 05 Mar 2024 08:00:00 +0100</pubDate><dc:creator>Ann Lee</dc:creator>";
const FROM_FEED = ["Ann Lee", "feed", "2024-03-05T08:00:00+01:00", "feed"];
const NOTHING = [null, null, null, null];
const OWN_HEAD = '<meta name="author" content="Bo Chen"><meta property="article:published_time" content="2023-01-02">';

async function fieldsByPath(space) {
  const entries = (await space.items()).map(({ url, author, published_date, metadata: { provenance } }) => [
    new URL(url).pathname,
    [author, provenance.author, published_date, provenance.published_date],
  ]);
  return Object.fromEntries(entries);
}

test("each kind of feed gives its author and date to a page that has none, and a lastmod does not", async () => {
  const paths = ["rss", "own", "moved", "atom", "json", "news", "lastmod", "itself"];
  const site = await serve({
    ...Object.fromEntries(paths.map((path) => [`/a/${path}`, article(path, { head: path === "own" ? OWN_HEAD : "" })])),
    "/old": redirect("/a/moved"),
    "/rss": rss(
      ["/a/rss", CREDITS],
      ["/a/own", CREDITS],
      ["/old", CREDITS],
      ["/a/itself", "<dc:creator>The Paper</dc:creator><pubDate>Thu, 01 Jan 1970 00:00:00 GMT</pubDate>"],
    ),
    "/atom": feed(`<feed xmlns="http://www.w3.org/2005/Atom"><title>Notes</title><author><name>Ann Lee</name></author>
      <entry><id>1</id><title>A</title><link href="/a/atom"/><published>2024-03-05T08:00:00+01:00</published>
      <updated>2025-01-01T00:00:00Z</updated></entry></feed>`),
    "/json": feed(
      JSON.stringify({
        version: "https://jsonfeed.org/version/1.1",
        title: "Notes",
        items: [{ id: "1", url: "/a/json", date_published: FROM_FEED[2], authors: [{ name: "Ann Lee" }] }],
      }),
    ),
    "/map": feed(`<urlset><url><loc>/a/lastmod</loc><lastmod>2024-03-05</lastmod></url><url><loc>/a/news</loc>
      <news:news><news:publication_date>2024-03-05</news:publication_date></news:news></url></urlset>`),
  });
  const space = workspace();
  const start_urls = ["rss", "atom", "json", "map"].map((path) => `${site.url}/${path}`);
  await space.crawl(spiderFor(site, { USE_SITEMAP: true }, { start_urls }));
  expect(await fieldsByPath(space)).toEqual({
    "/a/rss": FROM_FEED,
    "/a/moved": FROM_FEED,
    "/a/atom": FROM_FEED,
    "/a/json": FROM_FEED,
    "/a/own": ["Bo Chen", "meta", "2023-01-02", "meta"],
    "/a/news": [null, null, "2024-03-05", "feed"],
    "/a/lastmod": NOTHING,
    "/a/itself": NOTHING,
  });
});

test("a feed's values outlast the entry, through links, a refresh and reextract, and change no item", async () => {
  const site = await serve({
    "/": links("/a/1", "/a/2"),
    "/a/1": article("one"),
    "/a/2": article("two"),
    "/feed": rss(["/a/1", CREDITS], ["/a/2", CREDITS]),
  });
  const space = workspace();
  const settings = { SITEMAP_URLS: [`${site.url}/feed`], DELTAFETCH_ENABLED: false, CONCURRENT_REQUESTS: 1 };
  const spider = spiderFor(site, settings);
  await space.crawl(spider);
  const expected = { "/a/1": FROM_FEED, "/a/2": FROM_FEED };
  expect(await fieldsByPath(space)).toEqual(expected);

  site.routes["/feed"] = rss(["/a/2", CREDITS.replace("2024", "2025")]);
  await space.crawl(spider);
  await space.crawl(spider, { refresh: true });
  expect(site.hits("/a/1")).toBe(3);
  expect(await space.run(reextractItems, { spider: "test" })).toMatchObject({ pages: 2, unchanged: 2 });
  expect(await fieldsByPath(space)).toEqual(expected);
  expect(await space.query("select change from changes")).toEqual([{ change: "new" }, { change: "new" }]);
});

test("a request that is left waiting keeps its feed's values, even when the spider is edited", async () => {
  const site = await serve({ "/a/1": reply(503), "/a/2": article("two"), "/": rss(["/a/1", CREDITS], ["/a/2", ""]) });
  const space = workspace();
  await space.crawl(spiderFor(site, { USE_SITEMAP: true, RETRY_TIMES: 0 }));
  Object.assign(site.routes, { "/a/1": article("one"), "/": rss(["/a/2", ""]) });
  await space.crawl(spiderFor(site, { USE_SITEMAP: true, MIN_TITLE_CHARS: 3 }));
  expect(await fieldsByPath(space)).toEqual({ "/a/1": FROM_FEED, "/a/2": NOTHING });
});

test("clear drops the page's value and the feed's, and leaves the field to its own selector", async () => {
  const site = await serve({
    "/a/1": article("one", { head: OWN_HEAD }),
    "/a/2": article("two", { head: OWN_HEAD, after: '<i class="day">1 May 2020</i>' }),
    "/": rss(["/a/1", CREDITS], ["/a/2", CREDITS]),
  });
  const space = workspace();
  const FIELDS = { author: { clear: true }, published_date: { css: ".day::text", clear: true }, tags: { clear: true } };
  await space.crawl(spiderFor(site, { USE_SITEMAP: true, FIELDS }));
  expect(await fieldsByPath(space)).toEqual({ "/a/1": NOTHING, "/a/2": [null, null, "2020-05-01", "selector"] });
  expect((await space.items()).map(({ metadata }) => metadata.tags)).toEqual([null, null]);
});
