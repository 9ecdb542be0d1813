import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { mayOfferProduct } from "../../../src/extract/records/product/gate.ts";
import { PRODUCT_MODEL_FILE } from "../../../src/extract/records/product/model.ts";
import { pageFeatures } from "../../../src/extract/records/product/page-features.ts";
import { priceCandidates } from "../../../src/extract/records/product/price/candidates.ts";
import { productOf } from "../../../src/extract/records/product/product.ts";
import { skuCandidates } from "../../../src/extract/records/product/sku.ts";
import { Page } from "../../../src/html/page.ts";

const NAME = "Heron Enamel Kettle";
const BUY = "<button>Add to cart</button>";
const PROSE = "<p>It holds two litres, whistles when the water boils, and suits every kind of hob.</p>";

const linked = (data: object) => `<script type="application/ld+json">${JSON.stringify(data)}</script>`;
const declared = (fields: object) => linked({ "@type": "Product", name: NAME, ...fields });
const price = (text: string) => `<p class="price">${text}</p>`;
const tile = (at: number) =>
  `<li class="card"><a href="/other-${at}"><img src="/${at}.jpg">Teapot ${at}</a>${price(`$${at + 11}.00`)}${BUY}</li>`;
const tiles = (count: number) => `<ul>${Array.from({ length: count }, (_, at) => tile(at)).join("")}</ul>`;

function shopPage(main: string, { head = "", name = NAME, url = "https://shop.test/kettle", lang = "en" } = {}) {
  const header = '<header><p>Free shipping over $75</p><a href="/cart">Cart $0.00</a></header>';
  const body = `${header}<main><div><h1>${name}</h1>${main}</div>${PROSE}</main><footer>Gift cards from $10</footer>`;
  return new Page(`<html lang="${lang}"><title>${name} | Wrenfield</title>${head}<body>${body}</body></html>`, url);
}

const read = (...page: Parameters<typeof shopPage>) => productOf(shopPage(...page));

describe("a product in markup", () => {
  test("has every field, with its origin", () => {
    const head = declared({
      sku: "HK-204",
      gtin13: "4006381333931",
      mpn: "E2L",
      brand: { "@type": "Brand", name: "Heron" },
      image: ["/kettle.jpg"],
      offers: { price: "39.50", priceCurrency: "CAD", availability: "https://schema.org/BackOrder" },
    });
    const { provenance, ...fields } = read(price("<del>$49.00</del> $39.50") + BUY, { head }) ?? {};
    expect(fields).toEqual({
      type: "product",
      name: NAME,
      price: 39.5,
      regular_price: 49,
      currency: "CAD",
      sku: "HK-204",
      gtin: "4006381333931",
      mpn: "E2L",
      brand: "Heron",
      availability: "BackOrder",
      images: ["https://shop.test/kettle.jpg"],
    });
    expect(provenance).toMatchObject({ price: "json-ld", regular_price: "page", sku: "json-ld" });
  });

  test.each([
    ["json-ld", declared({ offers: { price: 39.5, priceCurrency: "EUR" } })],
    [
      "microdata",
      `<div itemscope itemtype="https://schema.org/Product"><meta itemprop="name" content="${NAME}"><p itemprop="offers" itemscope>
      <meta itemprop="price" content="39.50"><meta itemprop="priceCurrency" content="EUR"></p></div>`,
    ],
    [
      "rdfa",
      `<div typeof="Product"><meta property="name" content="${NAME}"><p property="offers" typeof="Offer">
      <meta property="price" content="39.50"><meta property="priceCurrency" content="EUR"></p></div>`,
    ],
    [
      "meta",
      '<meta property="product:price:amount" content="39,50"><meta property="product:price:currency" content="EUR">',
    ],
  ])("is read from %s on a page that shows nothing", (origin, markup) => {
    expect(productOf(new Page(`<title>${NAME}</title>${markup}`))).toMatchObject({
      price: 39.5,
      currency: "EUR",
      provenance: { price: origin, sku: null },
    });
  });

  test("yields to the page where it has the struck-out price", () => {
    const head = declared({ offers: { price: 49, priceCurrency: "USD" } });
    expect(read(price("<s>$49.00</s> $39.50") + BUY, { head })).toMatchObject({ price: 39.5, regular_price: 49 });
  });

  test("yields to the page where it has the price before tax", () => {
    const head = declared({ offers: { price: 32.92, priceCurrency: "GBP" } });
    expect(read(price("£39.50") + BUY, { head })).toMatchObject({ price: 39.5, currency: "GBP" });
  });

  test("is the variant that the address asks for", () => {
    const offers = [
      { sku: "HK-1L", price: 29, url: "/kettle?variant=101", availability: "InStock" },
      { sku: "HK-2L", price: 39, url: "/kettle?variant=102", availability: "OutOfStock" },
    ];
    const record = read(BUY, { head: declared({ offers }), url: "https://shop.test/kettle?variant=102" });
    expect(record).toMatchObject({ price: 39, sku: "HK-2L", availability: "OutOfStock" });
  });

  test("is not a related product that is declared first", () => {
    const head =
      declared({ name: "Oak Tray", sku: "OT-1", offers: { price: 12 } }) +
      declared({ sku: "HK-204", offers: { price: 39 } });
    expect(read(BUY, { head })).toMatchObject({ name: NAME, price: 39, sku: "HK-204" });
  });

  test("has no barcode whose check digit is wrong, and no placeholder for a code", () => {
    const head = declared({ gtin13: "4006381333932", sku: "N/A", offers: { price: 39 } });
    expect(read(BUY, { head })).toMatchObject({ price: 39, gtin: null, sku: null });
  });
});

describe("a product in a script's data", () => {
  const url = "https://shop.test/products/kettle";
  const variants = [{ id: 7, sku: "HK-204", price: 3950, compare_at_price: 4900, available: false }];

  test("counts in cents where Shopify wrote it", () => {
    const head = `<script type="application/json">${JSON.stringify({ title: NAME, vendor: "Heron", variants })}</script>`;
    expect(read("", { head, url })).toMatchObject({
      price: 39.5,
      regular_price: 49,
      sku: "HK-204",
      brand: "Heron",
      availability: "OutOfStock",
      provenance: { price: "script" },
    });
  });

  test("is found in an application's state, beside other products", () => {
    const product = { name: NAME, sku: "HK-204", price: { value: 3950, currency: "JPY" } };
    const props = { menu: [{ name: "Oak Tray", sku: "OT-1", price: 1200 }], product };
    const head = `<script id="__NEXT_DATA__" type="application/json">${JSON.stringify({ props })}</script>`;
    expect(read("", { head, url })).toMatchObject({ price: 3950, currency: "JPY", sku: "HK-204" });
  });

  test("is found in an event for analytics", () => {
    const head = `<script>dataLayer.push({ ecommerce: { items: [{ item_name: '${NAME}', price: '39.50' }] } });</script>`;
    expect(read(BUY, { head, url })).toMatchObject({ price: 39.5, provenance: { price: "script" } });
  });
});

describe("a product without markup", () => {
  test.each([
    ["a struck-out price", price("<del>$49.00</del> <ins>$39.50</ins>"), 49],
    ["a price struck out by its style", price('<span style="text-decoration: line-through">$49.00</span> $39.50'), 49],
    ["a price that is called old", '<span class="oldPrice">$49.00</span><span class="price">$39.50</span>', 49],
    ["a list price", `<p>List price: $49.00</p>${price("$39.50")}`, 49],
    ["a price that only a percentage explains", price("<span>$39.50</span> <span>$49.00</span> <b>19% off</b>"), 49],
    ["a saving", `<p>Save $9.50</p>${price("$39.50")}`, null],
    ["an instalment", `<p>4 payments of $9.88</p>${price("$39.50")}<p>or $3.29/month</p>`, null],
    ["a unit price", price("$19.75 / l") + price("$39.50"), null],
    ["the shipping", `<p>Shipping: $4.90</p>${price("$39.50")}<p>+ $4.90 shipping</p>`, null],
    ["the price before tax", price("$32.92 excl. VAT") + price("$39.50 incl. VAT"), null],
    ["a hidden variant", `<div hidden>${price("$59.00")}</div>${price("$39.50")}`, null],
    ["related products", `${price("$39.50")}<section class="related">${tiles(4)}</section>`, null],
  ])("has its price beside %s", (_name, prices, regular) => {
    expect(read(prices + BUY)).toMatchObject({ name: NAME, price: 39.5, regular_price: regular, currency: "USD" });
  });

  test.each([
    ["de", "statt 1.499,00 € <b>1.299,00 €</b>", "Art.-Nr.: 55-204", "In den Warenkorb", 1299, "EUR"],
    ["fr", "39€50", "Référence : 55-204", "Ajouter au panier", 39.5, "EUR"],
    ["pl", "1 299,00 zł", "Kod produktu: 55-204", "Dodaj do koszyka", 1299, "PLN"],
    ["sv", "399 kr", "Artikelnummer 55-204", "Lägg i varukorgen", 399, "SEK"],
    ["ru", "3 990 руб.", "Артикул: 55-204", "В корзину", 3990, "RUB"],
    ["ja", "¥3,980", "商品番号：55-204", "カートに入れる", 3980, "JPY"],
  ])("is read in the language %s", (lang, shown, code, buy, amount, currency) => {
    const record = read(`${price(shown)}<p>${code}</p><button>${buy}</button>`, { lang });
    expect(record).toMatchObject({ price: amount, currency, sku: "55-204", availability: "InStock" });
  });

  test("has the values of its table, and the pictures that bear its name", () => {
    const rows = { Brand: "Heron", EAN: "4006381333931", "Model number": "E2L-9", SKU: "HK-204" };
    const table = Object.entries(rows).map(([label, value]) => `<tr><th>${label}</th><td>${value}</td></tr>`);
    const images = `<img src="/k.jpg" alt="${NAME}"><img src="/visa.png" alt="Visa">`;
    expect(read(`${images}${price("$39.50")}${BUY}<table>${table.join("")}</table>`)).toMatchObject({
      brand: "Heron",
      gtin: "4006381333931",
      mpn: "E2L-9",
      sku: "HK-204",
      images: ["https://shop.test/k.jpg"],
    });
  });

  test("takes no related product's price when it is sold out", () => {
    const main = `<p>SKU: HK-204</p><p>Sold out</p><button disabled>Add to cart</button><section>${tiles(3)}</section>`;
    const record = read(main, { url: "https://shop.test/products/kettle" });
    expect(record).toMatchObject({ price: null, currency: null, sku: "HK-204", availability: "OutOfStock" });
  });

  test.each([
    [{ url: "https://shop.com.au/kettle" }, "AUD"],
    [{ lang: "en-CA" }, "CAD"],
    [{ head: '<script>shop = { currency: "NZD" }</script>' }, "NZD"],
    [{ lang: "es" }, null],
  ])("reads a dollar sign on %j as %s", (options, currency) => {
    expect(read(price("$39.50") + BUY, options)).toMatchObject({ price: 39.5, currency });
  });
});

describe("no product is read from", () => {
  test("a category", () => {
    expect(read(tiles(12), { name: "Teapots" })).toBeUndefined();
  });

  test.each([
    [
      "a list without pictures",
      (at: number) => `<div><a href="/${at}">Teapot ${at}</a>${price(`$${at + 11}`)}${BUY}</div>`,
    ],
    [
      "a page of plans",
      (at: number) => `<div><h2>Plan ${at}</h2>${price(`$${at + 11}`)}<button>Buy now</button></div>`,
    ],
    ["a menu", (at: number) => `<div><h3>Soup ${at}</h3>${price(`$${at + 11}`)}</div>`],
  ])("%s", (_name, entry) => {
    expect(read([0, 1, 2].map(entry).join(""), { name: "What we offer" })).toBeUndefined();
  });

  test("a page without a price whose only code is in an attribute", () => {
    const url = "https://shop.test/p/8057560";
    expect(read(`<div data-pid="146215">${BUY}</div>`, { url })).toBeUndefined();
    expect(read(`<div data-pid="146215">SKU: 146215 ${BUY}</div>`, { url })).toMatchObject({ sku: "146215" });
  });

  test("a cart", () => {
    expect(read(price("$39.50") + BUY, { name: "Your cart", url: "https://shop.test/cart" })).toBeUndefined();
  });

  test("a category that declares each of its products", () => {
    const head = [0, 1, 2, 3].map((at) => declared({ name: `Teapot ${at}`, offers: { price: at + 11 } })).join("");
    expect(read(tiles(4), { name: "Kitchen", head })).toBeUndefined();
  });

  test("a review that declares the product and links to a shop", () => {
    const head = linked({ "@type": "Article", headline: `${NAME} review` }) + declared({ offers: { price: 39.5 } });
    const main = `${price("$39.50")}<a class="button" href="https://other.test/">Buy now</a>`;
    expect(read(main, { name: `${NAME} review`, head })).toBeUndefined();
  });

  test("an article that mentions prices, which does not even pass the gate", () => {
    const page = shopPage("<p>A kettle that cost $25 last year now costs $39.50.</p>", { name: "Kettles get dearer" });
    expect(mayOfferProduct(page)).toBe(false);
    expect(productOf(page)).toBeUndefined();
  });
});

test("a page with tens of thousands of amounts, codes and offers still gives its product", () => {
  const offers = Array.from({ length: 5000 }, (_, at) => ({ price: 39.5 + at, sku: `HK-${at}` }));
  const crowd = `<aside>${"<b>$1.50</b> SKU: 12345 ".repeat(20_000)}</aside>`;
  expect(read(price("$39.50") + BUY + crowd, { head: declared({ offers }) })).toMatchObject({ price: 39.5 });
});

test("the packaged model was trained on today's features", () => {
  const page = shopPage(`${price("$39.50")}<p>SKU: HK-204</p>`);
  const model = JSON.parse(readFileSync(PRODUCT_MODEL_FILE, "utf8"));
  const features = {
    page: pageFeatures(page),
    price: priceCandidates(page)[0]?.features,
    sku: skuCandidates(page)[0]?.features,
  };
  for (const [question, own] of Object.entries(features))
    expect(Object.keys(model[question].priors)).toEqual(Object.keys(own ?? {}));
});
