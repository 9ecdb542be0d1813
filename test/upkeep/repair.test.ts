import { readFileSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { stringify } from "yaml";
import { repairSpider, rollBackSpider } from "../../src/app/index.ts";
import { differences } from "../../src/core/difference.ts";
import { editSpiderFile } from "../../src/spider/edit-file.ts";
import { parseSpiderFile } from "../../src/spider/file.ts";
import { reply, serve } from "../helpers/server.ts";
import { DESIGNS, newsSite, newsSpider, shopSite, story } from "../helpers/sites.ts";
import { spiderFor, workspace } from "../helpers/workspace.ts";

const mend = (space) => space.run(repairSpider, { spider: "test", apply: true });

test("repair shows its evidence, saves only with --apply, keeps the file's comments, and can be rolled back", async () => {
  const [site, space] = [await serve(newsSite(16).routes), workspace()];
  const original = `# The Gazette\r\n${stringify(newsSpider(site)).replace(".story-body", "$&  # the text").replaceAll("\n", "\r\n")}`;
  const file = space.write("spiders/test.yaml", original);
  await space.crawl(file);
  const items = await space.items();
  Object.assign(site.routes, newsSite(20, DESIGNS.second).routes);
  const shown = await space.cli(["repair", "test"]);
  expect([shown.status, shown.stdout]).toEqual([
    1,
    expect.stringMatching(
      /content finds nothing on 12 of 12 pages.\n.*".story-body" -> ".text"\n +learned from 6, and right on 6 of 6 others.*--apply/s,
    ),
  ]);
  expect(readFileSync(file, "utf8")).toBe(original);

  expect(await space.command(["repair", "test", "--apply"])).toMatchObject({
    status: 0,
    stdout: expect.stringContaining("Saved as version 2"),
  });
  expect(readFileSync(file, "utf8")).toMatch(/^# The Gazette\r\n.*content: .text {2}# the text\r\n/s);
  expect(await space.items()).toEqual(items);
  const corrected = story(19);
  site.routes[corrected.path] = site.routes[corrected.path].replace(
    /Updated <time.*?>/,
    'Updated <time datetime="2026-01-01">',
  );
  expect((await space.crawl(file)).sources).toEqual({ custom: 4 });
  expect(await space.items("test", { title: corrected.title })).toMatchObject([
    { author: corrected.author, published_date: corrected.date, metadata: { section: corrected.section } },
  ]);
  expect((await mend(space)).changes).toEqual([]);

  expect((await space.command(["spiders", "history", "test"])).stdout).toMatch(
    /^version 1.*\nversion 2.*\(in use\)\n +settings.CUSTOM_SELECTORS.title: "h1.headline" -> /,
  );
  expect((await space.command(["spiders", "rollback", "test"])).stdout).toContain("Saved as version 3");
  expect(parseSpiderFile(readFileSync(file), file)).toEqual(newsSpider(site));
  await expect(space.run(rollBackSpider, { spider: "test", version: 9 })).rejects.toMatchObject({
    name: "ConfigError",
  });
});

test("what cannot be verified changes nothing", async () => {
  const [site, space] = [await serve(newsSite(10).routes), workspace()];
  await space.crawl(newsSpider(site));
  Object.assign(
    site.routes,
    newsSite(10, ({ title }) =>
      DESIGNS.second({ ...story(500 + title.length), author: "Someone Else", section: "other" }),
    ).routes,
  );
  const { fields, changes, saved } = await mend(space);
  expect([changes, fields.find(({ key }) => key.endsWith("content"))]).toEqual([
    [],
    expect.objectContaining({ state: "unverified", fault: expect.stringContaining("none of them still shows") }),
  ]);
  expect(saved).toBeNull();
  for (const { path } of newsSite(10).stories) site.routes[path] = reply(503);
  await expect(mend(space)).rejects.toMatchObject({ code: "outage" });
  expect(space.query("select version from spider_versions")).toHaveLength(1);
});

test("callbacks are repaired with their processors, lists and optional fields, although some prices have moved", async () => {
  const first = ({ name, price, was, colours, reviews, path }) =>
    `<h1>${name}</h1><span class="price">£${price}</span>${was ? `<span class="was">£${was}</span>` : ""}<img class="photo" src="${path}.jpg">${colours.map((colour) => `<i class="colour">${colour}</i>`).join("")}${reviews.map(({ by, stars }) => `<div class="review"><b>${by}</b><span class="stars">${stars}</span></div>`).join("")}`;
  const second = ({ name, price, was, colours, reviews, path }) =>
    `<img src="/logo.png"><h2 class="name">${name}</h2><p>${was ? `<del>£${was}</del>` : ""}<ins>£${price === 23 ? 19 : price}</ins></p><figure><img data-src="${path}.jpg"></figure><ul class="options">${colours.map((colour) => `<li>${colour}</li>`).join("")}</ul><ol class="opinions">${reviews.map(({ by, stars }) => `<li><em>${stars}</em><cite>${by}</cite></li>`).join("")}</ol>`;
  const [site, space] = [await serve(shopSite(12, first).routes), workspace()];
  const amount = [
    { type: "regex", pattern: "(\\d+)" },
    { type: "cast", to: "int" },
  ];
  const extract = {
    title: { xpath: "//h1/text()" },
    price: { css: ".price::text", processors: amount },
    was: { css: ".was::text", processors: amount },
    photo: { css: "img.photo::attr(src)" },
    colours: { css: ".colour::text", get_all: true },
    reviews: {
      type: "nested_list",
      selector: ".review",
      extract: { by: { css: "b", to_text: true }, stars: { css: ".stars::text", processors: amount } },
    },
  };
  const file = space.write(
    "test.json",
    `// The shop\n${JSON.stringify(spiderFor(site, {}, { rules: [], sections: [{ match: ["/product/"], extract }] }), null, 2)}`,
  );
  await space.crawl(file);
  const { routes, products } = shopSite(16, second);
  Object.assign(site.routes, routes);
  expect((await mend(space)).fields.filter(({ state }) => state !== "repaired")).toEqual([]);
  expect(readFileSync(file, "utf8")).toMatch(/^\/\/ The shop\n/);
  await space.crawl(file);
  for (const { name, price, was, colours, reviews, path } of products.slice(12))
    expect(await space.items("test", { url: path })).toMatchObject([
      { title: name, metadata: { price, was, colours, reviews, photo: `${path}.jpg` } },
    ]);
});

test("FIELDS are repaired from the values that a later crawl wrote over", async () => {
  const [site, space] = [await serve(newsSite(10).routes), workspace()];
  await space.crawl(
    newsSpider(site, {
      EXTRACTOR_ORDER: ["learned"],
      CUSTOM_SELECTORS: {},
      DELTAFETCH_ENABLED: false,
      FIELDS: { section: { css: "a.section::text" } },
    }),
  );
  Object.assign(site.routes, newsSite(10, DESIGNS.second).routes);
  await space.crawl("test");
  expect((await mend(space)).changes).toEqual([
    { key: "settings.FIELDS.section.css", before: "a.section::text", after: 'dt:contains("Filed under") + dd::text' },
  ]);
});

test("any change is written into a file so that it reads back, and the comment stays", () => {
  const text = fc.oneof(fc.string(), fc.constantFrom("#main", "a: b", "yes", "12", '[x="y"]', "it's", "a\nb"));
  const settings = fc.dictionary(
    fc.constantFrom("A", "B", "C"),
    fc.oneof(text, fc.array(text, { maxLength: 2 }), fc.record({ css: text })),
    { noNullPrototype: true },
  );
  fc.assert(
    fc.property(settings, settings, fc.boolean(), (first, second, isJson) => {
      const [before, after] = [first, second].map((own) => JSON.parse(JSON.stringify({ name: "x", settings: own })));
      const [file, source] = isJson
        ? ["a.json", `// Kept\n${JSON.stringify(before, null, 2)}`]
        : ["a.yaml", `# Kept\n${stringify(before)}`];
      const edited = editSpiderFile(Buffer.from(source), file, differences(before, after));
      expect([parseSpiderFile(edited, file), String(edited).includes(" Kept\n")]).toEqual([after, true]);
    }),
  );
});

test("a file that has been edited meanwhile is not written over", () => {
  expect(() =>
    editSpiderFile(Buffer.from("name: mine\n"), "a.yaml", differences({ name: "old" }, { name: "new" })),
  ).toThrow("name has been edited");
});
