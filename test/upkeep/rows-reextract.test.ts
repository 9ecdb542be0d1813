import { expect, test } from "vitest";
import { explainUrl, reextractItems } from "../../src/app/index.ts";
import { MAX_PAGE_ROWS } from "../../src/core/limits.ts";
import { API_CALLBACK, api, crawledShop, listing, TABLE_CALLBACK, wares } from "../helpers/redesigned-shop.ts";
import { html, reply } from "../helpers/server.ts";

const { rows: ROWS, extract: FIELDS } = TABLE_CALLBACK;
const NOTHING = { gained: 0, lost: 0, changed: 0, unchanged: 0, rekeyed: 0, rejected: 0 };

/** A dry run must say just what the real one then does, and change nothing. */
async function reextract({ space, rows }) {
  const before = await rows();
  const dry = await space.run(reextractItems, { spider: "test", dryRun: true });
  expect(await rows()).toEqual(before);
  const real = await space.run(reextractItems, { spider: "test" });
  expect(real).toEqual({ ...dry, dry_run: false });
  return real;
}

test("reextract updates rows under their ids, and adds those of a widened selector", async () => {
  const shop = await crawledShop(listing(), { ...TABLE_CALLBACK, rows: { ...ROWS, selector: "tr:nth-child(even)" } });
  const before = await shop.rows();
  const requests = shop.site.requests.length;
  shop.edit({ rows: ROWS, extract: { ...FIELDS, price: { css: "td:nth-child(3)::text" } } });
  const result = await reextract(shop);
  expect(result).toMatchObject({ ...NOTHING, pages: 3, gained: 8, changed: 8 });
  expect(result.fields).toMatchObject({ price: { changed: 8, example: { before: 10.5, after: "£10.50" } } });
  const after = await shop.rows();
  expect(after.slice(0, 8)).toEqual(before.map((row) => ({ ...row, price: `£${row.price.toFixed(2)}` })));
  expect(await reextract(shop)).toMatchObject({ ...NOTHING, unchanged: 16 });
  expect(shop.site.requests.length).toBe(requests);
  await shop.crawl();
  expect(await shop.rows()).toEqual(after);
});

test("rows keep their ids under another key, and none is lost to a key or a selector that does not work", async () => {
  const shop = await crawledShop();
  const before = await shop.rows();
  for (const key of [["url"], []]) {
    shop.edit({ rows: { ...ROWS, key } });
    expect(await reextract(shop)).toMatchObject({ ...NOTHING, unchanged: 16, rekeyed: 16 });
    await shop.crawl();
    expect(await shop.rows()).toEqual(before);
  }
  shop.edit({ rows: { ...ROWS, selector: ".gone" } });
  const result = await reextract(shop);
  expect(result).toMatchObject({ ...NOTHING, lost: 16 });
  expect(result.examples[0].detail).toContain("matched nothing");
  expect(await shop.rows()).toEqual(before);

  shop.edit({ rows: { ...ROWS, key: ["shop"] }, extract: { ...FIELDS, shop: { xpath: "//title/text()" } } });
  expect(await reextract(shop)).toMatchObject({ lost: 15, rekeyed: 1, row_faults: [{ reason: "duplicate_key" }] });
  expect((await shop.rows()).map(({ id }) => id)).toEqual(before.map(({ id }) => id));
});

test("reextract brings back neither a removed row nor an old price, and reads past a page of errors", async () => {
  const shop = await crawledShop();
  const later = wares()
    .slice(1)
    .map((ware) => ({ ...ware, price: ware.price + 1 }));
  shop.show(listing(later));
  await shop.crawl();
  shop.site.routes["/page/2"] = "<h1>Something went wrong</h1>";
  await shop.crawl();
  const before = await shop.rows();
  shop.edit({ extract: { ...FIELDS, code: FIELDS.sku } });
  expect(await reextract(shop)).toMatchObject({ ...NOTHING, changed: 15 });
  expect(await shop.rows()).toEqual(before.map((row) => ({ ...row, code: row.sku })));
});

test("reextract reads kept JSON replies, also those that gave no row", async () => {
  const shop = await crawledShop(api(wares(5)), { ...API_CALLBACK, rows: { json_path: "wares", key: ["sku"] } });
  shop.edit({ rows: API_CALLBACK.rows });
  const why = () => shop.space.run(explainUrl, { spider: "test", url: `${shop.site.url}/` });
  expect((await why()).advice).toContain('gets 5 rows from the kept page. Run "scrapai reextract test"');
  expect(await reextract(shop)).toMatchObject({ ...NOTHING, gained: 5 });
  expect(await why()).toMatchObject({ outcome: "stored", rows: 5, advice: null });
  shop.edit({ rows: API_CALLBACK.rows, extract: { ...API_CALLBACK.extract, stock: { json_path: "stock" } } });
  expect(await reextract(shop)).toMatchObject({ ...NOTHING, changed: 5, fields: { stock: { gained: 5 } } });
});

test("why counts a page's rows, and names the fix for each fault of theirs", async () => {
  const shop = await crawledShop(listing(wares(5)));
  const why = async ({ space, site } = shop) => space.run(explainUrl, { spider: "test", url: `${site.url}/` });
  expect((await why()).story).toContain("It gave 5 rows to parse_ware.");
  const withSku = (sku) => listing(wares(5).map((ware, index) => (index === 1 ? { ...ware, sku } : ware)))["/"];
  const cases = [
    [withSku("W-100"), "duplicate_key", 'Add "url" to callbacks.parse_ware.rows.key'],
    [withSku(""), "missing_key", "only fields that every row has"],
    ["<h1>Wares</h1><p>Our new look is here.</p>", "no_match", 'run "scrapai repair test"'],
    [`<table id="wares">${"<tr>".repeat(MAX_PAGE_ROWS + 1)}</table>`, "too_many_rows", "smaller pages"],
  ];
  for (const [page, reason, fix] of cases) {
    shop.site.routes["/"] = html(page);
    await shop.crawl();
    expect(await why()).toMatchObject({ reason, rows: 4, advice: expect.stringContaining(fix) });
  }
  const broken = await crawledShop(
    { "/": reply(200, { "content-type": "application/json" }, '{"items": [') },
    API_CALLBACK,
  );
  expect(await why(broken)).toMatchObject({ reason: "bad_json", advice: expect.stringContaining("embedded_json") });
});
