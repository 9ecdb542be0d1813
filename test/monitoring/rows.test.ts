import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { crawlStatus, explainUrl, pruneKeptHtml } from "../../src/app/index.ts";
import { readChanges } from "../../src/index.ts";
import { stemOf } from "../../src/store/rows/listings.ts";
import { html, links, redirect, reply } from "../helpers/server.ts";
import { BY_NEXT, BY_RULE, goods, PRODUCT, shop, table } from "../helpers/shop.ts";
import { fetchedBy, tagged } from "../helpers/time.ts";
import { collect } from "../helpers/workspace.ts";

const each = (change, skus) => Array.from(skus, (sku) => `${change} ${sku}`);
const idsOf = async (space) => Object.fromEntries((await space.items()).map(({ id, metadata }) => [metadata.sku, id]));

describe.each([
  ["a rule", BY_RULE],
  ["next", BY_NEXT],
])("a listing paged by %s", (_name, paging) => {
  test("has an item for each row, which may move, change, go and come back under its id", async () => {
    const world = await shop({ tea: goods("abcdefg") }, paging);
    const { day, shelves, space, site } = world;
    expect(await day()).toEqual(each("new", "abcdefg"));
    expect(world.summary).toMatchObject({ items: 7, pages: 3, sources: { custom: 7 }, outcomes: { stored: 3 } });
    const ids = await idsOf(space);

    shelves.tea = [["z", 1], ...goods("abcd"), ["e", 8], ...goods("fg")];
    expect(await day()).toEqual(["changed e price", "new z"]);
    expect(world.summary.changes).toEqual({ new: 1, changed: 1, unchanged: 6, removed: 0 });
    expect((await space.items("test", { id: ids.c }))[0].url).toBe(`${site.url}/tea?page=2`);
    expect(await space.query("select id from snapshots")).toHaveLength(3);

    shelves.tea = goods("abdf");
    expect(await day()).toEqual(each("removed", "cegz"));
    expect(world.summary.changes.removed).toBe(4);
    expect(await fetchedBy(site, day)).toEqual(["/tea", "/tea?page=2"]);

    shelves.tea = goods("abcdf");
    expect(await day()).toEqual(["new c"]);
    expect(await idsOf(space)).toMatchObject(ids);
  });

  test("loses no row to a link that breaks", async () => {
    const { day, site } = await shop({ tea: goods("abcdefg") }, paging);
    await day();
    site.routes["/tea?page=2"] = table([["d", 5], ...goods("ef")]);
    expect(await day()).toEqual(["changed d price"]);
    expect(await day()).toEqual([]);
  });

  test("loses no row that slips between two pages in mid-crawl", async () => {
    const { day, site, shelves } = await shop({ tea: goods("abcdefg") }, paging);
    await day();
    site.routes["/tea?page=2"] = (request, response) => {
      shelves.tea = goods("bcdefg");
      site.routes["*"](request, response);
    };
    expect(await day()).toEqual([]);
    expect(await day()).toEqual(["removed a"]);
  });

  test("is read on from where an interrupted crawl left it, and only then loses a row", async () => {
    const world = await shop({ tea: goods("abcdefghij") }, paging);
    const { day, site, shelves } = world;
    await day();
    shelves.tea = goods("acdefghij");
    const stop = new AbortController();
    site.routes["/tea?page=2"] = (request, response) => {
      stop.abort();
      site.routes["*"](request, response);
    };
    expect(await day({ signal: stop.signal })).toEqual([]);
    expect(await day()).toEqual(["removed b"]);
    expect(world.summary).toMatchObject({ resumed: true, state: "finished" });
  });
});

test("a page that cannot be read keeps its listing's rows, and no other listing's", async () => {
  const world = await shop({ tea: goods("abcdefg"), jam: goods("wxyz") });
  const { day, site, shelves } = world;
  await day();
  Object.assign(shelves, { tea: goods("acdefg"), jam: goods("wyz") });
  site.routes["/tea?page=2"] = reply(500);
  expect(await day()).toEqual(["removed x"]);
  expect(world.summary.unconfirmed_rows).toMatchObject({ count: 4, url: `${site.url}/tea?page=2` });
  expect(world.summary.hints.join()).toContain("4 stored rows were not seen, and are not marked as removed");

  const wall = "<title>Just a moment...</title><p>Checking your browser before accessing the site.</p>";
  for (const fault of [reply(404), reply(403), wall, "<p>A new design</p>", redirect("/login"), redirect("/tea")]) {
    Object.assign(site.routes, { "/tea?page=2": fault, "/login": "<form><input type=password></form>" });
    expect(await day()).toEqual([]);
  }
  delete site.routes["/tea?page=2"];
  expect(await day()).toEqual(["removed b"]);
});

test("no limit, no other start and no outage removes a row", async () => {
  const { day, site, shelves } = await shop({ tea: goods("abcdefgh") });
  await day();
  shelves.tea = goods("acdefgh");
  expect(await day({ limit: 4 })).toEqual([]);
  expect(await day({ settings: { CLOSESPIDER_PAGECOUNT: 1 }, resetDeltafetch: true })).toEqual([]);
  expect(await day({ settings: { DEPTH_LIMIT: 1 }, resetDeltafetch: true })).toEqual([]);
  expect(await day({ url: `${site.url}/tea?page=2` })).toEqual([]);
  const pages = site.routes["*"];
  for (const outage of [reply(404), reply(404), reply(410), html("<p>Back soon</p>")]) {
    site.routes["*"] = outage;
    expect(await day()).toEqual([]);
  }
  site.routes["*"] = pages;
  expect(await day()).toEqual(["removed b"]);
});

test("a page that is still linked, or a whole listing, is gone after its second 404", async () => {
  const { day, site, shelves, spider } = await shop({ tea: goods("abcd"), jam: goods("xy") });
  spider.start_urls = [`${site.url}/`];
  spider.rules = [{ allow: ["tea|jam"], callback: "product" }];
  site.routes["/"] = links("/tea", "/tea?page=2", "/jam");
  await day();
  site.routes["/"] = links("/tea", "/tea?page=2");
  Object.assign(shelves, { tea: goods("abc"), jam: [] });
  expect(await day()).toEqual([]);
  expect(await day()).toEqual(each("removed", "dxy"));
});

test("a section that is down for days loses no row, although nothing links to its listing meanwhile", async () => {
  const { day, site, spider } = await shop({ tea: goods("ab"), jam: goods("xy") });
  spider.start_urls = [`${site.url}/`];
  spider.rules = [{ allow: ["tea|jam"], callback: "product" }, {}];
  Object.assign(site.routes, { "/": links("/tea", "/pantry"), "/pantry": links("/jam") });
  await day();
  for (const status of [403, 403, 403, 404]) {
    Object.assign(site.routes, { "/pantry": reply(status), "/jam": reply(status) });
    expect(await day()).toEqual([]);
  }
});

test("an API whose cursors expire loses a row that is gone, and none to a reply without rows", async () => {
  const product = {
    rows: { json_path: "items", key: ["sku"] },
    extract: { sku: { json_path: "sku" } },
    next: { json_path: "cursor", cursor_param: "after" },
  };
  const { day, site, spider } = await shop({}, { callbacks: { product } });
  spider.start_urls = [`${site.url}/api`];
  const json = (body) => reply(200, { "content-type": "application/json" }, JSON.stringify(body));
  const rowsOf = (skus, cursor = null) => json({ items: Array.from(skus, (sku) => ({ sku })), cursor });
  function crawlWith(cursor, secondPage, expired = reply(400)) {
    site.routes["/api"] = (request, response) => {
      const after = new URL(request.url, site.url).searchParams.get("after");
      (after === null ? rowsOf("ab", cursor) : ({ [cursor]: secondPage }[after] ?? expired))(request, response);
    };
    return day();
  }
  expect(await crawlWith("mon", rowsOf("cdefg"))).toEqual(each("new", "abcdefg"));
  expect(await crawlWith("tue", json({ error: "busy" }))).toEqual([]);
  expect(await crawlWith("wed", reply(404))).toEqual([]);
  expect(await crawlWith("thu", rowsOf("cefg"))).toEqual(["removed d"]);
  expect(await crawlWith("fri", rowsOf("ceg"), reply(403))).toEqual([]);
  expect(await crawlWith("sat", rowsOf("ceg"), reply(403))).toEqual(["removed f"]);
});

test("a row that two listings have is one item, until it has left both", async () => {
  const world = await shop({ tea: goods("abc"), sale: goods("bzz") });
  const { day, site, shelves } = world;
  expect(await day()).toEqual(each("new", "abcz"));
  expect(world.summary).toMatchObject({ items: 4, repeated_rows: 2, reasons: [] });
  shelves.tea = goods("ac");
  site.routes["/sale"] = reply(503);
  expect(await day()).toEqual([]);
  delete site.routes["/sale"];
  shelves.sale = goods("z");
  expect(await day()).toEqual(["removed b"]);
});

test("the summary names the fields that are empty in every row, and not one that only a later page fills", async () => {
  const world = await shop({ tea: [...Array.from("abc", (sku) => [sku, ""]), ["d", 0]] }, BY_NEXT);
  await world.day();
  expect(world.summary.hints).toEqual([]);
  Object.assign(world.spider.callbacks.product.extract, { title: { css: "h2" }, url: { css: "a::attr(href)" } });
  await world.day();
  expect(world.summary.hints).toEqual([
    expect.stringContaining("No row has a value for callbacks.product.extract.title, callbacks.product.extract.url."),
  ]);
});

test("why knows a row by its own URL, which no crawl fetches", async () => {
  const { day, space, spider } = await shop({ tea: goods("ab") }, BY_NEXT);
  const processors = [{ type: "absolute_url", template: "https://maker.test/{}" }];
  spider.callbacks.product.extract.url = { css: ".sku::text", processors };
  await day();
  const why = (url) => space.run(explainUrl, { spider: "test", url });
  const { item_id, story } = await why("https://maker.test/b");
  expect(item_id).toBe((await idsOf(space)).b);
  expect(story[0]).toContain("a row of product that is stored");
  expect(await why("https://maker.test/")).toMatchObject({ item_id: null });
});

test("a page that repeats a listing's last is counted as its end", async () => {
  const world = await shop({ tea: goods("abcd") }, BY_NEXT);
  world.spider.callbacks.product.next = { page_param: "page" };
  world.site.routes["/tea?page=3"] = table(goods("d"));
  await world.day();
  expect(world.summary.reasons).toContainEqual(expect.objectContaining({ outcome: "followed", reason: "no_rows" }));
});

test.each([
  [{ ...PRODUCT, rows: "tr" }, 'Write it like { selector: "tr" }.'],
  [{ ...PRODUCT, extract: { sku: "td" } }, 'Write it like { css: "td" }.'],
])("a selector in the place of an object is shown under its key", async (product, fix) => {
  const { day } = await shop({ tea: goods("a") }, { callbacks: { product } });
  await expect(day()).rejects.toThrow(fix);
});

test("pages of rows are fetched whole in every crawl, also below a page that answers 304", async () => {
  const { day, site, spider } = await shop({});
  spider.start_urls = [`${site.url}/`];
  spider.rules = [{ allow: ["tea"], callback: "product" }];
  Object.assign(site.routes, { "/": tagged(links("/tea")), "/tea": tagged(table(goods("ab"))) });
  await day();
  expect(await day()).toEqual([]);
  site.routes["/tea"] = tagged(table([["a", 3]]));
  expect(await day()).toEqual(["changed a price", "removed b"]);
  expect(site.pages().filter(({ path, headers }) => path === "/tea" && headers["if-none-match"])).toEqual([]);
});

test("of rows with one key, the stored one stays in whatever order the pages come, until it has left", async () => {
  const world = await shop({ tea: [["a", 1], ...goods("bc")], jam: [["a", 2], ...goods("y")] });
  const { day, site, shelves, space, spider } = world;
  spider.settings.CONCURRENT_REQUESTS = 1;
  const logged = [];
  const priceOfA = async () => (await space.items()).find(({ metadata }) => metadata.sku === "a").metadata.price;
  await day({ log: (level, message) => level === "warning" && logged.push(message) });
  expect(logged).toEqual([expect.stringMatching(/\/jam: duplicate_key: 1 key belongs .*callbacks.product.rows.key/)]);
  expect(await space.record(`${site.url}/jam`)).toMatchObject({ outcome: "stored", reason: "duplicate_key" });

  spider.start_urls.reverse();
  expect(await day()).toEqual([]);
  expect(world.summary).toMatchObject({
    items: 4,
    reasons: [{ outcome: "stored", reason: "duplicate_key", count: 1 }],
  });
  shelves.tea[0] = ["a", 5];
  expect(await day()).toEqual(["changed a price"]);
  expect(await priceOfA()).toBe(5);
  shelves.tea.shift();
  expect(await day()).toEqual(["changed a price"]);
  expect(await priceOfA()).toBe(2);

  shelves.jam.unshift(["a", 7]);
  expect(await day()).toEqual([]);
  expect(world.summary.reasons).toMatchObject([{ reason: "duplicate_key" }]);
});

test("a limit stores exactly so many rows, and the next crawl the rest", async () => {
  const world = await shop({ tea: goods("abcdefg") });
  expect(await world.day({ limit: 4 })).toEqual(each("new", "abcd"));
  expect(world.summary).toMatchObject({ items: 4, pages: 2, stop_reason: "item_limit" });
  expect(await world.day()).toEqual(each("new", "efg"));
  expect(JSON.stringify(await world.space.run(crawlStatus, { spider: "test" }))).toContain('"items":7');
});

test("rows take the place of their pages' items, and of the rows of another key or callback", async () => {
  const { day, spider, space } = await shop({ tea: goods("abcd") });
  spider.callbacks = { product: { extract: PRODUCT.extract } };
  expect(await day()).toEqual(each("new", "ad"));
  spider.callbacks = { product: PRODUCT };
  expect(await day()).toEqual([...each("new", "abcd"), ...each("removed", "ad")]);
  const replaced = [...each("new", "abcd"), ...each("removed", "abcd")];
  spider.callbacks = { product: { ...PRODUCT, rows: { selector: "tr" } } };
  expect(await day()).toEqual(replaced);
  Object.assign(spider, { rules: [{ callback: "tea" }], callbacks: { tea: PRODUCT } });
  expect(await day()).toEqual(replaced);
  expect(await space.items("test", { skipRemoved: true })).toHaveLength(4);
});

test("a rule that takes a next page for its links does not end the listing", async () => {
  const { day, site, spider } = await shop({ tea: goods("abcdefghijklm") }, { ...BY_NEXT, rules: [{}] });
  site.routes["/tea"] = table(goods("abc"), "/tea?page=2") + links("/tea?page=3", "/tea?page=4", "/tea?page=5");
  for (const page of [2, 3, 4, 5]) site.routes[`/tea?page=${page}`] = site.routes["*"];
  expect(await day()).toEqual(each("new", "abcdefghijklm"));
  spider.settings.CONCURRENT_REQUESTS = 1;
  expect(await day()).toEqual([]);
});

test("the trap guard follows a long listing whose rows are nearly alike", async () => {
  const skus = Array.from({ length: 210 }, (_, index) => `tea-${index}`);
  const world = await shop({ tea: goods(skus) });
  await world.day();
  expect(world.summary).toMatchObject({ items: 210, pages: 70, reasons: [] });
});

test("changes say what a field held at the reader's last visit, and pruning leaves rows whole", async () => {
  const { day, shelves, space, site, clock } = await shop({ tea: goods("ab") });
  await day();
  const after = (await collect(readChanges(space.options))).at(-1).seq;
  for (const price of [12, 15]) {
    shelves.tea[0] = ["a", price];
    await day();
  }
  expect(await collect(readChanges({ ...space.options, after }))).toMatchObject([
    { changed_fields: ["price"], previous_values: { price: 10 }, item: { metadata: { price: 15 } } },
  ]);
  site.routes["/tea"] = "<p>A new design</p>";
  await day();
  clock.pass(48);
  expect(await space.run(pruneKeptHtml, { days: 1 })).toMatchObject({ pages: 1 });
  const pages = (await space.items("test", { includeHtml: true })).map((item) => item.html);
  expect(pages).toEqual([table(shelves.tea), table(shelves.tea)]);
});

test("after any series of edits, the live rows are those of the listing", async () => {
  const { day, shelves, space } = await shop({ tea: [] });
  const product = fc.tuple(fc.constantFrom(..."abcdefghijk"), fc.integer({ min: 1, max: 2 }));
  const listing = fc.uniqueArray(product, { minLength: 1, selector: ([sku]) => sku });
  for (const products of fc.sample(listing, { seed: 14, numRuns: 12 })) {
    shelves.tea = products;
    await day();
    const live = await space.items("test", { skipRemoved: true });
    expect(live.map(({ metadata }) => [metadata.sku, metadata.price]).sort()).toEqual(products.toSorted());
  }
});

test("the pages of one listing have one stem", () => {
  const stems = (...paths) => new Set(paths.map((path) => stemOf(`https://shop.example${path}`))).size;
  expect(
    stems("/tea", "/tea/", "/tea/page/2/", "/tea?page=2", "/tea?after=x1", "/tea/index2.html", "/tea-3.html"),
  ).toBe(1);
  expect(stems("/tea", "/jam", "/tea?colour=green", "/tea?colour=black&page=2")).toBe(4);
});
