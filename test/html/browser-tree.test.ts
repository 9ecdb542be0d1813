import fc from "fast-check";
import { expect, test } from "vitest";
import { browserOutline, ourOutline } from "../../bench/tree-outline.ts";
import { CssSelector } from "../../src/html/css.ts";
import { matchText, outerHtml } from "../../src/html/match.ts";
import { Page } from "../../src/html/page.ts";
import { parseHtml } from "../../src/html/parse.ts";
import { parentElement, textPieces } from "../../src/html/tree.ts";

const bodyOf = (html) => new Page(`<!doctype html><body>${html}`).named("body")[0].children.map(asHtml).join("");
const asHtml = (node) => (node.type === "text" ? node.data : outerHtml(node));
const select = (css, html) => new CssSelector(css).select(parseHtml(html)).map(matchText);
const row = (cells) => `<table><tbody><tr>${cells}</tr></tbody></table>`;

test.each([
  ["<span><div>a</span>b</div>", "<span><div>ab</div></span>"],
  ["<font><p>a</font>b</p>", "<font></font><p><font>a</font>b</p>"],
  ["<form><div>a</form>b</div>", "<form><div>ab</div></form>"],
  ["<div><table><tr><td>a</div>b<td>c</table>", `<div>${row("<td>ab</td><td>c</td>")}</div>`],
  ["<h1>a</h2><p>b", "<h1>a</h1><p>b</p>"],
  ["<svg><g><p>a", "<svg><g/></svg><p>a</p>"],
  ["<table><colgroup><tr><td>a", "<table><colgroup></colgroup><tbody><tr><td>a</td></tr></tbody></table>"],
  ["<table><form><tr><td>a</form><td>b", "<table><form></form><tbody><tr><td>a</td><td>b</td></tr></tbody></table>"],
  ["<table>a<tr><td>b", `a${row("<td>b</td>")}`],
  ["<main><p>a</p></body></html><p>b</p></main>", "<main><p>a</p><p>b</p></main>"],
])("%s gives a browser's tree", (html, expected) => {
  expect(bodyOf(html)).toBe(expected);
});

const NAMES = `a b font i span div p h1 h2 li ul dd form button table caption colgroup tbody tr td th select option
  svg foreignObject math mi template pre textarea title script style iframe noscript br img head body html
  label source meta input ol nobr object path My-Tag`.split(/\s+/);
const ATTRIBUTES = [
  "",
  ' class="a b"',
  " ID=x hidden",
  " title='a&amp;b \"c\0' viewBox=1",
  ' xlink:href="?a&copy=😀" data-1\0',
];
const TEXTS = [
  "one two",
  " ",
  "\n",
  "\r\n",
  "\0",
  "😀 x",
  "&amp;",
  "&#59;",
  "&not",
  "&#10;",
  "& ",
  "<",
  "</",
  ">",
  '"',
  "-",
];
const DECLARATIONS = [
  "<!-- a - b -->",
  "<!--",
  "-->",
  "<![CDATA[ a > b ]]>",
  "<?x?>",
  "<!doctype html>",

  "<a b='",
];

test("generated markup gives the tree that parse5 gives", () => {
  const name = fc.constantFrom(...NAMES);
  const piece = fc.oneof(
    fc.tuple(name, fc.constantFrom(...ATTRIBUTES)).map(([tag, attributes]) => `<${tag}${attributes}>`),
    name.map((tag) => `</${tag}>`),
    fc.constantFrom(...TEXTS, ...DECLARATIONS),
  );
  const start = fc.constantFrom("<html>", "<!doctype html><head>", "<body>");
  const property = fc.property(start, fc.array(piece, { maxLength: 40, size: "max" }), (first, pieces) => {
    const html = first + pieces.join("");
    expect(ourOutline(parseHtml(html))).toEqual(browserOutline(html));
  });
  fc.assert(property, { seed: 12, numRuns: Number(process.env.RUNS ?? 1000) });
});

/** Pieces of tags, comments, references and scripts, to be joined in any order. */
const SCRAPS = [
  ..."<<>>//==\"'`!?-&#; \t\n\r\f\0qGé日😀[]",
  ..."<p <TT <div <nobr </p </tt </ /> x= class= __proto__ <svg> <path <![CDATA[ ]]> <!-- --> --!> <!DocType <table>".split(
    " ",
  ),
  ..."<script> <SCRIPT </script </script> <style> </style <title> </title> <textarea> <pre> <xmp> <plaintext>".split(
    " ",
  ),
  ..."&amp &amp; &notin; &noti &#x41 &#0; &#13; &#128; &#xd800; &NewLine;".split(" "),
];

test("generated scraps of markup give the tree that parse5 gives", () => {
  const scraps = fc.array(fc.constantFrom(...SCRAPS), { maxLength: 30, size: "max" });
  const property = fc.property(
    fc.constantFrom("<html>", "<body>", "<body><script>", "<body><p "),
    scraps,
    (first, rest) => {
      const html = first + rest.join("");
      expect(ourOutline(parseHtml(html))).toEqual(browserOutline(html));
    },
  );
  fc.assert(property, { seed: 17, numRuns: Number(process.env.RUNS ?? 2000) });
});

test("bytes that are not valid UTF-8 give the tree that their decoded text gives", () => {
  const markup = fc
    .constantFrom("<p ", "<b", ">", "=", '"', "&amp", "<script>", "\ufeff", "é")
    .map((text) => Buffer.from(text));
  const broken = fc.constantFrom(0x80, 0xa0, 0xbf, 0xc3, 0xe2, 0xed, 0xf0, 0x9f).map((byte) => Buffer.of(byte));
  const property = fc.property(fc.array(fc.oneof(markup, broken), { maxLength: 30, size: "max" }), (pieces) => {
    const body = Buffer.concat(pieces);
    const page = Page.decode({ url: null, body, charset: "utf-8" }, "UTF-8");
    expect(page.html).toBe(new TextDecoder().decode(body));
    expect(ourOutline(page.document)).toEqual(browserOutline(page.html));
  });
  fc.assert(property, { seed: 17, numRuns: 500 });
});

test("a page that is decoded late keeps its text as plain data, and when its bytes are reused", () => {
  const body = Buffer.from("<p>é");
  const page = Page.decode({ url: null, body, charset: null }, "UTF-8");
  body.fill(0);
  expect(structuredClone(page)).toEqual({ html: "<p>é", url: null, encoding: "UTF-8" });
});

test.each([
  ["<!DOCTYPE html>", "body > table"],
  ['<!-- a --> <!doctype html PUBLIC "-//W3C//DTD HTML 4.01 Transitional//EN">', "p > table"],
  ["<br><!doctype html>", "p > table"],
])("the doctype in %s decides whether a table ends a paragraph", (start, css) => {
  expect(select(css, `${start}<p><table><tr><td>a`)).toEqual(["a"]);
});

test("elements are numbered in the order of the finished tree", () => {
  const { elements } = new Page("<table><tr><td>a</td><i>b</i></table><noscript><img></noscript>");
  expect(elements.map(({ name, number, end }) => `${name} ${number}-${end}`).join(", ")).toBe(
    "html 0-10, head 1-2, body 2-10, i 3-4, table 4-8, tbody 5-8, tr 6-8, td 7-8, noscript 8-10, img 9-10",
  );
});

test("a long page gives that tree too", () => {
  const html = `<body>${'<p title="a &amp; b">one &lt; two 😀<!-- c --><script>if (a < b) c()</script>\n'.repeat(1500)}`;
  expect(ourOutline(parseHtml(html))).toEqual(browserOutline(html));
});

test.each([
  ["a noscript's content", "noscript > img::attr(src)", '<p>a<noscript><img src="/b.png"></noscript>', ["/b.png"]],
  ["a head with a pixel", "head > title", '<head><noscript><img src="/"></noscript><title>a</title>', ["a"]],
  ["what follows a broken noscript", "body > p", "<body><noscript><div>a</noscript><p>b", ["b"]],
  ["a template's content", "template > p", "<template><p>a</p></template>", ["a"]],
  ["text around a comment", "p::text", "<p>a<!-- b -->c", ["ac"]],
  ["SVG's attributes", "svg[viewbox] use::attr(xlink:href)", '<svg viewBox="1"><use xlink:href="#a"/></svg>', ["#a"]],
  ["rows without a table", "tr.row > td", '<input name="a"><tr class="row"><td>a<tr class="row"><td>b', ["a", "b"]],
  ["cells without a row", "td", "<td>a</td><td>b</td>", ["a", "b"]],
  ["what follows XHTML's empty elements", "body > p", "<title/><iframe/><textarea/><noscript/><p>a", ["a"]],
  ["what follows XHTML's anchors", "h2 + p", '<h2><a id="top"/>a</h2> <p>b', ["b"]],
  ["a link's text after a needless slash", "a", '<a href="/"/>a</a>', ["a"]],
  ["frames, in a frameset or not", "frame::attr(src)", '<frame src="a"><p>b</p><frameset><frame src="c">', ["a", "c"]],
])("selectors find %s", (_name, css, html, expected) => {
  expect(select(css, html)).toEqual(expected);
});

const depthOf = (element) => (element ? 1 + depthOf(parentElement(element)) : 0);

test.each(["<div>", "<form><div></form>", "<noscript>"])(
  "text below 2,000 of %s keeps its order, in a shallow tree",
  (tag) => {
    const numbers = Array.from({ length: 2000 }, (_, index) => `${index} `);
    const page = new Page(`<body>${numbers.map((number) => tag + number).join("")}</div>end`);
    expect(textPieces(page.document).join("")).toBe(`${numbers.join("")}end`);
    expect(Math.max(...page.elements.map(depthOf))).toBeLessThan(520);
  },
);

test("unclosed formatting tags do not multiply without limit, and no text is lost", () => {
  const unclosed = Array.from({ length: 400 }, (_, index) => `<b id="${index}">`).join("");
  const html = `<p>${unclosed}${"<p>a".repeat(5000)}`;
  const page = new Page(html);
  expect(page.elements.length).toBeLessThan(html.length);
  expect(textPieces(page.document).join("")).toBe("a".repeat(5000));
});

test("a page whose misnested tag would be copied without limit is refused", () => {
  const html = `<b title="${"a".repeat(50_000)}">${"<div>".repeat(400)}${"</b>".repeat(400)}`;
  expect(() => parseHtml(html)).toThrow(/misnested/);
});
