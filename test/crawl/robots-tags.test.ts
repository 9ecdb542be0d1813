import { expect, test } from "vitest";
import { explainUrl } from "../../src/app/index.ts";
import { robotsWishes } from "../../src/extract/robots-tags.ts";
import { Page } from "../../src/html/page.ts";
import { buildSpider } from "../../src/spider/spider.ts";
import { article, links, reply, serve } from "../helpers/server.ts";
import { pathsOf, spiderFor, workspace } from "../helpers/workspace.ts";

const meta = (content, name = "robots") => `<meta name="${name}" content="${content}">`;
const tagged = (tags, body, type = "text/html") => reply(200, { "content-type": type, "x-robots-tag": tags }, body);

test.each([
  ["", meta("NoIndex,NOFOLLOW", "ROBOTS"), ["noindex", "nofollow"]],
  ["", meta("none"), ["noindex", "nofollow"]],
  ["", meta("index") + meta("noindex follow"), ["noindex"]],
  ["", meta("nofollow", "AcmeBot"), ["nofollow"]],
  ["", meta("none", "googlebot") + meta("none", "mozilla"), []],
  ["", meta("max-image-preview: none, noimageindex"), []],
  ["", `<template>${meta("none")}</template>`, []],
  ["acmebot: noindex, nofollow", "", ["noindex", "nofollow"]],
  ["otherbot: noindex, nofollow", "", []],
  ["otherbot: noindex\nnofollow", "", ["nofollow"]],
  ["unavailable_after: Fri, 25 Jun 2100 15:00:00 GMT, noindex", "", ["noindex"]],
])("the header %j and the tags %j ask for %j", (header, head, expected) => {
  const { settings } = buildSpider({
    settings: { ROBOTS_META_OBEY: true, USER_AGENT: "Mozilla/5.0 (compatible; AcmeBot/1.0)" },
  });
  const wishes = robotsWishes(header, [new Page(head)], settings);
  expect(Object.keys(wishes).filter((name) => wishes[name])).toEqual(expected);
});

const taggedSite = () =>
  serve({
    "/": `${meta("noindex")}${links("/a/meta", "/a/header", "/a/closed", "/a/twice")}
<a rel="ugc NoFollow" href="/a/unendorsed">One</a> <a rel="nofollow" href="/a/twice">Two</a>`,
    "/a/meta": article("tags", { head: meta("noindex", "scrapai"), after: links("/a/beyond") }),
    "/a/header": tagged(["noindex", "otherbot: nofollow"], article("headers")),
    "/a/closed": article("ends", { head: meta("nofollow"), after: links("/a/behind") }),
    "*": (request, response) => reply(200, { "content-type": "text/html" }, article(request.url))(request, response),
  });

test("by default the tags change nothing", async () => {
  expect((await workspace().crawl(spiderFor(await taggedSite()))).items).toBe(7);
});

test("ROBOTS_META_OBEY keeps nothing of a noindex page, asks for no nofollow link, and why says so", async () => {
  const site = await taggedSite();
  const space = workspace();
  await space.crawl(spiderFor(site, { ROBOTS_META_OBEY: true }));
  expect(pathsOf(await space.items())).toEqual(["/a/beyond", "/a/closed", "/a/twice"]);
  expect(["/a/behind", "/a/unendorsed"].map(site.hits)).toEqual([0, 0]);
  expect(space.query("select id from snapshots")).toHaveLength(3);
  for (const [path, words] of [
    ["/a/meta", /noindex.*<meta name=.+scrapai/],
    ["/a/header", /noindex.*X-Robots-Tag/],
    ["/a/behind", /nofollow.*linking page/],
    ["/a/unendorsed", /nofollow.*rel=/],
  ])
    expect(JSON.stringify(await space.run(explainUrl, { spider: "test", url: site.url + path }))).toMatch(words);
});

test("a noindex listing still gives its rows, but for those marked nofollow, and a noindex PDF gives no item", async () => {
  const site = await serve({
    "/": `${meta("noindex, follow")}${links("/a/1", "/a/paper.pdf")}<li><a rel="nofollow" href="/a/2">Two</a></li>`,
    "/a/1": article("rows"),
    "/a/paper.pdf": tagged("noindex", "%PDF-1.4", "application/pdf"),
  });
  const iterate = { selector: "li", follow: { url: { css: "a::attr(href)" }, callback: "parse_article" } };
  const more = { rules: [{ allow: ["/$"], callback: "rows" }], callbacks: { rows: { iterate } } };
  const space = workspace();
  await space.crawl(spiderFor(site, { ROBOTS_META_OBEY: true, PDF_MODE: "extract" }, more));
  expect(pathsOf(await space.items())).toEqual(["/a/1"]);
  expect(["/a/2", "/a/paper.pdf"].map((path) => space.record(site.url + path).reason)).toEqual(["nofollow", "noindex"]);
});

test("the tags hold in the browser, when a script adds one, and in a listing that is clicked through", async () => {
  const site = await serve({
    "/": `${links("/a/1", "/a/header", "/a/script")}<a rel="nofollow" href="/a/2">Two</a>`,
    "/a/1": article("browsers"),
    "/a/header": tagged(["noindex", "noarchive"], article("headers")),
    "/a/script": article("scripts", { after: `<script>document.head.innerHTML += '${meta("noindex")}'</script>` }),
  });
  const PAGINATED_LISTINGS = [{ url: `${site.url}/`, link_selector: "a", next_selector: "button" }];
  const space = workspace();
  await space.crawl(spiderFor(site, { ROBOTS_META_OBEY: true, BROWSER_ENABLED: true, PAGINATED_LISTINGS }));
  expect(pathsOf(await space.items())).toEqual(["/a/1"]);
  const reasons = ["/a/2", "/a/header", "/a/script"].map((path) => space.record(site.url + path).reason);
  expect(reasons).toEqual(["nofollow", "noindex", "noindex"]);
});
