import { parse } from "csv-parse/sync";
import fc from "fast-check";
import MarkdownIt from "markdown-it";
import { expect, test } from "vitest";
import { FILE_FORMATS } from "../../src/export/formats.ts";
import { findDate } from "../../src/extract/metadata/date-text/find-date.ts";
import { escapeHtml, writeCleanHtml } from "../../src/extract/write/clean-html.ts";
import { writeMarkdown } from "../../src/extract/write/markdown.ts";
import { Page } from "../../src/html/page.ts";
import { collect } from "../helpers/workspace.ts";

const reader = new MarkdownIt({ html: true });
const shapeOf = (html) => new Page(html).blocks.map(({ kind, text }) => [kind, text]);
const awkward = fc
  .string({ unit: fc.constantFrom(..."ab 1.)#>-+=*_`~[]()!<>&;|\\:"), minLength: 1, maxLength: 12 })
  .filter((text) => text.trim() !== "");

test.each([
  ["a paragraph", (text) => `<p>${text}</p>`],
  ["a heading", (text) => `<h2>${text}</h2>`],
  ["a nested item", (text) => `<ol><li>a<ul><li>${text}</li></ul></li></ol>`],
  ["a cell", (text) => `<table><tr><th>a<th>b<tr><td>${text}<td>c</table>`],
  ["a listing", (text) => `<blockquote><pre>x${text}</pre></blockquote>`],
  ["a link", (text) => `<p><a href="https://example.com/">${text}</a></p>`],
  ["inline code", (text) => `<p><code>${text}</code></p>`],
])("text in %s is the same text to a Markdown reader, and in clean HTML", (_name, wrap) => {
  const property = fc.property(awkward, (text) => {
    const html = wrap(escapeHtml(text));
    const { blocks } = new Page(html);
    expect(shapeOf(reader.render(writeMarkdown(blocks, (url) => url)))).toEqual(shapeOf(html));
    expect(shapeOf(writeCleanHtml(blocks, (url) => url))).toEqual(shapeOf(html));
  });
  fc.assert(property, { numRuns: 500 });
});

test("any rows read back from each export format", async () => {
  const text = fc.string({ unit: fc.constantFrom(...'a,"\r\n\t=é\u2028 '), maxLength: 8 });
  const property = fc.asyncProperty(
    fc.array(fc.record({ id: fc.nat(), title: text }), { minLength: 1 }),
    async (rows) => {
      const source = async function* () {
        yield* rows;
      };
      const write = async (format) => (await collect(FILE_FORMATS[format](source))).join("");
      expect(JSON.parse(await write("json"))).toEqual(rows);
      expect(
        (await write("jsonl"))
          .trimEnd()
          .split("\n")
          .map((line) => JSON.parse(line)),
      ).toEqual(rows);
      const titles = parse(await write("csv"), { columns: true }).map(({ title }) => title);
      expect(titles).toEqual(rows.map(({ title }) => title.replace(/^[=\t\r]/, "'$&")));
    },
  );
  await fc.assert(property);
});

test("any day is read back from how each language writes it", () => {
  const day = fc.date({ min: new Date("1995-01-01"), max: new Date("2035-01-01"), noInvalidDate: true });
  const language = fc.constantFrom(
    "en",
    "en-gb",
    "de",
    "fr",
    "es",
    "it",
    "pt",
    "nl",
    "pl",
    "ru",
    "ja",
    "zh",
    "ko",
    "tr",
  );
  const property = fc.property(day, language, fc.constantFrom("long", "medium"), (date, locale, dateStyle) => {
    const written = new Intl.DateTimeFormat(locale, { dateStyle, timeZone: "UTC" }).format(date);
    expect(findDate(written, locale), written).toBe(date.toISOString().slice(0, 10));
  });
  fc.assert(property, { numRuns: 1000 });
});
