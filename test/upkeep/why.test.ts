import { expect, test } from "vitest";
import { explainUrl } from "../../src/app/index.ts";
import { article, links, redirect, reply, serve } from "../helpers/server.ts";
import { spiderFor, workspace } from "../helpers/workspace.ts";

test("each URL's story ends in its outcome, and in the change that would alter it", async () => {
  const site = await serve({
    "/robots.txt": "User-agent: *\nDisallow: /a/private",
    "/": links(
      "/a/moved",
      "/a/private",
      "/a/draft",
      "/a/short",
      "/a/plain",
      "/a/gone",
      "/blog/2025/one",
      "/hub",
      "http://127.0.0.2/a/9",
    ),
    "/a/moved": redirect("/a/1", 301),
    "/a/1": article("bridges", { head: '<meta name="author" content="Ada Lane">' }),
    "/a/short": "<h1>A short note</h1><article>Closed today.</article>",
    "/a/plain": article("ferries").replaceAll("article>", "main>"),
    "/a/gone": reply(404),
    "/hub": links(),
  });
  const space = workspace();
  const spider = spiderFor(
    site,
    { EXTRACTOR_ORDER: ["custom"], CUSTOM_SELECTORS: { title: "h1", content: "article" } },
    { rules: [{ allow: ["/a/"], deny: ["draft"], callback: "parse_article" }, { allow: ["/hub"] }] },
  );
  await space.crawl(spider);
  const requests = site.requests.length;
  const about = (path, reference = "test") =>
    space.run(explainUrl, { spider: reference, url: new URL(path, site.url).href });
  const cases = [
    ["/a/private", "skipped", "robots", "ROBOTSTXT_OBEY"],
    ["/a/draft", "skipped", "denied", "Remove that pattern"],
    ["/a/short", "rejected", "too_short", "Lower MIN_CONTENT_CHARS to 13"],
    ["/a/plain", "rejected", "no_match", 'Add "learned" to EXTRACTOR_ORDER'],
    ["/a/gone", "failed", "http_status", "The page is gone"],
    ["/blog/2025/one", "skipped", "no_rule", '{"allow":["/blog/\\\\d+/"],"callback":"parse_article"}'],
    ["/hub", "followed", null, "put this rule first"],
    ["http://127.0.0.2/a/9", "skipped", "off_site", 'Add "127.0.0.2" to allowed_domains'],
    ["/a/never", "unseen", null, "No page that was crawled links to it"],
    ["/never", "unseen", "no_rule", "put this rule first"],
  ];
  for (const [path, outcome, reason, advice] of cases)
    expect(await about(path), path).toMatchObject({ outcome, reason, advice: expect.stringContaining(advice) });
  expect((await about("/a/never")).story).toContain("rules[0] (allow: /a/) would take it, for parse_article.");
  expect(await about("/a/moved?utm_source=x#top")).toMatchObject({
    outcome: "stored",
    rule: "rules[0]",
    redirects: [`${site.url}/a/1`],
    status: 200,
    provenance: { title: "selector", content: "custom", author: "meta" },
    advice: null,
  });
  expect((await space.command(["why", "test", `${site.url}/a/moved`])).stdout).toMatch(
    /: stored\n.*found on .*took it.*robots.txt allowed it.*HTTP 301.*HTTP 200.*custom: accepted.*item \d.*author came from a meta tag/s,
  );
  expect(site.requests).toHaveLength(requests);

  const edited = space.write("test.json", { ...spider, rules: [{ callback: "parse_article" }], settings: {} });
  expect((await about("/a/plain", edited)).advice).toContain('Run "scrapai reextract test"');
  expect((await about("/a/draft", edited)).advice).toContain("as it is now would take it");
});

test.each([
  [
    { "/": links("/story/1", "/story/2", "http://127.0.0.2/") },
    /likeliest cause is no_rule.*scrapai why test http.*\/story\/1/,
  ],
  [{ "/": links("/a/1", "/x.png"), "/a/1": reply(403) }, /likeliest cause is http_status.*SESSION/],
  [{ "/": "<p>Welcome</p>" }, /likeliest cause: no page that was fetched has a link/],
])("a crawl of %j stores nothing, and says why by itself", async (routes, cause) => {
  const { hints } = await workspace().crawl(
    spiderFor(await serve(routes), {}, { rules: [{ allow: ["/a/"], callback: "parse_article" }] }),
  );
  expect(hints[0]).toMatch(cause);
});
