import { expect, test } from "vitest";
import { article, prose, serve } from "../helpers/server.ts";
import { crawlFile, importProblems } from "../helpers/spider-run.ts";
import { workspace } from "../helpers/workspace.ts";

const PAGE = article("bridges", {
  head: '<meta property="og:image" content="/top.jpg"><meta name="description" content="A vote"><meta property="og:site_name" content="The Gazette"><meta name="author" content="Ada Lane">',
  after: '<span class="price">£4</span><a href="/files/plan%20b.pdf">The plan</a>',
});

async function rowWith(settings) {
  const site = await serve({ "/": PAGE });
  return (await crawlFile({ start_urls: [site.url], settings })).rows[0];
}

test.each([
  [
    "newspaper",
    {
      source: "newspaper4k",
      keywords: expect.arrayContaining(["bridges"]),
      summary: expect.stringContaining("bridges"),
    },
  ],
  ["trafilatura", { source: "trafilatura" }],
  ["custom", { source: "custom", price: "£4" }],
  ["playwright", { source: "playwright", rendered: true }],
])("%s gives its source and its metadata", async (name, own) => {
  const row = await rowWith({
    EXTRACTOR_ORDER: [name],
    CUSTOM_SELECTORS: { title: "h1", content: "article", price: ".price", absent: "table" },
  });
  expect(row).toMatchObject({
    title: "Report on bridges",
    author: "Ada Lane",
    description: "A vote",
    sitename: "The Gazette",
    top_image: expect.stringMatching(/^http.*top.jpg$/),
    categories: [],
    tags: [],
    images: [],
    videos: [],
    license: null,
    fingerprint: expect.any(String),
    markdown: expect.stringContaining(prose("bridges")[0]),
    ...own,
  });
  expect(row).not.toHaveProperty("absent");
  expect(row).not.toHaveProperty("clean_html");
});

test("FIELDS override after the chain, win over FIELD_EXTRACT, and never erase", async () => {
  const row = await rowWith({
    FIELDS: {
      title: { css: "nav a::text" },
      author: { css: ".nobody::text" },
      body: { from: "markdown" },
      name: { from_field: "title" },
    },
    FIELD_EXTRACT: { old: { css: "h1" } },
  });
  expect(row).toMatchObject({
    title: "Site menu",
    author: "Ada Lane",
    body: row.markdown,
    name: "Report on bridges",
    source: "learned",
  });
  expect(row).not.toHaveProperty("old");
});

test('with the order ["custom"], directives alone make the item', async () => {
  expect(
    await rowWith({ EXTRACTOR_ORDER: ["custom"], FIELD_EXTRACT: { price: { css: ".price::text" } } }),
  ).toMatchObject({ source: "custom", content: null, price: "£4" });
});

test("project.json cuts articles down to its fields, and refuses a spider that cannot fill them", async () => {
  const space = workspace();
  const fields = [{ name: "title", core: true, required: true }, { name: "price", required: true }, { name: "colour" }];
  space.write("data/default/project.json", { schema: { fields } });
  const site = await serve({ "/": PAGE });
  expect(Object.keys(await importProblems({ start_urls: [site.url] }, space))).toEqual([
    "settings.FIELDS",
    "settings.EXTRACTOR_ORDER",
  ]);
  const { rows } = await crawlFile(
    {
      start_urls: [site.url],
      sections: [{ extract: { title: "auto", price: { css: ".price::text" }, other: { css: "h1" } } }],
    },
    { space },
  );
  expect(rows).toEqual([
    {
      id: 1,
      url: `${site.url}/`,
      scraped_at: expect.any(String),
      source: "learned",
      title: "Report on bridges",
      content: null,
      author: null,
      published_date: null,
      price: "£4",
      colour: null,
    },
  ]);
});
