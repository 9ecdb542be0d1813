import fc from "fast-check";
import { expect, test } from "vitest";
import { ConfigError, extract } from "../../src/index.ts";
import { article, prose } from "../helpers/server.ts";

const HEAD = `<meta name="description" content="About bridges"><meta property="og:site_name" content="The Paper">
<meta property="og:image" content="/lead.jpg"><meta property="article:section" content="Town"><meta name="keywords" content="roads, rivers">
<meta name="author" content="Ann Lee and Bo Chen"><meta property="article:published_time" content="2026-01-05T23:30:00-05:00">
<link rel="license" href="https://creativecommons.org/licenses/by-sa/4.0/">`;
const MEDIA = '<img src="/plan.png" alt="The plan"><iframe src="https://www.youtube.com/embed/abc"></iframe>';
const PAGE = article("bridges", { head: HEAD }).replace("</p>", `</p>${MEDIA}`);
const url = "https://example.com/news/1";
const settings = { CUSTOM_SELECTORS: { title: "h1", content: "article", section: "nav a", absent: ".none" } };

test.each([
  ["trafilatura", "trafilatura"],
  ["newspaper", "newspaper4k"],
  ["custom", "custom"],
  ["playwright", "playwright"],
])("%s gives the article with all its metadata", async (name, source) => {
  const { article } = await extract(PAGE, { url, order: [name], settings });
  expect(article).toMatchObject({
    url,
    source,
    title: "Report on bridges",
    author: "Ann Lee, Bo Chen",
    published_date: "2026-01-05T23:30:00-05:00",
  });
  for (const paragraph of prose("bridges")) expect(article.content).toContain(paragraph);
  expect(article.content).not.toContain("Site menu");
  expect(article.metadata).toMatchObject({
    description: "About bridges",
    sitename: "The Paper",
    categories: ["Town"],
    tags: ["roads", "rivers"],
    license: "CC BY-SA 4.0",
    fingerprint: expect.stringMatching(/^[\da-f]{16}$/),
    top_image: "https://example.com/lead.jpg",
    images: [{ src: "https://example.com/plan.png", alt: "The plan" }],
    videos: [{ src: "https://www.youtube.com/embed/abc", type: "youtube" }],
  });
});

test("newspaper computes keywords and a summary from the text", async () => {
  const { metadata } = (await extract(PAGE, { order: ["newspaper"] })).article;
  expect(metadata.keywords[0]).toBe("bridges");
  expect(metadata.keywords).not.toContain("the");
  expect(metadata.summary).toContain(prose("bridges")[0]);
});

test("custom keeps the extra selectors that matched, and gives way when a core one does not", async () => {
  const { metadata } = (await extract(PAGE, { order: ["custom"], settings })).article;
  expect([metadata.section, "absent" in metadata]).toEqual(["Site menu", false]);
  const { article, attempts } = await extract(PAGE, {
    order: ["custom", "newspaper", "trafilatura"],
    settings: { CUSTOM_SELECTORS: { content: ".old" } },
  });
  expect(article.source).toBe("newspaper4k");
  expect(attempts).toMatchObject([
    { extractor: "custom", outcome: "rejected", reason: "no_match" },
    { outcome: "accepted" },
  ]);
});

test("an article needs a title of 5 and a content of 100 characters", async () => {
  const isValid = async (title, chars) =>
    (await extract(`<h1>${title}</h1><p>${"é".repeat(chars)}</p>`)).article !== null;
  expect([await isValid("Title", 100), await isValid("Title", 99), await isValid("Four", 100)]).toEqual([
    true,
    false,
    false,
  ]);
});

test("trafilatura asks for a second opinion on a thin result, unless it is told to be fast", async () => {
  const boxes = prose("rivers").map((text) => `<div class="promo"><p>${text} ${text}</p></div>`);
  const page = `<title>Misnamed boxes</title>${boxes.join("")}`;
  const run = async (TRAFILATURA_FAST) =>
    (await extract(page, { order: ["trafilatura"], settings: { TRAFILATURA_FAST } })).article;
  expect((await run(false)).content).toContain(prose("rivers")[2]);
  expect(await run(true)).toBeNull();
});

test("a bad option throws, and names the nearest choice", async () => {
  await expect(extract(PAGE, { order: ["newspapr"] })).rejects.toThrow(ConfigError);
  await expect(extract(PAGE, { focus: "recal" })).rejects.toThrow(/focus: .*"recall"/);
});

test("no HTML makes an extractor throw", async () => {
  const tags =
    "p div table tr td th ul ol li pre code a h1 h2 br img math script title body html svg noscript blockquote".split(
      " ",
    );
  const piece = fc.oneof(
    fc.constantFrom(
      ...tags.flatMap((tag) => [`<${tag}>`, `</${tag}>`]),
      '<td rowspan="9" colspan="0">',
      '<a href="http://[">',
      "<!--",
      ...prose("luck"),
    ),
    fc.string({ unit: "binary", maxLength: 5 }),
  );
  const property = fc.asyncProperty(fc.array(piece, { maxLength: 40, size: "max" }), async (pieces) => {
    const { attempts } = await extract(pieces.join(""), { url });
    expect(attempts.filter(({ outcome }) => outcome === "failed")).toEqual([]);
  });
  await fc.assert(property, { numRuns: 500 });
});
