import { expect, test } from "vitest";
import { findBoilerplate, repairSpider } from "../../src/app/index.ts";
import { extract } from "../../src/index.ts";
import { newSpider, newSpiderCrawled } from "../helpers/new-spider.ts";
import { links, serve } from "../helpers/server.ts";
import { AUTHORS, story } from "../helpers/sites.ts";
import { pathsOf, workspace } from "../helpers/workspace.ts";

const NAMES = ["install", "cookies", "delete", "tags", "about", "ports", "hooks", "paths", "flags", "limits"];
const TOPICS = NAMES.map((name, number) => ({
  ...story(number + 1),
  name,
  number,
  title: `How ${name} works`,
  code: `tool --${name} ${number}`,
  next: NAMES[(number + 1) % NAMES.length],
}));

const html = (title, body) => `<!doctype html><html lang="en"><meta charset="utf-8"><title>${title}</title>${body}`;
const prose = (paragraphs) => paragraphs.map((paragraph) => `<p>${paragraph}</p>`).join("");
const MENU = NAMES.map((name) => `<li><a href="${name}.html">On ${name}</a>`).join("");

/** A manual's own text, with what recurs in one on purpose. */
const body = ({ paragraphs, code, next }) =>
  `<h2>Description</h2>${prose(paragraphs.slice(0, 2))}<pre>${code}</pre><div class="sidebar"><p>Note</p><p>${paragraphs[2]}</p></div>${prose([paragraphs[3]])}<h2>See also</h2><ul><li><a href="${next}.html">Using ${next}</a></ul>`;
const textOf = ({ paragraphs, code, next }) =>
  ["Description", ...paragraphs.slice(0, 2), code, "Note", ...paragraphs.slice(2, 4), "See also", `Using ${next}`].join(
    " ",
  );
const words = (text) => text.match(/[\w-]{2,}|\d/g).join(" ");

function manual(draw, topics = TOPICS) {
  const pages = topics.map((topic) => [`/docs/${topic.name}.html`, html(topic.title, draw(topic))]);
  return { "/docs/": html("Contents", `<h1>Contents</h1><ul>${MENU}</ul>`), ...Object.fromEntries(pages) };
}

async function writtenFor(routes, start = "/docs/") {
  const site = await serve(routes);
  const written = await newSpiderCrawled(site.url + start, { requests: 40 });
  return { ...written, site, settings: written.spider.settings };
}

const contentsOf = (items) => Object.fromEntries(items.map(({ title, content }) => [title, words(content)]));
const wanted = (text = textOf) => Object.fromEntries(TOPICS.map((topic) => [topic.title, words(text(topic))]));

const DESIGNS = {
  "bars before and after the text": (topic) =>
    `<div class="navheader"><table><tr><th>${topic.title}<td><a accesskey="n" href="${topic.next}.html">Next</a></table></div><div class="${topic.number % 3 ? "sect1" : "chapter"}"><h1>${topic.title}</h1>${body(topic)}</div><div class="navfooter"><a accesskey="n" href="${topic.next}.html">Next</a> ${topic.next}</div>`,
  "no wrapper and no names": (topic) =>
    `<p><a href="./">Home</a> | <a href="${topic.next}.html">On to ${topic.next}</a></p><h1>${topic.title}</h1>${body(topic)}<hr><p>Copyright © ${2001 + topic.number} The makers of the tool</p>`,
  "a table for its layout": (topic) =>
    `<table><tr><td><ul>${MENU}</ul><td><h1>${topic.title}</h1>${body(topic)}</table>Served by the makers of the tool.`,
  "a list of languages in the content": (topic) =>
    `<ul>${MENU}</ul><div id="page"><h1>${topic.title}</h1><div class="toplang">Available languages: ${[
      "en",
      "fr",
      "ja",
      "tr",
    ]
      .slice(topic.number % 3)
      .map((code) => `<a href="http://${code}.invalid/">${code}</a>`)
      .join(" | ")}</div>${body(topic)}</div>`,
  "two templates": (topic) =>
    topic.number % 2
      ? DESIGNS["bars before and after the text"](topic)
      : `<div id="menu"><ul>${MENU}</ul></div><div id="text"><h1>${topic.title}</h1>${body(topic)}</div>`,
};

test.each(Object.keys(DESIGNS))("a manual with %s is stored whole, and without its template", async (design) => {
  const { items, lost_much } = await writtenFor(manual(DESIGNS[design]));
  expect(contentsOf(items)).toEqual(wanted());
  expect([[...new Set(items.map(({ source }) => source))], lost_much.count]).toEqual([["custom"], 0]);
});

test("a man page keeps its NAME section, which lies outside the content's element", async () => {
  const summary = ({ name }) => `tool-${name} - Looks after the ${name}`;
  const { items, settings } = await writtenFor(
    manual(
      (topic) =>
        `<div id="header"><h1>${topic.title}</h1><h2>NAME</h2><p>${summary(topic)}</p></div><div id="content">${body(topic)}</div><div id="footer">Last updated 2024-01-05</div>`,
    ),
  );
  expect(contentsOf(items)).toEqual(wanted((topic) => `NAME ${summary(topic)} ${textOf(topic)}`));
  expect(settings).toMatchObject({ CUSTOM_SELECTORS: { content: "body" }, REMOVE_SELECTORS: ["#footer"] });
  expect(settings).not.toHaveProperty("NEXT_PAGE_SELECTOR");
});

test("a note that opens every page, and a closing list of related topics, are content", async () => {
  const { items } = await writtenFor(
    manual(
      (topic) =>
        `<ul class="menu">${MENU}</ul><h1>${topic.title}</h1><div class="status">Stability: stable</div>${body(topic)}<div class="related-links"><h2>Related topics</h2><a href="${topic.name}.html">All on ${topic.name}</a></div>`,
    ),
  );
  expect(contentsOf(items)).toEqual(
    wanted((topic) => `Stability stable ${textOf(topic)} Related topics All on ${topic.name}`),
  );
});

test("a page that was not sampled, and lacks the template's first line, keeps its own", async () => {
  const { settings } = await writtenFor(manual(DESIGNS["no wrapper and no names"]));
  const { paragraphs } = story(50);
  const { article } = await extract(html("An odd page", prose(paragraphs)), { settings });
  expect([article.source, article.content]).toEqual(["custom", paragraphs.join("\n\n")]);
});

test("a manual's first page is stored, once, if it has a text of its own", async () => {
  const draw = DESIGNS["a list of languages in the content"];
  const welcome = { ...story(40), title: "Welcome", number: 0, code: "tool --help", next: "install" };
  const first = html("Welcome", `<nav><a href="index.html">Start</a></nav>${draw(welcome)}`);
  const { items } = await writtenFor({ ...manual(draw), "/docs/": first, "/docs/index.html": first });
  expect(items).toHaveLength(TOPICS.length + 1);
  expect(contentsOf(items)).toEqual({ ...wanted(), Welcome: words(textOf(welcome)) });
});

test("a manual in frames is found", async () => {
  const routes = manual(DESIGNS["no wrapper and no names"]);
  const framed = {
    ...routes,
    "/docs/toc.html": routes["/docs/"],
    "/docs/": '<frameset><frame src="toc.html"></frameset>',
  };
  expect(contentsOf((await writtenFor(framed)).items)).toEqual(wanted());
});

test("repair learns a new template where no element holds just the stored text", async () => {
  const { site, space } = await writtenFor(manual(DESIGNS["a list of languages in the content"]));
  const changesAfter = async (design) => {
    Object.assign(site.routes, manual(design));
    const { changes } = await space.run(repairSpider, { spider: "test", pages: 10, apply: true });
    return changes.flatMap(({ after }) => after);
  };
  expect(await changesAfter(DESIGNS["no wrapper and no names"])).toEqual(
    expect.arrayContaining(["body", 'body > p:first-of-type:contains("Home")']),
  );
  // `body` goes on matching whatever the site does, so here only what is removed can break.
  expect(await changesAfter(DESIGNS["bars before and after the text"])).toEqual(
    expect.arrayContaining(["body > div.navheader", "body > div.navfooter"]),
  );
  expect(await changesAfter(DESIGNS["bars before and after the text"])).toEqual([]);
});

test("boilerplate finds the navigation in a spider's articles, and leaves a manual's headings and notes", async () => {
  const site = await serve(manual(DESIGNS["bars before and after the text"]));
  const space = workspace();
  await space.crawl({
    name: "test",
    start_urls: [`${site.url}/docs/`],
    rules: [{ allow: ["html$"], callback: "parse_article" }],
    settings: {
      AUTOTHROTTLE_ENABLED: false,
      EXTRACTOR_ORDER: ["custom"],
      CUSTOM_SELECTORS: { content: "body" },
      CUSTOM_PARAGRAPHS: true,
    },
  });
  const { found, regions, saved } = await space.run(findBoilerplate, { spider: "test", apply: true });
  expect([found, regions.map(({ selector, pages }) => [selector, pages]).sort()]).toEqual([
    [],
    [
      ["body > div.navfooter", 10],
      ["body > div.navheader", 10],
    ],
  ]);
  expect(saved).not.toBeNull();
  expect((await space.run(findBoilerplate, { spider: "test" })).regions).toEqual([]);
});

// Blogs.

const postPath = ({ name }) => `/posts/notes-on-the-${name}/`;
const post = (topic, text, after = "") =>
  html(
    topic.title,
    `<main><article><h1>${topic.title}</h1><p class="byline">By <a class="author" href="/">${topic.author}</a>, <time datetime="${topic.date}">${topic.date}</time></p><div class="entry">${text}</div></article>${after}</main>`,
  );

function blog(draw) {
  const posts = Object.assign({}, ...TOPICS.map(draw));
  return { "/": links(...TOPICS.map(postPath)), ...posts };
}

test("a post loses its comments, teasers and share links, and keeps its byline's values", async () => {
  const around = ({ number }) =>
    `<div class="share"><a href="http://a.invalid/">Share</a> <a href="http://b.invalid/">Send</a></div><div class="related">${[1, 2].map((step) => `<h3><a href="${postPath(TOPICS[(number + step) % 10])}">More news</a></h3><p>${story(number * 2 + step + 60).paragraphs[0]}</p>`).join("")}</div><div id="comments"><h2>Comments</h2><b>${AUTHORS[0]}</b>${prose(story(number + 30).paragraphs.slice(0, 2))}</div>`;
  const { items } = await writtenFor(
    blog((topic) => ({ [postPath(topic)]: post(topic, prose(topic.paragraphs) + around(topic)) })),
    "/",
  );
  expect(
    items.map(({ content, author, published_date, source }) => [content, author, published_date, source]).sort(),
  ).toEqual(TOPICS.map(({ paragraphs, author, date }) => [paragraphs.join("\n\n"), author, date, "custom"]).sort());
});

test("a post without a byline does not get a comment's author and date from the selectors", async () => {
  const comments = (number) =>
    `<div id="comments"><h2>Comments</h2><div class="comment"><a class="author" href="/">Reader ${number}</a> <time datetime="2025-12-24">24 December 2025</time>${prose(story(number + 30).paragraphs.slice(0, 1))}</div></div>`;
  const draw = (topic) => post(topic, prose(topic.paragraphs), comments(topic.number));
  const { settings } = await writtenFor(
    blog((topic) => ({ [postPath(topic)]: draw(topic) })),
    "/",
  );
  const { article } = await extract(draw(TOPICS[0]).replace(/<p class="byline">.*?<\/p>/, ""), { settings });
  expect(Object.keys(settings.CUSTOM_SELECTORS)).toEqual(["title", "content", "author", "date"]);
  expect([article.source, article.author, article.published_date]).toEqual(["custom", null, null]);
});

const PAGERS = {
  numbers: (path, page) =>
    `<div class="pages">${[1, 2, 3, 4, 5].map((other) => (other === page ? `<span class="now">${other}</span>` : `<a href="${path}${other > 1 ? `${other}/` : ""}">${other}</a>`)).join(" ")}</div>`,
  "a link to the next": (path, page) =>
    `<p class="pager">${page > 1 ? `<a href="${path}?page=${page - 1}">Back</a>` : ""}${page < 5 ? `<a rel="next" href="${path}?page=${page + 1}">Read on</a>` : ""}</p>`,
};

test.each(Object.keys(PAGERS))("a post in five pages, with %s, is stored whole and once", async (kind) => {
  const parts = [70, 71, 72, 73, 74].map((number) => story(number).paragraphs);
  const routes = blog((topic) => {
    const path = postPath(topic);
    const nextPost = `<nav><a rel="next" href="${postPath({ name: topic.next })}">Next</a></nav>`;
    if (topic.number !== 3) return { [path]: post(topic, prose(topic.paragraphs), nextPost) };
    const draw = (page) => post(topic, prose(parts[page - 1]) + PAGERS[kind](path, page), nextPost);
    const byQuery = (request, response) =>
      response
        .writeHead(200, { "content-type": "text/html" })
        .end(draw(Number(/page=(\d)/.exec(request.url)?.[1] ?? 1)));
    return { [path]: byQuery, ...Object.fromEntries([2, 3, 4, 5].map((page) => [`${path}${page}/`, draw(page)])) };
  });
  const { items } = await writtenFor(routes, "/");
  expect(pathsOf(items)).toEqual(TOPICS.map(postPath).sort());
  expect(items.find(({ title }) => title === TOPICS[3].title).content).toBe(parts.flat().join("\n\n"));
});

test("more comments, and a next post with a number in its address, are no next page", async () => {
  const routes = blog((topic) => {
    const path = postPath(topic);
    if (topic.number > 1) return { [path]: post(topic, prose(topic.paragraphs)) };
    const second =
      topic.number === 0 ? post(topic, prose(topic.paragraphs)) : post(story(80), prose(story(80).paragraphs));
    return {
      [path]: post(topic, prose(topic.paragraphs), `<a class="next" href="${path}2/">Next</a>`),
      [`${path}2/`]: second,
    };
  });
  expect((await writtenFor(routes, "/")).settings).not.toHaveProperty("NEXT_PAGE_SELECTOR");
});

test("a sampled page that loses much is named with the fix, and lowers the confidence", async () => {
  const site = await serve(manual(({ title, paragraphs }) => `<h1>${title}</h1>${prose(paragraphs)}`));
  const settings = { AUTOTHROTTLE_ENABLED: false, MIN_CONTENT_CHARS: 10, CUSTOM_SELECTORS: { content: "h1 + p" } };
  const { lost_much, warnings, choices } = await newSpider(`${site.url}/docs/`, { requests: 20, settings });
  expect(lost_much.count).toBeGreaterThan(5);
  expect(warnings).toContainEqual(expect.stringMatching(/\.html loses \d+% of the text.*CUSTOM_SELECTORS/));
  expect(choices.find(({ choice }) => choice.startsWith("content")).confidence).toBeLessThan(0.5);
});
