import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import MarkdownIt from "markdown-it";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { changeRows, saveExport } from "../../src/app/index.ts";
import { markdownFile } from "../../src/export/markdown-folder.ts";
import { writeWholeFile } from "../../src/export/write-file.ts";
import { links, serve } from "../helpers/server.ts";
import { fakeClock } from "../helpers/time.ts";
import { spiderFor, workspace } from "../helpers/workspace.ts";

const partsOf = (text) => /^---\n(?<front>.*?)\n---\n(?<body>.*)$/s.exec(text).groups;
const wordsOf = (text) => text.split(/\s+/).filter(Boolean);
const textFrom = (...pieces) => fc.string({ unit: fc.constantFrom(...pieces), maxLength: 20 });
const NAMES = { "&amp;": "&", "&lt;": "<", "&gt;": ">", "&quot;": '"' };

test("plain text reads as itself, with no markup", () => {
  const markup = textFrom(
    ..."#*_`~[]()<>!|-+=:\\&.\n\r\t a1",
    "    ",
    "\n\n",
    "<b>",
    "&amp;",
    "1. ",
    "---",
    "http://a.test",
  );
  const reader = new MarkdownIt({ html: true });
  fc.assert(
    fc.property(markup, markup, (title, content) => {
      const { body } = partsOf(markdownFile({ id: 1, callback: "parse", title, content }).text);
      const html = reader.render(body).replace(/<\/?(?:p|h1|br)>/g, " ");
      expect(html).not.toContain("<");
      expect(wordsOf(html.replace(/&\w+;/g, (name) => NAMES[name]))).toEqual(wordsOf(`${title} ${content}`));
    }),
    { numRuns: 1000 },
  );
});

test("front matter holds only what YAML allows, and reads the same in 1.1 and 1.2", () => {
  const text = textFrom(..."\0\b\x1b\x7f\x85\x9f\u2028\ufeff\uffff\n:#\"' 1é😀", "no", "<<", "---");
  fc.assert(
    fc.property(text, text, (key, value) => {
      const row = { id: 1, [key]: [value, { [key]: value }] };
      const { front } = partsOf(markdownFile(row).text);
      expect(front).toMatch(/^[\n -~é😀]*$/u);
      for (const version of ["1.1", "1.2"]) expect(parse(front, { version })).toEqual(row);
    }),
  );
});

test("a callback's content is markup only if its directive made Markdown when the item was stored", async () => {
  const site = await serve({ "/": links("/a/1"), "/a/1": "<p># 1 <b>seller</b> [now](http://shop.test/)</p>" });
  const space = workspace();
  const spider = (content) =>
    spiderFor(
      site,
      {},
      { rules: [{ allow: ["/a/"], callback: "parse_ad" }], callbacks: { parse_ad: { extract: { content } } } },
    );
  await space.crawl(spider({ css: "p", to_text: true }));
  Object.assign(site.routes, { "/": links("/a/2"), "/a/2": "<p>Second <b>seller</b></p>" });
  await space.crawl(spider({ css: "p", to_markdown: true }));
  const { path } = await saveExport(await space.runtime(), { spider: "test", format: "markdown", links: false });
  expect(readdirSync(path).map((name) => partsOf(readFileSync(join(path, name), "utf8")).body.trim())).toEqual([
    "\\# 1 seller \\[now\\](http://shop.test/)",
    "Second **seller**",
  ]);
});

test("two writers of one file leave one's whole content, and nothing else", async () => {
  const { folder } = workspace();
  const lines = (letter) => Array.from({ length: letter === "a" ? 200 : 100 }, () => letter.repeat(1000));
  await Promise.all(["a", "b"].map((letter) => writeWholeFile(join(folder, "out"), lines(letter))));
  expect(["a", "b"].map((letter) => lines(letter).join(""))).toContain(readFileSync(join(folder, "out"), "utf8"));
  expect(readdirSync(folder)).toEqual(["out"]);
});

/** Each text is a run of numbered words, so two that overlap share a known part of their three-word runs. */
async function storing(...spans) {
  const space = workspace();
  const store = await (await space.runtime()).store();
  const { spider } = await store.saveSpider("default", "test", { name: "test" }, null);
  const items = spans.map(([from, to], index) => {
    const content = Array.from({ length: to - from }, (_, at) => `word${from + at}`).join(" ");
    const url = `http://site.test/${index}`;
    const time = `2025-01-0${index + 1}T00:00:00Z`;
    const values = { title: null, author: null, published_date: null, source: "custom", metadata: {} };
    return { key: url, scrapedAt: time, item: { ...values, url, content, extracted_at: time } };
  });
  await store.importItems(spider, items);
  return space;
}

test("two exports in one second each keep their file", async () => {
  fakeClock();
  const space = await storing([0, 5], [5, 10]);
  const runtime = await space.runtime();
  const exported = await Promise.all(
    [1, 2].map((limit) => saveExport(runtime, { spider: "test", format: "jsonl", limit })),
  );
  expect(exported.map(({ path }) => readFileSync(path, "utf8").match(/\n/g).length)).toEqual([1, 2]);
});

test("the threshold of dedupe can be raised and lowered", async () => {
  // To the first, the others are 100%, 99.7%, 90%, 60% and 0% alike.
  const space = await storing([0, 302], [0, 302], [0, 303], [0, 272], [0, 182], [400, 700]);
  const kept = async (options) => (await space.items("test", options)).map(({ id }) => id).reverse();
  expect(await kept({ dedupe: true })).toEqual([1, 5, 6]);
  expect(await kept({ dedupeThreshold: 1 })).toEqual([1, 3, 4, 5, 6]);
  expect(await kept({ dedupe: true, dedupeThreshold: 0.95 })).toEqual([1, 4, 5, 6]);
  expect(await kept({ dedupeThreshold: 0.5 })).toEqual([1, 6]);
  expect(await kept({ dedupeThreshold: 0.95, offset: 2, limit: 2 })).toEqual([1, 4]);
  await expect(kept({ dedupeThreshold: 95 })).rejects.toThrow("dedupeThreshold");
});

test("a copy stands in for its original when removed items are left out too", async () => {
  const space = await storing([0, 300], [0, 300], [0, 300]);
  await space.run(changeRows, { sql: "update items set removed_at = '2025' where id = 1" });
  for (const options of [{ dedupe: true }, { dedupeThreshold: 0.9 }])
    expect(await space.items("test", { ...options, skipRemoved: true })).toMatchObject([{ id: 2 }]);
});
