import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { checkHealth, importSpider } from "../../src/app/index.ts";
import { chanceOfSoFew } from "../../src/drift/health/significance.ts";
import { reply, serve } from "../helpers/server.ts";
import { DESIGNS, newsSite, newsSpider, shopSite } from "../helpers/sites.ts";
import { ROOT, spiderFor, workspace } from "../helpers/workspace.ts";

const BOT_CHECK = readFileSync(join(ROOT, "test/fixtures/cases/bot-check-as-article.html"), "utf8");
const check = async (space) => (await space.run(checkHealth, { spider: "test" })).spiders[0];
const changed = (edit) => newsSite(30, (own) => edit(DESIGNS.first(own), own)).routes;

async function crawled(settings) {
  const [site, space] = [await serve(newsSite(24).routes), workspace()];
  await space.crawl(newsSpider(site, settings));
  return { site, space };
}

test("health tells a redesign, an outage and a block from a site that has only gained articles", async () => {
  const { site, space } = await crawled();
  const stored = () =>
    ["items", "urls", "runs", "frontier", "snapshots", "spider_versions"].map((table) =>
      space.query(`select * from ${table}`),
    );
  const before = stored();
  const articles = (route) => Object.fromEntries(newsSite(30).stories.map(({ path }) => [path, route]));
  const cases = [
    ["new articles", {}, "healthy", []],
    [
      "a correction",
      changed((html, { title }) => (title.endsWith(" 23") ? html.replaceAll(title, "A better headline") : html)),
      "healthy",
      [],
    ],
    [
      "a fall to the fallback",
      changed((html) => html.replace("story-body", "text")),
      "redesign",
      ["source", "section"],
    ],
    ["a lost field", changed((html) => html.replace('"section"', '"rubric"')), "redesign", ["section"]],
    [
      "a selector that metadata covers for",
      changed((html) => html.replace('class="date"', "")),
      "redesign",
      ["published_date"],
    ],
    ["another element", changed((html) => `<a class="author">Subscribe</a>${html}`), "redesign", ["author"]],
    ["a cut text", changed((html) => html.replace("</p><p>", "</p></div><div><p>")), "redesign", ["content"]],
    [
      "a design for new articles alone",
      changed((html, own) => (own.date > "2025-08" ? DESIGNS.second(own) : html)),
      "redesign",
      ["source"],
    ],
    ["new addresses", { "/": newsSite(30).routes["/"].replace(/\/2025\/|\/page\//g, "/x") }, "redesign", [undefined]],
    ["a server error", { "/": reply(503) }, "outage", [undefined]],
    ["failing articles", articles(reply(500)), "outage", [undefined]],
    ["a refusal", { "/": reply(403) }, "block", [undefined]],
    ["a bot check", articles(BOT_CHECK), "block", [undefined]],
    ["robots.txt", { "/robots.txt": "User-agent: *\nDisallow: /" }, "block", [undefined]],
  ];
  for (const [name, routes, expected, fields] of cases) {
    Object.assign(site.routes, newsSite(30).routes, routes);
    const { diagnosis, findings } = await check(space);
    expect([diagnosis, findings.map(({ field }) => field)], name).toEqual([
      expected,
      fields.length > 0 ? expect.arrayContaining(fields) : [],
    ]);
  }
  expect(stored()).toEqual(before);
});

test.each([true, false])(
  "a redesign is still found after crawls have stored broken items; DELTAFETCH_ENABLED is %s",
  async (DELTAFETCH_ENABLED) => {
    const { site, space } = await crawled({ DELTAFETCH_ENABLED });
    Object.assign(site.routes, newsSite(70, DESIGNS.second).routes);
    await space.crawl("test");
    expect((await check(space)).findings).toContainEqual(expect.objectContaining({ field: "source" }));
  },
);

test("products are judged by their own fields, and new prices are no drift", async () => {
  const draw =
    (rise) =>
    ({ name, price, was }) =>
      `<h1>${name}</h1><p class="price">£${price + rise}</p>${was && !rise ? `<s>£${was}</s>` : ""}`;
  const [site, space] = [await serve(shopSite(9, draw(0)).routes), workspace()];
  const callbacks = {
    parse_it: { extract: { title: { css: "h1::text" }, price: { css: ".price::text" }, was: { css: "s::text" } } },
  };
  await space.crawl(spiderFor(site, {}, { rules: [{ allow: ["/product/"], callback: "parse_it" }], callbacks }));
  Object.assign(site.routes, shopSite(9, draw(100)).routes);
  expect(await check(space)).toMatchObject({ diagnosis: "healthy", sample: { filled: { price: 1, was: 0 } } });
});

test("the command checks each active spider, writes both reports, and exits 1 if any fails", async () => {
  const { site, space } = await crawled();
  await expect(space.run(checkHealth, { project: "empty" })).rejects.toMatchObject({
    name: "ScrapaiError",
    code: "no_spiders",
  });
  const passed = await space.cli(["health"]);
  expect([passed.status, passed.stdout]).toEqual([
    0,
    expect.stringMatching(/^test: healthy.*\nReports: data\/default\/health\/\d{8}\/report.md, /),
  ]);

  space.write("data/default/project.json", {
    schema: {
      fields: ["title", "content", { name: "price", required: true }].map((field) =>
        field.name ? field : { name: field },
      ),
    },
  });
  const thin = newsSpider(site, {
    EXTRACTOR_ORDER: ["custom"],
    MIN_CONTENT_CHARS: 1,
    CUSTOM_SELECTORS: { content: "a.section" },
  });
  await space.run(importSpider, { spider: space.write("thin.json", { ...thin, name: "thin" }), skipValidation: true });
  Object.assign(
    site.routes,
    newsSite(24, (own) => DESIGNS.first({ ...own, title: "&lt;script>alert(1)&lt;/script>" })).routes,
  );
  const { status, json } = await space.command([
    "health",
    "-l",
    "3",
    "--min-content-length",
    "20",
    "-r",
    "out/today.md",
    "--json",
  ]);
  expect(status).toBe(1);
  expect(json().spiders[1].findings.map(({ check }) => check)).toEqual(["schema_coverage", "extraction"]);
  const [markdown, html] = ["md", "html"].map((ending) =>
    readFileSync(join(space.folder, `out/today.${ending}`), "utf8"),
  );
  expect(markdown).toContain("## thin: broken");
  expect(html).toMatch(/&lt;script.*<svg.*<rect.*<polyline/s);
  expect(html).not.toContain("<script");
});

test("each spider is reported as it is checked, and one that cannot start fails alone", async () => {
  const { site, space } = await crawled();
  const needsLogin = { ...newsSpider(site, { SESSION: "members" }), name: "members" };
  await space.run(importSpider, { spider: { definition: needsLogin } });
  const reported = [];
  const { ok, spiders } = await space.run(checkHealth, {}, { onProgress: (health) => reported.push(health) });
  expect(reported).toEqual(spiders);
  expect([ok, Object.fromEntries(spiders.map(({ spider, diagnosis }) => [spider, diagnosis]))]).toEqual([
    false,
    { members: "broken", test: "healthy" },
  ]);
});

test("the command takes a spider from standard input", async () => {
  const { site, space } = await crawled();
  const { status, stdout } = await space.command(["health", "-"], { input: JSON.stringify(newsSpider(site)) });
  expect([status, stdout]).toEqual([0, expect.stringMatching(/^test: healthy \(10 items/)]);
});

test("the chance of a sample as poor is the beta-binomial's", () => {
  expect(chanceOfSoFew(0, 1, 9, 10)).toBeCloseTo(1.5 / 11);
  expect(chanceOfSoFew(1, 2, 0, 0)).toBeCloseTo(0.625);
  expect(chanceOfSoFew(5, 5, 3, 7)).toBeCloseTo(1);
});
