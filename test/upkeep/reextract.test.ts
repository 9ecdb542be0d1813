import { readFileSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { changeRows, evaluate, findBoilerplate, reextractItems } from "../../src/app/index.ts";
import { Page } from "../../src/html/page.ts";
import { extract } from "../../src/index.ts";
import { learnBoilerplate } from "../../src/selectors/template/boilerplate.ts";
import { article, articleSite, links, reply, serve } from "../helpers/server.ts";
import { DESIGNS, layout, newsSite, newsSpider, PLEA, SHARED, story } from "../helpers/sites.ts";
import { spiderFor, workspace } from "../helpers/workspace.ts";

const reextract = (spider, space, context) => space.run(reextractItems, { spider }, context);
const selecting = (CUSTOM_SELECTORS) => ({ EXTRACTOR_ORDER: ["custom"], CUSTOM_SELECTORS });

test("reextract gains, changes and never loses items, with no request; a dry run only tells", async () => {
  const both = (topic) => article(topic, { after: "<b>Town</b>" }).replace("<article>", '<article class="old new">');
  const site = await serve({
    "/": links("/a/both", "/a/old", "/a/new"),
    "/a/both": both("bridges"),
    "/a/old": both("ferries").replace(" new", ""),
    "/a/new": both("trams").replace("old ", ""),
  });
  const space = workspace();
  await space.crawl(spiderFor(site, { CONCURRENT_REQUESTS: 1, ...selecting({ content: ".old" }) }));
  const [before, requests] = [await space.items(), site.requests.length];
  const file = space.write("test.json", spiderFor(site, selecting({ content: ".new", section: "footer b" })));
  expect((await space.cli(["reextract", file, "--dry-run"])).stdout).toMatch(
    /3 kept pages: 1 gained, 1 lost, 1 changed.*lost http.*\/a\/old.*section +1 +0 +0.*\+ "Town".*Nothing was saved/s,
  );
  expect([await space.items(), space.query("select version from spiders")]).toEqual([before, [{ version: 1 }]]);

  expect(await reextract(file, space)).toMatchObject({ gained: 1, lost: 1, changed: 1 });
  expect(await space.items()).toMatchObject([
    { title: "Report on trams" },
    before[0],
    { id: 1, metadata: { section: "Town" } },
  ]);
  expect(space.record(`${site.url}/a/new`)).toMatchObject({ outcome: "stored", known: space.databaseUrl ? true : 1 });
  expect(space.query("select change from changes where run_id is null")).toEqual([
    { change: "changed" },
    { change: "new" },
  ]);
  expect(await reextract("test", space)).toMatchObject({ gained: 0, changed: 0, unchanged: 2 });
  expect(site.requests).toHaveLength(requests);
});

test("a row, AJAX replies and the day of the fetch are those that were kept", async () => {
  const site = await serve({
    "/": '<li><a href="/p/1">One</a><i>7</i></li>',
    "/p/1": "<h1>Kettle</h1><time>2 days ago</time>",
    "/stars": reply(200, {}, '{"stars": 4}'),
  });
  const space = workspace();
  const stars = {
    type: "ajax_nested_list",
    ajax_url: "/stars",
    response_type: "json_object",
    extract: { stars: { json_path: "stars" } },
  };
  const spider = (more) => ({
    ...spiderFor(site, { EXTRACTOR_ORDER: [] }, { rules: [] }),
    callbacks: {
      parse_list: {
        extract: { rank: { css: "i::text" } },
        iterate: { selector: "li", follow: { url: { css: "a::attr(href)" }, callback: "parse_it" } },
      },
      parse_it: { extract: { title: { css: "h1::text" }, stars, ...more } },
    },
  });
  await space.crawl(spider());
  await space.run(changeRows, { sql: "update snapshots set created_at = '2025-03-10T12:00:00.000Z'" });
  await reextract(space.write("test.json", spider({ published_date: { css: "time::text" } })), space);
  expect(await space.items()).toMatchObject([
    { published_date: "2025-03-08", metadata: { rank: "7", stars: 4, _callback: "parse_it" } },
  ]);
});

test("an interrupted reextract keeps what it did, and the next one does the rest", async () => {
  const [site, space] = [await serve(articleSite(70)), workspace()];
  await space.crawl(spiderFor(site, selecting({ content: "article" })));
  const file = space.write("test.json", spiderFor(site, selecting({ content: "article", menu: "nav" })));
  const stop = new AbortController();
  const first = await reextract(file, space, { signal: stop.signal, onProgress: () => stop.abort() });
  expect(first).toMatchObject({ interrupted: true, changed: 50 });
  expect(await reextract(file, space)).toMatchObject({ changed: 20, unchanged: 50 });
  expect((await space.items()).filter(({ metadata }) => metadata.menu)).toHaveLength(70);
});

test("boilerplate is learned from the kept pages, saved with a version, and then left out", async () => {
  const [site, space] = [await serve(newsSite(20).routes), workspace()];
  const file = space.write("test.json", newsSpider(site));
  await space.crawl(file);
  expect(await space.run(findBoilerplate, { spider: file })).toMatchObject({
    found: [{ text: PLEA, at: "end", pages: 20 }],
    saved: null,
  });
  expect((await space.cli(["boilerplate", "test", "--apply"])).stdout).toContain("Saved as version 2");
  expect(JSON.parse(readFileSync(file, "utf8")).settings.SITE_BOILERPLATE).toEqual([{ text: PLEA, at: "end" }]);
  expect(await reextract("test", space)).toMatchObject({ changed: 20 });
  const items = await space.items();
  expect(items.filter(({ content, metadata }) => `${content}${metadata.markdown}`.includes("newsletter"))).toEqual([]);
  expect(items.filter(({ content }) => content.includes(SHARED))).toHaveLength(4);

  const quoting = story(1);
  quoting.paragraphs.splice(3, 0, PLEA);
  const { article } = await extract(DESIGNS.first(quoting), {
    order: ["custom"],
    settings: { CUSTOM_SELECTORS: { content: ".story-body" }, SITE_BOILERPLATE: [{ text: PLEA, at: "end" }] },
  });
  expect(article.content).toBe(quoting.paragraphs.join(" "));
});

test("what is learned does not depend on the order of the pages, and spares headings and labels", () => {
  const pages = Array.from({ length: 12 }, (_, number) => {
    const [first, ...rest] = story(number).paragraphs.map((text) => `<p>${text}</p>`);
    rest.splice(1 + (number % 3), 0, '<p class="promo">Read all our coverage of the harbour in one place today.</p>');
    return new Page(
      `<h2>Summary</h2>${first}<h2>What you need to know about it</h2><p class="label">Note</p>${rest.join("")}<h3>Share this</h3>`,
    ).blocks;
  });
  const expected = [
    { text: "Read all our coverage of the harbour in one place today.", at: "anywhere" },
    { text: "Share this", at: "end" },
  ];
  fc.assert(
    fc.property(
      fc.shuffledSubarray(pages, { minLength: 12 }),
      (shuffled) => void expect(learnBoilerplate(shuffled)).toEqual(expected),
    ),
    { numRuns: 10 },
  );
});

test("eval --site-aware shows the gain", async () => {
  const space = workspace();
  for (const own of newsSite(8).stories) {
    space.write(`labels/${own.date}.html`, layout(own.title, DESIGNS.first(own)));
    space.write(`labels/${own.date}.txt`, own.paragraphs.join("\n"));
    space.write(`labels/${own.date}.json`, { url: `https://example.com${own.path}`, ground_truth: {} });
  }
  const options = {
    order: ["custom"],
    settings: { CUSTOM_SELECTORS: { content: ".story-body" } },
    siteAware: true,
    tokens: "words",
  };
  const [plain, aware] = (await space.run(evaluate, { folder: "labels", ...options })).results;
  expect([plain.f1 < 0.98, aware.name, aware.f1]).toEqual([true, "custom, site-aware", 1]);
});
