// A page's copy, written from pages of any shape. parse5 reads it back as a browser without scripts would.
import fc from "fast-check";
import { parse } from "parse5";
import { adapter } from "parse5-htmlparser2-tree-adapter";
import { expect, test } from "vitest";
import { counterparts } from "../../src/html/counterparts.ts";
import { Page } from "../../src/html/page.ts";
import { compileSelector } from "../../src/html/selector.ts";
import { descendants, isText, textPieces } from "../../src/html/tree.ts";
import { without } from "../../src/html/without.ts";
import { referencesIn, rewriteCss } from "../../src/reports/copy/css.ts";
import { PageFiles } from "../../src/reports/copy/files.ts";
import { nodesOfBlocks } from "../../src/reports/copy/nodes.ts";
import { writeCopy } from "../../src/reports/copy/write-copy.ts";

const RUNS = { seed: 16, numRuns: 200 };
const TAGS = `p div a b table tr td caption select option form button input noscript template svg math mtext mglyph
foreignObject desc style script title textarea xmp iframe object embed img image use set link meta base frameset frame
video li h1 pre br x:y body`.split(/\s+/);
const ATTRIBUTES = [
  "",
  ' href="/far" src="/far" srcset="/far 2x" action="/far" background="/far" ping="/far" data="/far" xlink:href="/far"',
  ' onclick="far()" http-equiv="refresh" content="0;/far" rel="preconnect" srcdoc="far" autofocus type="password"',
  ' style="background:url(/far)" fill="url(/far)" data-scrapai-n="0" data-scrapai-fate="kept"',
  ' title="</textarea></style></noscript><img src=x onerror=y>"',
];
const piece = fc.oneof(
  fc.tuple(fc.constantFrom(...TAGS), fc.constantFrom(...ATTRIBUTES)).map(([tag, more]) => `<${tag}${more}>`),
  fc.constantFrom(...TAGS).map((tag) => `</${tag}>`),
  fc.constantFrom("word", " ", "&lt;script&gt;", "&lt;/style&gt;&lt;img src=x&gt;", "<br><br>"),
);
const pages = fc.array(piece, { maxLength: 40, size: "max" }).map((all) => new Page(all.join(""), "http://127.0.0.1/"));

function copied(page) {
  const html = writeCopy(page, new PageFiles(page, () => expect.unreachable()));
  return descendants(parse(html, { treeAdapter: adapter, scriptingEnabled: false }));
}

test("no copy has anything that runs, loads or navigates, and each number is its own element's", () => {
  const ACTIVE_TAG = /^(?:script|iframe|frame|frameset|object|embed|form|link|base|video|set|noscript|template)$/;
  const ACTIVE_ATTRIBUTE = /^(?:on.*|href|src.*|action|background|ping|data|http-equiv|autofocus|data-scrapai-fate)$/;
  const holds = (page) => {
    for (const { name, attribs, parent } of copied(page)) {
      expect(name).not.toMatch(ACTIVE_TAG);
      if (name === "style" || name === "meta") expect(parent.name).toBe("head");
      expect(Object.keys(attribs).filter((attribute) => ACTIVE_ATTRIBUTE.test(attribute))).toEqual([]);
      expect(`${attribs.style} ${attribs.fill} ${name === "input" && attribs.type}`).not.toMatch(/far|password/);
      const number = attribs["data-scrapai-n"];
      if (number !== undefined) expect(attribs.title).toBe(page.elements[number].attribs.title);
    }
  };
  fc.assert(fc.property(pages, holds), RUNS);
});

test.each([
  "<p>One<noscript><div>two</div><table><td>three</table></noscript>four</p>",
  "<a href=x>One<table><td><a href=y>two</a></table></a>",
  "<form><div></form><form>One</form></div>",
  "<tr><td>A row without its table",
  "<head><noscript><img src=x></noscript></head><pre>\n\nOne</pre><iframe/><a id=top />two",
])("a browser nests the copy of %j as our tree has it", (html) => {
  const page = new Page(html);
  const numbered = copied(page).filter(({ attribs }) => attribs["data-scrapai-n"] > 0);
  const body = page.named("body")[0];
  expect(numbered.length).toBe(descendants(body).length + 1);
  for (const { attribs, parent } of numbered)
    expect(page.elements[parent.attribs["data-scrapai-n"]]).toBe(page.elements[attribs["data-scrapai-n"]].parent);
  expect(textPieces(numbered[0]).join("")).toBe(textPieces(body).join(""));
});

test("each block's nodes hold its words, and each text is found again after a removal", () => {
  const selectors = [compileSelector("b, li")];
  const count = (text) => text.split("word").length;
  const holds = (page) => {
    const texts = nodesOfBlocks(page).map((nodes) => nodes.map((node) => node.data ?? textPieces(node).join("")));
    for (const [at, { text }] of page.blocks.entries())
      if (page.named("math").length === 0) expect(count(texts[at].join(""))).toBe(count(text));
    const trimmed = without(page, selectors);
    const pairs = [...counterparts(page.document, trimmed.document)];
    const joined = new Map();
    for (const [node, other] of pairs) if (isText(node)) joined.set(other, (joined.get(other) ?? "") + node.data);
    for (const [other, text] of joined) expect(text).toBe(other.data);
    expect(pairs.filter(([node]) => !isText(node)).length).toBe(trimmed.elements.length);
  };
  fc.assert(fc.property(pages, holds), RUNS);
});

test("a sheet's addresses are found in each spelling, and not in its comments or strings", () => {
  const sheet = String.raw`@import"a.css";@import URL( 'b.css' ) print;/* url(no) */p{content:"url(no)";
background:url( c\29 .png ),image-set("d.png" 1x, "e.png" 2x);fill:url(#own);mask:url("data:image/png,x")}`;
  expect(referencesIn(sheet).map(({ kind, address }) => `${kind} ${address}`)).toEqual([
    "import a.css",
    "import b.css",
    "file c).png",
    "file d.png",
  ]);
  const rewritten = rewriteCss(String.raw`a:link,a[href^="/"],.md\:link,[hreflang]{top:url(x)}`, () => undefined);
  expect(rewritten).toBe(String.raw`a[data-href],a[data-href^="/"],.md\:link,[hreflang]{top:url("data:,")}`);
});
