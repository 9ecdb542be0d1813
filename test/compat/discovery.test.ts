import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { article, html, links, reply, serve } from "../helpers/server.ts";
import { bodyOf, crawlFile, importProblems } from "../helpers/spider-run.ts";

const anyArticle = (request, response) => html(article(request.url))(request, response);
const as = (type, body) => reply(200, { "content-type": type }, body);
const daysAgo = (days) => new Date(Date.now() - days * 86_400_000);

function pdf(text) {
  const stream = `BT /F1 12 Tf 72 720 Td (${text}) Tj ET`;
  const objects = [
    "<</Type/Catalog/Pages 2 0 R>>",
    "<</Type/Pages/Kids[3 0 R]/Count 1>>",
    "<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Contents 4 0 R/Resources<</Font<</F1 5 0 R>>>>>>",
    `<</Length ${stream.length}>>stream\n${stream}\nendstream`,
    "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>",
  ];
  return `%PDF-1.4\n${objects.map((object, index) => `${index + 1} 0 obj\n${object}\nendobj\n`).join("")}trailer\n<</Root 1 0 R>>\n%%EOF`;
}

async function sitemapSite() {
  const site = await serve({ "*": anyArticle });
  const entries = (tag, list) =>
    list
      .map((entry) => [entry].flat())
      .map(
        ([path, date]) => `<${tag}><loc>${site.url}${path}</loc>${date ? `<lastmod>${date}</lastmod>` : ""}</${tag}>`,
      )
      .join("");
  return {
    site,
    urlset: (...list) => `<?xml version="1.0"?><urlset>${entries("url", list)}</urlset>`,
    index: (...list) => `<sitemapindex>${entries("sitemap", list)}</sitemapindex>`,
  };
}

test("sitemaps are read as servers send them, and a bad child costs only itself", async () => {
  const { site, urlset, index } = await sitemapSite();
  Object.assign(site.routes, {
    "/robots.txt": as("text/plain", `User-agent: *\nAllow: /\nSitemap: ${site.url}/index.xml\n`),
    "/index.xml": as(
      "application/xml",
      index(
        "/html.xml",
        "/bytes.xml",
        "/packed.xml.gz",
        "/unpacked.xml.gz",
        "/odd.xml",
        "/gone.xml",
        "/cut.xml",
        "/page.xml",
        "/index.xml",
      ),
    ),
    "/html.xml": as("text/html", urlset("/a/html")),
    "/bytes.xml": as("application/octet-stream", urlset("/a/bytes")),
    "/packed.xml.gz": as("application/gzip", gzipSync(urlset("/a/packed"))),
    "/unpacked.xml.gz": as("application/gzip", urlset("/a/unpacked")),
    "/odd.xml": as(
      "text/xml",
      `\ufeff\n<s:urlset xmlns:s="x"><s:url><s:loc><![CDATA[ ${site.url}/a/cdata?a=1&b=2 ]]></s:loc><image:image><image:loc>${site.url}/a/image</image:loc></image:image></s:url><s:url><s:loc>${site.url}/a/amp?a=1&amp;b=2</s:loc></s:url></s:urlset>`,
    ),
    "/gone.xml": reply(404),
    "/cut.xml": as("text/xml", urlset("/a/before-cut", "/a/after-cut").slice(0, -25)),
  });
  const { paths, said } = await crawlFile({
    start_urls: [`${site.url}/robots.txt`],
    settings: { USE_SITEMAP: true },
  });
  expect(paths).toEqual([
    "/a/amp?a=1&b=2",
    "/a/before-cut",
    "/a/bytes",
    "/a/cdata?a=1&b=2",
    "/a/html",
    "/a/packed",
    "/a/unpacked",
  ]);
  expect(said).toMatch(/failed +3\n +bad_sitemap +2 .*\n +http_status +1 .*gone.xml: HTTP 404/);
  expect(site.hits("/index.xml")).toBe(1);
});

test.each([
  [false, ["/a/new", "/a/undated", "/p/1"]],
  [true, ["/a/linked", "/a/new", "/a/undated", "/p/1"]],
])("entries meet SITEMAP_SINCE and the rules; SITEMAP_FOLLOW_LINKS is %s", async (SITEMAP_FOLLOW_LINKS, expected) => {
  const { site, urlset, index } = await sitemapSite();
  Object.assign(site.routes, {
    "/index.xml": index("/draft.xml"),
    "/draft.xml": urlset(
      ["/a/new", daysAgo(40).toISOString()],
      ["/a/old", daysAgo(50).toISOString().slice(0, 10)],
      "/a/undated",
      "/a/draft",
      "/p/1",
      "/other",
    ),
    "/a/new": article("new", { after: links("/a/linked") }),
  });
  const { paths, rows } = await crawlFile({
    start_urls: [`${site.url}/index.xml`],
    rules: [
      { allow: ["/a/"], callback: "parse_article" },
      { allow: ["/p/"], deny: ["draft"], callback: "parse_it" },
    ],
    callbacks: { parse_it: { extract: { title: { css: "h1::text" } } } },
    settings: { USE_SITEMAP: true, SITEMAP_SINCE: "45d", SITEMAP_FOLLOW_LINKS },
  });
  expect(paths).toEqual(expected);
  expect(rows.at(-1).callback).toBe("parse_it");
});

test("RSS, Atom and JSON feeds are start URLs too, and a second crawl fetches only new entries", async () => {
  const site = await serve({ "*": anyArticle });
  const item = (path, date) => `<item><title>t</title><link>${site.url}${path}</link><pubDate>${date}</pubDate></item>`;
  const rss = (...items) =>
    as(
      "application/rss+xml",
      `<rss version="2.0"><channel><title>t</title><link>${site.url}</link>${items.join("")}</channel></rss>`,
    );
  const items = [item("/a/rss", "Tue, 04 Mar 2025 10:00:00 GMT"), item("/a/old", "Mon, 04 Mar 2024 10:00:00 GMT")];
  Object.assign(site.routes, {
    "/feed.rss": rss(...items),
    "/atom": as(
      "text/html",
      '<feed xmlns="http://www.w3.org/2005/Atom"><title>t</title><id>f</id><entry><id>e</id><title>t</title><link rel="edit" href="/edit"/><link href="/a/atom"/></entry></feed>',
    ),
    "/feed.json": as(
      "application/feed+json",
      JSON.stringify({
        version: "https://jsonfeed.org/version/1.1",
        title: "t",
        items: [{ id: "1", url: `${site.url}/a/json` }],
      }),
    ),
  });
  const spider = {
    start_urls: ["/feed.rss", "/atom", "/feed.json"].map((path) => site.url + path),
    settings: { USE_SITEMAP: true, SITEMAP_SINCE: "2025-01-01" },
  };
  const { paths, space } = await crawlFile(spider);
  expect(paths).toEqual(["/a/atom", "/a/json", "/a/rss"]);
  site.routes["/feed.rss"] = rss(item("/a/later", "Wed, 05 Mar 2025 10:00:00 GMT"), ...items);
  expect((await crawlFile(spider, { space })).paths).toEqual(["/a/later"]);
});

test("GENERATED_URLS fills each kind of variable, posts forms, and follows rules", async () => {
  const site = await serve({
    "/list/1": links("/a/listed"),
    "/search": async (request, response) =>
      html(`<h1>${request.method} ${await bodyOf(request)}</h1>`)(request, response),
    "*": anyArticle,
  });
  const { paths, rows } = await crawlFile({
    start_urls: [],
    rules: [{ allow: ["/a/"], callback: "parse_article" }],
    callbacks: { parse_it: { extract: { title: { css: "h1::text" } } } },
    settings: {
      GENERATED_URLS: [
        {
          template: `${site.url}/g/{kind}/{n}`,
          vars: { kind: { type: "list", values: ["x", "y"] }, n: { type: "range", from: 1, to: 3, step: 2 } },
        },
        {
          template: `${site.url}/d/{day}`,
          vars: { day: { type: "date", from: "2024-02-27", to: "2024-03-01", step_days: 2, format: "%Y/%m/%d" } },
        },
        { template: `${site.url}/list/{n}`, vars: { n: { type: "range", from: 1, to: 1 } }, follow: true },
        {
          template: `${site.url}/search`,
          method: "POST",
          formdata: { q: "{word}" },
          vars: { word: { type: "list", values: ["a b", "c"] } },
          callback: "parse_it",
        },
      ],
    },
  });
  expect(paths).toEqual([
    "/a/listed",
    "/d/2024/02/27",
    "/d/2024/02/29",
    "/g/x/1",
    "/g/x/3",
    "/g/y/1",
    "/g/y/3",
    "/search",
    "/search",
  ]);
  expect(
    rows
      .slice(-2)
      .map(({ title }) => title)
      .sort(),
  ).toEqual(["POST q=a+b", "POST q=c"]);
});

test("a template that cannot work fails the import", async () => {
  const template = "https://example.com/";
  const problems = await importProblems({
    settings: {
      GENERATED_URLS: [
        { template: `${template}{n}` },
        { template, method: "POST" },
        { template, follow: true, callback: "parse_article" },
      ],
      SITEMAP_SINCE: "soon",
    },
  });
  expect(Object.keys(problems).sort()).toEqual([
    "settings.GENERATED_URLS[0].vars",
    "settings.GENERATED_URLS[1].formdata",
    "settings.GENERATED_URLS[2]",
    "settings.SITEMAP_SINCE",
  ]);
});

test("PAGINATED_LISTINGS clicks until the button is gone or max_pages, also when a click leaves the page", async () => {
  const clicked = (
    name,
    last,
  ) => `<div id="rows"></div><button class="next">Next</button><script>let page = 0; const next = document.querySelector(".next");
    (next.onclick = () => { page++; rows.innerHTML = '<a class="story" href="/a/${name}' + page + '">Story</a>'; if (page === ${last}) next.remove(); })();</script>`;
  const site = await serve({
    "/short": clicked("short", 3),
    "/endless": clicked("endless", 0),
    "/linked":
      '<div id="rows"><a class="story" href="/a/linked1">Story</a></div><a class="next" href="/linked2">Next</a>',
    "/linked2": '<div id="rows"><a class="story" href="/a/linked2">Story</a></div>',
    "*": anyArticle,
  });
  const listing = (path, more) => ({
    url: site.url + path,
    link_selector: "a.story",
    next_selector: ".next",
    wait_selector: "#rows a",
    click_delay: 0.5,
    ...more,
  });
  const { paths } = await crawlFile({
    start_urls: [],
    settings: { PAGINATED_LISTINGS: [listing("/short"), listing("/endless", { max_pages: 2 }), listing("/linked")] },
  });
  expect(paths).toEqual([
    "/a/endless1",
    "/a/endless2",
    "/a/linked1",
    "/a/linked2",
    "/a/short1",
    "/a/short2",
    "/a/short3",
  ]);
});

test.each([
  [undefined, [], 0],
  [
    "links_only",
    [
      { title: "broken.pdf" },
      {
        title: "the plan.pdf",
        content: "",
        source: "pdf",
        content_type: "pdf",
        found_on: expect.stringContaining("/a/1"),
      },
    ],
    0,
  ],
  ["extract", [{ content: "The bridge will cost four million.", source: "pdf", content_type: "pdf" }], 1],
])("PDF_MODE %s", async (PDF_MODE, documents, fetches) => {
  const site = await serve({
    "/a/1": article("bridges", { after: links("/f/the%20plan.pdf", "/f/broken.pdf") }),
    "/f/the%20plan.pdf": as("application/pdf", pdf("The bridge will cost four million.")),
    "/f/broken.pdf": as("application/pdf", "%PDF-1.4 and no more"),
  });
  const { rows } = await crawlFile({
    start_urls: [`${site.url}/a/1`],
    rules: [{ callback: "parse_article" }],
    settings: { PDF_MODE },
  });
  expect(rows).toMatchObject([
    { pdf_links: [`${site.url}/f/the%20plan.pdf`, `${site.url}/f/broken.pdf`] },
    ...documents,
  ]);
  expect(site.hits("/f/the%20plan.pdf")).toBe(fetches);
});
