import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { checkHealth, reextractItems, repairSpider } from "../../src/app/index.ts";
import {
  API_CALLBACK,
  api,
  CELLS,
  crawledShop,
  listing,
  TABLE_CALLBACK,
  table,
  wares,
} from "../helpers/redesigned-shop.ts";
import { article, links, reply, serve } from "../helpers/server.ts";
import { spiderFor, workspace } from "../helpers/workspace.ts";

const { sku, name, price, stock } = CELLS;
const repriced = wares().map((ware, index) => ({ ...ware, price: ware.price + index + 1, stock: ware.stock - 1 }));

async function check({ space }, more = {}) {
  const { diagnosis, findings } = (await space.run(checkHealth, { spider: "test", ...more })).spiders[0];
  return [diagnosis, ...findings.flatMap(({ field }) => field ?? [])];
}

test("health tells a listing that has moved on from one that its spider no longer reads", async () => {
  const shop = await crawledShop();
  const firstTwo = (shown, next) =>
    `${table()(shown.slice(0, 2), next)}${table(undefined, { id: "more" })(shown.slice(2))}`;
  const cases = {
    "no change": [listing(), "healthy"],
    "new prices": [listing(repriced), "healthy"],
    "another order": [listing(repriced.toReversed()), "healthy"],
    "all new rows": [listing(wares(16, 20)), "healthy"],
    "one page left": [listing(wares(4)), "healthy"],
    "a last page that repeats": [{ ...listing(wares(5)), "*": listing(wares(5))["/"] }, "healthy"],
    "no rows": [listing(wares(), table(undefined, { id: "goods" })), "redesign", "rows"],
    "far fewer rows": [listing(wares(), firstTwo), "redesign", "rows"],
    "an empty column": [listing(wares(), table([sku, name, () => "", stock])), "redesign", "price"],
    "swapped columns": [listing(wares(), table([sku, name, stock, price])), "redesign", "price", "stock"],
    "one key for all": [listing(wares(), table([() => "new", name, price, stock])), "redesign", "key"],
    "new keys": [listing(wares(), table([(ware) => `${ware.sku}-7`, name, price, stock])), "redesign", "key", "sku"],
    "a lost next link": [listing(wares(), table(undefined, { nextClass: "on" })), "redesign", "next"],
    "an outage": [{ "/": reply(503) }, "outage"],
  };
  for (const [change, [pages, diagnosis, ...fields]] of Object.entries(cases)) {
    shop.show(pages);
    const [found, ...about] = await check(shop);
    expect.soft([found, ...about.sort()], change).toEqual([diagnosis, ...fields]);
  }
});

test("without a key, and with a rank as the key, new values are no drift, and neither is an edit of the spider", async () => {
  const shop = await crawledShop(listing(), { ...TABLE_CALLBACK, rows: { selector: "#wares tr" } });
  shop.show(listing(repriced));
  expect(await check(shop)).toEqual(["healthy"]);
  shop.edit({
    rows: TABLE_CALLBACK.rows,
    extract: { ...TABLE_CALLBACK.extract, price: { css: "td:nth-child(3)::text" } },
  });
  expect(await check(shop)).toEqual(["healthy"]);
  await shop.crawl();
  expect(await check(shop)).toEqual(["healthy"]);
  shop.show(listing(wares(16, 5).map((ware, index) => ({ ...ware, sku: repriced[index].sku }))));
  expect(await check(shop)).toEqual(["healthy"]);
});

test("health still sees a redesign after crawls have stored its wrong values, and reports each page's rows", async () => {
  const shop = await crawledShop();
  expect(await check(shop, { offline: true })).toEqual(["healthy"]);
  shop.show(listing(wares(), table([sku, name, stock, price])));
  await shop.crawl();
  await shop.crawl();
  expect(await check(shop)).toEqual(["redesign", "price", "stock"]);
  shop.show(listing());
  await shop.crawl();
  expect(await check(shop)).toEqual(["healthy"]);

  shop.show(listing(wares(), table(undefined, { id: "goods" })));
  await shop.crawl();
  expect(await check(shop, { offline: true })).toEqual(["broken", "rows"]);
  const { reports } = (await shop.space.command(["health", "--json"])).json();
  const row = `<td>${shop.site.url}/<td>6<td>0<td>no_match: callbacks.parse_ware.rows matched nothing`;
  expect(readFileSync(join(shop.space.folder, reports.html), "utf8")).toContain(row);
});

test("health reads an API", async () => {
  const shop = await crawledShop(api(), API_CALLBACK);
  shop.show(api(repriced));
  expect(await check(shop)).toEqual(["healthy"]);
  shop.show(api(wares(), (items, next) => ({ items: items.map(({ price, ...rest }) => rest), more: next })));
  expect(await check(shop)).toEqual(["redesign", "price", "next"]);
});

test("a stored article gains its record, and a record's price that has gone is drift", async () => {
  const productPage = ({ name: title, price: amount }, hasPrice = true) => {
    const offers = { "@type": "Offer", price: amount, priceCurrency: "GBP" };
    const data = JSON.stringify({ "@type": "Product", name: `Report on ${title}`, ...(hasPrice && { offers }) });
    return article(title, { head: `<script type="application/ld+json">${data}</script>` });
  };
  const pages = (hasPrice) =>
    Object.fromEntries(wares(4).map((ware) => [`/a/${ware.sku}`, productPage(ware, hasPrice)]));
  const site = await serve({ "/": links(...Object.keys(pages(true))), ...pages(true) });
  const shop = { space: workspace() };
  const byCallback = { space: workspace() };
  const extract = { title: { css: "h1::text" }, price: { record: "price" } };
  const rules = [{ allow: ["/a/"], callback: "parse_ware" }];
  await shop.space.crawl(spiderFor(site));
  await byCallback.space.crawl(spiderFor(site, {}, { rules, callbacks: { parse_ware: { extract } } }));

  await shop.space.command([
    "db",
    "query",
    "update items set metadata = json_remove(metadata, '$.record'), hash = ''",
    "--yes",
  ]);
  expect((await shop.space.items()).filter(({ metadata }) => metadata.record)).toEqual([]);
  expect((await shop.space.run(reextractItems, { spider: "test" })).fields.record.gained).toBe(4);
  expect((await shop.space.items()).map(({ metadata }) => metadata.record.price).sort()).toEqual([
    10.5, 38.5, 47.5, 84.5,
  ]);

  Object.assign(site.routes, pages(false));
  expect(await check(shop)).toEqual(["redesign", "record.price"]);
  expect(await check(byCallback)).toEqual(["redesign", "price"]);
  const { fields, changes } = await byCallback.space.run(repairSpider, { spider: "test", apply: true });
  expect(fields.map(({ state }) => state)).toEqual(["working", "unverified"]);
  expect(changes).toEqual([]);
});
