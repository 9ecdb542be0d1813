// Callers may reach 127.0.0.1. The tests' own server on 127.0.0.2 stands for the operator's network.
import { expect, onTestFinished, test } from "vitest";
import {
  checkHealth,
  crawlSpider,
  explainUrl,
  extractPage,
  extractUrl,
  importSpider,
  inspectPage,
  repairSpider,
  submitCrawl,
  writeSpider,
} from "../../src/app/index.ts";
import { checkCallerRights } from "../../src/app/runtime/caller-rights.ts";
import { callersPolicy } from "../../src/net/caller-addresses.ts";
import { callerIn } from "../helpers/caller.ts";
import { startWorker } from "../helpers/fleet.ts";
import { postgresDatabase } from "../helpers/postgres.ts";
import { article, articleSite, links, redirect, reply, resolveNamesToLoopback, serve } from "../helpers/server.ts";
import { pathsOf, spiderFor, workspace } from "../helpers/workspace.ts";

const serveInner = (routes = { "*": article("the payroll") }) => serve(routes, { host: "127.0.0.2" });

function mayReach(privateHosts, host, port, address = host) {
  const policy = callersPolicy(checkCallerRights({ privateHosts, ownPorts: [8400] }));
  return policy.refusal({ host, port }, address) === undefined;
}

test.each([
  ...["127.0.0.1", "10.1.2.3", "192.168.1.1", "169.254.1.1", "100.64.0.1", "0.0.0.0", "198.18.0.1", "224.0.0.1"],
  ...["::", "::1", "fe80::1", "fd00::1", "::ffff:10.0.0.1", "::10.0.0.1", "64:ff9b::a00:1", "2002:a00:1::", "2001::1"],
])("the policy opens %s only through a host on the operator's list", (address) => {
  expect([mayReach([], "wiki", 80, address), mayReach(["wiki"], "wiki", 80, address)]).toEqual([false, true]);
});

test("an entry names one host exactly, and one port if it has any", () => {
  const list = ["Wiki.Internal.", "shop:80", "0:0:0:0:0:0:0:1", "[fd00::1]:8080"];
  const at = (host, port) => mayReach(list, host, port, "10.0.0.1");
  expect([at("wiki.internal", 81), at("shop", 80), at("::1", 1), at("fd00::1", 8080)]).not.toContain(false);
  expect([at("www.wiki.internal", 80), at("10.0.0.1", 80), at("shop", 443), at("fd00::1", 80)]).not.toContain(true);
  expect(mayReach([], "example.com", 8400, "93.184.216.34")).toBe(true);
});

test.each(["10.0.0.0/8", "*", "*.internal", ".internal", "http://wiki", "a,b", "", "wiki:99999", "me@wiki"])(
  "the entry %j is refused",
  (entry) => expect(() => mayReach([entry], "wiki", 80)).toThrow(/--allow-private.*no ranges or wildcards/),
);

test("no entry opens the server's own port on its own machine", () => {
  for (const address of ["127.0.0.1", "127.8.8.8", "::1", "::ffff:127.0.0.1", "0.0.0.0", "::"])
    expect(mayReach(["me", "me:8400"], "me", 8400, address), address).toBe(false);
  expect(mayReach(["other"], "other", 8400, "fd12:3456::1")).toBe(true);
});

test("a caller's own URL opens no private host, however it is spelled, and the refusal tells no address", async () => {
  const [inner, own, named] = [await serveInner(), await serve({ "*": "" }), await serve({ "*": article("x") })];
  const caller = await callerIn(workspace(), { ownPorts: [own.port] });
  const spellings = ["127.0.0.2", "2130706434", "0x7f.0.0.2", "127.2", "[::ffff:127.0.0.2]"];
  for (const url of [...spellings.map((host) => `http://${host}:${inner.port}/`), own.url]) {
    for (const useCase of [extractUrl, inspectPage, writeSpider])
      await expect(caller.run(useCase, { url }), url).rejects.toMatchObject({ code: "private_address" });
  }
  resolveNamesToLoopback();
  const refusal = await caller.run(extractUrl, { url: `http://wiki.test:${named.port}/` }).catch((error) => error);
  expect(refusal.message).toMatch(/wiki.test:\d+ has a private address.*--allow-private/);
  expect(refusal.message).not.toContain("127.");
  expect([inner.requests, own.requests, named.requests]).toEqual([[], [], []]);
  const trusted = await callerIn(workspace(), { privateHosts: [`wiki.test:${named.port}`] });
  expect((await trusted.run(extractUrl, { url: `http://wiki.test:${named.port}/` })).article.title).toBe("Report on x");
});

function spiderWithEveryWayTo(inner, site) {
  const comments = {
    type: "ajax_nested_list",
    ajax_url: `${inner.url}/ajax`,
    selector: "p",
    extract: { p: { css: "p" } },
  };
  const settings = {
    SITEMAP_URLS: [`${inner.url}/sitemap.xml`, `${site.url}/index.xml`],
    GENERATED_URLS: [{ template: `${inner.url}/a/{n}`, vars: { n: { type: "list", values: ["7"] } } }],
  };
  return spiderFor(site, settings, {
    start_urls: [`${site.url}/`, `${inner.url}/start`],
    allowed_domains: ["127.0.0.1", "127.0.0.2"],
    rules: [
      { allow: ["/list"], callback: "listing" },
      { allow: ["/post"], callback: "post" },
      { allow: ["/a/"], callback: "parse_article" },
    ],
    callbacks: {
      post: { extract: { heading: { css: "h1::text" }, comments } },
      listing: { rows: { selector: "li" }, extract: { cell: { css: "b::text" } }, next: { css: "a::attr(href)" } },
    },
  });
}

test("no way by which a spider leads to a host opens a private one, though each does for the operator", async () => {
  const inner = await serveInner();
  const index = `<sitemapindex><sitemap><loc>${inner.url}/listed.xml</loc></sitemap></sitemapindex>`;
  const site = await serve({
    "/": links("/a/1", "/a/moved", "/a/refresh", "/post", "/list", `${inner.url}/a/linked`),
    "/robots.txt": "",
    "/a/1": article("the ferry"),
    "/a/moved": redirect(`${inner.url}/a/redirected`),
    "/a/refresh": `<meta http-equiv="refresh" content="0; url=${inner.url}/a/refreshed">`,
    "/post": "<h1>A post</h1>",
    "/list": `<ul><li><b>One</b></li></ul><a href="${inner.url}/next">Next</a>`,
    "/index.xml": reply(200, { "content-type": "application/xml" }, index),
  });
  const spider = spiderWithEveryWayTo(inner, site);
  const space = workspace();
  // Pages are read in threads, as in the server.
  const caller = await callerIn(space, { mayBlock: false });
  await caller.run(crawlSpider, { spider });
  expect(pathsOf(await space.items())).toEqual(["/a/1", "/list", "/post"]);
  expect(await caller.run(explainUrl, { spider: "test", url: `${inner.url}/start` })).toMatchObject({
    reason: "private_address",
    advice: expect.stringContaining("--allow-private"),
  });
  await caller.run(checkHealth, { spider: "test" });
  expect(inner.requests).toEqual([]);

  await workspace().crawl(spider);
  const ways = "/a/7 /a/linked /a/redirected /a/refreshed /ajax /listed.xml /next /robots.txt /sitemap.xml /start";
  expect([...new Set(inner.requests.map(({ path }) => path))].sort()).toEqual(ways.split(" "));
});

test("neither robots.txt nor a page that has moved since the crawl leads there", async () => {
  const [inner, site, space] = [await serveInner(), await serve(articleSite(4)), workspace()];
  const caller = await callerIn(space);
  const selectors = { EXTRACTOR_ORDER: ["custom"], CUSTOM_SELECTORS: { title: "h1", content: "article" } };
  const spider = spiderFor(site, selectors, { allowed_domains: ["127.0.0.1", "127.0.0.2"] });
  await caller.run(crawlSpider, { spider });
  for (const path of ["/a/0", "/a/1"]) site.routes[path] = redirect(inner.url + path);
  expect((await caller.run(repairSpider, { spider: "test" })).pages).toBe(2);
  site.routes["/robots.txt"] = redirect(`${inner.url}/robots.txt`);
  await expect(caller.run(crawlSpider, { spider: "test" })).rejects.toThrow(/private address/);
  expect(inner.requests).toEqual([]);
});

test("a page's scripts reach no private host, not even while the operator's spider has it open in the browser", async () => {
  const [inner, own, space] = [await serveInner({ "*": "" }), await serve({ "*": "" }), workspace()];
  const script = (who) => `<script src="${inner.url}/${who}.js"></script><iframe src="${inner.url}/${who}"></iframe>
    <script>fetch("${own.url}/${who}").catch(() => {}); new WebSocket("ws://127.0.0.2:${inner.port}/${who}")</script>`;
  const held = {};
  const site = await serve({
    "/": article("the staff", { after: script("operator") + links("/a/slow") }),
    "/a/slow": (_request, response) => Object.assign(held, { response }),
    "/page": article("the ferry", { after: script("caller") }),
  });
  const inBrowser = { BROWSER_ENABLED: true };
  const definition = spiderFor(site, inBrowser, { allowed_domains: ["127.0.0.1", "127.0.0.2"] });
  await space.run(importSpider, { spider: { definition } });
  const caller = await callerIn(space, { ownPorts: [own.port] });
  const operatorsCrawl = caller.run(crawlSpider, { spider: "test" });
  await expect.poll(() => held.response, { timeout: 60_000 }).toBeDefined();

  const fetched = await caller.run(extractUrl, { url: `${site.url}/page`, settings: inBrowser });
  const posted = await caller.run(extractPage, {
    html: article("x", { after: script("caller") }),
    url: inner.url,
    order: "playwright",
  });
  expect([fetched.article.title, posted.article.title]).toEqual(["Report on the ferry", "Report on x"]);
  await expect(caller.run(extractUrl, { url: inner.url, settings: inBrowser })).rejects.toMatchObject({
    code: "private_address",
  });
  held.response.end();
  await operatorsCrawl;
  const paths = [...inner.pages(), ...own.pages()].map(({ path }) => path);
  expect(paths).toContain("/operator.js");
  expect(paths.filter((path) => !path.startsWith("/operator"))).toEqual([]);
});

test("a worker, which has no list of its own, keeps a caller's crawl to the caller's rights", async () => {
  const [inner, space] = [await serveInner(), workspace(postgresDatabase())];
  const site = await serve({ "/": links("/a/1", `${inner.url}/a/2`), "/a/1": article("the ferry") });
  const worker = await startWorker(space.options.databaseUrl, "one");
  onTestFinished(() => void worker.child.kill("SIGKILL"));
  const spider = spiderFor(site, {}, { allowed_domains: ["127.0.0.1", "127.0.0.2"] });
  await (await callerIn(space)).run(submitCrawl, { spider, shards: 1, wait: true });
  await space.run(submitCrawl, { spider: "test", shards: 1, wait: true, resetDeltafetch: true });
  expect([site.hits("/a/1"), inner.requests]).toEqual([2, []]);
});
