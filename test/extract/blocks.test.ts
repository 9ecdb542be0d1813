import { expect, test } from "vitest";
import { writeCleanHtml } from "../../src/extract/write/clean-html.ts";
import { writeMarkdown } from "../../src/extract/write/markdown.ts";
import { writeText } from "../../src/extract/write/text.ts";
import { Page } from "../../src/html/page.ts";

const written = (write) => (html) => write(new Page(html).blocks, (url) => url);
const text = written(writeText);
const markdown = written(writeMarkdown);
const cleanHtml = written(writeCleanHtml);
const fenced = (code) => `\`\`\`\n${code}\n\`\`\``;

test.each([
  ["10<sup>6</sup> and 10<sup>&minus;<i>3</i></sup>", "10⁶ and 10⁻³"],
  ["<sup>14</sup>C and 2<sup>n + 1</sup>", "¹⁴C and 2ⁿ⁺¹"],
  ["e<sup>-x/2</sup>, 10<sup>1.5</sup> and 2<sup>k</sup>", "e^(-x/2), 10^(1.5) and 2^k"],
  ["H<sub>2</sub>O, x<sub>max</sub> and a<sub>i</sub>b", "H₂O, x_max and a_(i)b"],
  ["<sub>2024</sub>", "2024"],
  ['m<span style="vertical-align: super">2</span>', "m²"],
  ['in 2019<sup><a href="#n3">3</a></sup> and since.<sup>[4]</sup>', "in 2019³ and since.[4]"],
  ["the 21<sup>st</sup>, le XIX<sup>e</sup>, M<sup>me</sup> Roux", "the 21st, le XIXe, Mme Roux"],
  ["Trowel<sup>TM</sup> and Hoe<sup>®</sup>", "Trowel™ and Hoe®"],
  ["<sup>$</sup>19<sup>99</sup>, £5.<sup>50</sup>, 1.200<sup>00</sup> €", "$19.99, £5.50, 1.200,00 €"],
  ["Fresh <sup>when in season</sup>", "Fresh when in season"],
  ["<pre>2<sup>31</sup></pre>", "2³¹"],
])("%s is %s in plain text and Markdown", (html, expected) => {
  expect(text(html)).toBe(expected);
  expect(markdown(html).replace(/\\|\[(³)\]\(#n3\)|\n?```\n?/g, "$1")).toBe(expected);
});

test("clean HTML keeps scripts, struck text and definition lists as tags", () => {
  const html = "<dl><dt><p>m<sup>2</sup></p></dt><dd><p><del>Length</del> Area</p></dd></dl>";
  expect(cleanHtml(html)).toBe(html);
});

test.each([
  ["<s>old <b>day</b></s> new", "~~old **day**~~ new"],
  ["<del>£12</del><ins>£10</ins>", "~~£12~~ £10"],
  [
    '<ul><li style="text-decoration-line: line-through">Milk<li class="hover:line-through">Tea</ul>',
    "- ~~Milk~~\n- Tea",
  ],
  ["<del><p>One</p><p>Two</p></del>", "~~One~~\n\n~~Two~~"],
  ["<dl><dt><b>Bed</b> plan<dt><code>-b</code><dd>A map.</dl>", "**Bed plan**\n\n**`-b`**\n\nA map."],
  ["<dl><dt>1 Soil<dt>2 Seed</dl>", "1 Soil\n\n2 Seed"],
  [
    "<table><tr><th>Op<th>Use<tr><td>Add<td>Sums:<pre>a\nb</pre><tr><td>Halt<td>Stops.</table>",
    `**Op**\n\nUse\n\n**Add**\n\nSums:\n\n${fenced("a\nb")}\n\n**Halt**\n\nStops.`,
  ],
  ['<div class="note"><table><tr><td rowspan="2"><th>Note<tr><td>Water first.</table></div>', "Note\n\nWater first."],
])("%s keeps its meaning in Markdown", (html, expected) => {
  expect(markdown(html)).toBe(expected);
});

test.each([
  '<h2>Soil <i class="material-icons">info</i></h2>',
  '<h2><mat-icon>eco</mat-icon>Soil<span aria-hidden="true">open_in_new</span><i>\ue90a</i></h2>',
  '<h2><a href="#s">◆&nbsp;</a>Soil</h2>',
  '<h2>Soil<a href="/page#s">Permalink</a><button>Copy link</button></h2>',
  '<h2 id="s">Soil</h2><a href="#s"><img src="link.png" alt="chain"></a>',
  '<h2>Soil <span class="editsection">[<a href="?s=1">muokkaa</a>]</span></h2>',
  '<h2>Soil [<a href="?action=edit">edit</a>]</h2>',
  '<h2>Soil</h2> <span>[<a href="?ve">edit</a> | <a href="?e">edit source</a>]</span>',
])("%s is only its heading", (html) => {
  expect(markdown(html)).toBe("## Soil");
});

test.each([
  ['<h2><a href="#edit">Edit</a></h2>', "Edit"],
  ['<h2>How to <a href="edit.html">edit</a> a <a href="#links">link</a></h2>', "How to edit a link"],
  ['<h4>fn <a href="#method.link">link</a>(path)</h4>', "fn link(path)"],
  ['<p>You can <a href="/edit">edit</a> it, <span aria-hidden="true">slowly</span>.</p>', "You can edit it, slowly."],
  ['<p class="credit-section">Photo: A. Roux</p>', "Photo: A. Roux"],
  ['<p><span class="icon-list-text">compost</span></p>', "compost"],
])("the words of %s are no control", (html, expected) => {
  expect(text(html)).toBe(expected);
});

test.each([
  '<div class="fragment"><div class="line"><span class="lineno"> 1</span>if a:</div>\n<div class="line">&nbsp; b</div><div class="ttc">Tip</div></div>',
  '<div style="white-space: pre">if a:\n  b</div>',
  "<p><code>\n  if a:<br>\n  &nbsp;&nbsp;b\n</code></p>",
  "<xmp>if a:\n  b</xmp>",
  '<textarea name="code">if a:\n  b</textarea>',
  "<table><tr><td><pre>1\n2</pre></td> <td><pre>if a:\n  b</pre></table>",
  '<table>\n<tr><td class="blob-num">1</td>\n<td class="blob-code">if a:</td>\n<tr><td class="blob-num">2<td class="blob-code">  b</table>',
  '<pre><table><tr><td class="ln-numbers"><div></div><td>if a:<tr><td class="ln-numbers"><div></div><td>  b</table></pre>',
  '<div class="code-tab" hidden><pre>if a:\n  b</pre></div>',
])("%s is one listing", (html) => {
  expect(markdown(html)).toBe(fenced("if a:\n  b"));
});

test("a sample input is no column of line numbers", () => {
  expect(text("<table><tr><th>In<th>Out<tr><td><pre>1\n2</pre><td><pre>3</pre></table>")).toContain("1\n2");
});

test("a poem's lines are no listing", () => {
  expect(markdown('<div class="line-block"><div class="line">Rain</div><div class="line">falls</div></div>')).toBe(
    "Rain\n\nfalls",
  );
});

test.each(['<iframe src="/a"/>', "<![CDATA[ x >", "</body></html>"])("the text after %s stays in its box", (markup) => {
  const { blocks } = new Page(`<html><body><main><p>One</p>${markup}<p>Two</p></main>`);
  expect(blocks.map(({ text, element }) => [text, element.parent.name])).toEqual([
    ["One", "main"],
    ["Two", "main"],
  ]);
});

test("a short hidden article is read only if the page shows next to nothing", () => {
  const hidden = `<article style="visibility: hidden">${"Sow early. ".repeat(30)}</article>`;
  expect(text(`<p>Menu</p>${hidden}`)).toContain("Sow early.");
  expect(text(`<p>${"Reap late. ".repeat(30)}</p>${hidden}`)).not.toContain("Sow early.");
});
