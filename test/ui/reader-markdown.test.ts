import fc from "fast-check";
import { expect, test } from "vitest";
import { writeMarkdown } from "../../src/extract/write/markdown.ts";
import { readBlocks } from "../../src/html/blocks.ts";
import { parseHtml } from "../../src/html/parse.ts";
import { markdownOf as markdownOfItem } from "../../ui/src/reader/item/markdown-of.ts";
import { readMarkdown, textOf } from "../../ui/src/reader/markdown.ts";

const withoutSpaces = (text) => text.replace(/\s/g, "");
const shownOf = (markdown) => withoutSpaces(readMarkdown(markdown).map(textOf).join(""));
const markdownOf = (html) => writeMarkdown(readBlocks(parseHtml(html)), (reference) => reference);

/** As much of the wanted text as occurs in the shown one, in its order. */
const keptOf = (wanted, shown) =>
  [...shown].reduce((kept, one) => (wanted[kept.length] === one ? kept + one : kept), "");

test("the reader shows all the text that was written as Markdown, and none of its marks", () => {
  const text = fc.string({ unit: fc.constantFrom(..."ab1本：*_`[]()<>&#|\\~!-+.=:$ "), minLength: 1, maxLength: 8 });
  const run = fc.tuple(fc.constantFrom("span", "b", "i", "del", "code", 'a href="http://127.0.0.1/"'), text);
  const around = fc.constantFrom("<p>", "<h2>", "<ul><li>", "<blockquote><p>", "<table><tr><th>x<th>y<tr><td>z<td>");
  const property = fc.property(around, fc.array(run, { minLength: 1, maxLength: 4 }), (start, runs) => {
    const escaped = (words) => words.replaceAll("&", "&amp;").replaceAll("<", "&lt;");
    const html = start + runs.map(([tag, words]) => `<${tag}>${escaped(words)}</${tag.split(" ")[0]}>`).join("");
    const written = readBlocks(parseHtml(html)).map((block) => block.cells?.map((cell) => cell.text) ?? block.text);
    const wanted = withoutSpaces(written.flat().join(""));
    const shown = shownOf(markdownOf(html));
    // What stands between two dollar signs may be a formula, and is then shown with its marks.
    const mayHoldFormula = /\$.*\$/.test(html);
    expect(mayHoldFormula ? keptOf(wanted, shown) : shown, markdownOf(html)).toBe(wanted);
  });
  fc.assert(property, { numRuns: 500 });
});

test("a formula stays as it was written, and prices are no formula", () => {
  for (const tex of ["$\\{x\\}$", "$a*b*c$", "$$a \\\\ b_{i} + [c](d)$$"])
    expect(shownOf(tex)).toBe(withoutSpaces(tex));
  expect(shownOf("From $5 *down* to $4, or US$3/US$2 \\[net\\]")).toBe("From$5downto$4,orUS$3/US$2[net]");
});

test("a text that is nested too deeply is refused and not cut", () => {
  expect(shownOf(`${"> ".repeat(90)}deep`)).toBe("deep");
  expect(readMarkdown(`${"> ".repeat(120)}deep`)).toBeUndefined();
});

test("where a spider reads the content itself, that is shown, and as Markdown only if it made that", () => {
  const article = { content: "stored", markdown: "the extractor's", metadata: {} };
  const withContent = (content) => ({ settings: { FIELDS: { content } } });
  expect(markdownOfItem(article, {})).toBe("the extractor's");
  expect(markdownOfItem(article, withContent({ css: "main" }))).toBeNull();
  expect(markdownOfItem(article, withContent({ from: "markdown" }))).toBe("stored");
  const own = { ...article, metadata: { _callback: "post" } };
  expect(markdownOfItem(own, {})).toBeNull();
  expect(markdownOfItem(own, { callbacks: { post: { extract: { content: { to_markdown: true } } } } })).toBe("stored");
});
