import fc from "fast-check";
import { expect, test } from "vitest";
import { Forest } from "../../src/extract/learned/forest.ts";
import { loadModel } from "../../src/extract/learned/model.ts";
import { authorOf } from "../../src/extract/metadata/author.ts";
import { publishedDateOf } from "../../src/extract/metadata/date.ts";
import { titleOf } from "../../src/extract/metadata/title.ts";
import { Page } from "../../src/html/page.ts";
import { prose } from "../helpers/server.ts";

/** It takes any candidate, so only the rules stand between it and a guess. */
const credulous = new Forest({ base: 9, roots: [], features: [], thresholds: [], left: [], right: [], leaves: [] });
const RANKERS = [loadModel(undefined).rankers, { title: credulous, author: credulous, date: credulous }];

function fieldsOf(html: string) {
  const page = new Page(html, "https://example.com/notes/bridges");
  return RANKERS.map(({ title, author, date }) => ({
    title: titleOf(page, title, 5)?.value,
    author: authorOf(page, author)?.value ?? null,
    date: publishedDateOf(page, date)?.value ?? null,
  }));
}

const TITLE = "Report on bridges";
const BODY = prose("bridges")
  .map((text) => `<p>${text}</p>`)
  .join("");

function post({ head = "", byline = "", footer = "" }, { top = "", inside = "", below = "", end = "" } = {}) {
  return `<html lang="en"><head><title>${TITLE} - Plot Notes</title>${head}</head><body>${top}
    <nav><a href="/about">About</a></nav><main><article><h1>${TITLE}</h1>${byline}<div>${BODY}</div>${footer}${inside}</article>
    ${below}</main>${end}<footer>Plot Notes</footer></body></html>`;
}

const linked = (source: string) => `<script type="application/ld+json">${source}</script>`;
const NODE = '{"@type":"BlogPosting","datePublished":"2024-03-05","author":{"@type":"Person","name":"Ann Lee"}}';
const NONE = { author: null, date: null };
const BOTH = { author: "Ann Lee", date: "2024-03-05" };

const POSTS = [
  [{}, NONE],
  [{ byline: "<p>By Ann Lee | March 5, 2024</p>" }, BOTH],
  [{ byline: '<p class="byline">By Ann Lee</p>' }, { ...BOTH, date: null }],
  [{ byline: '<time class="published" datetime="2024-03-05">Tuesday</time>' }, { ...BOTH, author: null }],
  [{ footer: '<div class="posted-by">Published <time>March 5, 2024</time></div>' }, { ...BOTH, author: null }],
  [{ head: linked(NODE) }, BOTH],
  [
    {
      footer: `<footer class="entry-footer"><span>Published <time class="entry-date published">March 5, 2024</time></span>
        <span class="byline">By <a rel="author" href="/author/ann">Ann Lee</a></span></footer>`,
    },
    BOTH,
  ],
] as const;

const entries = fc.array(
  fc.record({
    name: fc.constantFrom("Oriel Banks", "Tam Okafor", "mole42", "Jo van Dam"),
    day: fc.date({ min: new Date("2015-01-01"), max: new Date("2025-01-01"), noInvalidDate: true }),
    title: fc.constantFrom("Ferry fares rise in spring", "A report on the tunnels", "Why the old mill closed"),
    repeats: fc.integer({ min: 1, max: 5 }),
  }),
  { minLength: 2, maxLength: 12 },
);

function listed(entry: (parts: Record<string, string>) => string, wrappers: ((list: string) => string)[]) {
  return fc.tuple(entries, fc.constantFrom(...wrappers)).map(([list, wrap]) => {
    const written = list.map(({ name, day, title, repeats }, index) => {
      const date = day.toLocaleDateString("en", { dateStyle: "long", timeZone: "UTC" });
      const time = `<time class="date" datetime="${day.toISOString()}">${date}</time>`;
      const text = "I walked past there last week and wondered what had become of it all. ".repeat(repeats);
      return entry({ name, date, time, text, link: `<a href="/notes/${index}">${title}</a>` });
    });
    return wrap(written.join(""));
  });
}

const comments = fc.oneof(
  listed(
    ({
      name,
      time,
      text,
    }) => `<li class="comment"><article><footer><div class="comment-author"><b class="fn">${name}</b>
      says:</div>${time}</footer><p>${text}</p></article></li>`,
    [(list) => `<div id="comments"><h2>Comments</h2><ol>${list}</ol></div>`, (list) => `<ol>${list}</ol>`],
  ),
  listed(
    ({ name, date, text }) => `<div><p>By <a href="/users/1">${name}</a> on ${date}</p><p>${text}</p></div>`,
    [
      (list) => `<section><h3>3 Responses</h3>${list}</section>`,
      (list) => `<div><h2>Kommentare</h2>${list}</div>`,
      (list) => `<section class="comentarios">${list}</section>`,
    ],
  ),
  listed(
    ({ name, time, text }) =>
      `<div itemscope itemtype="https://schema.org/Comment"><span itemprop="author">${name}</span>${time}<p>${text}</p></div>`,
    [(list) => list],
  ),
);

const BOXES = [
  (list) => `<div>${list}</div>`,
  (list) => `<aside><h2>From the archive</h2>${list}</aside>`,
  (list) => `<section class="related-posts"><h1>Keep reading</h1>${list}</section>`,
];
const teasers = fc.oneof(
  listed(
    ({ link, name, time, text }) =>
      `<article><h3>${link}</h3><p class="byline">By <a rel="author" href="/author/x">${name}</a> ${time}</p><p>${text}</p></article>`,
    BOXES,
  ),
  listed(({ link, name, date }) => `<div class="card"><div>${link}</div><p>By ${name} | ${date}</p></div>`, BOXES),
  listed(
    ({ link, time }) => `<li>${link} ${time}</li>`,
    BOXES.map((box) => (list) => box(`<ul>${list}</ul>`)),
  ),
);

const CONSENT = `<h1>Your Privacy Choices</h1><p>We and our partners use cookies to measure how the site is used.</p>
  <p>Last updated <time>June 1, 2023</time></p><p>By Consent Works</p><button>Accept all</button>`;
const banners = fc
  .constantFrom('id="cookie-notice"', 'role="dialog"', 'class="x1"')
  .map((attribute) => `<div ${attribute}>${CONSENT}</div>`);

const maybe = (part: fc.Arbitrary<string>) => fc.oneof(fc.constant(""), part, part);

test("comments, teasers and a cookie banner change neither title, author nor date", () => {
  const additions = fc.record({
    top: maybe(fc.oneof(banners, teasers)),
    inside: maybe(fc.oneof(comments, teasers)),
    below: maybe(fc.oneof(comments, teasers)),
    end: maybe(fc.oneof(banners, teasers)),
  });
  const property = fc.property(fc.constantFrom(...POSTS), additions, ([parts, fields], added) => {
    expect(fieldsOf(post(parts, added))).toEqual(RANKERS.map(() => ({ title: TITLE, ...fields })));
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

test.each([
  "<h2>Getting Started</h2>",
  "<h2>By Value</h2>",
  '<p><a href="/guide">User Guide</a></p>',
  "<p>By default, the gate stays shut.</p>",
  "<p>By Monday the gate was shut.</p>",
  "<p>Sorted by Last Name</p>",
  "<p>Generated by Page Press</p>",
  '<p>The gate was designed by <a href="/people/tam">Tam Okafor</a> and built of oak.</p>',
  "<p>Das Tor wurde von Tam Okafor entworfen.</p>",
  "<p>Von Hamburg nach Bremen fährt man eine Stunde.</p>",
  "<p>Por Navidad cerramos el camping.</p>",
  "<p>La parcela cuesta doce euros por noche, con agua.</p>",
  '<p><span class="authorized">Trusted Dealer</span></p>',
  "<p>The gate was shut on 5 March 2019 after a storm.</p>",
  '<p>The gate was shut on <time datetime="2019-03-05">5 March</time> after a storm.</p>',
  "<p>By March 5, 2019, the gate had been shut for good.</p>",
  "<p>Generated on March 5, 2019 by Page Press</p>",
  "<p>March 5, 2019: version 3.4</p>",
  "<p>Deadline: 5 March 2019</p>",
  "<p>橋は2019年3月5日に閉鎖された。</p>",
  "<pre>built 2019-03-05</pre>",
  '<p><a href="https://archive.example.org/writers/okafor/index.html">Tam Okafor</a></p>',
  '<div class="sidebar"><h3>Last update:</h3><p>March 5, 2019</p></div>',
  '<p><a href="/src">Source</a> <a href="/edit">Edit</a></p><p>Generated on March 5, 2019</p>',
  linked(`{"@type":"BlogPosting","comment":[${NODE.replace("BlogPosting", "Comment")}]}`),
])("%s gives no author and no date", (byline) => {
  for (const fields of fieldsOf(post({ byline }))) expect(fields).toMatchObject(NONE);
});

test.each([
  "wtorek, 5 marca 2024 r.",
  "Опубликовано во вторник, 5 марта 2024 г.",
  "This entry was posted on March 5, 2024 and is filed under notes.",
  "นายสมชาย ใจดี วันที่ 5 มีนาคม 2567 เวลา 08.00 น.",
])("%s is a dateline and no sentence", (line) => {
  expect(fieldsOf(post({ byline: `<p>${line}</p>` }))[1].date).toBe(BOTH.date);
});

test("a thread's first post is no comment, whatever its markup calls it", () => {
  const reply = (name, day) =>
    `<div class="comment"><a class="author" href="/u/1">${name}</a> <time datetime="${day}">then</time>${BODY}</div>`;
  const [, fields] = fieldsOf(`<h1>${TITLE}</h1>${reply("Ann Lee", "2024-03-05")}${reply("Bo Chen", "2024-04-01")}`);
  expect(fields).toMatchObject(BOTH);
});

test.each([
  `[null, ${NODE}]`,
  `[[], "x", 0, [${NODE}]]`,
  `\ufeff${NODE};`,
  `<!-- ${NODE} -->`,
  `//<![CDATA[\n${NODE}\n//]]>`,
  `/*<![CDATA[*/${NODE}/*]]>*/`,
  `<![CDATA[${NODE}]]>`,
  `/* {the plugin's} */ ${NODE}`,
  `{"@type":"WebSite"}${NODE}`,
  `{"@type":"WebSite"},\n${NODE},`,
  `[,${NODE},]`,
  `{"@graph":[null,${NODE}]}`,
  `{"@graph":${NODE}}`,
  `{"1":${NODE}}`,
  JSON.stringify(NODE),
  NODE.replaceAll('"', "&quot;"),
  NODE.replaceAll('"', "'"),
  NODE.slice(0, -1),
  NODE.replace("{", '{"headline":"The "lower" field\nopens, it\\\'s said","image":,'),
  NODE.replace('"BlogPosting"', '"http://schema.org/BlogPosting"').replace(/"(author|datePub|name)/g, '"schema:$1'),
  NODE.replace('"2024-03-05"', '{"@type":"Date","@value":"2024-03-05"}'),
])("the JSON-LD %s is read", (source) => {
  const page = new Page(post({ head: linked(source) }));
  const { author, date } = loadModel(undefined).rankers;
  expect([authorOf(page, author), publishedDateOf(page, date)]).toMatchObject([
    { value: BOTH.author, origin: "json-ld" },
    { value: BOTH.date, origin: "json-ld" },
  ]);
});

test.each([
  ["Sockets | Kettle v2.1 Documentation", "<h1>Kettle v2.1 documentation</h1><h2>Sockets</h2>"],
  ["Sockets (Kettle 2.1 Manual)", ""],
  ["Sockets (Kettle (version 2.1.0))", ""],
  ["Sockets: Kettle Reference Manual", "<h2>Sockets</h2>"],
  ["Kettle manual - Sockets", ""],
  ["Sockets - The Kettle Book", "<h1>The Kettle Book</h1><h1>Sockets</h1>"],
  ["Kettle Documentation", "<h1>Kettle</h1><h1>Sockets</h1>"],
])("a manual's name is not the title of %s", (title, headings) => {
  for (const fields of fieldsOf(`<title>${title}</title>${headings}${BODY}`)) expect(fields.title).toBe("Sockets");
});

test.each([
  ["Writing documentation", "Writing documentation"],
  ["Plot Notes - How to use the Kettle API", "How to use the Kettle API"],
])("%s only sounds like a manual's name", (title, heading) => {
  const [fields] = fieldsOf(`<title>${title}</title><h1>${heading}</h1><h2>First steps</h2>${BODY}`);
  expect(fields.title).toBe(heading);
});

test.each([
  ["Kettle Learning Manual: 4.2 Boiling", "4.2 Boiling"],
  ["Kettle 9.0.4 Reference Manual: Section 4.2", "4.2 Boiling"],
])("the page titled %s is about its heading", (title, heading) => {
  const [fields] = fieldsOf(`<title>${title}</title><h2>${heading}</h2>${BODY}`);
  expect(fields.title).toBe(heading);
});
