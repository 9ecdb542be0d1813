import { expect, test } from "vitest";
import { extractUrl } from "../../src/app/index.ts";
import { loadPlugins } from "../../src/spider/load-plugins.ts";
import { headerHookOf } from "../../src/spider/request-hooks.ts";
import { buildSpider } from "../../src/spider/spider.ts";
import { article, articleSite, links, redirect, reply, serve } from "../helpers/server.ts";
import { pathsOf, ROOT, spiderFor } from "../helpers/workspace.ts";
import { SHORT_LIMIT, withPlugin } from "./helpers.ts";

/** Each request's header names the path that it was made for, so one that is carried to another shows. */
const sign = async ({ url, method, headers }) => ({
  headers: { ...headers, Authorization: `${method} ${new URL(url).pathname}` },
});

const signatures = (site) =>
  Object.fromEntries(site.requests.map(({ path, headers }) => [path, headers.authorization]));

const REQUEST = { url: "https://example.com/a", method: "GET", headers: { accept: "text/html", "user-agent": "us" } };

async function headersAfter(onRequest, request = REQUEST) {
  const plugins = await loadPlugins([{ name: "ports", onRequest }], ROOT, 60_000);
  return headerHookOf(buildSpider({ start_urls: ["https://example.com/"] }, { plugins }))(request);
}

test("a hook's headers replace the request's, but for the fixed ones, and only on the spider's own hosts", async () => {
  expect(await headersAfter(() => undefined)).toEqual(REQUEST.headers);
  expect(await headersAfter((request) => request)).toEqual(REQUEST.headers);
  const keyed = () => ({ headers: new Headers({ "X-Key": "1" }) });
  expect(await headersAfter(keyed)).toEqual({ "user-agent": "us", "x-key": "1" });
  expect(await headersAfter(keyed, { ...REQUEST, url: "https://example.org/" })).toEqual(REQUEST.headers);
});

test.each([
  [{ url: "https://example.org/", headers: {} }, 'may change only "headers", not "url"'],
  [{ method: "DELETE", headers: {} }, 'may change only "headers", not "method"'],
  [{ headers: { Host: "example.org" } }, 'may not change the header "host"'],
  [{ headers: { "Proxy-Authorization": "a" } }, 'may not change the header "proxy-authorization"'],
  [{ headers: { "content-length": "0" } }, 'may not change the header "content-length"'],
  [{ headers: { "User-Agent": "other" } }, 'may not change the header "user-agent". Set USER_AGENT'],
  [{ headers: { key: "a\r\nHost: b" } }, 'gave a header "key" with a character that HTTP does not allow'],
  [{ headers: { ":authority": "b" } }, 'gave a header ":authority" with a character that HTTP does not allow'],
  [{ headers: { key: undefined } }, 'gave undefined as the header "key", not text'],
  [null, "gave null, not { headers }"],
])("%j is refused", async (answer, what) => {
  const message = `plugin "ports": onRequest ${what}`;
  await expect(headersAfter(() => answer)).rejects.toMatchObject({ code: "plugin_error", message });
});

const COMMENTS = {
  rules: [{ allow: ["/a/"], callback: "page" }],
  callbacks: {
    page: {
      extract: {
        title: { css: "h1::text" },
        comments: {
          type: "ajax_nested_list",
          ajax_url: "/comments",
          response_type: "json_array",
          extract: { text: { json_path: "text" } },
        },
      },
    },
  },
};
const commentsReply = reply(200, { "content-type": "application/json" }, '[{"text": "Well said"}]');

test("robots.txt, sitemaps, pages, each hop of a redirect and AJAX calls are signed, and no other host is reached", async () => {
  const other = await serve({ "*": article("elsewhere") }, { host: "127.0.0.2" });
  const site = await serve({
    "/robots.txt": reply(200, {}, "User-agent: *\nDisallow: /a/barred"),
    "/": links("/a/moved", "/a/leaves", "/a/barred", `${other.url}/a/linked`),
    "/sitemap.xml": reply(200, {}, "<urlset><url><loc>/a/listed</loc></url></urlset>"),
    "/a/moved": redirect("/a/new"),
    "/a/leaves": redirect(`${other.url}/a/1`),
    "/comments": commentsReply,
    "*": article("tides"),
  });
  const space = await withPlugin({ onRequest: sign });
  await space.crawl(spiderFor(site, { SITEMAP_URLS: [`${site.url}/sitemap.xml`] }, COMMENTS));
  const paths = ["/robots.txt", "/", "/sitemap.xml", "/a/moved", "/a/new", "/a/leaves", "/a/listed"];
  expect(signatures(site)).toEqual({
    ...Object.fromEntries(paths.map((path) => [path, `GET ${path}`])),
    "/comments": "POST /comments",
  });
  expect(other.requests).toEqual([]);
});

test("a host that the spider only calls gets no header of the hook's", async () => {
  const other = await serve({ "/comments": commentsReply }, { host: "127.0.0.2" });
  const site = await serve(articleSite(1));
  const spider = spiderFor(site, {}, structuredClone(COMMENTS));
  spider.callbacks.page.extract.comments.ajax_url = `${other.url}/comments`;
  await (await withPlugin({ onRequest: sign })).crawl(spider);
  expect(signatures(other)).toEqual({ "/robots.txt": undefined, "/comments": undefined });
  expect(other.hits("/comments")).toBe(1);
});

test("a request whose hook fails is not sent, and fails its page alone", async () => {
  const site = await serve(articleSite(4));
  const faults = {
    "/a/1": () => Promise.reject(new Error("no token")),
    "/a/2": () => new Promise(() => {}),
    "/a/3": () => ({ headers: { host: "127.0.0.2" } }),
  };
  const space = await withPlugin({ onRequest: ({ url }) => faults[new URL(url).pathname]?.() }, { env: SHORT_LIMIT });
  await space.crawl(spiderFor(site));
  expect(site.pages().map(({ path }) => path)).toEqual(["/", "/a/0"]);
  expect(pathsOf(await space.items())).toEqual(["/a/0"]);
  for (const path of Object.keys(faults)) {
    const message = expect.stringMatching(/^plugin "ports": onRequest /);
    expect(space.record(site.url + path)).toMatchObject({ outcome: "failed", reason: "plugin_error", message });
  }
});

test.each([
  ["an AJAX call", {}, COMMENTS],
  ["a later page", { NEXT_PAGE_SELECTOR: "a[rel=next]" }, {}],
  ["a request of the browser", { EXTRACTOR_ORDER: ["playwright", "learned"] }, {}],
  ["the rendering of a fetched page", { EXTRACTOR_ORDER: ["custom", "playwright", "learned"] }, {}],
])("a hook that fails on %s fails the page, rather than storing a part of it", async (_name, settings, more) => {
  const after = '<a rel="next" href="/comments">Next</a><script src="/comments"></script>';
  const site = await serve({ "/": links("/a/1"), "/a/1": article("tides", { after }), "/comments": commentsReply });
  const onRequest = ({ url }) => (url.endsWith("/comments") ? Promise.reject(new Error("no token")) : undefined);
  const space = await withPlugin({ onRequest });
  await space.crawl(spiderFor(site, settings, { rules: [{ allow: ["/a/"], callback: "parse_article" }], ...more }));
  expect(space.record(`${site.url}/a/1`)).toMatchObject({ outcome: "failed", reason: "plugin_error" });
  expect(site.hits("/comments")).toBe(0);
});

test("the browser's requests are signed one by one, and not those that a page sends on to another host", async () => {
  const script = reply(200, { "content-type": "text/javascript" }, "");
  const other = await serve({ "*": script }, { host: "127.0.0.2" });
  const sources = ["/own.js", "/leaves.js", `${other.url}/direct.js`];
  const site = await serve({
    "/": links("/a/1"),
    "/a/1": article("tides", { after: sources.map((source) => `<script src="${source}"></script>`).join("") }),
    "/own.js": script,
    "/leaves.js": redirect(`${other.url}/redirected.js`),
  });
  // The browser may reach a private host that the spider calls, although it is not one of its own.
  const called = structuredClone(COMMENTS.callbacks);
  called.page.extract.comments.ajax_url = `${other.url}/comments`;
  const space = await withPlugin({ onRequest: sign });
  await space.crawl(spiderFor(site, { BROWSER_ENABLED: true }, { callbacks: called }));
  expect(signatures(site)).toMatchObject({
    "/a/1": "GET /a/1",
    "/own.js": "GET /own.js",
    "/leaves.js": "GET /leaves.js",
  });
  expect(signatures(other)).toStrictEqual({ "/direct.js": undefined, "/redirected.js": undefined });
});

test("a cached reply needs no hook, and `extract` signs its request", async () => {
  const site = await serve(articleSite(1));
  const asked = [];
  const onRequest = (request) => {
    asked.push(request.url);
    return sign(request);
  };
  const space = await withPlugin({ onRequest });
  const spider = spiderFor(site, { HTTPCACHE_ENABLED: true, DELTAFETCH_ENABLED: false });
  await space.crawl(spider);
  await space.crawl(spider);
  expect(asked.filter((url) => url.endsWith("/a/0"))).toHaveLength(1);
  await space.run(extractUrl, { url: `${site.url}/a/0` });
  expect(site.requests.at(-1)).toMatchObject({ path: "/a/0", headers: { authorization: "GET /a/0" } });
  expect(site.hits("/a/0")).toBe(2);
});
