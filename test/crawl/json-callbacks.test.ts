import { expect, test } from "vitest";
import { fieldsOf } from "../../src/core/item.ts";
import { article, prose, reply, serve } from "../helpers/server.ts";
import { workspace } from "../helpers/workspace.ts";

const json = (body, type = "application/json") =>
  reply(200, { "content-type": type }, typeof body === "string" || Buffer.isBuffer(body) ? body : JSON.stringify(body));

/** Crawls one page with one callback. `fields` leaves out those that are null. */
async function read(page, callback, { settings = {}, plugins, routes = {}, rules } = {}) {
  const site = await serve({ "/": page, ...routes });
  const space = workspace();
  const spider = {
    name: "test",
    start_urls: [`${site.url}/`],
    rules,
    callbacks: { c: callback },
    settings: { AUTOTHROTTLE_ENABLED: false, ...settings },
  };
  await space.crawl(spider, plugins && { plugins });
  const items = (await space.items()).sort((a, b) => a.id - b.id);
  const fields = items.map((item) =>
    Object.fromEntries(Object.entries(fieldsOf(item)).filter(([, value]) => value !== null)),
  );
  const { outcome, reason, message } = space.record(`${site.url}/`);
  return { site, items, fields, fate: `${outcome} ${reason}: ${message}` };
}

const POST = `{"id": 1790123456789012345, "open": false, "link": "/posts/tides",
  "title": {"rendered": "Tides &amp; <i>times</i>"}, "body": "<p>See <a href=\\"/chart\\">the chart</a>.</p><meta charset=koi8-r>",
  "tags": [{"name": "sea", "uses": 0}, {"name": "é\\u0000\\ud83d", "uses": 2}]}`;

test("a JSON reply gives fields by path, without the browser", async () => {
  const extract = {
    url: { json_path: "link" },
    title: { json_path: "title.rendered", to_text: true },
    content: { json_path: "body", to_markdown: true },
    post: { json_path: "id" },
    open: { json_path: "open" },
    uses: { json_path: "tags.*.uses" },
    tags: { type: "nested_list", json_path: "tags", extract: { name: { json_path: "name" } } },
  };
  const settings = { EXTRACTOR_ORDER: ["learned", "playwright"], DEFAULT_CHARSET: "latin1" };
  const { site, items, fields } = await read(
    json(`\ufeff)]}',\n${POST}`, "text/javascript"),
    { extract },
    { settings },
  );
  expect(items[0].url).toBe(`${site.url}/posts/tides`);
  expect(fields).toEqual([
    {
      title: "Tides & times",
      content: `See [the chart](${site.url}/chart).`,
      post: "1790123456789012345",
      open: false,
      uses: [0, 2],
      tags: [{ name: "sea" }, { name: expect.stringMatching(/^é/) }],
    },
  ]);
  expect(site.pages().map(({ headers }) => headers.accept)).toEqual(["application/json, */*;q=0.1"]);
});

test("the spider's own Accept header is sent", async () => {
  const settings = { DEFAULT_REQUEST_HEADERS: { Accept: "application/vnd.port+json" } };
  const { site } = await read(json({ a: 1 }), { extract: { a: { json_path: "a" } } }, { settings });
  expect(site.pages()[0].headers.accept).toBe("application/vnd.port+json");
});

const JSON_ROWS = { rows: { json_path: "data.boats", key: "name" }, extract: { name: { json_path: "name" } } };
const boats = (...names) => ({ data: { boats: names.map((name) => ({ name, crew: 2 })) } });
const BOT_CHECK = "<title>Just a moment...</title><h1>Checking your browser</h1><ul><li>Verify you are human.</ul>";

test.each([
  [json(boats()), 0, 'followed no_rows: the list at "data.boats" is empty'],
  [json({ data: { boats: null }, error: "OK" }), 0, "followed no_rows"],
  [json({ data: { ships: [] } }), 0, 'rejected no_match: callbacks.c.rows matched nothing: "data" has only "ships"'],
  [json({ ...boats(), success: false }), 0, 'rejected no_match: callbacks.c.rows matched nothing: the reply says "s'],
  [json({ ...boats("Tern"), errors: ["timed out"] }), 1, 'stored bad_json: the reply says "errors": ["timed out"]'],
  [json({ data: { boats: [{ title: "Tern" }] } }), 0, "rejected no_match: no field matched in any row"],
  [json('{"data": {"boats": [{"name": "Te'), 0, "rejected bad_json: the reply's JSON is malformed, breaks off"],
  [json(""), 0, "rejected bad_json: the reply is empty"],
  [json("Rate limit exceeded", "text/plain"), 0, 'rejected bad_json: the reply is not JSON: it starts with "Rate'],
  [article("boats"), 0, "rejected bad_json: the reply is HTML"],
  [BOT_CHECK, 0, "rejected bot_check"],
  [json({ data: { boats: Array(100_001).fill(1) } }), 0, "rejected too_many_rows"],
])("a reply for JSON rows (%#) has its outcome", async (page, count, words) => {
  const { items, fate } = await read(page, JSON_ROWS);
  expect(fate).toContain(words);
  expect(items).toHaveLength(count);
});

const HTML_ROWS = {
  rows: { selector: "li", key: "name", empty: ".none" },
  extract: { name: { css: "b::text" }, note: { css: "li::text" } },
};

test.each([
  ["<li><b>Tern</b>red<li>blue", 1, 'stored missing_key: 1 of 2 rows had no "name"'],
  ["<li>blue", 0, "rejected missing_key"],
  ["<p class=none>No boats today", 0, "followed no_rows: the listing is empty"],
  ["<ol></ol><p>Boats", 0, "rejected no_match: callbacks.c.rows matched nothing"],
  [BOT_CHECK, 0, "rejected bot_check"],
  [json(boats("Tern")), 0, "rejected not_html: it is application/json, not HTML; to read it, send it to a callback"],
])("a page for HTML rows (%#) has its outcome", async (page, count, words) => {
  const { items, fate } = await read(page, HTML_ROWS);
  expect(fate).toContain(words);
  expect(items).toHaveLength(count);
});

const SHOP = `<h1>Harbour</h1><aside><i class="boat" data-boat='{"name": "Advert"}'></i></aside>
  <i class="boat" data-boat='{"name": "Tern"}'></i><i class="boat" data-boat='{"name": "Gull"}'></i>
  <script id="__NEXT_DATA__" type="application/json">${JSON.stringify({ props: boats("Tern", "Gull") })}</script>
  <script>window.__STATE__ = {}; window.__STATE__ = { tide: 'high' };</script>`;

test.each([
  [{ embedded_json: "__NEXT_DATA__", json_path: "props.data.boats" }, { json_path: "name" }],
  [{ embedded_json: ".boat::attr(data-boat)" }, { json_path: "name" }],
  [{ selector: ".boat" }, { embedded_json: "./@data-boat", json_path: "name" }],
])("the rows %j are read from embedded JSON, beside values of the whole page", async (rows, name) => {
  const extract = {
    name,
    port: { xpath: "/html//h1/text()" },
    tide: { embedded_json: "__STATE__", json_path: "tide" },
  };
  const { fields } = await read(SHOP, { rows, extract }, { settings: { REMOVE_SELECTORS: ["aside"] } });
  expect(fields).toEqual(["Tern", "Gull"].map((name) => ({ name, port: "Harbour", tide: "high" })));
});

test("embedded JSON that is not there is named", async () => {
  const { fate } = await read(SHOP, { extract: { a: { embedded_json: "__NUXT__", json_path: "a" } } });
  expect(fate).toBe(
    'rejected no_match: no selector of c matched: no script has the id "__NUXT__", or assigns JSON to that name',
  );
});

const declaring = (thing) =>
  `<title>Oar</title><h1>Oar</h1><script type="application/ld+json">${JSON.stringify(thing)}</script>`;

test("record reads a field of the page's record", async () => {
  const offers = { "@type": "Offer", price: "12.50", priceCurrency: "EUR" };
  const page = `${declaring({ "@type": "Product", name: "Oar", offers })}<p>12,50 €</p>`;
  const extract = { kind: { record: "type" }, price: { record: "price" }, first: { record: "posts.0.author" } };
  expect((await read(page, { extract })).fields).toEqual([{ kind: "product", price: 12.5 }]);
  expect((await read(article("oars"), { extract })).fate).toContain("matched: the page has no record");
});

test("a thread's posts are rows", async () => {
  const [first, second] = prose("oars").map((text, index) => ({ text, author: { name: ["ann", "bob"][index] } }));
  const page = declaring({ "@type": "DiscussionForumPosting", ...first, comment: [{ "@type": "Comment", ...second }] });
  const extract = { author: { json_path: "author" }, content: { json_path: "text" } };
  const { fields } = await read(page, { rows: { record: "posts" }, extract });
  expect(fields).toEqual([first, second].map(({ text, author }) => ({ author: author.name, content: text })));
});

test("onItem gets each row, and a row that it fails on costs no other", async () => {
  const onItem = (row) => {
    if (row.name === "Wreck") throw new Error("sunk");
    return row.name === "Gull" ? null : { ...row, seen: true };
  };
  const plugins = [{ name: "log", onItem }];
  const { fields, fate } = await read(json(boats("Wreck", "Gull", "Tern")), JSON_ROWS, { plugins });
  expect(fields).toEqual([{ name: "Tern", seen: true }]);
  expect(fate).toMatch(/^stored plugin_error: .*sunk.*; 1 of the page's rows are not stored$/);
});

test("rows that scripts add are read from the rendering, which says if a limit cut it short", async () => {
  const page = `<ul></ul><script>let boats = 0;
    onscroll = () => document.querySelector("ul").innerHTML += '<li style="height: 3000px"><b>' + ++boats + "</b>red";
    onscroll();</script>`;
  const settings = { INFINITE_SCROLL: true, MAX_SCROLLS: 1, SCROLL_DELAY: 0.5, PLAYWRIGHT_WAIT_SELECTOR: "li" };
  const { fields, fate } = await read(page, HTML_ROWS, { settings });
  expect(fields[0]).toEqual({ name: "1", note: "red" });
  expect(fate).toContain("stored bad_next: the page still grew at the last scroll");
});

test("a start page whose rows no rule takes says so", async () => {
  const routes = { "/?page=2": "<li><b>Gull</b>grey" };
  const rules = [{ allow: "page=", callback: "c" }];
  const { fate } = await read('<li><b>Tern</b>red</li><a href="?page=2">2</a>', HTML_ROWS, { routes, rules });
  expect(fate).toContain("followed no_rule: its rows are not read, since no rule sends it to c");
});
