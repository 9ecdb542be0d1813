import fc from "fast-check";
import { expect, test } from "vitest";
import { chunksOf } from "../../src/export/chunks.ts";
import { article, prose, serve } from "../helpers/server.ts";
import { story } from "../helpers/sites.ts";
import { jsonLines } from "../helpers/spider-run.ts";
import { workspace } from "../helpers/workspace.ts";

const CODE = "```sh\n# not a heading\n\necho one\n\necho two, and a line long enough to pass the size\n```";
const ROWS = Array.from({ length: 9 }, (_, index) => `| row ${index} | some words. And more |`);
const HEADER = "| name | note |\n| --- | --- |";
const squeezed = (text) => text.replace(/\s/g, "");

test("chunks have their heading path, and cut neither code nor a row", () => {
  const chunks = chunksOf(
    ["Opening.", "## Setup", "### Linux", CODE, "## Figures", [HEADER, ...ROWS].join("\n"), "## The end"].join("\n\n"),
    7,
    70,
  );
  expect(chunks.slice(0, 2)).toMatchObject([
    { headings: [], text: "Opening.", id: expect.stringMatching(/^7-/) },
    { headings: ["Setup", "Linux"], text: CODE },
  ]);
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
  const [site, space] = [await serve({ "/": article("bridges") }), workspace()];
  await space.crawl({ name: "test", start_urls: [site.url] });
  const rows = jsonLines((await space.cli(["export", "test", "-f", "jsonl", "-o", "-", "--chunks", "200"])).stdout);
  expect(rows).toMatchObject(
    prose("bridges").map((content, chunk_index) => ({
      id: 1,
      title: "Report on bridges",
      content,
      chunk_index,
      headings: [],
    })),
  );
  const [{ chunks, content }] = jsonLines((await space.cli(["changes", "--chunks", "200"])).stdout);
  expect([chunks.map(({ id, hash }) => [id, hash]), content]).toEqual([
    rows.map(({ chunk_id, chunk_hash }) => [chunk_id, chunk_hash]),
    undefined,
  ]);
});
