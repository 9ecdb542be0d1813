import fc from "fast-check";
import { expect, test } from "vitest";
import { apiIn } from "../helpers/api.ts";
import { article, articleSite, reply, serve } from "../helpers/server.ts";
import { allEntries, allPages, storeItems, times } from "../helpers/stored-items.ts";
import { spiderFor, workspace } from "../helpers/workspace.ts";

const titlesOf = (items) => items.map(({ title }) => title);
const idsOf = (hits) => hits.map(({ item }) => item.id);

test("paging gives each matching item once and in order, also where many were stored in one instant", async () => {
  const space = workspace();
  const stored = times(450, (n) => ({ second: (n * 7) % 5, content: `Text ${n % 3} of ${n % 150}.` }));
  await storeItems(space, "news", stored);
  await storeItems(space, "other", times(3));
  const api = await apiIn(space);
  const oldestFirst = stored.map((item, n) => ({ ...item, title: `Item ${n}` })).sort((a, b) => a.second - b.second);
  const query = fc.record({
    limit: fc.integer({ min: 40, max: 500 }),
    order: fc.constantFrom("newest", "oldest"),
    text: fc.constantFrom(undefined, "TEXT 1", "of 149.", "nowhere"),
  });
  const property = fc.asyncProperty(query, async ({ limit, order, text }) => {
    const wanted = oldestFirst.filter(({ content }) => content.toLowerCase().includes(text?.toLowerCase() ?? ""));
    const path = `spiders/news/items?limit=${limit}&order=${order}${text ? `&text=${text}` : ""}`;
    expect(titlesOf(await allEntries(api, path))).toEqual(titlesOf(order === "oldest" ? wanted : wanted.toReversed()));
  });
  await fc.assert(property, { seed: 1, numRuns: 16 });

  const storeMore = (page) => storeItems(space, "news", times(5), { from: 1000 * page });
  expect(titlesOf(await allEntries(api, "spiders/news/items?limit=200", storeMore))).toEqual(
    titlesOf(oldestFirst.toReversed()),
  );
});

test("a page ends at its bytes, an item that is larger comes whole, and fields choose what is sent", async () => {
  const space = workspace();
  const sizes = [900_000, 900_000, 3_000_000, 900_000, 10];
  const values = sizes.map((size) => ({ content: "x".repeat(size), metadata: { markdown: "# M", language: "en" } }));
  await storeItems(space, "books", values);
  await storeItems(space, "shop", [{ content: null, metadata: { _callback: "row", price: 3, markdown: "own" } }]);
  const api = await apiIn(space);
  const pages = await allPages(api, "spiders/books/items?order=oldest");
  expect(pages.map(({ data }) => data.map(({ content }) => content.length))).toEqual([
    [900_000, 900_000],
    [3_000_000],
    [900_000, 10],
  ]);
  expect(pages[0].data[0].metadata).toEqual({ language: "en" });
  expect(pages[0].data[0]).not.toHaveProperty("markdown");

  const { body } = await api.get("spiders/books/items?fields=title,markdown&fields=author");
  expect(body.data).toHaveLength(5);
  expect(body.data[0]).toEqual({ id: 5, url: expect.any(String), title: "Item 4", markdown: "# M", author: null });
  expect((await api.get("spiders/shop/items/6")).body).toMatchObject({
    metadata: { _callback: "row", price: 3, markdown: "own" },
  });
});

test("bad input is named, and an item is found only under its own spider and project", async () => {
  const space = workspace();
  await storeItems(space, "news", times(2));
  await storeItems(space, "other", times(1));
  await storeItems(space, "news", times(1), { project: "private" });
  const api = await apiIn(space);
  const { next_cursor } = (await api.get("spiders/news/items?limit=1")).body;
  const ofSearch = (await api.get("search?query=text&limit=1")).body.next_cursor;
  for (const [path, key] of [
    ["spiders/news/items?fields=titel", /^fields/],
    ["spiders/news/items?limit=1001", /^limit/],
    ["spiders/news/items?cursor=nonsense", /^cursor/],
    [`spiders/news/items?order=oldest&cursor=${next_cursor}`, /^cursor/],
    [`search?query=item&cursor=${ofSearch}`, /^cursor/],
    ["spiders/news/items/first", /^id/],
    ["search?query=-text", /^query/],
    ["search", /^query/],
    ["changes?after=-1", /^after/],
  ]) {
    const { status, body } = await api.get(path);
    expect({ status, key: body.error?.problems[0].key }, path).toEqual({
      status: 400,
      key: expect.stringMatching(key),
    });
  }
  for (const path of ["items/3", "items/4", "items/4/versions", "items/4/html", "items/1/html", "items/99999999999"])
    expect((await api.get(`spiders/news/${path}`)).status, path).toBe(404);
  expect((await api.get("spiders/news/items/4?project=private")).status).toBe(200);
  expect((await api.get("spiders/nobody/items")).status).toBe(404);
});

test("crawls show as changes that a reader gets once, as versions with diffs, and as pages that stay text", async () => {
  const space = workspace();
  const site = await serve(articleSite(3));
  site.routes["/a/0"] = article("café", { after: "<script>alert(1)</script>" });
  const spider = spiderFor(site, { CONCURRENT_REQUESTS: 1 });
  await space.crawl(spider);
  const api = await apiIn(space);
  const [{ last_seq }] = await allPages(api, "changes?spider=test");
  const edit = async (text) => {
    site.routes["/a/0"] = article("café").replace("next month", text);
    await space.crawl(spider, { refresh: true });
  };
  const [{ id }] = (await api.get("spiders/test/items?url=/a/0")).body.data;
  const page = await api.get(`spiders/test/items/${id}/html`);
  expect(page.text).toBe(site.routes["/a/0"]);
  expect(page.headers.get("content-type")).toBe("text/plain; charset=utf-8");
  expect(page.headers.get("x-content-type-options")).toBe("nosniff");
  expect(page.headers.get("content-security-policy")).toMatch(/^sandbox; default-src 'none'/);

  site.routes["/a/1"] = reply(410);
  await edit("in May");
  await edit("in June");
  const told = (changes) => changes.map(({ change, item }) => `${change} ${new URL(item.url).pathname}`).sort();
  const pages = await allPages(api, `changes?limit=1&after=${last_seq}`);
  expect(told(pages.flatMap(({ data }) => data))).toEqual(["changed /a/0", "removed /a/1"]);
  const end = pages.at(-1).last_seq;
  expect((await api.get(`changes?after=${end}`)).body).toEqual({ data: [], next_cursor: null, last_seq: end });
  // The first item's only entry comes on the last page, and is still news to a reader who starts now.
  expect(told(await allEntries(api, "changes?limit=1"))).toEqual(["new /a/0", "new /a/2", "removed /a/1"]);
  expect((await api.get("spiders/test/items?skip_removed")).body.data).toHaveLength(2);

  const versions = await allEntries(api, `spiders/test/items/${id}/versions?limit=2`);
  const when = (text) => /expected ([\w ]+),/.exec(text)[1];
  expect(versions.map(({ change, item }) => [change, when(item.content)])).toEqual([
    ["changed", "in June"],
    ["changed", "in May"],
    ["new", "next month"],
  ]);
  expect(versions.map(({ diff }) => diff.map(({ removed, added }) => [when(removed), when(added)]))).toEqual([
    [["in May", "in June"]],
    [["next month", "in May"]],
    [],
  ]);

  const history = await allEntries(api, "history?limit=2");
  const seqs = history.map(({ seq }) => seq);
  expect(seqs).toEqual([6, 5, 4, 3, 2, 1]);
  expect(history.filter(({ item }) => item.id === id)).toEqual(versions.map((one) => ({ spider: "test", ...one })));
  expect(told(await allEntries(api, "history?spider=test&change=removed"))).toEqual(["removed /a/1"]);
});

test("a project's changes are found behind a long run of another project's", async () => {
  const space = workspace();
  await storeItems(space, "news", times(1));
  await storeItems(space, "busy", times(1100), { project: "other" });
  await storeItems(space, "news", times(1), { from: 1 });
  const api = await apiIn(space);
  expect(idsOf(await allEntries(api, "changes?limit=1"))).toEqual([1, 1102]);
  expect(idsOf(await allEntries(api, "changes?project=other&limit=450"))).toEqual(times(1100, (n) => n + 2));
  await storeItems(space, "sport", times(1));
  expect(idsOf(await allEntries(api, "history?limit=1"))).toEqual([1103, 1102, 1]);
  expect(idsOf((await api.get("history?project=other&limit=130")).body.data)).toEqual(times(130, (n) => 1101 - n));
  expect(await allEntries(api, "history?project=other&change=removed")).toEqual([]);
});

test("an excerpt and warnings are given only when asked for", async () => {
  const space = workspace();
  const loss = { text: 0.5, chars: 900, code_blocks: 0, tables: 1 };
  await storeItems(space, "news", [
    { content: `A\n\n${"😀".repeat(200)}`, metadata: { left_out: { ...loss, body: loss } } },
    { title: null, content: null, metadata: { _callback: "row", name: "Kettle", price: 20, record_error: "own" } },
  ]);
  const api = await apiIn(space);
  expect(await allEntries(api, "spiders/news/items?order=oldest&fields=excerpt,warnings")).toMatchObject([
    { excerpt: `A ${"😀".repeat(118)}…`, warnings: ["The article seems to lack 50% of the text and 1 table."] },
    { excerpt: "name: Kettle · price: 20 · record_error: own", warnings: [] },
  ]);
  expect((await api.get("spiders/news/items/1")).body).not.toHaveProperty("excerpt");
});

test("a search ranks a project's spiders together, with snippets and filters, in any script", async () => {
  const space = workspace();
  await storeItems(space, "news", [
    { content: "The ferry leaves at noon, says the port." },
    { content: "渡船在中午出发" },
  ]);
  await storeItems(space, "blog", [{ title: "Ferries", content: "On ferries." }, { content: "新的渡船" }, ...times(9)]);
  await storeItems(space, "news", [{ content: "A secret ferry. 渡船" }], { project: "private" });
  const api = await apiIn(space);
  const found = async (query) =>
    (await allEntries(api, `search?limit=1&${query}`)).map(({ spider, snippet }) => `${spider}: ${snippet}`);
  expect(await found("query=ferry")).toEqual([
    "blog: On **ferries**.",
    "news: The **ferry** leaves at noon, says the port.",
  ]);
  expect(await found("query=渡船")).toEqual(["blog: 新的**渡船**", "news: **渡船**在中午出发"]);
  for (const narrower of ["query=ferry&spider=blog", "query=ferry&url=blog", "query=ferry -port"])
    expect(await found(narrower), narrower).toEqual(["blog: On **ferries**."]);
  expect((await api.get("search?query=ferry&project=empty")).body).toEqual({
    data: [],
    next_cursor: null,
    truncated: false,
  });
});

test("a search keeps its order while items arrive, and says so where it cannot", async () => {
  const space = workspace();
  await storeItems(
    space,
    "news",
    times(12, (n) => ({ content: `ferry ${"word ".repeat(n * 10)}` })),
  );
  const api = await apiIn(space);
  const otherServer = await apiIn(space);
  const inOnePage = idsOf((await api.get("search?query=ferry")).body.data);
  const first = (await api.get("search?query=ferry&limit=5")).body;
  await storeItems(
    space,
    "news",
    times(5, () => ({ title: "ferry", content: "ferry" })),
    { from: 100 },
  );
  const rest = `search?query=ferry&cursor=${first.next_cursor}`;
  for (const server of [api, otherServer])
    expect(idsOf([...first.data, ...(await server.get(rest)).body.data])).toEqual(inOnePage);

  const store = await (await space.runtime()).store();
  await store.inspector.change(`update items set content = 'gone' where id = ${inOnePage[0]}`);
  expect(idsOf((await api.get(rest)).body.data)).toEqual(inOnePage.slice(5));
  expect(await otherServer.get(rest)).toMatchObject({ status: 409, body: { error: { code: "items_changed" } } });
});
