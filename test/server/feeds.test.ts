import fc from "fast-check";
import { chromium } from "playwright-core";
import { afterAll, beforeAll, expect, test } from "vitest";
import { atomDocument } from "../../src/export/atom/document.ts";
import { findBrowser } from "../../src/render/find-browser.ts";
import { apiIn } from "../helpers/api.ts";
import { article, articleSite, reply, serve } from "../helpers/server.ts";
import { allEntries, storeItems, timeOf, times } from "../helpers/stored-items.ts";
import { spiderFor, workspace } from "../helpers/workspace.ts";

const SAFE_TAGS = "a blockquote br code em h1 h2 h3 h4 h5 h6 hr img li ol p pre s strong table tbody td th thead tr ul";
const SAFE_ATTRIBUTES = "alt class href src start style title";

let browser: Awaited<ReturnType<typeof chromium.launch>>;
let page: Awaited<ReturnType<typeof browser.newPage>>;
beforeAll(async () => {
  const executablePath = await findBrowser({ browserPath: process.env.SCRAPAI_BROWSER, env: process.env });
  browser = await chromium.launch({ executablePath });
  page = await browser.newPage();
});
afterAll(() => browser.close());

/** Runs in Chromium, whose XML parser is strict, and whose HTML parser is a feed reader's. Neither loads anything. */
function readInBrowser(xml) {
  const document = new DOMParser().parseFromString(xml, "application/xml");
  const textIn = (parent, name) => parent.querySelector(`:scope > ${name}`)?.textContent.trim();
  const linkIn = (parent, rel) => parent.querySelector(`:scope > link[rel=${rel}]`)?.getAttribute("href");
  const fieldsIn = (parent, names) => Object.fromEntries(names.map((name) => [name, textIn(parent, name)]));
  const entries = Array.from(document.querySelectorAll("entry"), (entry) => {
    const html = new DOMParser().parseFromString(`<body>${textIn(entry, "content")}`, "text/html").body;
    const elements = [...html.querySelectorAll("*")];
    return {
      ...fieldsIn(entry, ["id", "title", "published", "updated", "author", "content"]),
      link: linkIn(entry, "alternate"),
      spider: entry.querySelector("category").getAttribute("term"),
      text: html.textContent,
      tags: elements.map(({ localName }) => localName),
      attributes: elements.flatMap((element) => element.getAttributeNames()),
      addresses: elements.flatMap((element) => element.getAttribute("href") ?? element.getAttribute("src") ?? []),
    };
  });
  const feed = document.documentElement;
  const fault = document.querySelector("parsererror")?.textContent;
  return { ...fieldsIn(feed, ["id", "title", "updated"]), next: linkIn(feed, "next"), entries, fault };
}

/** It also checks what must hold of every feed. */
async function parse(xml) {
  const feed = await page.evaluate(readInBrowser, xml);
  expect(feed.fault).toBeUndefined();
  expect(xml).not.toMatch(/[^\P{Cc}\t\n]/u);
  for (const { id, title, updated, content, link, tags, attributes, addresses } of feed.entries) {
    expect(id).toMatch(/^urn:uuid:[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$/);
    expect([title, updated, content].every(Boolean)).toBe(true);
    expect(tags.filter((tag) => !SAFE_TAGS.split(" ").includes(tag))).toEqual([]);
    expect(attributes.filter((name) => !SAFE_ATTRIBUTES.split(" ").includes(name))).toEqual([]);
    for (const address of link ? [link, ...addresses] : addresses) expect(address).toMatch(/^https?:\/\//);
  }
  return feed;
}

const read = async (url) => parse(await (await fetch(url)).text());
const statusOf = async (url, init) => (await fetch(url, init)).status;

test("a feed has a crawl's items in full, answers 304 until one changes, and then has that one first", async () => {
  const space = workspace();
  const site = await serve(articleSite(3));
  site.routes["/a/0"] = article("ferries").replace("engineers", '<a href="/staff">engineers</a>');
  const spider = spiderFor(site, { CONCURRENT_REQUESTS: 1 });
  await space.crawl(spider);
  const api = await apiIn(space);
  const { status, body: feed } = await api.post("feeds", { spider: "test" });
  expect({ status, title: feed.title }).toEqual({ status: 201, title: "test" });
  const first = await fetch(feed.url);
  expect(first.headers.get("content-type")).toBe("application/atom+xml; charset=utf-8");
  const before = await parse(await first.text());
  expect(before.entries.map(({ link }) => link)).toEqual([2, 1, 0].map((n) => `${site.url}/a/${n}`));
  expect(before.entries[2]).toMatchObject({ title: "Report on ferries", addresses: [`${site.url}/staff`] });
  expect(before.entries[2].text).toMatch(/^The committee met.*time to read it\.$/s);

  const ifChanged = { headers: { "if-none-match": `"other", W/${first.headers.get("etag")}` } };
  await space.crawl(spider, { refresh: true });
  expect(await statusOf(feed.url, ifChanged)).toBe(304);

  site.routes["/a/0"] = site.routes["/a/0"].replace("next month", "in May");
  site.routes["/a/1"] = reply(410);
  await space.crawl(spider, { refresh: true });
  const after = await parse(await (await fetch(feed.url, ifChanged)).text());
  expect(after.id).toBe(before.id);
  expect(after.entries.map(({ id }) => id)).toEqual([before.entries[2].id, before.entries[0].id]);
  expect(after.entries[0]).toMatchObject({
    text: expect.stringContaining("in May"),
    published: before.entries[2].published,
    updated: after.updated,
  });
  expect(after.updated > before.updated).toBe(true);
  expect(after.entries[1]).toEqual(before.entries[0]);
});

test("a saved search gives its project's matches newest first, rows too, and links lead to all earlier ones", async () => {
  const space = workspace();
  await storeItems(
    space,
    "news",
    times(5, (n) => ({ content: n === 2 ? "A bridge." : "A ferry." })),
  );
  const row = { _callback: "row", price: 2.5, name: "Ferry ticket", days: ["Mon", "Tue"], markdown: "*as is*" };
  await storeItems(space, "shop", [{ title: null, content: null, published_date: "soon 1", metadata: row }]);
  await storeItems(space, "news", [{ content: "A secret ferry." }], { project: "private" });
  const api = await apiIn(space);
  const entries = [];
  let { url } = (await api.post("feeds", { search: "ferry", entries: 2 })).body;
  while (url) {
    const feed = await read(url);
    entries.push(...feed.entries);
    url = feed.next;
  }
  expect(entries.map(({ spider, title }) => `${spider} ${title}`)).toEqual([
    "shop Ferry ticket",
    ...[4, 3, 1, 0].map((n) => `news Item ${n}`),
  ]);
  expect(entries[0].published).toBe(timeOf(0));
  expect(entries[0].content).toContain("<th>price</th><td>2.5</td>");
  expect(entries[0].content).toContain("<td>Mon<br>Tue</td></tr>\n<tr><th>markdown</th><td>*as is*</td>");

  const ofSpider = await read((await api.post("feeds", { spider: "news", entries: 3 })).body.url);
  expect(ofSpider.entries[0].id).toBe(entries[1].id);
  expect((await read(ofSpider.next)).entries.map(({ title }) => title)).toEqual(["Item 1", "Item 0"]);
  const empty = await read((await api.post("feeds", { spider: "shop", search: "bridge" })).body.url);
  expect(empty).toMatchObject({ title: "shop: bridge", entries: [], updated: expect.any(String) });
});

test("a feed's token reads that feed only, until it is rotated or the feed or its spider is deleted", async () => {
  const space = workspace();
  await storeItems(space, "news", times(1));
  const api = await apiIn(space);
  const create = async () => (await api.post("feeds", { spider: "news" })).body;
  const [feed, other, third] = [await create(), await create(), await create()];
  expect(await allEntries(api, "feeds?limit=2&spider=news")).toEqual([feed, other, third]);
  const bare = `${api.url}/feeds/${feed.id}.atom`;
  const script = encodeURIComponent("<script>alert(1)</script>");
  const refused = [bare, `${bare}?token=`, `${bare}?token=${other.token}`, `${bare}?token=${api.token}`];
  for (const path of ["feeds/99.atom", "feeds/", `feeds/${script}`, "feeds/1.atom/x", "api/v1/feeds", "metrics"])
    refused.push(`${api.url}/${path}?token=${feed.token}`);
  for (const url of refused) {
    const answer = await fetch(url, { headers: { authorization: `Bearer ${feed.token}` } });
    expect(answer.status, url).toBe(401);
    expect(await answer.text()).not.toContain("alert");
  }
  expect(await statusOf(feed.url, { method: "DELETE" })).toBe(401);
  expect((await api.get(bare)).status).toBe(200);
  const failures = [await api.get(`/feeds/${script}`), await api.get(`${bare}?cursor=${script}`)];
  expect(failures.map(({ status, text }) => [status, text.includes("alert")])).toEqual([
    [404, false],
    [400, false],
  ]);

  expect((await api.post(`feeds/${feed.id}/rotate-token?project=other`)).status).toBe(404);
  const rotated = (await api.post(`feeds/${feed.id}/rotate-token`)).body;
  expect((await api.get(`feeds/${feed.id}`)).body).toEqual(rotated);
  expect((await api.delete(`feeds/${other.id}`)).body).toEqual({ id: other.id, deleted: true });
  expect(await Promise.all([feed, rotated, other].map(({ url }) => statusOf(url)))).toEqual([401, 200, 401]);
  await space.command(["spiders", "delete", "news", "--force"]);
  expect(await statusOf(third.url)).toBe(401);
  expect(JSON.stringify(api.logs)).not.toContain(feed.token);
  for (const body of [{}, { search: "-word" }, { search: "word", entries: 0 }])
    expect((await api.post("feeds", body)).status, JSON.stringify(body)).toBe(400);
});

test("hostile text in every field stays text", async () => {
  const space = workspace();
  const hostile = `]]\b><script>alert(1)</script>]]> &amp; "'\0\uFFFF`;
  const shown = `]]><script>alert(1)</script>]]> &amp; "'`;
  const markdown = "[one](javascript:alert(1)) ![two](data:image/png;base64,AA) [three](mailto:a@b.c) [four](../4)";
  await storeItems(space, "news", [
    { url: "javascript:alert(1)", title: hostile, author: hostile, content: hostile },
    { metadata: { markdown }, published_date: "2023-10-14T10:00:00" },
  ]);
  const api = await apiIn(space);
  const feed = await read((await api.post("feeds", { spider: "news", title: hostile })).body.url);
  expect(feed.title).toBe(shown);
  expect(feed.entries).toMatchObject([
    { text: "one two three four", addresses: ["http://127.0.0.1/4"], published: "2023-10-14T10:00:00.000Z" },
    { title: shown, author: shown, text: shown, link: undefined },
  ]);
});

test("any text gives well-formed XML with safe HTML", async () => {
  const pieces = [
    ..."[]()!<>&\"'`*|\\#:;\n\r\t\b\f\0\u0085\ud83d\uFFFE ",
    ...["]]>", "<![CDATA[", "](", "![", "&#12;", "&#x8;", "&apos;", "```", "[a]: ", "[a]", "|-|\n", "\n\n", "x"],
    ...["javascript:", "JaVa\tScript:", "java&#9;script:", "data:", "http://h/", "//h", "<img onerror=x>", "</entry>"],
    ...["[a](javascript:x)", "<javascript:x>", "![[a](vbscript:x)](file:y)", '[a](http://h/ "\\" onclick=x")'],
  ];
  const text = fc.string({ unit: fc.constantFrom(...pieces), maxLength: 20, size: "max" });
  const field = fc.tuple(text, text);
  const entry = fc.record({
    url: text,
    title: text,
    author: text,
    text,
    isMarkdown: fc.boolean(),
    fields: fc.array(field, { maxLength: 1 }),
  });
  const fixed = { id: "urn:uuid:00000000-0000-8000-8000-000000000000", published: timeOf(0), updated: timeOf(0) };
  const entries = fc.sample(entry, { seed: 1, numRuns: 1500 }).map((one) => ({ ...one, ...fixed, spider: "news" }));
  const feed = await parse(atomDocument({ ...fixed, title: "\b", selfUrl: "http://127.0.0.1/?a&b", entries }));
  expect(feed.entries).toHaveLength(entries.length);
  expect(feed.entries.filter(({ addresses }) => addresses.length > 0).length).toBeGreaterThan(20);
});
