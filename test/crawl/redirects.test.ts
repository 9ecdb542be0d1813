import { expect, test } from "vitest";
import { article, html, links, redirect, resolveNamesToLoopback, serve } from "../helpers/server.ts";
import { pathsOf, spiderFor, workspace } from "../helpers/workspace.ts";

test.each([
  ["a Location header", (url) => redirect(url)],
  ["a meta refresh", (url) => `<meta http-equiv="refresh" content="0; url=${url}">`],
])("a redirect by %s to another host is not followed, and the record says why", async (_name, sendTo) => {
  const other = await serve({ "*": article("elsewhere") }, { host: "127.0.0.2" });
  const site = await serve({
    "/": links("/a/out", "/a/in"),
    "/a/out": sendTo(`${other.url}/a/x`),
    "/a/in": article("home"),
  });
  const space = workspace();
  await space.crawl(spiderFor(site));
  expect(other.requests).toEqual([]);
  expect(pathsOf(await space.items())).toEqual(["/a/in"]);
  expect(space.record(`${site.url}/a/out`)).toMatchObject({
    outcome: "skipped",
    reason: "off_site",
    redirect_to: `${other.url}/a/x`,
  });
});

test.each([
  ["example.test", "www.example.test"],
  ["www.example.test", "example.test"],
])("a start URL on %s may redirect to %s", async (from, to) => {
  resolveNamesToLoopback();
  const pages = { "/": links("/a/1"), "/a/1": article("moving"), "/robots.txt": "" };
  const site = await serve({
    "*": (request, response) =>
      (request.headers.host.startsWith(from)
        ? redirect(`http://${to}:${site.port}${request.url}`, 301)
        : html(pages[request.url]))(request, response),
  });
  const space = workspace();
  await space.crawl(spiderFor({ url: `http://${from}:${site.port}` }, {}, { allowed_domains: [from] }));
  expect((await space.items()).map(({ url }) => url)).toEqual([`http://${to}:${site.port}/a/1`]);
});

test("links that lead to one article give one item and one fetch", async () => {
  const site = await serve({
    "/": links(
      "/a/old",
      "/a/older",
      "/a/1?utm_source=mail",
      "/a/1#comments",
      "/a/1?session=4",
      "/a/2?x=1&y=2",
      "/a/2?y=2&x=1",
    ),
    "/a/old": redirect("/a/1"),
    "/a/older": redirect("/a/old", 301),
    "/a/1": article("one"),
    "/a/2": article("two"),
  });
  const space = workspace();
  await space.crawl(spiderFor(site, { IGNORE_QUERY_PARAMS: ["session"] }));
  expect((await space.items()).map(({ url }) => url).sort()).toEqual([`${site.url}/a/1`, `${site.url}/a/2?x=1&y=2`]);
  expect([site.hits("/a/1"), site.hits("/a/2")]).toEqual([1, 1]);
});

test("two redirects to an article that nothing links to give one item, and the next crawl asks for none", async () => {
  const site = await serve({
    "/": links("/a/x", "/a/y"),
    "/a/x": redirect("/a/1"),
    "/a/y": redirect("/a/1"),
    "/a/1": article("one"),
  });
  const space = workspace();
  await space.crawl(spiderFor(site));
  await space.crawl(spiderFor(site));
  expect(pathsOf(await space.items())).toEqual(["/a/1"]);
  expect(site.hits("/a/1")).toBe(1);
});

test("a link that is only followed, and redirects to an article, gives the article", async () => {
  const site = await serve({ "/": links("/short"), "/short": redirect("/a/1"), "/a/1": article("one") });
  const space = workspace();
  await space.crawl(spiderFor(site));
  expect(pathsOf(await space.items())).toEqual(["/a/1"]);
});

test("a loop and a redirect to another scheme fail alone", async () => {
  const site = await serve({
    "/": links("/a/loop", "/a/file", "/a/1"),
    "/a/loop": redirect("/a/back"),
    "/a/back": redirect("/a/loop"),
    "/a/file": redirect("ftp://127.0.0.1/file"),
    "/a/1": article("one"),
  });
  const { reasons, items } = await workspace().crawl(spiderFor(site, { REDIRECT_MAX_TIMES: 4 }));
  expect(items).toBe(1);
  expect(reasons.map(({ reason }) => reason).sort()).toEqual(["bad_redirect", "too_many_redirects"]);
  expect(site.hits("/a/loop") + site.hits("/a/back")).toBe(5);
});

test("a page that sends the visitor away for a cookie and back is stored", async () => {
  const site = await serve({
    "/": links("/a/1"),
    "/a/1": (request, response) =>
      (request.headers.cookie === "ok=1" ? html(article("cookies")) : redirect("/gate"))(request, response),
    "/gate": (_request, response) => response.writeHead(302, { location: "/a/1", "set-cookie": "ok=1; Path=/" }).end(),
  });
  expect((await workspace().crawl(spiderFor(site))).items).toBe(1);
});

test("a subdomain that the spider does not name may not be a private address", async () => {
  resolveNamesToLoopback();
  const inner = await serve({ "*": article("internal") });
  const hidden = `http://inner.example.test:${inner.port}`;
  const site = await serve({ "/": links(`${hidden}/a/1`, "/a/hop"), "/a/hop": redirect(`${hidden}/a/2`) });
  const space = workspace();
  for (const ROBOTSTXT_OBEY of [true, false]) {
    const { reasons } = await space.crawl(spiderFor({ url: `http://example.test:${site.port}` }, { ROBOTSTXT_OBEY }));
    expect(reasons).toMatchObject([{ outcome: "skipped", reason: "private_address", count: 2 }]);
  }
  expect(inner.requests).toEqual([]);
});
