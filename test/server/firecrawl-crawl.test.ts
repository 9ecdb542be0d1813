// Which pages a crawl or a batch takes, and how Firecrawl's clients read them.
import { describe, expect, test } from "vitest";
import { sharedFirecrawl } from "../helpers/firecrawl.ts";
import {
  endOf,
  page,
  pathsIn,
  sortedPathsIn,
  start,
  statusAt,
  until,
  withLimits,
} from "../helpers/firecrawl-crawls.ts";
import {
  article,
  articleSite,
  html,
  links,
  redirect,
  reply,
  resolveNamesToLoopback,
  serve,
} from "../helpers/server.ts";

const server = sharedFirecrawl(["127.0.0.1", "site.test", "www.site.test", "docs.site.test"]);
const begin = (path, body, options) => start(server.api, path, body, options);
const crawl = async (url, options, version = "v2") =>
  endOf(server.api, await begin(`/${version}/crawl`, { url, ...options }));
const batch = async (urls, options) => endOf(server.api, await begin("/v2/batch/scrape", { urls, ...options }));
const crawled = async (...asked) => sortedPathsIn(await crawl(...asked));

const robots = (text) => reply(200, { "content-type": "text/plain" }, `User-agent: *\n${text}`);
const sitemap =
  (...paths) =>
  (request, response) => {
    const entries = paths.map((path) => `<url><loc>http://${request.headers.host}${path}</loc></url>`);
    response.writeHead(200, { "content-type": "application/xml" }).end(`<urlset>${entries.join("")}</urlset>`);
  };
const neverAnswers = () => {};
const gapsAt = (requests) => requests.slice(1).map(({ at }, index) => at - requests[index].at);

const manual = () =>
  serve({
    "/": page("home", "/docs/", "/blog/one"),
    "/docs/": page("docs", "/", "a", "b?tab=1", "/blog/one", "logo.png", "mailto:x@example.org", "#top"),
    "/docs/a": page("a", "deep/er"),
    "/docs/b": page("b", "b?tab=2", "a/", "index.html", "a?utm_source=b"),
    "/docs/a/": page("a again"),
    "/docs/index.html": page("docs again"),
    "/docs/deep/er": page("deeper"),
    "/docs/listed": page("listed"),
    "/blog/one": page("one"),
    "/sitemap.xml": sitemap("/docs/listed", "/blog/one"),
  });

describe("the JS SDK", () => {
  test("crawls through v2 and v1, over several pages of results", async () => {
    const site = await serve(articleSite(101));
    const { firecrawl } = server;
    const [v2, v1] = await Promise.all([
      firecrawl.crawl(site.url, { pollInterval: 1 }),
      firecrawl.v1.crawlUrl(site.url, { limit: 101, scrapeOptions: { formats: ["links"] } }),
    ]);
    expect(v2).toMatchObject({ status: "completed", completed: 102, total: 102, next: null });
    expect(new Set(pathsIn(v2)).size).toBe(102);
    expect(v2.data.find(({ metadata }) => metadata.url.endsWith("/a/7")).markdown).toContain("# Report on item 7");
    expect(v1).toMatchObject({ success: true, status: "completed", completed: 101, total: 101 });
    expect(new Set(pathsIn(v1)).size).toBe(101);
    expect(v1.data[0].links).toHaveLength(101);
  });

  test("scrapes a batch, and reads its errors", async () => {
    const site = await serve({
      ...articleSite(2),
      "/robots.txt": robots("Disallow: /closed"),
      "/zip": reply(200, { "content-type": "application/zip" }),
    });
    const { firecrawl } = server;
    const urls = ["/a/0", "/a/0", "/gone", "/closed", "/zip"].map((path) => site.url + path);
    const started = await firecrawl.startBatchScrape([...urls, "ftp://x/"], { options: { formats: ["html"] } });
    expect(started.invalidURLs).toEqual(["ftp://x/"]);
    const { warning } = await endOf(server.api, started);
    expect(warning).toBe(
      "2 of its URLs gave no document: see /errors. 1 of the given URLs were invalid, and were left out.",
    );
    for (const status of [
      await firecrawl.getBatchScrapeStatus(started.id),
      await firecrawl.v1.checkBatchScrapeStatus(started.id),
    ]) {
      expect(status).toMatchObject({ status: "completed", completed: 3, total: 3 });
      expect(sortedPathsIn(status)).toEqual(["/a/0", "/a/0", "/gone"]);
      expect(status.data.map(({ metadata }) => metadata.statusCode).sort()).toEqual([200, 200, 404]);
    }
    expect(await firecrawl.getBatchScrapeErrors(started.id)).toEqual({
      errors: [expect.objectContaining({ url: urls[4], code: "SCRAPE_UNSUPPORTED_FILE_ERROR" })],
      robotsBlocked: [urls[3]],
    });
    expect(site.hits("/closed")).toBe(0);
    expect(await firecrawl.cancelCrawl(started.id)).toBe(false);
  });

  test("lists a running crawl and cancels it, which keeps what it has", async () => {
    const site = await serve({ "/": page("home", "/slow"), "/slow": neverAnswers });
    const { firecrawl } = server;
    const { id, url } = await firecrawl.startCrawl(site.url, {
      limit: 5,
      scrapeOptions: { headers: { cookie: "secret" } },
    });
    await until(() => expect(site.hits("/slow")).toBe(1));
    const running = await statusAt(server.api, url);
    expect(running).toMatchObject({ status: "scraping", completed: 1, total: 2 });
    expect(running).not.toHaveProperty("next");
    const { crawls } = await firecrawl.getActiveCrawls();
    expect(crawls).toEqual([
      { id, teamId: "scrapai", url: `${site.url}/`, options: expect.objectContaining({ limit: 5 }) },
    ]);
    expect(JSON.stringify(crawls)).not.toContain("secret");
    expect(await firecrawl.cancelCrawl(id)).toBe(true);
    expect(await firecrawl.v1.cancelCrawl(id)).toMatchObject({ status: "cancelled" });
    expect(await firecrawl.getCrawlStatus(id)).toMatchObject({ status: "cancelled", data: [expect.any(Object)] });
    expect((await firecrawl.getActiveCrawls()).crawls).toEqual([]);
    expect((await server.api.get(`jobs/${id}`)).body.state).toBe("cancelled");
  });
});

describe("a request", () => {
  const FLAGS = {
    ignoreQueryParameters: false,
    crawlEntireDomain: false,
    allowExternalLinks: false,
    allowSubdomains: false,
    regexOnFullURL: false,
  };
  const PYTHONS = {
    ...FLAGS,
    sitemap: "include",
    deduplicateSimilarURLs: true,
    ignoreRobotsTxt: false,
    zeroDataRetention: false,
    origin: "python-sdk@4.27.2",
    integration: "langchain",
    scrapeOptions: { skipTlsVerification: true, maxAge: 14400000, blockAds: true, storeInCache: true, fastMode: false },
  };
  const N8NS = {
    ...FLAGS,
    prompt: "",
    limit: 500,
    delay: 0,
    maxConcurrency: 100,
    ignoreSitemap: false,
    includePaths: [],
    excludePaths: [""],
    webhook: { url: "", headers: {}, events: [] },
    scrapeOptions: { formats: [], parsers: [], proxy: "basic", headers: { key: "", value: "" } },
  };
  test.each([
    ["Python", PYTHONS],
    ["n8n", N8NS],
  ])("with the defaults that %s sends passes without a word", async (_client, defaults) => {
    const status = await crawl((await serve(articleSite(2))).url, defaults);
    expect(status).toMatchObject({ status: "completed", completed: 3 });
    expect(status).not.toHaveProperty("warning");
  });

  test("has its unknown keys named, at the start and in the status", async () => {
    const { url } = await serve(articleSite(0));
    const started = await begin("/v2/crawl", { url, brandNew: 1, scrapeOptions: { newer: 1 } });
    expect(started.warning).toBe(
      "Unknown keys were ignored: brandNew. Unknown keys were ignored: scrapeOptions.newer.",
    );
    expect((await endOf(server.api, started)).warning).toBe(started.warning);
  });

  const ID = "00000000-0000-4000-8000-000000000000";
  test.each([
    ["/v2/crawl", { url: "file:///etc/hosts" }, 400, /^url: /],
    ["/v2/crawl", { limit: 100_001 }, 400, /^limit: /],
    ["/v2/crawl", { delay: 61 }, 400, /^delay: /],
    ["/v2/crawl", { includePaths: ["/a", "*.html"] }, 400, /^includePaths: "\*\.html" .*Write "\.\*"/],
    ["/v2/crawl", { excludePaths: Array(20).fill("a{1000}") }, 400, /patterns may have 10000/],
    ["/v2/crawl", { ignoreRobotsTxt: true }, 400, /^ignoreRobotsTxt: /],
    ["/v2/crawl", { prompt: "the blog" }, 400, /^prompt: /],
    ["/v2/crawl", { scrapeOptions: { formats: ["json"] } }, 400, /^scrapeOptions\.formats/],
    ["/v2/crawl", { scrapeOptions: { includeTags: ["a["] } }, 400, /^scrapeOptions\.includeTags\[0\]: /],
    ["/v2/crawl", { webhook: { url: "SITE", headers: { "X-Firecrawl-Signature": "x" } } }, 400, /^webhook\.headers/],
    ["/v2/crawl", { webhook: { url: "SITE", events: ["finished"] } }, 400, /^webhook\.events/],
    ["/v2/crawl", { url: "CLOSED" }, 403, /--allow-private/],
    ["/v2/crawl", { webhook: "CLOSED" }, 403, /--allow-private/],
    ["/v2/batch/scrape", { urls: [] }, 400, /^urls: /],
    ["/v2/batch/scrape", { urls: ["ftp://x/"] }, 400, /^urls\[0\]: /],
    ["/v2/batch/scrape", { urls: ["SITE", "ftp://x/"], ignoreInvalidURLs: false }, 400, /^urls\[1\]: /],
    ["/v1/batch/scrape", { urls: ["SITE", "ftp://x/"] }, 400, /^urls\[1\]: /],
    ["/v2/batch/scrape", { urls: Array(10_001).fill("SITE") }, 413, /appendToId/],
    ["/v2/batch/scrape", { urls: ["SITE"], appendToId: ID }, 404, /no such job/],
  ])("%# to %s is refused", async (path, fields, status, error) => {
    const [site, closed] = [await serve({}), await serve({}, { host: "127.0.0.2" })];
    const json = JSON.stringify({ ...(path.endsWith("crawl") && { url: "SITE" }), ...fields });
    const refusal = await server.api.post(
      path,
      JSON.parse(json.replaceAll("SITE", site.url).replace("CLOSED", closed.url)),
    );
    expect(refusal).toMatchObject({ status, body: { success: false, error: expect.stringMatching(error) } });
    expect([...site.requests, ...closed.requests]).toEqual([]);
  });

  test("for a job that is not there gets 404, and 400 if its id is no UUID", async () => {
    const { api } = server;
    const replies = [
      api.get(`/v2/crawl/${ID}`),
      api.get(`/v1/crawl/${ID}/errors`),
      api.delete(`/v2/batch/scrape/${ID}`),
      api.get("/v2/crawl/7"),
      api.get(`/v2/crawl/${ID}?skip=x`),
    ];
    expect((await Promise.all(replies)).map(({ status }) => status)).toEqual([404, 404, 404, 400, 400]);
  });
});

describe("a crawl's scope", () => {
  const BELOW = ["/docs/", "/docs/a", "/docs/b?tab=1", "/docs/b?tab=2", "/docs/deep/er", "/docs/listed"];
  const but = (...paths) => BELOW.filter((path) => !paths.includes(path));
  test.each([
    [{}, BELOW],
    [{ crawlEntireDomain: true }, ["/", "/blog/one", ...BELOW]],
    [{ sitemap: "skip" }, but("/docs/listed")],
    [{ sitemap: "only" }, ["/docs/", "/docs/listed"]],
    [{ maxDiscoveryDepth: 0 }, ["/docs/", "/docs/listed"]],
    [{ maxDiscoveryDepth: 1 }, but("/docs/b?tab=2", "/docs/deep/er")],
    [{ ignoreQueryParameters: true }, but("/docs/b?tab=2")],
    [{ deduplicateSimilarURLs: false }, [...BELOW, "/docs/a/", "/docs/index.html"].sort()],
    [
      { excludePaths: ["^/docs/a$", "tab"], sitemap: "skip", deduplicateSimilarURLs: false },
      ["/docs/", "/docs/a/", "/docs/b?tab=1", "/docs/b?tab=2", "/docs/index.html"],
    ],
    [{ excludePaths: ["tab=2"], regexOnFullURL: true }, but("/docs/b?tab=2")],
    [{ includePaths: ["/a$", "listed"] }, ["/docs/a", "/docs/listed"]],
    [{ scrapeOptions: { excludeTags: ["footer"] } }, BELOW],
  ])("with %j", async (options, paths) => {
    const site = await manual();
    const status = await crawl(`${site.url}/docs/`, options);
    expect({ paths: sortedPathsIn(status), errors: status.errors }).toEqual({ paths, errors: [] });
    expect(site.hits("/docs/logo.png")).toBe(0);
  });

  test("in v1's words", async () => {
    const options = { ignoreSitemap: true, allowBackwardLinks: true, maxDepth: 1 };
    expect(await crawled(`${(await manual()).url}/docs/`, options, "v1")).toEqual(["/", "/docs/"]);
  });

  test("counts depth by the shortest way, although a longer one is quicker", async () => {
    const slow = (request, response) => setTimeout(html(page("slow", "/x")), 300, request, response);
    const site = await serve({
      "/": page("home", "/first", "/slow", "/quick"),
      "/first": page("first"),
      "/slow": slow,
      "/quick": page("quick", "/on"),
      "/on": page("on", "/x"),
      "/x": page("x", "/y"),
      "/y": page("y", "/z"),
    });
    expect(await crawled(site.url, { maxDiscoveryDepth: 3 })).toEqual([
      "/",
      "/first",
      "/on",
      "/quick",
      "/slow",
      "/x",
      "/y",
    ]);
  });

  test("takes other hosts only when asked, and gives the caller's headers to its own site alone", async () => {
    resolveNamesToLoopback();
    const other = await serve({ "/there": page("there", "/further") });
    const site = await serve({ "/sub": page("sub") });
    site.routes["/"] = page("home", `${other.url}/there`, `http://docs.site.test:${site.port}/sub`);
    const home = `http://site.test:${site.port}/`;
    const scrapeOptions = { headers: { "X-Key": "secret" } };
    expect(await crawled(home)).toEqual(["/"]);
    expect(await crawled(home, { allowSubdomains: true, scrapeOptions })).toEqual(["/", "/sub"]);
    expect(site.requests.at(-1)).toMatchObject({ path: "/sub", headers: { "x-key": "secret" } });
    // The other server has this host too, on another port.
    expect(await crawled(site.url, { allowExternalLinks: true, scrapeOptions })).toEqual(["/", "/sub", "/there"]);
    expect(other.pages().map(({ path, headers }) => [path, headers["x-key"]])).toEqual([["/there", undefined]]);
  });

  test("follows the start page to a new site, and no other redirect out of bounds", async () => {
    const [other, closed] = [await serve({}), await serve({}, { host: "127.0.0.2" })];
    const moved = await serve({
      "/new/": page("new", "out", "up", "old", "older", "a", `${closed.url}/`),
      "/new/out": redirect(`${other.url}/`),
      "/new/up": redirect("/login"),
      "/new/old": redirect("/new/a"),
      "/new/older": redirect("/new/old"),
      "/new/a": page("a"),
    });
    const site = await serve({ "/docs": redirect(`${moved.url}/new/`, 301) });
    const status = await crawl(`${site.url}/docs`);
    expect(status.data.map(({ metadata }) => metadata.url)).toEqual([`${moved.url}/new/`, `${moved.url}/new/a`]);
    expect(status).toMatchObject({ status: "completed", completed: 2, total: 2 });
    expect(status.errors.map(({ error }) => error).sort()).toEqual(
      [
        `it redirects to ${moved.url}/login, which is not below /new/`,
        `it redirects to ${other.url}/, which is on another site`,
      ].sort(),
    );
    const external = await crawl(`${moved.url}/new/`, { allowExternalLinks: true, excludePaths: ["out"] });
    expect(external.errors).toContainEqual(
      expect.objectContaining({ url: `${closed.url}/`, error: expect.stringMatching(/--allow-private/) }),
    );
    expect([...other.requests, ...closed.requests]).toEqual([]);
  });

  test("has the links that a page's scripts write", async () => {
    const shell = `<html><body><div id="root"></div><script>root.innerHTML = ${JSON.stringify(page("app", "/a"))}</script></body></html>`;
    const status = await crawl((await serve({ "/": shell, "/a": page("a") })).url);
    expect(status.data.map(({ markdown }) => markdown.split("\n")[0])).toEqual(["# Report on app", "# Report on a"]);
  });
});

describe("a crawl's end", () => {
  test("comes at exactly its limit, which failures do not use up", async () => {
    const site = await serve({ ...articleSite(30), "/a/0": reply(404), "/robots.txt": robots("Disallow: /a/1$") });
    const status = await crawl(site.url, { limit: 6, sitemap: "skip" });
    expect(status).toMatchObject({
      status: "completed",
      completed: 6,
      total: 6,
      warning: "It stopped at its limit of 6, with more pages to go. 2 of its URLs gave no document: see /errors.",
      errors: [{ url: `${site.url}/a/0`, error: "HTTP 404 Not Found" }],
      robotsBlocked: [`${site.url}/a/1`],
    });
    expect(site.pages()).toHaveLength(7);
  });

  test.each([
    ["the start page is missing", { "/": reply(404) }, {}, /^The start page failed\. http:\S+ HTTP 404 Not Found\./],
    [
      "robots.txt forbids it",
      { "/robots.txt": robots("Disallow: /") },
      {},
      /^The start page failed.*robots\.txt disallows/,
    ],
    [
      "nothing matches",
      {},
      { includePaths: ["/news/"] },
      /^No page gave a document\. The start page does not match includePaths/,
    ],
    [
      "the site asks for a day's pause",
      { "/a/0": reply(429, { "retry-after": "86400" }) },
      {},
      /^It was cut short, since .* asked to be left alone/,
    ],
  ])("is a failure if %s", async (_case, routes, options, warning) => {
    const status = await crawl((await serve({ ...articleSite(3), ...routes })).url, options);
    expect(status).toMatchObject({ success: true, status: "failed", warning: expect.stringMatching(warning) });
    expect(status.warning).toContain(status.error);
  });

  test("is a failure if the site goes down or shuts it out midway, but not for a short outage or a broken page", async () => {
    const hangUp = (request) => request.socket.destroy();
    /** After three pages, this many requests get the fault. */
    async function crawlWith(fault, faults) {
      const pages = articleSite(5);
      let asked = 0;
      const answer = (request, response) =>
        (++asked > 3 && asked <= 3 + faults ? fault : html(pages[request.url]))(request, response);
      const site = await serve({ "/robots.txt": reply(404), "*": answer });
      return crawl(site.url, { sitemap: "skip", maxConcurrency: 1 });
    }
    const [dead, shut, back, broken] = await Promise.all([
      crawlWith(hangUp, 99),
      crawlWith(reply(403), 99),
      crawlWith(reply(502), 4),
      crawlWith(reply(403), 1),
    ]);
    const error = expect.stringMatching(/^It was cut short, since the site stopped serving its pages.*\/a\/2: /);
    for (const status of [dead, shut])
      expect(status).toMatchObject({ status: "failed", completed: 3, total: 6, error });
    expect(back).toMatchObject({ status: "completed", completed: 6, errors: [] });
    expect(broken).toMatchObject({ status: "completed", completed: 5, errors: [{ error: "HTTP 403 Forbidden" }] });
  });

  test("is a failure, with the documents so far, at the limit on bytes", async () => {
    withLimits({ maxBytes: 2000 });
    const status = await crawl((await serve(articleSite(30))).url, { maxConcurrency: 1 });
    expect(status).toMatchObject({
      status: "failed",
      total: 31,
      error: "It was cut short, since its documents passed 1 MiB.",
    });
    expect(status.data.length).toBeGreaterThan(0);
    withLimits({ maxBytesInAll: 2000 });
    expect((await server.api.post("/v2/crawl", { url: (await serve({})).url })).status).toBe(429);
  });

  test("says why pages may be missing", async () => {
    const site = await serve({ "/docs/intro": page("intro", "/docs/next"), "/sitemap.xml": reply(500) });
    const { warning } = await crawl(`${site.url}/docs/intro`);
    expect(warning).toMatch(
      /^No other page was found below \/docs\/intro\/\. Set crawlEntireDomain.*sitemap\.xml: HTTP 500/,
    );
  });
});

describe("the pace", () => {
  test("has retries, and waits out a pause", async () => {
    const failsAtFirst = (first) => (request, response, hit) =>
      (hit === 1 ? first : html(page("back")))(request, response);
    const site = await serve({
      "/busy": failsAtFirst(reply(503, { "retry-after": "1" })),
      "/drop": failsAtFirst((request) => request.socket.destroy()),
    });
    const other = await serve(articleSite(1));
    const status = await batch([`${site.url}/busy`, `${site.url}/drop`, `${other.url}/a/0`]);
    expect(status.data.map(({ metadata }) => metadata.statusCode)).toEqual([200, 200, 200]);
    expect(gapsAt(site.pages())[0]).toBeGreaterThanOrEqual(990);
  });

  test.each([
    ["delay", {}, { delay: 0.1 }],
    ["Crawl-delay", { "/robots.txt": robots("Crawl-delay: 0.1") }, {}],
  ])("keeps a %s", async (_name, routes, options) => {
    const site = await serve({ ...articleSite(3), ...routes });
    expect((await crawl(site.url, { sitemap: "skip", ...options })).completed).toBe(4);
    expect(site.pages().at(-1).at - site.pages()[0].at).toBeGreaterThan(250);
  });

  test("keeps maxConcurrency", async () => {
    const open = { now: 0, most: 0 };
    const counted = (request, response) => {
      open.most = Math.max(open.most, ++open.now);
      setTimeout(() => html(article("x"))(request, response, open.now--), 50);
    };
    const site = await serve({
      "/": links("/1", "/2", "/3", "/4", "/5", "/6"),
      "/robots.txt": reply(404),
      "*": counted,
    });
    expect((await crawl(site.url, { maxConcurrency: 2, sitemap: "skip" })).completed).toBe(7);
    expect(open.most).toBe(2);
  });
});

describe("the results", () => {
  test("are paged by skip and limit, and cut by size", async () => {
    const { url } = await begin("/v1/crawl", { url: (await serve(articleSite(6))).url });
    const whole = await endOf(server.api, { url });
    const pagesFrom = async (address) => {
      const { data, next } = await statusAt(server.api, address);
      return [data, ...(next ? await pagesFrom(next) : [])];
    };
    expect((await statusAt(server.api, `${url}?skip=1&limit=2`)).next).toBe(`${url}?skip=3&limit=2`);
    expect(await pagesFrom(`${url}?limit=3`)).toEqual([
      whole.data.slice(0, 3),
      whole.data.slice(3, 6),
      whole.data.slice(6),
    ]);
    expect(await pagesFrom(`${url}?skip=7`)).toEqual([[]]);
    for (const maxReplyBytes of [1, 2000]) {
      withLimits({ maxReplyBytes });
      const pages = await pagesFrom(url);
      expect(pages.flat()).toEqual(whole.data);
      expect(pages.filter((data) => data.length > 1 && JSON.stringify(data).length > maxReplyBytes)).toEqual([]);
    }
  });

  test("name the errors that one reply cannot hold", async () => {
    withLimits({ maxFailuresInReply: 2 });
    const { errors, next } = await crawl((await serve({ "/": page("home", "/1", "/2", "/3") })).url);
    expect(errors.map(({ url }) => url)).toEqual([expect.any(String), expect.any(String), next]);
    expect((await server.api.get(next)).body).toEqual({ errors: [expect.any(Object)], robotsBlocked: [] });
  });
});
