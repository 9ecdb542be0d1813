import { expect, test } from "vitest";
import { spellRule } from "../../src/authoring/rules/spelling.ts";
import { Router } from "../../src/spider/routing.ts";
import { buildSpider } from "../../src/spider/spider.ts";
import { newSpider, newSpiderCrawled } from "../helpers/new-spider.ts";
import { article, articleSite, links, serve } from "../helpers/server.ts";
import { pathsOf } from "../helpers/workspace.ts";

const HOST = "https://site.test";

function spelled(allow, { deny = [], seen = [], idleKeys = [], hasTrackedLinks = false } = {}) {
  return spellRule({ allow, deny }, { seenUrls: seen.map((path) => HOST + path), idleKeys, hasTrackedLinks });
}

test("the rules name no host, and still keep off another port of it", async () => {
  const other = await serve(articleSite(1));
  const routes = articleSite(4);
  const site = await serve({ ...routes, "/": routes["/"] + links(`${other.url}/a/0`) });
  const { spider, items } = await newSpiderCrawled(site.url);
  expect(spider.rules).toEqual([
    { allow: ["/a/\\d+/?$"], callback: "parse_article" },
    { allow: ["^https?://[^/]+/$"] },
  ]);
  expect(pathsOf(items)).toEqual(["/a/0", "/a/1", "/a/2", "/a/3"]);
  expect(other.requests).toEqual([]);
});

test.each([
  ["a deeper path", "/login/a/1"],
  ["a query", "/login?next=/a/1"],
])("a pattern keeps its anchor where the site also has it in %s", async (_where, path) => {
  const routes = articleSite(4);
  const site = await serve({ ...routes, "/a/0": article("logins", { after: links(path) }) });
  const { spider } = await newSpiderCrawled(site.url);
  expect(spider.rules[0].allow).toEqual(["^https?://[^/]+/a/\\d+/?$"]);
  expect(site.requests.filter(({ url }) => url.startsWith("/login"))).toEqual([]);
});

test("a rule that no link could reach is left out", async () => {
  const paths = ["/guide/start", "/guide/setup/linux", "/reference/cli/flags/short"];
  const pages = paths.map((path) => [path, article(path, { after: links(...paths) })]);
  const site = await serve({ "/": article("the tool", { after: links(...paths) }), ...Object.fromEntries(pages) });
  expect((await newSpider(site.url)).spider.rules).toEqual([{ allow: ["^[^?]*$"], callback: "parse_article" }]);
});

test("patterns that differ only in their first word are joined", () => {
  expect(spelled(["/author/[^/?]+/?", "/blog/\\d+/?", "/tag/[^/?]+/?"]).allow).toEqual([
    "/(author|tag)/[^/?]+/?$",
    "/blog/\\d+/?$",
  ]);
});

test("a rule for a whole folder keeps its anchors, for the paths that the sample has not seen", () => {
  expect(spelled(["/docs/[^?]*\\.html"], { deny: ["/docs/index\\.html", "(/[^?]*)?\\.txt"] })).toEqual({
    allow: ["^https?://[^/]+/docs/[^?]*\\.html$"],
    deny: ["^https?://[^/]+/docs/index\\.html$", "^[^?]*\\.txt$"],
  });
});

test("an idle query needs no pattern of its own, unless it is linked without a value", () => {
  const allow = ["/a/\\d+", "/a/\\d+\\?ref[^&]*"];
  const guide = { idleKeys: ["ref"], hasTrackedLinks: true };
  expect(spelled(allow, { ...guide, seen: ["/a/1?ref=home"] }).allow).toEqual(["/a/\\d+($|[?&](utm_|ref=))"]);
  expect(spelled(allow, { ...guide, seen: ["/a/1?ref"] }).allow).toHaveLength(2);
});

test.each([
  ["https://site.test/a", true],
  ["http://www.site.test/a", true],
  ["https://named.test/a", true],
  ["https://shop.site.test/a", false],
  ["https://shop.named.test/a", false],
  ["https://site.test:8443/a", false],
])("without INCLUDE_SUBDOMAINS, a link or a sitemap's entry for %s is taken: %s", (url, isTaken) => {
  const refusalsWith = (settings, allowed_domains) => {
    const router = new Router(buildSpider({ start_urls: [HOST], allowed_domains, rules: [{}], settings }));
    return [router.routeLink(url, () => true), router.routeEntry(url)].map(({ refusal }) => refusal?.code);
  };
  const refusal = isTaken ? undefined : "off_site";
  expect(refusalsWith({ INCLUDE_SUBDOMAINS: false }, ["named.test"])).toEqual([refusal, refusal]);
  expect(refusalsWith({}, ["site.test", "named.test"])).toEqual([undefined, undefined]);
});
