import fc from "fast-check";
import { expect, test } from "vitest";
import { extract } from "../../src/index.ts";
import { prose } from "../helpers/server.ts";

const url = "https://example.com/guide/tides";
const run = async (html, settings = {}) => (await extract(html, { url, settings })).article;
const check = (property) => fc.assert(property, { seed: 11, numRuns: 40 });

const TOPICS = "tides dredging moorings pilots beacons ferries locks weirs buoys charts".split(" ");
const sentence = (number) => prose(`${TOPICS[number % TOPICS.length]} in district ${number}`)[number % 3];

/** Each part of a text, with the words that show that it was kept. */
const PARTS = {
  paragraph: (n) => [`<p>${sentence(n)}</p>`, sentence(n)],
  section: (n) => [`<h2>Gauge ${n} in winter</h2><p>${sentence(n)}</p>`, `Gauge ${n} in winter`, sentence(n)],
  code: (n) => [`<div class="listing"><pre>gauge --read ${n}\ngauge --reset</pre></div>`, `gauge --read ${n}`],
  list: (n) => [`<ul><li>Check float ${n}</li><li>Oil the pulley</li></ul>`, `Check float ${n}`],
  table: (n) => [`<table><tr><th>Port<th>Range<tr><td>Quay ${n}<td>4 m<tr><td>Pier<td>5 m</table>`, `Quay ${n} | 4 m`],
  terms: (n) => [`<dl><dt>datum${n}</dt><dd>The level that depths are given from.</dd></dl>`, `datum${n}`],
  note: (n) => [
    `<aside class="warning"><p>Never reset gauge ${n} at a spring tide.</p></aside>`,
    `reset gauge ${n} at`,
  ],
};

const menu = `<ul>${TOPICS.map((topic) => `<li><a href="/${topic}/">${topic}</a></li>`).join("")}</ul>`;
const TITLE = "Reading the tide gauges";
const BYLINE = '<p class="byline">By <a rel="author" href="/by/ann">Ann Lee</a>, <time>5 March 2024</time></p>';

const LAYOUTS = [
  (body, { top = "", below = "" }) =>
    `${top}<header><nav>${menu}</nav></header><main><article><h1>${TITLE}</h1>${BYLINE}<div class="entry-content">${body}</div></article>${below}</main><footer>${menu}</footer>`,
  (body, { top = "", below = "" }) =>
    `<div id="left">${menu}</div><div id="right"><div class="text"><h1>${TITLE}</h1>${body}</div>${below}</div>${top}`,
  (body, { top = "", below = "" }) => `${top}<div class="navheader">${menu}</div><h1>${TITLE}</h1>${body}${below}`,
];

const pageOf = (layout, parts, additions = {}) =>
  `<html lang="en"><title>${TITLE}</title><body>${layout(parts.map(([markup]) => markup).join(""), additions)}</body></html>`;

/** Texts begin with prose, and go on in any way. */
const outlines = fc
  .array(fc.constantFrom(...Object.keys(PARTS)), { minLength: 2, maxLength: 12 })
  .map((kinds) => ["paragraph", "paragraph", ...kinds]);
const partsOf = (kinds) => kinds.map((kind, number) => PARTS[kind](number));

test("a page loses none of its text, nor when it is ten times as long", () =>
  check(
    fc.asyncProperty(fc.constantFrom(...LAYOUTS), outlines, async (layout, kinds) => {
      for (const times of [1, 10]) {
        const parts = partsOf(Array(times).fill(kinds).flat());
        const { content } = await run(pageOf(layout, parts));
        expect(parts.flatMap(([, ...texts]) => texts).filter((text) => !content.includes(text))).toEqual([]);
      }
    }),
  ));

const many = (count, markupOf) => Array.from({ length: count }, (_, number) => markupOf(100 + number)).join("");
const comments = (count) =>
  `<section id="comments"><h2>${count} comments</h2>${many(
    count,
    (n) =>
      `<div class="comment"><a href="/users/${n}">Reader Number${n}</a> <time datetime="2024-04-09">9 April 2024</time><p>I was there. ${sentence(n)}</p></div>`,
  )}</section>`;
const teasers = (count) =>
  `<div class="row">${many(
    count,
    (n) =>
      `<div class="card"><h3><a href="/guide/${n}">What district ${n} has decided</a></h3><p>${sentence(n).slice(0, 90)}…</p><span>2 May 2023</span></div>`,
  )}</div>`;
const BANNER =
  '<div class="cookie-banner"><p>We use cookies to measure visits and to improve this site. By going on, you agree to our use of them.</p><button>Accept all</button></div>';

test("comments, teasers and a cookie banner change no field", () =>
  check(
    fc.asyncProperty(
      fc.constantFrom(...LAYOUTS),
      outlines,
      fc.record({ commentCount: fc.nat(30), teaserCount: fc.nat(8), hasBanner: fc.boolean() }),
      async (layout, kinds, { commentCount, teaserCount, hasBanner }) => {
        const fieldsOf = async (additions) => {
          const { title, author, published_date, content, markdown } = await run(
            pageOf(layout, partsOf(kinds), additions),
          );
          return { title, author, published_date, content, markdown };
        };
        const below = (teaserCount ? teasers(teaserCount) : "") + (commentCount ? comments(commentCount) : "");
        expect(await fieldsOf({ top: hasBanner ? BANNER : "", below })).toEqual(await fieldsOf({}));
      },
    ),
  ));

const paragraphs = (from) => [0, 1, 2].map((step) => PARTS.paragraph(from + step));
const around = (markup) => pageOf(LAYOUTS[0], [...paragraphs(0), [markup], ...paragraphs(3)]);
const DIGRESSION = "The first gauge here was a painted post, and the harbour master read it by lantern twice a night.";

test.each([
  `<div class="sidebar"><p class="title"><b>Going further</b></p><p>${DIGRESSION}</p></div>`,
  `<aside><p>${DIGRESSION}</p></aside>`,
  `<aside role="note">${DIGRESSION}</aside>`,
  `<aside class="quote"><blockquote>${DIGRESSION}</blockquote></aside>`,
  `<aside class="callout callout--tip"><h3>Tip</h3><p>${DIGRESSION}</p></aside>`,
])("a box within the text is kept: %s", async (markup) => {
  expect((await run(around(markup))).content).toContain(DIGRESSION);
});

test.each([
  `<aside class="newsletter"><p>Get our tide tables by post every month, free for your first year.</p><form><input></form></aside>`,
  `<aside><h3>Elsewhere</h3><p><a href="/other">Get our tide tables by post, and other news from the harbour</a></p></aside>`,
])("an offer within the text is not: %s", async (markup) => {
  expect((await run(around(markup))).content).not.toContain("tide tables");
});

test("a pull quote is not kept beside the paragraph that it repeats", async () => {
  const { content } = await run(around(`<aside><p>${sentence(1)}</p></aside>`));
  expect(content.split(sentence(1))).toHaveLength(2);
});

test("a table far longer than the text before it is kept", async () => {
  const rows = many(200, (n) => `<tr><td>Op${n}</td><td>Reads float ${n} and writes its height to the log.</td></tr>`);
  const table = `<div class="optab"><table><tr><th>Name</th><th>Meaning</th></tr>${rows}</table></div>`;
  const { content } = await run(pageOf(LAYOUTS[2], [...paragraphs(0), [table]]));
  expect(content).toContain("Op299 | Reads float 299");
});

test("the dated releases of a changelog are no teasers", async () => {
  const release = (n) =>
    `<section><h2><a href="/tags/1.${n}">Version 1.${n}</a></h2><p>5 May 2023</p><ul><li>Gauge ${n} reads in metres.</li><li>The log is shorter.</li></ul></section>`;
  const { content } = await run(pageOf(LAYOUTS[0], [...paragraphs(0), [many(3, release)]]));
  expect(content).toContain("Gauge 102 reads in metres.");
});

test.each([
  ['<section id="ID">', "</section>", "Comments"],
  ['<div class="sect1">', "</div>", "Comments"],
  ['<div class="section" id="ID">', "</div>", "Response"],
])("a manual's %s…%s on %s is no readers' comments", async (open, close, subject) => {
  const section = (title, from) => [
    `${open.replace("ID", title.toLowerCase())}<h2>${title}</h2>${paragraphs(from)
      .map(([markup]) => markup)
      .join("")}${close}`,
  ];
  const { content } = await run(
    pageOf(LAYOUTS[1], [section("Names", 0), section("Numbers", 10), section(subject, 20)]),
  );
  expect(content).toContain(sentence(22));
});

test("an API's response is no readers' comments", async () => {
  const response = '<div class="panel"><h3>Response</h3><pre>{ "height": 4.2 }</pre></div>';
  expect((await run(around(response))).content).toContain('{ "height": 4.2 }');
});

test("many comments beside the text do not cost it its last listing", async () => {
  const additions = { top: BANNER, below: teasers(1) + comments(6) };
  const { content } = await run(pageOf(LAYOUTS[2], [...paragraphs(0), PARTS.code(3)], additions));
  expect(content).toContain("gauge --read 3");
});

const story = (heading, from, tag) =>
  `<${tag} class="story">${heading}<p class="info">By Ann Lee, 5 March 2024</p><div class="body">${paragraphs(from)
    .map(([markup]) => markup)
    .join("")}</div></${tag}>`;

test.each([
  ["article", '<h1 class="headline">Ferry fares are to rise</h1>'],
  ["article", '<h2 class="headline"><a href="/fares">Ferry fares are to rise</a></h2>'],
  ["div", '<h1 class="headline">Ferry fares are to rise</h1>'],
])("further stories in a %s under %s are left out", async (tag, heading) => {
  const own = story(`<h1 class="headline">${TITLE}</h1>`, 0, tag);
  const others = [10, 20, 30].map((from) => story(heading, from, tag)).join("");
  const { content } = await run(`<title>${TITLE}</title><nav>${menu}</nav><main>${own}${others}</main>`);
  expect([0, 2, 10, 32].map((number) => content.includes(sentence(number)))).toEqual([true, true, false, false]);
});

test("sections with headings of the first level are no further stories", async () => {
  const section = (title, from) =>
    `<section><h1>${title}</h1>${paragraphs(from)
      .map(([markup]) => markup)
      .join("")}</section>`;
  const { content } = await run(`<title>${TITLE}</title><main>${section(TITLE, 0)}${section("In winter", 10)}</main>`);
  expect(content).toContain(sentence(12));
});

test("a numbered heading that the title repeats is the headline", async () => {
  const body = paragraphs(0).map(([markup]) => markup);
  const { content } = await run(
    `<title>Neap tides (Harbour Manual (2.1))</title><h3>4.2 Neap tides</h3>${body.join("")}`,
  );
  expect(content).not.toContain("Neap tides");
});

test.each(["learned", "trafilatura"])("EXTRACTION_FOCUS: all keeps everything but navigation, for %s", async (name) => {
  const page = pageOf(LAYOUTS[0], paragraphs(0), { below: comments(2) });
  const { content } = await run(page, { EXTRACTION_FOCUS: "all", EXTRACTOR_ORDER: [name] });
  expect([sentence(0), "Ann Lee", sentence(101)].filter((text) => !content.includes(text))).toEqual([]);
  expect(content).not.toContain("buoys");
});
