import fc from "fast-check";
import { expect, test } from "vitest";
import { measureLeftOut } from "../../src/extract/left-out.ts";
import { Page } from "../../src/html/page.ts";
import { extract, lostMuch } from "../../src/index.ts";
import { explanationPage } from "../../src/reports/explained-page.ts";
import { prose } from "../helpers/server.ts";

const paragraphs = (...topics) =>
  topics
    .flatMap(prose)
    .map((text) => `<p>${text}</p>`)
    .join("");
const MENU = '<nav><a href="/">Home</a> <a href="/guides">Guides</a></nav>';
const pageWith = (body, after = "") =>
  `<title>The town's guide</title>${MENU}<main><h1>The town's guide</h1>${body}</main>${after}`;
const CODE = "<pre>open bridge --now</pre><pre>close bridge --later</pre>";
const TABLE = "<table><tr><th>Bridge<th>Year<tr><td>North<td>1901<tr><td>South<td>1954</table>";
const GUIDE = pageWith(
  `<div class="part">${paragraphs("bridges")}</div><div class="part">${paragraphs("roads", "ferries")}${CODE}${TABLE}</div>`,
);
const NOTHING = { text: 0, chars: 0, code_blocks: 0, tables: 0 };

const selecting = (content, more = {}) => ({ order: ["custom"], settings: { CUSTOM_SELECTORS: { content }, ...more } });
const leftOutOf = async (html, options) => (await extract(html, options)).article.metadata.left_out;

test.each(["learned", "trafilatura", "newspaper", "custom"])(
  "%s, keeping a whole page, lacks nothing",
  async (name) => {
    const options = { ...selecting("main"), order: [name] };
    expect(await leftOutOf(pageWith(paragraphs("bridges", "roads")), options)).toEqual({ ...NOTHING, body: NOTHING });
  },
);

test("a selector that is too narrow loses text, code and a table", async () => {
  const leftOut = await leftOutOf(GUIDE, selecting(".part"));
  expect(leftOut).toMatchObject({ code_blocks: 2, tables: 1, body: { code_blocks: 2, tables: 1 } });
  expect(leftOut.text).toBeCloseTo(0.69, 1);
  expect(lostMuch(leftOut)).toBe(true);
});

test("a selector of a table's cell keeps that row", async () => {
  const html = pageWith(`<table><tr><th>Part<th>Text<tr><td>One<td class="text">${paragraphs("bridges")}</table>`);
  expect((await leftOutOf(html, selecting(".text"))).chars).toBeLessThan(20);
});

test("what the spider excludes on purpose is no loss of the body", async () => {
  const removed = await leftOutOf(GUIDE, selecting("main", { REMOVE_SELECTORS: [".part + .part"] }));
  expect(removed.chars).toBe(0);
  const noTables = await leftOutOf(GUIDE, selecting("main", { CUSTOM_PARAGRAPHS: true, INCLUDE_TABLES: false }));
  expect(noTables).toMatchObject({ tables: 1, body: NOTHING });
});

test("notes that are called sidebars, in the midst of the text, are a loss", () => {
  const note = `<div class="sidebar">${paragraphs("tolls", "fines")}</div>`;
  const html = pageWith(`${paragraphs("bridges", "roads")}${note}${paragraphs("ferries")}`);
  const page = new Page(html);
  const kept = page.blocks.filter(({ text }) => /bridges|roads|ferries/.test(text));
  expect(measureLeftOut(page, { kept, chosen: kept }).body.text).toBeCloseTo(0.4, 1);
});

test("comments, teasers and a footer are left out, and are never a loss of the body", async () => {
  const times = (count, write) => Array.from({ length: count }, (_, index) => write(index)).join("");
  const counts = fc.integer({ min: 1, max: 30 });
  const property = fc.asyncProperty(counts, counts, async (comments, teasers) => {
    const after = [
      times(
        teasers,
        (index) => `<div><h3><a href="/${index}">Another story</a></h3><p>${prose(`plan ${index}`)[0]}</div>`,
      ),
      `<div id="comments">${times(comments, (index) => paragraphs(`remark ${index}`) + CODE)}</div>`,
      `<footer>${paragraphs("the publisher")}</footer>`,
    ].join("");
    const leftOut = await leftOutOf(pageWith(paragraphs("bridges", "roads"), after), selecting("main"));
    expect(leftOut.text).toBeGreaterThan(0.5);
    expect(leftOut.body).toEqual(NOTHING);
  });
  await fc.assert(property, { seed: 1, numRuns: 15 });
});

test("explain marks each part of the page, and its file can neither run nor load anything", async () => {
  const active = `<p onclick="go()">&lt;script>go()&lt;/script> <img src="https://pictures.example/a.png"> <a href="https://other.example/">More</a></p>
    <script src="https://scripts.example/a.js"></script><iframe src="https://www.youtube.com/embed/abc"></iframe>`;
  const html = `${GUIDE}<footer class='"><img src=x>'>${active}</footer>`;
  const extraction = await extract(html, { ...selecting(".part"), explain: true });
  expect(extraction.marked.map(({ fate }) => fate)).toEqual(["navigation", "kept", "lost", "dropped"]);
  expect(extraction.marked[2]).toMatchObject({
    place: "body > main > div.part > p",
    html: expect.stringContaining("ferries"),
  });
  const file = new Page(explanationPage("<b>page</b>", extraction));
  expect(file.html).toContain("&lt;script&gt;go()");
  expect(["script", "img", "iframe", "a", "link"].flatMap((tag) => file.named(tag))).toEqual([]);
  expect(new Set(file.elements.flatMap(({ attribs }) => Object.keys(attribs)))).toEqual(
    new Set(["charset", "name", "content", "http-equiv", "class"]),
  );
});

test("explain also shows a page that gave no article, with the reason", async () => {
  const extraction = await extract(pageWith("<p>Too brief."), { explain: true });
  expect(explanationPage("page.html", extraction)).toMatch(/No article was found.*Too brief\./s);
});
