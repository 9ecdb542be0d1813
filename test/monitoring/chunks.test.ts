import fc from "fast-check";
import { expect, test } from "vitest";
import { readChangeRows } from "../../src/app/index.ts";
import { chunksOf } from "../../src/export/chunks.ts";
import { leaveOut } from "../../src/export/leave-out.ts";
import { writeMarkdown } from "../../src/extract/write/markdown.ts";
import { Page } from "../../src/html/page.ts";
import { extract } from "../../src/index.ts";
import { chunk } from "../../src/library/chunks.ts";
import { exportedRows } from "../helpers/exported.ts";
import { article, prose, serve } from "../helpers/server.ts";
import { story } from "../helpers/sites.ts";
import { jsonLines } from "../helpers/spider-run.ts";
import { workspace } from "../helpers/workspace.ts";

const CODE = "```sh\n# not a heading\n\necho one\n\necho two, and a line long enough to pass the size\n```";
const ROWS = Array.from({ length: 9 }, (_, index) => `| row ${index} | some words. And more |`);
const HEADER = "| name | note |\n| --- | --- |";
const squeezed = (text) => text.replace(/\s/g, "");

test("chunks have their heading path, and repeat a fence or a table's header", () => {
  const chunks = chunksOf(
    ["Opening.", "## Setup", "### Linux", CODE, "## Figures", [HEADER, ...ROWS].join("\n"), "## The end"].join("\n\n"),
    7,
    70,
  );
  expect(chunks[0]).toMatchObject({ headings: [], text: "Opening.", id: expect.stringMatching(/^7-/) });
  const code = chunks.filter(({ headings }) => headings.join() === "Setup,Linux").map(({ text }) => text);
  expect(code.length).toBeGreaterThan(1);
  expect(code.join("\n\n").replaceAll("\n```\n\n```sh\n", "\n\n")).toBe(CODE);
  expect(chunks.filter(({ headings }) => headings[0] === "Figures").map(({ text }) => text)).toEqual(
    ROWS.map((row) => `${HEADER}\n${row}`),
  );
  expect(chunks.at(-1).text).toBe("The end");
});

test("any text is kept whole, within the size, under distinct ids", () => {
  const paragraph = fc.string({
    unit: fc.constantFrom("word ", "end. ", "語", "😀", "\n", "x".repeat(30)),
    maxLength: 60,
  });
  fc.assert(
    fc.property(fc.array(paragraph), fc.integer({ min: 20, max: 300 }), (paragraphs, size) => {
      const chunks = chunksOf(paragraphs.join("\n\n"), 1, size);
      expect(squeezed(chunks.map(({ text }) => text).join(""))).toBe(squeezed(paragraphs.join("")));
      expect(chunks.filter(({ text }) => text.length > size || text.trim() === "" || !text.isWellFormed())).toEqual([]);
      expect(new Set(chunks.map(({ id }) => id)).size).toBe(chunks.length);
    }),
  );
});

test("a term is followed by a paragraph that opens with an image which has no description and no room", () => {
  const paragraph = "![](https://example.com/icon.png)Some words follow.";
  const chunks = chunksOf(`**A term that takes room**\n\n${paragraph}`, 1, paragraph.length);
  expect(chunks.map(({ text }) => text)).toEqual(["**A term that takes room**", paragraph]);
});

const word = fc.integer({ min: 0, max: 99_999 }).map((number) => `w${number}`);
const words = (most) => fc.array(word, { minLength: 1, maxLength: most, size: "max" }).map((some) => some.join(" "));
const several = (part, most) => fc.array(part, { minLength: 1, maxLength: most, size: "max" });
const image = words(2).map((alt) => `<img src="https://example.com/a.png" alt="${alt}">`);
const link = words(3).map((label) => `<a href="https://example.com/b">${label}</a>`);
const sentences = several(fc.oneof(words(12), words(12), link, image), 6).map(
  (parts) => `<p>${parts.join(". ")} end</p>`,
);
const listing = several(words(5), 20).map((lines) => `<pre>${lines.map((line) => `${line};`).join("\n")}</pre>`);
const table = several(words(30), 6).map(
  (cells) => `<table><tr><th>key<th>value${cells.map((cell) => `<tr><td>row<td>${cell}`).join("")}</table>`,
);
const body = fc.oneof(sentences, listing, table);
const announced = (label) => fc.tuple(words(3), body).map(([name, text]) => label(name, text));
const part = fc.oneof(
  body,
  several(image, 5).map((images) => `<p>${images.join("</p><p>")}</p>`),
  announced((name, text) => `<dl><dt>${name}</dt><dd>${text}</dd></dl>`),
  announced((name, text) => `<blockquote><h3>${name}</h3>${text}</blockquote>`),
  announced((name, text) => `<ul><li>${name}${text}</li></ul>`),
  words(3).map((name) => `<h2>${name}</h2>`),
  words(3).map((name) => `<h3>${name}</h3>`),
);
const markdownOf = (html, wanted = { link: true, image: true }) =>
  writeMarkdown(new Page(html).blocks, (url, use) => (wanted[use] ? url : undefined));
const page = several(part, 8).map((parts) => `${parts.join("")}<p>The end.</p>`);

test("no chunk passes its size, ends on a term or a heading, is only images, or cuts a line of code", () => {
  const property = fc.property(page, fc.integer({ min: 150, max: 600 }), (html, size) => {
    const texts = chunksOf(markdownOf(html), 1, size).map(({ text }) => text);
    for (const text of texts) {
      expect(text.length).toBeLessThanOrEqual(size);
      expect(text.split("\n").at(-1)).not.toMatch(/^[> ]*(?:#|\*\*)/);
      expect(text.replace(/!\[.*?\]\(.*?\)/g, "")).toMatch(/\S/);
      expect(text.split("```").length % 2).toBe(1);
    }
    const linesOfCode = (markdown) => markdown.split("\n").filter((line) => line.endsWith(";"));
    expect(texts.flatMap(linesOfCode)).toEqual(linesOfCode(markdownOf(html)));
  });
  fc.assert(property, { numRuns: 200, seed: 6 });
});

test("at any size, chunks fit and lose nothing but the addresses of images", () => {
  const property = fc.property(page, fc.integer({ min: 20, max: 200 }), (html, size) => {
    const chunks = chunksOf(markdownOf(html), 1, size);
    expect(chunks.filter(({ text }) => text.length > size || text.trim() === "")).toEqual([]);
    const texts = chunks.map(({ text }) => text.replace(/```|[\s>]/g, "")).join("");
    const all = texts + chunks.flatMap(({ headings }) => headings).join();
    expect(html.match(/w\d+/g)?.filter((each) => !all.includes(each)) ?? []).toEqual([]);
  });
  fc.assert(property, { numRuns: 200, seed: 6 });
});

test("a heading or an image with no text under it opens the next chunk", () => {
  const chunks = chunksOf("## sow\n\n![Seed](https://example.com/a.png)\n\n## plant\n\nBoth fill a row.", 1, 200);
  expect(chunks).toMatchObject([
    { headings: ["plant"], text: "## sow\n\n![Seed](https://example.com/a.png)\n\nBoth fill a row." },
  ]);
});

test("a listing of many equal lines is cut without exhausting the stack", () => {
  const chunks = chunksOf(`~~~\n${"the same line, again\n".repeat(30_000)}~~~`, 1, 500);
  expect(chunks.flatMap(({ text }) => text.match(/again/g))).toHaveLength(30_000);
});

test("leaving links or images out of stored Markdown gives what would have been written without them", () => {
  const property = fc.property(page, fc.boolean(), fc.boolean(), (html, links, images) => {
    const tight = (markdown) => markdown.replaceAll("\n\n- ", "\n- ");
    const expected = markdownOf(html, { link: links, image: images });
    expect(tight(leaveOut(markdownOf(html), { links, images }))).toBe(tight(expected));
  });
  fc.assert(property, { numRuns: 100, seed: 6 });
});

test.each([
  ["[![Map](https://a.example/m.png)](https://a.example/) [`a[0]`](https://a.example/)", "`a[0]`"],
  ["[1. Soil](https://a.example/)", "1\\. Soil"],
  ["- a\n- ![Map](https://a.example/m.png)\n\n  b", "- a\n- b"],
  ["`[a](https://a.example/)` $x[i](t)$\n\n```\n[a](https://a.example/)\n```", undefined],
])("%j is rewritten only outside code and formulas", (markdown, expected = markdown) => {
  expect(leaveOut(markdown, { links: false, images: false })).toBe(expected);
});

test("a setting leaves images out of stored Markdown, and a flag leaves links out of an export", async () => {
  const extra = '<a href="/plan">the plan</a> <img src="/map.png" alt="Map"></p>';
  const site = await serve({ "/": article("bridges").replace(prose("bridges")[1], `$& See ${extra}`) });
  const space = workspace();
  await space.crawl({ name: "test", start_urls: [site.url], settings: { INCLUDE_IMAGES: false } });
  const [{ markdown, images }] = await exportedRows(space);
  expect(markdown).toMatch(/See \[the plan\]\(\S+\/plan\)\n/);
  expect(images).toMatchObject([{ alt: "Map" }]);
  const { stdout } = await space.command([
    "export",
    "test",
    "-f",
    "jsonl",
    "-o",
    "-",
    "--no-links",
    "--chunks",
    "5000",
  ]);
  expect(jsonLines(stdout)[0].content).toContain("See the plan\n");
});

test("an edit changes only the chunks beside it, also in an article without headings", () => {
  const paragraphs = [1, 2, 3, 4, 6, 7].flatMap((number) => story(number).paragraphs);
  const before = chunksOf(paragraphs.join("\n\n"), 1, 700);
  const after = chunksOf(
    [`${paragraphs[0]} An added sentence.`, "A whole new paragraph.", ...paragraphs.slice(1)].join("\n\n"),
    1,
    700,
  );
  const isFar = ({ text }) => !paragraphs.slice(0, 4).some((early) => text.includes(early));
  expect(before.filter(isFar).length).toBeGreaterThan(10);
  expect(after).toEqual(expect.arrayContaining(before.filter(isFar)));
});

test("export gives a row for each chunk, and changes an item's chunks on its line", async () => {
  const site = await serve({ "/": article("bridges") });
  const space = workspace();
  await space.crawl({ name: "test", start_urls: [site.url] });
  const rows = await exportedRows(space, { chunks: 200 });
  expect(rows).toMatchObject(
    prose("bridges").map((content, chunk_index) => ({
      id: 1,
      title: "Report on bridges",
      content,
      chunk_index,
      headings: [],
    })),
  );
  const [{ chunks, content }] = await space.read(readChangeRows, { chunks: 200 });
  expect([chunks.map(({ id, hash }) => [id, hash]), content]).toEqual([
    rows.map(({ chunk_id, chunk_hash }) => [chunk_id, chunk_hash]),
    undefined,
  ]);
});

test("the library cuts an item, an article and a text as export does", async () => {
  const page = article("bridges").replace(prose("bridges")[1], "<b>Bold</b> $&");
  const site = await serve({ "/": page });
  const space = workspace();
  await space.crawl({ name: "test", start_urls: [site.url] });
  const exported = (await exportedRows(space, { chunks: 200 })).map((row) => ({
    id: row.chunk_id,
    hash: row.chunk_hash,
    headings: row.headings,
    text: row.content,
  }));
  expect(exported.map(({ text }) => text).join()).toContain("**Bold**");
  const [item] = await space.items();
  const found = (await extract(page, { url: item.url })).article;
  expect(chunk(item, { size: 200 })).toEqual(exported);
  expect(chunk(found, { size: 200, id: 1 })).toEqual(exported);
  expect(chunk(found.markdown, { size: 200, id: 1 })).toEqual(exported);
  expect(chunk(found, { size: 200 })[0].id).toContain(item.url);
});

test.each([{ size: 19 }, { size: 100.5 }, { size: "200" }, 200, undefined])(
  "chunk refuses the options %j",
  (options) => {
    expect(() => chunk("Some text.", options)).toThrow(/^size: .*20 or more.*\{ size: 1000 \}/);
  },
);

test("chunk refuses the null that extract gives for a page without an article", () => {
  expect(() => chunk(null, { size: 200 })).toThrow("must be an item, an article or a Markdown text");
});
