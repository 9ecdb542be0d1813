import { readChanges } from "../../src/index.ts";
import { html, reply, serve } from "./server.ts";
import { fakeClock } from "./time.ts";
import { collect, workspace } from "./workspace.ts";

const PAGE_ROWS = 3;

/** A product for each letter, as `[sku, price]`. */
export const goods = (skus) => Array.from(skus, (sku) => [sku, 10]);

export function table(products, next = "") {
  const rows = products.map(([sku, price]) => `<tr><td class="sku">${sku}</td><td class="price">${price}</td></tr>`);
  return `<!doctype html><meta charset="utf-8"><title>Shop</title><table>${rows.join("")}</table>${next && `<a class="next" href="${next}">Next</a>`}`;
}

/** Serves `shelves[NAME]` at `/NAME`, `/NAME?page=2` and so on, three products to a page. */
function shelfPages(shelves) {
  return (request, response) => {
    const { pathname, searchParams } = new URL(request.url, "http://shop");
    const products = shelves[pathname.slice(1)] ?? [];
    const page = Number(searchParams.get("page") ?? 1);
    const shown = products.slice((page - 1) * PAGE_ROWS, page * PAGE_ROWS);
    const next = page * PAGE_ROWS < products.length ? `${pathname}?page=${page + 1}` : "";
    (shown.length > 0 ? html(table(shown, next)) : reply(404))(request, response);
  };
}

export const PRODUCT = {
  rows: { selector: "tr", key: ["sku"] },
  extract: { sku: { css: ".sku::text" }, price: { css: ".price::text", processors: [{ type: "cast", to: "int" }] } },
};

export const BY_RULE = { rules: [{ callback: "product" }], callbacks: { product: PRODUCT } };
export const BY_NEXT = { callbacks: { product: { ...PRODUCT, next: { css: "a.next" } } } };

/** A shop and its spider, both of which a test may change. `day` crawls, and gives the events since the day before. */
export async function shop(shelves, paging = BY_RULE, space = workspace()) {
  const site = await serve({ "*": shelfPages(shelves) });
  const clock = fakeClock();
  const spider = {
    name: "test",
    start_urls: Object.keys(shelves).map((name) => `${site.url}/${name}`),
    settings: { AUTOTHROTTLE_ENABLED: false, RETRY_TIMES: 0, EXTRACTOR_ORDER: [] },
    ...structuredClone(paging),
  };
  let after = 0;
  const world = { site, space, spider, shelves, clock, day, summary: undefined };
  async function day(options) {
    clock.pass(24);
    world.summary = await space.crawl(spider, options).catch((error) => error.summary ?? Promise.reject(error));
    const changes = await collect(readChanges({ ...space.options, after }));
    after = changes.at(-1)?.seq ?? after;
    return changes
      .map(({ change, changed_fields, item }) => [change, item.metadata.sku, ...changed_fields].join(" "))
      .sort();
  }
  return world;
}
