// Firecrawl's scrape and map, through its own JS client, and with the bodies that its other clients send.
import dns from "node:dns";
import { createServer as createSecureServer } from "node:https";
import { gzipSync } from "node:zlib";
import { generate } from "selfsigned";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { SCRAPE_LIMITS, scrapePage } from "../../src/app/index.ts";
import { expectPythonsTypes, sharedFirecrawl } from "../helpers/firecrawl.ts";
import { article, html, links, prose, redirect, reply, serve } from "../helpers/server.ts";
import { workspace } from "../helpers/workspace.ts";

const server = sharedFirecrawl();
const scrape = async (url, options) => expectPythonsTypes(await server.firecrawl.scrape(url, options));
const post = (path, body, options) => server.api.post(path, body, options);
const failureOf = (promise) => promise.then(expect.unreachable, (error) => error);

const as = (type, body, status = 200) => reply(status, { "content-type": type }, body);
const MARKDOWN = ["# Report on ferries", ...prose("ferries")].join("\n\n");

function pdf(...texts) {
  const pageOf = (text, at) => {
    const stream = `BT /F1 12 Tf 72 720 Td (${text}) Tj ET`;
    return [
      `<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Contents ${5 + at * 2} 0 R/Resources<</Font<</F1 3 0 R>>>>>>`,
      `<</Length ${stream.length}>>stream\n${stream}\nendstream`,
    ];
  };
  const objects = [
    "<</Type/Catalog/Pages 2 0 R>>",
    `<</Type/Pages/Kids[${texts.map((_, at) => `${4 + at * 2} 0 R`).join(" ")}]/Count ${texts.length}>>`,
    "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>",
    ...texts.flatMap(pageOf),
  ];
  return `%PDF-1.4\n${objects.map((object, at) => `${at + 1} 0 obj\n${object}\nendobj\n`).join("")}trailer\n<</Root 1 0 R>>\n%%EOF`;
}

describe("scrape", () => {
  test("gives the formats that were asked for, and metadata of the types that Python checks", async () => {
    const head = `<meta name="keywords" content="boats"><meta name="keywords" content="sea"><meta name="description" content="2024">
<meta property="og:title" content="One"><meta property="og:title" content="Two"><meta property="og:locale:alternate" content="de_DE">
<meta property="article:published_time" content="2024-03-05T10:00:00Z"><meta name="twitter:card" content="summary">
<meta name="status_code" content="x"><meta name="proxyUsed" content="x"><link rel="shortcut icon" href="/i.png">`;
    const page = article("ferries", { head, after: '<a href="/next" data-id="7">Next</a><img src="/logo.png">' });
    const site = await serve({ "/old": redirect("/a"), "/a": page });
    const attributes = { type: "attributes", selectors: [{ selector: "footer a", attribute: "data-id" }] };
    expect(
      await scrape(`${site.url}/old`, {
        formats: ["markdown", { type: "html" }, "rawHtml", "links", "images", attributes],
      }),
    ).toEqual({
      markdown: MARKDOWN,
      html: expect.stringMatching(/^<h1>Report on ferries<\/h1><p>/),
      rawHtml: page,
      links: [`${site.url}/next`],
      images: [`${site.url}/logo.png`],
      attributes: [{ selector: "footer a", attribute: "data-id", values: ["7"] }],
      metadata: {
        title: "Report on ferries",
        description: "2024",
        language: "en",
        keywords: "boats, sea",
        ogTitle: "One",
        ogLocaleAlternate: ["de_DE"],
        publishedTime: expect.stringMatching(/^2024-03-05T10:00:00/),
        favicon: `${site.url}/i.png`,
        "og:title": ["One", "Two"],
        "og:locale:alternate": "de_DE",
        "article:published_time": "2024-03-05T10:00:00Z",
        "twitter:card": "summary",
        sourceURL: `${site.url}/old`,
        url: `${site.url}/a`,
        statusCode: 200,
        contentType: "text/html",
        scrapeId: expect.stringMatching(/^[\da-f-]{36}$/),
        proxyUsed: "basic",
        cacheState: "miss",
        creditsUsed: 1,
      },
    });
    expect(Object.keys(await scrape(`${site.url}/a`))).toEqual(["markdown", "metadata"]);
  });

  test("v1 is served, and a URL needs no scheme", async () => {
    const site = await serve({ "/a": article("ferries") });
    const options = { formats: ["markdown"], onlyMainContent: false, excludeTags: ["article p"], parsePDF: true };
    const document = await server.firecrawl.v1.scrapeUrl(`127.0.0.1:${site.port}/a`, options);
    expect(document).toMatchObject({
      success: true,
      markdown: `[Site menu](${site.url}/a#top)\n\n# Report on ferries`,
    });
  });

  const PYTHONS = {
    skipTlsVerification: true,
    maxAge: 14400000,
    onlyMainContent: true,
    removeBase64Images: true,
    blockAds: true,
    storeInCache: true,
    fastMode: false,
    mobile: false,
    origin: "python-sdk@4.27.2",
    integration: "langchain",
  };
  const N8NS = {
    formats: [],
    parsers: [],
    actions: [],
    includeTags: [""],
    excludeTags: [],
    headers: { key: "", value: "" },
    waitFor: 0,
    timeout: 30000,
    proxy: "basic",
    prompt: "",
    location: {},
    profile: null,
    zeroDataRetention: false,
    ignoreRobotsTxt: false,
    lockdown: false,
  };
  test.each([
    ["Python", PYTHONS],
    ["n8n", N8NS],
  ])("the defaults that %s sends pass without a word", async (_client, defaults) => {
    const site = await serve({ "/a": article("ferries") });
    const { status, body } = await post("/v2/scrape", { url: `${site.url}/a`, ...defaults });
    expect({ status, body }).toEqual({
      status: 200,
      body: { success: true, data: { markdown: MARKDOWN, metadata: expect.any(Object) } },
    });
  });

  test("what is ignored is named in the warning", async () => {
    const site = await serve({ "/a": article("ferries") });
    const options = {
      brandNew: 1,
      newer: true,
      location: { country: "DE" },
      parsers: [{ type: "pdf", mode: "ocr" }],
    };
    const { warning } = await scrape(`${site.url}/a`, options);
    expect(warning).toMatch(/^Unknown keys were ignored: brandNew, newer\. location was ignored.*no OCR/);
  });

  test("a site's error page is a success, with its status", async () => {
    const site = await serve({
      "/gone": as("text/html", "<h1>Page not found</h1><p>Try the search.</p>", 404),
      "/bare": reply(503),
    });
    expect(await scrape(`${site.url}/gone`)).toMatchObject({
      markdown: "# Page not found\n\nTry the search.",
      metadata: { statusCode: 404, error: "Not Found" },
      warning: "The site answered HTTP 404 Not Found, so this is its error page.",
    });
    expect(await scrape(`${site.url}/bare`)).toMatchObject({ markdown: "", metadata: { statusCode: 503 } });
  });

  test("JSON and a PDF are documents", async () => {
    const site = await serve({
      "/j": as("application/json", '{"a":1}'),
      "/p": as("application/pdf", pdf("One.", "Two.", "Three.")),
    });
    expect((await scrape(`${site.url}/j`)).markdown).toBe('```json\n{"a":1}\n```');
    expect(await scrape(`${site.url}/p`, { parsers: [{ type: "pdf", maxPages: 2 }] })).toMatchObject({
      markdown: "One.\n\nTwo.",
      metadata: { numPages: 3 },
      warning: "Only 2 of the PDF's 3 pages were read.",
    });
  });

  test("scrapes share robots.txt and a connection, and no cookie or header", async () => {
    const ports = new Set();
    const site = await serve({
      "/in": reply(302, { location: "/a", "set-cookie": "session=1" }),
      "/a"(request, response) {
        ports.add(request.socket.remotePort);
        html(article("ferries"))(request, response);
      },
    });
    await scrape(`${site.url}/in`, { headers: { key: "X-Key", value: "secret" }, mobile: true });
    await scrape(`${site.url}/a`);
    const sent = site.requests.map(({ path, headers }) => [
      path,
      headers["x-key"],
      headers.cookie,
      /Mobile/.test(headers["user-agent"]),
    ]);
    expect(sent).toEqual([
      ["/robots.txt", undefined, undefined, false],
      ["/in", "secret", undefined, true],
      ["/a", "secret", "session=1", true],
      ["/a", undefined, undefined, false],
    ]);
    expect(ports.size).toBe(1);
  });

  test("a page that needs scripts is rendered by itself, apart from every other scrape", async () => {
    const script = `app.innerHTML = "<h1>Width " + innerWidth + "</h1><p>Seen: " + document.cookie + localStorage.length + "</p>";
document.cookie = "seen=1"; localStorage.seen = 1; if (location.search) setTimeout(() => app.append("Late"), 900)`;
    const site = await serve({
      "/app": `<!doctype html><title>App</title><div id="app"></div><script>${script}</script>`,
    });
    expect((await scrape(`${site.url}/app`)).markdown).toBe("# Width 1280\n\nSeen: 0");
    const { markdown, screenshot } = await scrape(`${site.url}/app?late`, {
      mobile: true,
      waitFor: 900,
      formats: ["markdown", "screenshot"],
    });
    expect(markdown).toBe("# Width 360\n\nSeen: 0\n\nLate");
    const png = Buffer.from(await (await fetch(screenshot)).arrayBuffer());
    expect([png.toString("latin1", 1, 4), png.readUInt32BE(16), png.readUInt32BE(20)]).toEqual(["PNG", 360, 800]);
    expect(site.hits("/app")).toBe(2);
  });
});

describe("conduct", () => {
  test("robots.txt holds, after a redirect too", async () => {
    const site = await serve({
      "/robots.txt": as("text/plain", "User-agent: *\nDisallow: /private"),
      "/a": redirect("/private"),
    });
    expect(await failureOf(scrape(`${site.url}/a`))).toMatchObject({
      status: 403,
      message: `${site.url}/a: line 2 of robots.txt disallows it`,
    });
    expect(site.hits("/private")).toBe(0);
  });

  test("a private host that the operator has not named is refused, after a redirect too", async () => {
    const closed = await serve({ "*": article("secrets") }, { host: "127.0.0.2" });
    const site = await serve({
      "/a": redirect(`${closed.url}/a`),
      "/b": `<meta http-equiv="refresh" content="0; url=${closed.url}/b">`,
    });
    for (const url of [`${closed.url}/a`, `${site.url}/a`, `${site.url}/b`])
      expect((await failureOf(scrape(url))).status).toBe(403);
    expect((await failureOf(server.firecrawl.map(closed.url))).status).toBe(403);
    expect(closed.requests).toEqual([]);
  });

  test("what one set of rights has opened stays closed to another in the same runtime", async () => {
    const site = await serve({ "/a": article("ferries") });
    const runtime = await workspace().runtime();
    const scrapeWith = (privateHosts) =>
      scrapePage(runtime.withCaller({ privateHosts, ownPorts: [] }), { url: `${site.url}/a` });
    expect((await scrapeWith(["127.0.0.1"])).markdown).toBe(MARKDOWN);
    await expect(scrapeWith([])).rejects.toMatchObject({ code: "private_address" });
    expect(site.hits("/a")).toBe(1);
  });

  test.each([
    [
      "Crawl-delay",
      { "/robots.txt": as("text/plain", "User-agent: *\nCrawl-delay: 50") },
      /asks for a Crawl-delay, and the wait of \d+ s/,
      0,
    ],
    ["pause", { "/a": reply(429, { "retry-after": "50" }) }, /has asked for a pause, and the wait of \d+ s/, 1],
  ])("a %s that outlasts the timeout is told at once", async (_what, routes, message, hits) => {
    const site = await serve(routes);
    await post("/v2/scrape", { url: `${site.url}/a`, timeout: 30_000 });
    const failure = await failureOf(scrape(`${site.url}/a`, { timeout: 30_000 }));
    expect(failure).toMatchObject({ status: 408, code: "SCRAPE_TIMEOUT", message: expect.stringMatching(message) });
    expect(site.hits("/a")).toBe(hits);
  });

  test("past the limit comes a 429, a full host does not hold up another, and callers who leave free their places", async () => {
    const [slow, other] = await Promise.all([serve({ "/a"() {} }), serve({ "/a": article("ferries") })]);
    const leave = new AbortController();
    const ask = () =>
      post("/v2/scrape", { url: `${slow.url}/a` }, { signal: leave.signal }).catch(() => new Promise(() => {}));
    const waiting = Array.from({ length: SCRAPE_LIMITS.atOnce + 1 }, ask);
    await vi.waitFor(() => expect(slow.hits("/a")).toBe(SCRAPE_LIMITS.atOnceForHost), { timeout: 60_000 });
    expect((await scrape(`${other.url}/a`)).markdown).toBe(MARKDOWN);
    const refused = await Promise.race([
      ...waiting,
      ...Array.from({ length: SCRAPE_LIMITS.inAll - SCRAPE_LIMITS.atOnce }, ask),
    ]);
    expect([refused.status, refused.headers.get("retry-after"), refused.body.success]).toEqual([429, "5", false]);
    leave.abort();
    await vi.waitFor(() => scrape(`${other.url}/a`), { timeout: 60_000 });
  });
});

describe("errors", () => {
  test("a timeout says what the time went on", async () => {
    const site = await serve({ "/a"() {} });
    await scrape(`${site.url}/warm`);
    const [scraped, mapped] = await Promise.all([
      failureOf(scrape(`${site.url}/a`, { timeout: 1000 })),
      failureOf(server.firecrawl.map(`${site.url}/a`, { timeout: 1000 })),
    ]);
    expect(scraped).toMatchObject({
      status: 408,
      code: "SCRAPE_TIMEOUT",
      message: `The timeout of 1 s passed while fetching ${site.url}/a.`,
    });
    expect(mapped).toMatchObject({ status: 408, code: "MAP_TIMEOUT" });
  });

  test("a page that cannot be had has Firecrawl's status and code", async () => {
    const { private: key, cert } = await generate([{ name: "commonName", value: "127.0.0.1" }], {
      algorithm: "sha256",
    });
    const secure = await serve(
      {},
      { scheme: "https", create: (handler) => createSecureServer({ key, cert }, handler) },
    );
    const site = await serve({
      "/i": as("image/png", "x"),
      "/cut": (request) => request.socket.destroy(),
      "/loop": redirect("/loop"),
    });
    const unknown = Object.assign(new Error("not found"), { code: "ENOTFOUND" });
    const lookup = vi.spyOn(dns, "lookup").mockImplementation((_name, _options, done) => done(unknown));
    onTestFinished(() => lookup.mockRestore());
    const answerFor = async (url) => {
      const { status, body } = await post("/v2/scrape", { url, skipTlsVerification: true });
      return [status, body.success, body.code];
    };
    expect(
      await Promise.all(
        [secure.url, `${site.url}/i`, `${site.url}/cut`, `${site.url}/loop`, "http://nowhere.invalid/"].map(answerFor),
      ),
    ).toEqual([
      [500, false, "SCRAPE_SSL_ERROR"],
      [500, false, "SCRAPE_UNSUPPORTED_FILE_ERROR"],
      [500, false, "SCRAPE_SITE_ERROR"],
      [500, false, "SCRAPE_SITE_ERROR"],
      [200, false, "SCRAPE_DNS_RESOLUTION_ERROR"],
    ]);
  });

  test("a site whose robots.txt failed is tried afresh by the next scrape", async () => {
    const site = await serve({ "/robots.txt": reply(500), "/a": article("ferries") });
    expect((await failureOf(scrape(`${site.url}/a`))).message).toContain("robots.txt could not be read");
    site.routes["/robots.txt"] = reply(404);
    expect((await scrape(`${site.url}/a`)).markdown).toBe(MARKDOWN);
  });

  const FORMATS =
    "json extract summary question highlights query branding product menu audio video changeTracking attributes pdf";
  const FLAGS = "onlyCleanContent checkPromptInjection redactPII lockdown zeroDataRetention ignoreRobotsTxt";
  test.each([
    ...FORMATS.split(" ").map((type) => [{ formats: ["markdown", type] }, ["formats", 1]]),
    ...FLAGS.split(" ").map((flag) => [{ [flag]: true }, [flag]]),
    [{ proxy: "stealth" }, ["proxy"]],
    [{ prompt: "the price" }, ["prompt"]],
    [{ profile: { name: "me" } }, ["profile"]],
    [{ threatProtection: { mode: "normal" } }, ["threatProtection"]],
    [{ robotsUserAgent: "Other" }, ["robotsUserAgent"]],
    [{ jsonOptions: { prompt: "the price" } }, ["jsonOptions"]],
    [{ actions: [{ type: "scroll" }] }, ["actions"], "SCRAPE_ACTIONS_NOT_SUPPORTED"],
    [{ url: undefined }, ["url"]],
    [{ url: "file:///notes.txt" }, ["url"]],
    [{ timeout: 5 }, ["timeout"]],
    [{ waitFor: 2000, timeout: 2000 }, ["waitFor"]],
    [{ onlyMainContent: "yes" }, ["onlyMainContent"]],
    [{ excludeTags: ["p", "a[["] }, ["excludeTags"]],
    [{ includeTags: ["p".repeat(4001)] }, ["includeTags"]],
    [{ includeTags: Array(101).fill("p") }, ["includeTags"]],
    [{ headers: { "User-Agent": "Mozilla/5.0" } }, ["headers", "User-Agent"]],
    [{ headers: { "X-A": "a\r\nX-B: b" } }, ["headers", "X-A"]],
  ])("bad or unserved field %# is a 400 that names it", async (fields, path, code = "BAD_REQUEST") => {
    const site = await serve({});
    const { status, body } = await post("/v2/scrape", { url: site.url, ...fields });
    expect({ status, ...body }).toEqual({
      status: 400,
      success: false,
      code,
      error: expect.stringContaining(path[0]),
      details: [{ path, message: expect.any(String) }],
    });
    expect(site.requests).toEqual([]);
  });

  test("bad JSON and a bare Bearer are answered in Firecrawl's shape", async () => {
    expect(await post("/v2/scrape", undefined, { body: "{" })).toMatchObject({
      status: 400,
      body: { success: false, code: "BAD_REQUEST_INVALID_JSON" },
    });
    expect(await post("/v1/scrape", {}, { headers: { authorization: "Bearer" } })).toMatchObject({
      status: 401,
      body: { success: false },
    });
  });

  test("each route that is not served says so in JSON, and credits are constant", async () => {
    const unserved = `v2/extract v2/agent/7 v2/crawl/params-preview v2/search v2/search/research v2/monitor v2/browser/7/execute
      v2/scrape/7/interact v2/parse v2/feedback v2/team/credit-usage/historical v1/deep-research v1/llmstxt`;
    for (const path of unserved.split(/\s+/))
      expect(await post(`/${path}`, {}), path).toMatchObject({
        status: 400,
        body: { success: false, error: expect.stringMatching(/ needs /) },
      });
    expect(await server.api.get("/v2/new-thing")).toMatchObject({ status: 404, body: { success: false } });
    expect((await server.firecrawl.getCreditUsage()).remainingCredits).toBeGreaterThan(0);
  });
});

describe("map", () => {
  async function mappedSite() {
    const site = await serve({});
    const list = (root, tag, paths) =>
      `<${root}>${paths.map((path) => `<${tag}><loc>${site.url}${path}</loc></${tag}>`).join("")}</${root}>`;
    Object.assign(site.routes, {
      "/": `<title>Gazette</title>${links("/about", "/about/#team", "/blog/one?page=2", "http://other.invalid/", "mailto:a@other.invalid")}<a href="/p7">Ferry times</a>`,
      "/blog": links("/about", "/blog/one"),
      "/robots.txt": as("text/plain", `Sitemap: ${site.url}/index.xml`),
      "/index.xml": as("text/xml", list("sitemapindex", "sitemap", ["/posts.xml.gz", "/index.xml"])),
      "/posts.xml.gz": as(
        "application/gzip",
        gzipSync(list("urlset", "url", ["/blog/one", "/blog/ferry-fares", "/blogroll"])),
      ),
    });
    return site;
  }
  const pathsOf = ({ links: found }, site) => found.map((link) => (link.url ?? link).replace(site.url, ""));

  test.each([
    ["/", {}, ["/", "/about", "/blog/one", "/p7", "/blog/ferry-fares", "/blogroll"]],
    ["/", { sitemap: "skip", ignoreQueryParameters: false }, ["/", "/about", "/blog/one?page=2", "/p7"]],
    ["/", { sitemap: "only" }, ["/blog/one", "/blog/ferry-fares", "/blogroll"]],
    ["/", { search: "Ferry fares", limit: 2 }, ["/blog/ferry-fares", "/p7"]],
    ["/blog", {}, ["/blog", "/blog/one", "/blog/ferry-fares"]],
  ])("%s with %j", async (path, options, paths) => {
    const site = await mappedSite();
    expect(pathsOf(await server.firecrawl.map(site.url + path, options), site)).toEqual(paths);
  });

  test("v2 gives titles and says when there is more, and v1 gives plain URLs", async () => {
    const site = await mappedSite();
    expect((await post("/v2/map", { url: site.url, limit: 1, ignoreSitemap: true })).body).toEqual({
      success: true,
      links: [{ url: `${site.url}/`, title: "Gazette" }],
      warning: "The site has more URLs than the limit of 1.",
    });
    expect((await server.firecrawl.v1.mapUrl(site.url, { sitemapOnly: true, limit: 1 })).links).toEqual([
      `${site.url}/blog/one`,
    ]);
  });

  test("a site without a sitemap says so when only sitemaps are asked for", async () => {
    const site = await mappedSite();
    for (const path of ["/robots.txt", "/sitemap.xml"]) site.routes[path] = reply(404);
    const { body } = await post("/v2/map", { url: site.url, sitemap: "only" });
    expect(body).toMatchObject({ links: [], warning: expect.stringContaining("No sitemap") });
  });

  test("a sitemap that fails is a warning, or the error if nothing else gives a link", async () => {
    const site = await mappedSite();
    site.routes["/posts.xml.gz"] = reply(404);
    const failure = `${site.url}/posts.xml.gz: HTTP 404 Not Found`;
    expect((await post("/v2/map", { url: site.url })).body.warning).toBe(`Links may be missing. ${failure}.`);
    expect(await failureOf(server.firecrawl.map(site.url, { sitemap: "only" }))).toMatchObject({
      status: 500,
      message: failure,
    });
  });
});
