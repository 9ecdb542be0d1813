import { expect, test } from "vitest";
import { article, articleSite, html, links, redirect, reply, serve } from "../helpers/server.ts";
import { crawlFile, crawlFileWithCli } from "../helpers/spider-run.ts";
import { spiderFor } from "../helpers/workspace.ts";

const gapsOf = (requests) => requests.slice(1).map(({ at }, index) => at - requests[index].at);

test.each([{ CONCURRENT_REQUESTS: 3 }, { CONCURRENT_REQUESTS_PER_DOMAIN: 3 }])(
  "%j caps the requests in flight",
  async (settings) => {
    let open = 0;
    let most = 0;
    const slow = (request, response) => {
      most = Math.max(most, ++open);
      setTimeout(() => {
        open--;
        html(article(request.url))(request, response);
      }, 300);
    };
    const site = await serve({ "/": articleSite(9)["/"], "/robots.txt": reply(404), "*": slow });
    expect((await crawlFile(spiderFor(site, settings))).rows).toHaveLength(9);
    expect(most).toBe(3);
  },
);

test.each([
  [{ DOWNLOAD_DELAY: 0.6, RANDOMIZE_DOWNLOAD_DELAY: true }],
  [
    {
      AUTOTHROTTLE_ENABLED: true,
      AUTOTHROTTLE_START_DELAY: 0.3,
      AUTOTHROTTLE_MAX_DELAY: 0.3,
      AUTOTHROTTLE_TARGET_CONCURRENCY: 0.0001,
    },
  ],
])("%j spaces the requests", async (settings) => {
  const site = await serve(articleSite(4));
  await crawlFile(spiderFor(site, settings));
  // The server shares a process with other work, which can shorten one gap but not their sum.
  expect(gapsOf(site.pages()).reduce((sum, gap) => sum + gap)).toBeGreaterThan(4 * 250);
});

test("robots.txt, depth, retries, limits, cookies and headers", async () => {
  const routes = {
    "/robots.txt": "User-agent: *\nDisallow: /a/private",
    "/": reply(
      200,
      { "content-type": "text/html", "set-cookie": "seen=1" },
      links("/a/private", "/a/teapot", "/a/slow", "/a/large", "/a/hop", "/a/1"),
    ),
    "/a/private": article("secrets"),
    "/a/teapot": reply(418),
    "/a/slow": () => {},
    "/a/large": article("x".repeat(5000)),
    "/a/hop": redirect("/a/hop2"),
    "/a/hop2": redirect("/a/landed"),
    "/a/landed": article("hops"),
    "/a/1": article("one", { after: links("/a/deep") }),
    "/a/deep": article("depth"),
  };
  const strict = await serve(routes);
  const loose = await serve(routes);
  const limits = {
    DEPTH_LIMIT: 1,
    RETRY_TIMES: 1,
    RETRY_HTTP_CODES: [418],
    DOWNLOAD_MAXSIZE: 4000,
    REDIRECT_MAX_TIMES: 1,
    USER_AGENT: "archive/1",
    DEFAULT_REQUEST_HEADERS: { "X-Team": "maps" },
  };
  const { paths, said } = await crawlFile(spiderFor(strict, { DOWNLOAD_TIMEOUT: 2, ...limits }));
  expect(paths).toEqual(["/a/1"]);
  for (const reason of ["robots", "depth", "timeout", "too_large", "too_many_redirects"])
    expect(said).toMatch(new RegExp(` ${reason} +1 `));
  expect(strict.hits("/a/teapot")).toBe(2);
  expect(strict.pages().at(-1).headers).toMatchObject({
    cookie: "seen=1",
    "user-agent": "archive/1",
    "x-team": "maps",
  });

  const opposite = {
    DOWNLOAD_TIMEOUT: 2,
    ROBOTSTXT_OBEY: false,
    RETRY_ENABLED: false,
    RETRY_HTTP_CODES: [418],
    COOKIES_ENABLED: false,
  };
  expect((await crawlFile(spiderFor(loose, opposite))).paths).toEqual([
    "/a/1",
    "/a/deep",
    "/a/landed",
    "/a/large",
    "/a/private",
  ]);
  expect(loose.hits("/a/teapot")).toBe(1);
  expect(loose.pages().at(-1).headers).not.toHaveProperty("cookie");
});

test.each([
  { settings: { CLOSESPIDER_ITEMCOUNT: 2 }, input: {}, count: 2 },
  { settings: { CLOSESPIDER_ITEMCOUNT: 2 }, input: { limit: 3 }, count: 3 },
  { settings: { CLOSESPIDER_PAGECOUNT: 2 }, input: {}, count: 1 },
])("$settings with $input stores $count items", async ({ settings, input, count }) => {
  expect((await crawlFile(spiderFor(await serve(articleSite(6)), settings), { input })).rows).toHaveLength(count);
});

test("--scrapy-args gives settings, and --reset-deltafetch fetches stored items again", async () => {
  const spider = spiderFor(await serve(articleSite(6)));
  const { space, rows } = await crawlFileWithCli(spider, { args: ["--scrapy-args", "-s CLOSESPIDER_ITEMCOUNT=4"] });
  expect(rows).toHaveLength(4);
  expect((await crawlFileWithCli(spider, { space, args: ["--reset-deltafetch"] })).rows).toHaveLength(6);
});

test("a timeout keeps the checkpoint, and its flag wins over the setting", async () => {
  const site = await serve({ ...articleSite(2), "/a/1": () => {} });
  const spider = spiderFor(site, { CLOSESPIDER_TIMEOUT: 3 });
  const { space, paths, said } = await crawlFile(spider);
  expect([paths, said]).toEqual([["/a/0"], expect.stringContaining("stopped at its timeout")]);
  site.routes["/a/1"] = (request, response) => setTimeout(() => html(article("late"))(request, response), 3500);
  expect((await crawlFileWithCli(spider, { space, args: ["--timeout", "60"] })).paths).toEqual(["/a/0", "/a/1"]);
  expect(site.hits("/a/0")).toBe(1);
});

test("DELTAFETCH_ENABLED skips what is stored, until it is reset or off; the HTTP cache spares the requests", async () => {
  const site = await serve(articleSite(1));
  const { space } = await crawlFile(spiderFor(site));
  const hitsAfter = async (settings, input) => {
    const { rows } = await crawlFile(spiderFor(site, settings), { space, input });
    return [site.hits("/"), site.hits("/a/0"), rows.length];
  };
  expect(await hitsAfter({})).toEqual([2, 1, 0]);
  expect(await hitsAfter({}, { resetDeltafetch: true })).toEqual([3, 2, 1]);
  const cached = { DELTAFETCH_ENABLED: false, HTTPCACHE_ENABLED: true };
  expect(await hitsAfter(cached)).toEqual([4, 3, 1]);
  expect(await hitsAfter(cached)).toEqual([4, 3, 1]);
});

test.each([
  {
    how: "settings",
    crawl: (spider) => crawlFile({ ...spider, settings: { BROWSER_ENABLED: true, INCLUDE_HTML_IN_OUTPUT: true } }),
  },
  { how: "flags", crawl: (spider) => crawlFileWithCli(spider, { args: ["--browser", "--save-html"] }) },
])("$how fetch through the browser and keep the HTML", async ({ crawl }) => {
  const site = await serve({
    "/": `<body><script>document.body.innerHTML = ${JSON.stringify(article("scripts"))}</script>`,
  });
  const { rows } = await crawl({ start_urls: [site.url] });
  expect(rows).toMatchObject([
    { title: "Report on scripts", source: "learned", html: expect.stringContaining("<h1>Report on scripts") },
  ]);
});

test("evasion settings and unknown ones are warned about, and change nothing", async () => {
  const site = await serve({ ...articleSite(2), "/a/1": reply(403) });
  const settings = {
    CLOUDFLARE_ENABLED: true,
    CLOUDFLARE_STRATEGY: "hybrid",
    CF_MAX_RETRIES: 5,
    CURL_CFFI_ENABLED: true,
    PROXY_TYPE: "datacenter",
    DOWNLOAD_DELY: 1,
  };
  const { paths, said } = await crawlFile(spiderFor(site, settings));
  expect(paths).toEqual(["/a/0"]);
  expect(site.hits("/a/1")).toBe(1);
  for (const name of Object.keys(settings)) expect(said).toMatch(new RegExp(`warning: .*${name}`));
  expect(said).toContain('Did you mean "DOWNLOAD_DELAY"?');
});
