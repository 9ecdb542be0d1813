import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { changeRows, checkHealth, explainUrl, reextractItems, writeHealthReports } from "../../src/app/index.ts";
import { summaryLines } from "../../src/cli/summary.ts";
import { readChanges } from "../../src/index.ts";
import { hashValues } from "../../src/store/item-values.ts";
import { links, prose, serve } from "../helpers/server.ts";
import { collect, spiderFor, workspace } from "../helpers/workspace.ts";

const part = (...topics) =>
  `<div class="part">${topics
    .flatMap(prose)
    .map((text) => `<p>${text}</p>`)
    .join("")}</div>`;
const guide = (name, more, after = "") =>
  `<title>Guide to ${name}</title><h1>Guide to ${name}</h1><div id="guide">${part(name)}${more}</div>${after}`;
const longGuide = (name) => guide(name, part(`old ${name}`, `new ${name}`));
const NARROW = { EXTRACTOR_ORDER: ["custom"], CUSTOM_SELECTORS: { content: ".part" }, DELTAFETCH_ENABLED: false };

async function crawled(pages, space = workspace()) {
  const site = await serve({ "/": links(...Object.keys(pages)), ...pages });
  const spider = spiderFor(site, NARROW);
  return { site, space, spider, summary: await space.crawl(spider) };
}

const check = (space, more) => space.run(checkHealth, { spider: "test", ...more });
const why = (space, url) => space.run(explainUrl, { spider: "test", url });
const FEW_LONG = { "/a/1": longGuide("bridges"), "/a/2": guide("roads", ""), "/a/3": guide("ferries", "") };

test("the summary, health and why name a page that lost much, and why's fix works", async () => {
  const { site, space, spider, summary } = await crawled(FEW_LONG);
  const url = `${site.url}/a/1`;
  const named = { count: 1, worst: [{ url, source: "custom" }] };
  expect(summary.lost_much).toMatchObject(named);
  expect(summaryLines(summary).join("\n")).toMatch(/1 page lost much:\n {2}\S+\/a\/1 lacks 6\d% of the text\nWiden /);

  const { ok, spiders } = await check(space);
  const reports = await writeHealthReports(spiders, { runtime: await space.runtime() });
  expect([ok, spiders[0].lost_much]).toMatchObject([true, named]);
  for (const report of Object.values(reports)) expect(readFileSync(report, "utf8")).toMatch(/\/a\/1 lacks .*Widen/s);

  expect(await why(space, `${site.url}/a/2`)).toMatchObject({ lost_much: false, advice: null });
  expect(await why(space, url)).toMatchObject({
    lost_much: true,
    advice: expect.stringContaining('Set "content" in CUSTOM_SELECTORS to "div#guide"'),
  });
  const mended = { ...spider, settings: { ...spider.settings, CUSTOM_SELECTORS: { content: "div#guide" } } };
  expect((await space.crawl(mended)).lost_much).toEqual({ count: 0, worst: [] });
});

test("a spider is not healthy when many of its pages lost much", async () => {
  const { space } = await crawled({ ...FEW_LONG, "/a/2": longGuide("roads") });
  for (const offline of [false, true])
    expect(await check(space, { offline })).toMatchObject({
      ok: false,
      spiders: [{ diagnosis: "incomplete", findings: [{ check: "loss" }], lost_much: { count: 2 } }],
    });
});

test("the loss is reported when the project's fields leave left_out out of the item", async () => {
  const space = workspace();
  const fields = ["title", "content"].map((name) => ({ name, core: true }));
  space.write("data/default/project.json", { schema: { fields } });
  const { site, summary } = await crawled(FEW_LONG, space);
  expect((await space.items())[0].metadata).toEqual({});
  expect(summary.lost_much.count).toBe(1);
  expect((await why(space, `${site.url}/a/1`)).lost_much).toBe(true);
});

test("the text that FIELDS give is the one that is measured", async () => {
  const site = await serve({ "/": links("/a/1"), "/a/1": longGuide("bridges") });
  const space = workspace();
  await space.crawl(spiderFor(site, { ...NARROW, FIELDS: { content: { css: "#guide", to_text: true } } }));
  expect((await space.items())[0].metadata.left_out.chars).toBe(0);
});

test("an article in several pages counts what each of them lost", async () => {
  const first = guide("bridges", "", '<a rel="next" href="/more">Next</a>');
  const site = await serve({ "/": links("/a/1"), "/a/1": first, "/more": longGuide("roads") });
  const { lost_much } = await workspace().crawl(spiderFor(site, { ...NARROW, NEXT_PAGE_SELECTOR: "a[rel=next]" }));
  expect(lost_much.worst[0].left_out.body.text).toBeCloseTo(0.5, 1);
});

test("left_out follows the page, and never makes an item changed", async () => {
  const { site, space, spider } = await crawled(FEW_LONG);
  site.routes["/a/2"] = guide("roads", "", `<div id="comments"><p>${prose("remarks")[0]}</div>`);
  expect((await space.crawl(spider)).changes).toMatchObject({ changed: 0, unchanged: 3 });
  expect((await space.items("test", { url: "/a/2" }))[0].metadata.left_out.chars).toBe(prose("remarks")[0].length);
  expect(await collect(readChanges(space.options))).toHaveLength(3);
});

test("items of an earlier release gain left_out, and none of them is changed", async () => {
  const { site, space, spider } = await crawled(FEW_LONG);
  const items = await space.items();
  const strip = async () => {
    for (const {
      id,
      metadata: { left_out, ...metadata },
      ...item
    } of items) {
      const json = JSON.stringify(metadata).replaceAll("'", "''");
      const sql = `update items set metadata = '${json}', hash = '${hashValues({ ...item, metadata })}' where id = ${id}`;
      await space.run(changeRows, { sql });
    }
    expect((await space.items())[0].metadata).not.toHaveProperty("left_out");
  };
  await strip();
  expect((await why(space, `${site.url}/a/1`)).lost_much).toBe(true);
  expect((await check(space)).spiders[0].findings).toEqual([]);
  expect(await space.run(reextractItems, { spider: "test" })).toMatchObject({ changed: 0, unchanged: 3 });
  expect(await space.items()).toEqual(items);
  await strip();
  expect((await space.crawl(spider)).changes).toMatchObject({ changed: 0, unchanged: 3 });
  expect(await space.items()).toEqual(items);
  expect(await collect(readChanges(space.options))).toHaveLength(3);
});

test("extract writes the marked page beside its result, and never over its source", async () => {
  const space = workspace();
  const html = guide(
    "bridges",
    '<p>See <a href="https://example.com/map">the map</a> of all the bridges in town.<img src="https://example.com/map.png"></p>',
  );
  space.write("page.html", html);
  const flags = ["--format", "markdown", "--focus", "all", "--no-links", "--no-images"];
  const { stdout } = await space.command(["extract", "page.html", "--explain", "marked.html", ...flags]);
  expect(stdout).toContain("See the map of all");
  expect(stdout).not.toContain("example.com");
  expect(readFileSync(join(space.folder, "marked.html"), "utf8")).toContain('<section class="kept">');
  expect((await space.command(["extract", "--explain", "page.html"])).stdout).toContain('<section class="kept">');
  expect((await space.command(["extract", "page.html", "--explain", "./page.html"])).status).toBe(2);
  expect(readFileSync(join(space.folder, "page.html"), "utf8")).toBe(html);
});
