import { expect, test } from "vitest";
import { article, links, reply, serve } from "../helpers/server.ts";
import { fakeClock, fetchedBy, tagged } from "../helpers/time.ts";
import { pathsOf, spiderFor, workspace } from "../helpers/workspace.ts";

const anyArticle = (request, response) => tagged(article(request.url))(request, response);

test("unchanged pages are asked for conditionally, and a 304 still leads on to the listings behind it", async () => {
  const dated = (request, response) =>
    (request.headers["if-modified-since"]
      ? reply(304)
      : reply(200, { "content-type": "text/html", "last-modified": "Sat, 01 Mar 2025 10:00:00 GMT" }, links("/a/old")))(
      request,
      response,
    );
  const site = await serve({
    "/": tagged(links("/news", "/archive")),
    "/news": tagged(links("/a/1")),
    "/archive": dated,
    "*": anyArticle,
  });
  const space = workspace();
  await space.crawl(spiderFor(site));
  expect(await space.crawl("test")).toMatchObject({
    state: "finished",
    pages: 3,
    reasons: expect.arrayContaining([expect.objectContaining({ reason: "not_modified", count: 3 })]),
    hints: [expect.stringContaining("Nothing is new")],
  });
  site.routes["/news"] = tagged(links("/a/2", "/a/1"));
  expect((await space.crawl("test")).changes.new).toBe(1);
  await space.crawl(spiderFor(site, { DEPTH_LIMIT: 9 }));
  expect(
    site
      .pages()
      .slice(-3)
      .filter(({ headers }) => headers["if-none-match"] ?? headers["if-modified-since"]),
  ).toEqual([]);
});

test("sitemaps go newest first, and a child whose lastmod has not moved is left alone", async () => {
  const site = await serve({ "*": anyArticle });
  const list = (outer, inner, entries) =>
    tagged(
      `<${outer}>${Object.entries(entries)
        .map(([path, date]) => `<${inner}><loc>${site.url}${path}</loc><lastmod>${date}</lastmod></${inner}>`)
        .join("")}</${outer}>`,
    );
  const publish = (latest, day) =>
    Object.assign(site.routes, {
      "/": list("sitemapindex", "sitemap", { "/2024.xml": "2024-12-01", "/2025.xml": day, "/undated.xml": "" }),
      "/2025.xml": list("urlset", "url", { "/a/march": "2025-03-01", "/a/may": "2025-05-01", ...latest }),
    });
  Object.assign(site.routes, {
    "/2024.xml": list("urlset", "url", { "/a/old": "2024-12-01" }),
    "/undated.xml": list("urlset", "url", {}),
  });
  const space = workspace();
  const clock = fakeClock();
  const crawl = (options) =>
    fetchedBy(site, () => space.crawl(spiderFor(site, { USE_SITEMAP: true, CONCURRENT_REQUESTS: 1 }), options));
  publish({}, "2025-05-01");
  expect(await crawl({ limit: 1 })).toEqual(["/", "/2025.xml", "/a/may"]);
  await crawl();
  expect(await crawl()).toEqual(["/", "/undated.xml"]);
  // Twice in one day, under the same lastmod.
  const today = {};
  for (const latest of ["/a/morning", "/a/evening"]) {
    today[latest] = "2025-06-01";
    publish(today, "2025-06-01");
    expect(await crawl()).toEqual(["/", "/2025.xml", latest, "/undated.xml"]);
    clock.pass(6);
  }
  expect(await space.items()).toHaveLength(5);
});

test("STOP_AFTER_KNOWN_PAGES pages on while there is news, and never cuts a first crawl short", async () => {
  const site = await serve({ "/": links("/page/1"), "*": anyArticle });
  const publish = (count) => {
    for (let page = 1; page <= count / 2; page++)
      site.routes[`/page/${page}`] = links(
        `/a/${count - page * 2 + 1}`,
        `/a/${count - page * 2}`,
        ...(page < count / 2 ? [`/page/${page + 1}`] : []),
      );
  };
  const space = workspace();
  const listings = async (options) =>
    (await fetchedBy(site, () => space.crawl(spiderFor(site, { STOP_AFTER_KNOWN_PAGES: 2 }), options))).filter((path) =>
      path.startsWith("/page/"),
    ).length;
  publish(12);
  await listings({ limit: 5 });
  await listings();
  expect(await space.items()).toHaveLength(12);
  expect(await listings()).toBe(2);
  publish(16);
  expect(await listings()).toBe(4);
  expect(await space.items()).toHaveLength(16);
});

test("--since goes by feeds and URLs, and a later crawl without it gets the rest", async () => {
  const site = await serve({
    "/": tagged(
      links(
        "/a/2025/05/31/new",
        "/a/2025/05/20/old",
        "/a/2025/05/month",
        "/a/2025/04/month",
        "/a/x-20250102.html",
        "/a/2019/model",
      ),
    ),
    "*": anyArticle,
  });
  site.routes["/feed"] = tagged(
    `<urlset><url><loc>${site.url}/a/listed</loc><lastmod>2025-05-01</lastmod></url></urlset>`,
  );
  const space = workspace();
  fakeClock();
  const spider = spiderFor(site, { SITEMAP_URLS: [`${site.url}/feed`] });
  await space.crawl(spider, { since: "2d" });
  expect(pathsOf(await space.items())).toEqual(["/a/2019/model", "/a/2025/05/31/new", "/a/2025/05/month"]);
  expect((await space.crawl(spider)).changes.new).toBe(4);
  await expect(space.crawl(spider, { since: "soon" })).rejects.toThrow("--since");
});

test("what gave no item is tried again at growing intervals, without a link, and at once after an edit", async () => {
  const site = await serve({
    "/": links("/a/short", "/a/gone", "/a/down"),
    "/a/short": "<h1>Too short</h1>",
    "/a/gone": reply(404),
    // A 503 could be the host's outage, which the crawl would check with a request of its own.
    "/a/down": reply(500),
  });
  const space = workspace();
  const clock = fakeClock();
  const crawl = async (hours, settings) => {
    clock.pass(hours);
    return (await fetchedBy(site, () => space.crawl(spiderFor(site, { RETRY_ENABLED: false, ...settings }))))
      .slice(1)
      .map((path) => path.slice(3))
      .join();
  };
  expect([await crawl(0), await crawl(0), await crawl(0.5)]).toEqual(["down,gone,short", "down", ""]);
  site.routes["/"] = links();
  expect([await crawl(1), await crawl(2), await crawl(3), await crawl(8)]).toEqual([
    "down,gone,short",
    "",
    "down,gone,short",
    "",
  ]);
  site.routes["/a/short"] = article("more");
  expect([await crawl(0, { DEPTH_LIMIT: 5 }), await crawl(2, { DEPTH_LIMIT: 5 })]).toEqual([
    "down,gone,short",
    "down,gone",
  ]);
  expect(pathsOf(await space.items())).toEqual(["/a/short"]);
});
