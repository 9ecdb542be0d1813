import { expect, test } from "vitest";
import { checkHealth, repairSpider } from "../../src/app/index.ts";
import {
  API_CALLBACK,
  api,
  CELLS,
  cards,
  crawledShop,
  listing,
  TABLE_CALLBACK,
  table,
  wares,
} from "../helpers/redesigned-shop.ts";
import { links, reply, serve } from "../helpers/server.ts";
import { spiderFor, workspace } from "../helpers/workspace.ts";

const { sku, name, price, stock } = CELLS;
/** One ware has gone, two are new, and every fourth costs more. */
const LATER = [...wares().slice(1), ...wares(2, 30)].map((ware, index) => ({
  ...ware,
  price: ware.price + (index % 4 === 0 ? 2 : 0),
}));

const repair = ({ space }, apply = false) => space.run(repairSpider, { spider: "test", apply });
const faultsOf = ({ fields }) =>
  Object.fromEntries(
    fields.filter(({ state }) => state === "unverified").map(({ key, fault }) => [key.split(".").at(-1), fault]),
  );

/** After the repair a crawl must give every ware of today, and the stored ones under their ids. */
async function expectRepaired(shop, before) {
  const report = await repair(shop, true);
  expect(faultsOf(report)).toEqual({});
  await shop.crawl();
  const after = await shop.rows();
  const bySku = (one, other) => one.sku.localeCompare(other.sku);
  const expected = LATER.map((ware) => ({ sku: ware.sku, title: ware.name, price: ware.price }));
  expect(after.toSorted(bySku)).toMatchObject(expected.sort(bySku));
  const withoutPrice = (rows) => rows.map(({ price: _, url, ...rest }) => ({ ...rest, url: /ware/.exec(url)?.input }));
  expect(withoutPrice(after.slice(0, 15))).toEqual(withoutPrice(before.slice(1)));
  expect((await shop.space.run(checkHealth, {})).spiders[0].findings).toEqual([]);
  return report;
}

const XPATH_CALLBACK = {
  rows: { selector: "//table[@id='wares']//tr", key: ["sku"] },
  next: { xpath: "//a[@class='next']/@href" },
  extract: { ...TABLE_CALLBACK.extract, sku: { xpath: "substring(./td[1], 1, 5)" } },
};

test.each([
  ["renamed classes", table(undefined, { id: "goods", nextClass: "on" }), TABLE_CALLBACK],
  ["reordered columns", table([stock, price, sku, name]), TABLE_CALLBACK],
  ["a table turned into cards", cards(), XPATH_CALLBACK],
])("repair finds the rows, their fields and the next link after %s", async (_, design, callback) => {
  const shop = await crawledShop(listing(), callback);
  const before = await shop.rows();
  shop.show(listing(LATER));
  expect((await repair(shop)).fields.filter(({ state }) => state !== "working")).toEqual([]);
  shop.show(listing(LATER, design));
  const { rows } = await expectRepaired(shop, before);
  expect(rows).toMatchObject([{ pages: 3, after: 17, known: 15, example: { after: { sku: "W-101" } } }]);
});

test("repair goes by the rows from before a crawl that an inserted column has spoiled", async () => {
  const shop = await crawledShop();
  const before = await shop.rows();
  shop.show(listing(LATER, table([(ware) => `Shelf ${ware.stock}`, sku, name, price, stock])));
  await shop.crawl();
  await expectRepaired(shop, before);
});

test("repair passes over the rows' short copies for small screens, and names an iterate that stays broken", async () => {
  const iterate = { selector: "#wares tr", follow: { url: { css: "a::attr(href)" }, callback: "parse_article" } };
  const shop = await crawledShop(listing(wares(5)), { ...TABLE_CALLBACK, iterate });
  const short = (ware) => `<li class="chip"><h3>${name(ware)}</h3><i>${ware.sku}</i></li>`;
  shop.show(listing(wares(5), (shown) => `<ul class="chips">${shown.map(short).join("")}</ul>${cards()(shown)}`));
  const report = await repair(shop);
  expect(report.changes[0]).toMatchObject({ key: "callbacks.parse_ware.rows.selector", after: ".tile" });
  expect(Object.keys(faultsOf(report))).toEqual(["iterate"]);
});

test("repair finds an API's renamed keys", async () => {
  const shop = await crawledShop(api(), API_CALLBACK);
  const before = await shop.rows();
  const renamed = (ware) => ({ sku: ware.sku, label: ware.name, cost: { amount: ware.price }, stock: ware.stock });
  shop.show(api(LATER, (items, next) => ({ data: { wares: items.map(renamed) }, links: { next } })));
  const { changes } = await expectRepaired(shop, before);
  expect(changes.map(({ after }) => after).sort()).toEqual(["cost.amount", "data.wares", "label", "links.next"]);
});

test("repair changes nothing when it is unsure, and says why", async () => {
  const shop = await crawledShop();
  const onSale = (ware) => `<del>${price(ware)}</del> <b>${price({ price: ware.price - 3 })}</b>`;
  const twice = (ware) => `<span class="one">${price(ware)}</span><span class="other">${price(ware)}</span>`;
  const seenBefore = (shown, next) =>
    `${cards()(shown, next)}<aside>${table(undefined, { id: "seen" })(wares(3))}</aside>`;
  const oneOdd = (ware) =>
    ware.sku === "W-107" ? `<b>${price(ware)}</b>` : `<span class="cost">${price(ware)}</span>`;
  const mixed = (shown, next) =>
    cards(oneOdd)(shown, next)
      .replaceAll("<p><b>", "<div><b>")
      .replaceAll("</b></p>", "</b></div>")
      .replaceAll("</h3><div>", "</h3><hr><div>");
  const hollow = ({ link }) => ({ sku: link, name: "", price: Number.NaN, stock: 1, link });
  const cases = [
    [listing([...wares(), ...wares(2, 40).map(hollow)], cards()), "rows", "would also give 2 rows"],
    [listing(wares(), mixed), "price", "no one selector is sure"],
    [listing(wares(16, 20), cards()), "selector", "the pages show 0 of 16 stored rows"],
    [listing(wares(), cards(onSale)), "price", "no row still shows its stored value"],
    [listing(wares(), cards(twice)), "price", "no one selector is sure"],
    [
      listing(
        wares(),
        cards(() => ""),
      ),
      "selector",
      "is held back while price cannot be verified",
    ],
    [listing(wares(16, 20), seenBefore), "rows", "would give only 3 rows"],
    [listing(wares(), table([(ware) => `${ware.stock}X`, name, price, stock])), "key", "is new on 16 of 16 rows"],
  ];
  for (const [pages, part, why] of cases) {
    shop.show(pages);
    const report = await repair(shop);
    expect.soft(faultsOf(report)[part], why).toContain(why);
    expect
      .soft(
        report.changes.filter(({ key }) => !key.includes(".next")),
        why,
      )
      .toEqual([]);
  }
  shop.show({ ...listing(wares(4)), "*": "<h1>Wares</h1><p>There are no more.</p>" });
  expect(faultsOf(await repair(shop))).toEqual({});
  shop.show({ "/": reply(503), "/page/2": reply(503) });
  await expect(repair(shop)).rejects.toMatchObject({ code: "outage" });
});

test("in a callback without rows, repair mends a path into JSON, and leaves one that it cannot verify", async () => {
  const replies = (shape) =>
    Object.fromEntries(wares(4).map((ware) => [`/a/${ware.sku}`, reply(200, {}, JSON.stringify(shape(ware)))]));
  const pages = replies((ware) => ware);
  const site = await serve({ "/": links(...Object.keys(pages)), ...pages });
  const space = workspace();
  const rules = [{ allow: ["/a/"], callback: "parse_ware" }];
  await space.crawl(spiderFor(site, {}, { rules, callbacks: { parse_ware: { extract: API_CALLBACK.extract } } }));
  Object.assign(
    site.routes,
    replies((ware) => ({ sku: ware.sku, about: { label: ware.name } })),
  );
  const report = await repair({ space });
  expect(report.changes).toEqual([
    { key: "callbacks.parse_ware.extract.title.json_path", before: "name", after: "about.label" },
  ]);
  expect(faultsOf(report)).toEqual({ price: "finds nothing on 4 of 4 pages, and no path gives the stored values" });
});
