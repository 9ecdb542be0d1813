// How a record reaches the user: from the library, the command, a crawl and `eval`.
import { describe, expect, test } from "vitest";
import { extractPage } from "../../../src/app/index.ts";
import { chunk, extract } from "../../../src/index.ts";
import { headlined, jsonLd, SOUP, SOUP_RECORD } from "../../helpers/marked-up.ts";
import { article, links, prose, serve } from "../../helpers/server.ts";
import { pathsOf, spiderFor, workspace } from "../../helpers/workspace.ts";

const WITH_TEXT = headlined("Leek soup", `<p>${prose("soup").join("</p><p>")}</p>${jsonLd(SOUP)}`);
const WITHOUT_TEXT = headlined("Leek soup", `<p>A soup for a cold day, made in one pot.</p>${jsonLd(SOUP)}`);

describe("extract", () => {
  test("gives the record beside the article, without one, and null for a plain article", async () => {
    expect(await extract(WITH_TEXT)).toMatchObject({ article: { title: "Leek soup" }, record: SOUP_RECORD });
    expect(await workspace().run(extractPage, { html: WITHOUT_TEXT })).toMatchObject({
      article: null,
      record: SOUP_RECORD,
    });
    expect((await extract(article("ferries"))).record).toBeNull();
  });

  test("gives none from a wall, or from what REMOVE_SELECTORS takes away", async () => {
    const wall = headlined(
      "Page not found",
      `<p>Sorry, the page you are looking for does not exist.</p>${jsonLd(SOUP)}`,
    );
    expect(await extract(wall)).toMatchObject({ article: null, record: null });
    expect((await extract(WITH_TEXT, { settings: { REMOVE_SELECTORS: ["script"] } })).record).toBeNull();
  });

  test("the command keeps standard output for the article, and prints the record there if there is none", async () => {
    const space = workspace();
    const both = await space.command(["extract", space.write("both.html", WITH_TEXT)]);
    expect(both.stdout).not.toContain("record:");
    expect(both.stderr).toMatch(/record: recipe.*ingredients +3: 2 leeks; /s);
    const file = space.write("record.html", WITHOUT_TEXT);
    const alone = await space.command(["extract", file]);
    expect(alone).toMatchObject({ status: 0, stderr: expect.stringContaining("No article was found") });
    expect(alone.stdout).toMatch(/total_time +35/);
    const asJson = await space.command(["extract", file, "--json"]);
    expect(asJson.status).toBe(0);
    expect(asJson.json()).toMatchObject({ article: null, record: SOUP_RECORD });
  });
});

describe("a crawl", () => {
  async function crawled(settings) {
    const pages = { "/a/both": WITH_TEXT, "/a/plain": article("ferries"), "/a/record": WITHOUT_TEXT };
    const site = await serve({
      "/": links(...Object.keys(pages), "/a/short"),
      ...pages,
      "/a/short": headlined("Nothing here yet"),
    });
    const space = workspace();
    await space.crawl(spiderFor(site, settings));
    const items = (await space.items()).sort((a, b) => a.url.localeCompare(b.url));
    return { items, why: async (path) => (await space.command(["why", "test", site.url + path])).stdout };
  }

  test("stores the record with the article, and a page that has a record and too little text", async () => {
    const { items } = await crawled({});
    expect(pathsOf(items)).toEqual(["/a/both", "/a/plain", "/a/record"]);
    const [both, plain, record] = items;
    expect(both).toMatchObject({ source: "learned", metadata: { record: SOUP_RECORD } });
    expect(plain.metadata).not.toHaveProperty("record");
    expect(record).toMatchObject({
      source: "record",
      title: "Leek soup",
      content: "A soup for a cold day, made in one pot.",
      metadata: { record: SOUP_RECORD },
    });
    const withoutText = { ...record, content: "", metadata: { ...record.metadata, markdown: "" } };
    expect(chunk(withoutText, { size: 1000 })[0].text).toContain("2 leeks");
  });

  test.for([
    ["a raised minimum", { MIN_CONTENT_CHARS: 200 }],
    ["a selector that matches nothing", { EXTRACTOR_ORDER: ["custom"], CUSTOM_SELECTORS: { content: "article" } }],
  ])("still rejects that page for %s, and says that it has a record", async ([, settings]) => {
    const { items, why } = await crawled(settings);
    expect(pathsOf(items)).not.toContain("/a/record");
    expect(await why("/a/record")).toContain("the page has a recipe record");
  });

  test("joins a thread's pages, without the opening post that each repeats", async () => {
    const [opening, ...replies] = prose("moorings");
    const post = (text, name) => ({ text, author: { name }, datePublished: "2026-03-01" });
    const pageWith = (reply, more) => {
      const thread = { "@type": "DiscussionForumPosting", ...post(opening, "ines"), comment: [post(reply, "tom")] };
      return headlined("Moorings", `<p>${opening}</p><p>${reply}</p>${jsonLd(thread)}${more}`);
    };
    const site = await serve({
      "/": links("/a/moorings"),
      "/a/moorings": pageWith(replies[0], '<a rel="next" href="/a/moorings?page=2">Next</a>'),
      "/a/moorings?page=2": pageWith(replies[1], ""),
    });
    const space = workspace();
    await space.crawl(spiderFor(site, { NEXT_PAGE_SELECTOR: "a[rel=next]" }));
    const { record } = (await space.items()).find(({ url }) => url.endsWith("/moorings")).metadata;
    expect(record.posts.map(({ text }) => text)).toEqual([opening, ...replies]);
    expect(record.has_more).toBe(false);
  });

  test("leaves a spider's own field named record alone", async () => {
    const { items } = await crawled({ FIELDS: { record: { css: ".holder" } } });
    expect(items.map(({ metadata }) => metadata.record)).toEqual([null, null]);
  });
});

test("eval scores labelled records, and counts the pages that get one", async () => {
  const space = workspace();
  const fields = { ingredients: ["2 leeks", "1 tbsp butter", "500 ml water"], total_time: 35, yields: "4 servings" };
  space.write("labels/soup.html", WITH_TEXT);
  space.write("labels/soup.json", { ground_truth: { fields } });
  space.write("labels/ferries.html", article("ferries"));
  space.write("labels/ferries.txt", prose("ferries").join("\n"));
  const [result] = (await space.command(["eval", "labels", "--json"])).json().results;
  expect(result.record_types).toEqual({ recipe: 1 });
  expect(result.records).toMatchObject({
    "recipe.ingredients": { f1: 7 / 8, labelled: 1 },
    "recipe.total_time": { f1: 1 },
    "recipe.yields": { f1: 0 },
  });
  expect((await space.command(["eval", "labels"])).stdout).toMatch(/Pages that got a record.*1 \(50\.0%\)/s);
});
