import { expect, test } from "vitest";
import { article, articleSite, html, links, redirect, reply, serve } from "../helpers/server.ts";
import { pathsOf, spiderFor, workspace } from "../helpers/workspace.ts";

const robots = (text) => reply(200, { "content-type": "text/plain" }, text);
/** Requests are timed as they arrive, so one that is held up makes the next gap look shorter. */
const span = (requests) => requests.at(-1).at - requests[0].at;

test("robots.txt that answers 503 allows nothing, and the crawl fails", async () => {
  const site = await serve({ ...articleSite(2), "/robots.txt": reply(503) });
  await expect(workspace().crawl(spiderFor(site))).rejects.toThrow(/robots\.txt could not be read: HTTP 503/);
  expect(site.pages()).toEqual([]);
});

test.each([404, 403, 410])("robots.txt that answers %i allows everything", async (status) => {
  const site = await serve({ ...articleSite(2), "/robots.txt": reply(status) });
  expect((await workspace().crawl(spiderFor(site))).items).toBe(2);
  expect(site.hits("/robots.txt")).toBe(1);
});

test("our own group in robots.txt holds for links and for redirects, unless it is switched off", async () => {
  const site = await serve({
    ...articleSite(3),
    "/": links("/a/0", "/a/1", "/a/hop"),
    "/a/hop": redirect("/a/2"),
    "/robots.txt": robots(
      "\ufeffUser-agent: *\r\nDisallow: /\r\n\r\nUser-agent: ScrapAI\r\nDisallow: /a/1\r\nDisallow: /*2$",
    ),
  });
  const space = workspace();
  await space.crawl(spiderFor(site));
  expect(
    site
      .pages()
      .map(({ path }) => path)
      .sort(),
  ).toEqual(["/", "/a/0", "/a/hop"]);
  expect(space.record(`${site.url}/a/1`)).toMatchObject({
    reason: "robots",
    message: "line 5 of robots.txt disallows it",
  });
  await space.crawl(spiderFor(site, { ROBOTSTXT_OBEY: false }));
  expect(pathsOf(await space.items())).toEqual(["/a/0", "/a/1", "/a/2"]);
});

test.each([
  ["Crawl-delay", {}, "User-agent: *\nCrawl-delay: 0.4"],
  ["DOWNLOAD_DELAY", { DOWNLOAD_DELAY: 0.4 }, ""],
])("%s spaces the requests to a host", async (_name, settings, rules) => {
  const site = await serve({ ...articleSite(4), "/robots.txt": robots(rules) });
  await workspace().crawl(spiderFor(site, settings));
  expect(site.requests).toHaveLength(6);
  expect(span(site.requests)).toBeGreaterThan(4 * 400);
});

test.each([429, 503])(
  "%i with Retry-After leaves the whole host alone for that long, then the page is stored",
  async (status) => {
    const site = await serve(articleSite(3));
    site.routes["/a/0"] = (request, response, hit) =>
      (hit === 1 ? reply(status, { "retry-after": "2" }) : html(article("patience")))(request, response);
    const { items } = await workspace().crawl(spiderFor(site, { CONCURRENT_REQUESTS: 1 }));
    const [, refused, next] = site.pages();
    expect(refused.path).toBe("/a/0");
    expect(next.at - refused.at).toBeGreaterThanOrEqual(2000);
    expect(items).toBe(3);
  },
);

test("a host that asks for a day's pause is put off, in the next crawl too", async () => {
  const site = await serve({ ...articleSite(3), "/a/0": reply(429, { "retry-after": "86400" }) });
  const space = workspace();
  const spider = spiderFor(site, { CONCURRENT_REQUESTS: 1 });
  expect((await space.crawl(spider)).reasons).toMatchObject([{ reason: "rate_limited", count: 3 }]);
  await expect(space.crawl(spider)).rejects.toThrow(/asked to be left alone/);
  expect(site.pages()).toHaveLength(2);
});

test.each([
  [{ CONCURRENT_REQUESTS: 3 }, 3],
  [{ CONCURRENT_REQUESTS_PER_DOMAIN: 5 }, 5],
])("%o is reached and not passed", async (settings, expected) => {
  let open = 0;
  let most = 0;
  const site = await serve({
    "/": articleSite(20)["/"],
    "/robots.txt": reply(404),
    "*": (request, response) => {
      most = Math.max(most, ++open);
      setTimeout(() => {
        open--;
        html(article(request.url))(request, response);
      }, 300);
    },
  });
  await workspace().crawl(spiderFor(site, settings));
  expect(most).toBe(expected);
});

test("requests name the crawler, and carry the spider's headers and the site's cookies", async () => {
  const site = await serve({
    ...articleSite(1),
    "/": reply(200, { "content-type": "text/html", "set-cookie": "visit=1" }, links("/a/0")),
  });
  await workspace().crawl(spiderFor(site, { DEFAULT_REQUEST_HEADERS: { "X-Team": "news" } }));
  expect(site.requests.at(-1).headers).toMatchObject({
    "user-agent": expect.stringMatching(/^scrapai\/\d/),
    "x-team": "news",
    cookie: "visit=1",
  });
  await workspace().crawl(spiderFor(site, { COOKIES_ENABLED: false, USER_AGENT: "reader/2" }));
  expect(site.requests.at(-1).headers["user-agent"]).toBe("reader/2");
  expect(site.requests.at(-1).headers.cookie).toBeUndefined();
});
