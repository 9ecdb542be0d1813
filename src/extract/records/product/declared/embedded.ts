// The page's own product in the data of its scripts: an application's state, a shop system's variants, or an event
// for analytics. Such data follows no standard, so the product is known by its name and its values by their usual keys.
import type { Json, JsonObject } from "../../../../core/article.ts";
import type { Page } from "../../../../html/page.ts";
import { firstText } from "../../../../html/tree.ts";
import { embeddedJson } from "../../../metadata/markup/embedded-json.ts";
import { plainText } from "../../../metadata/markup/json-ld.ts";
import { readScriptValue } from "../../../metadata/markup/script-value.ts";
import { gtinIn } from "../gtin.ts";
import { likenessToPage } from "../names.ts";
import { shownPricesOf } from "../price/shown-prices.ts";
import { type DeclaredOffer, declaredAmount, declaredCode, MAX_OFFERS } from "./offers.ts";
import type { DeclaredProduct } from "./products.ts";

const keys = (list: string) => list.split(" ");

/** Keys are compared in small letters and without underscores. The first that an object has counts. */
const KEYS = {
  name: keys("name title productname producttitle itemname displayname contentname"),
  price: keys(
    "saleprice specialprice finalprice currentprice sellingprice offerprice price productprice prices pricing priceinfo",
  ),
  amount: keys("current sale final saleprice currentprice finalprice price amount value centamount"),
  regularPrice: keys("compareatprice regularprice originalprice listprice oldprice wasprice"),
  currency: keys("currency currencycode pricecurrency"),
  sku: keys("sku productsku skucode articlenumber itemnumber productcode"),
  id: keys("id productid itemid"),
  gtin: keys("gtin gtin13 ean upc barcode"),
  mpn: keys("mpn manufacturerpartnumber"),
  brand: keys("brand brandname itembrand vendor manufacturer"),
  inStock: keys("available instock isinstock isavailable availableforsale"),
  variants: keys("variants variations skus"),
};

const MENTIONS_PRICE = /price\\?["']?\s?:/i;
/** The calls that tell analytics which product is being looked at. */
const ANALYTICS_CALL = /dataLayer\.push\(\s*(?=\{)|["']view_item["'],\s*(?=\{)/g;
const OTHER_PRODUCTS_KEY = /related|recommend|similar|upsell|crosssell|cross_sell|impressions|recent|^cart$|accessor/i;
/** Data holds many products, so a name must be closer to the page's than a name in markup. */
const MIN_LIKENESS = 0.75;
const MAX_OBJECTS = 50_000;
const MAX_NAMED_OBJECTS = 500;
const MAX_PRODUCTS = 3;
const MAX_PRICE_NESTING = 3;

const isObject = (value: Json | undefined): value is JsonObject =>
  typeof value === "object" && value !== null && !Array.isArray(value);
const plainKey = (key: string) => key.toLowerCase().replaceAll("_", "");

interface WrittenAmount {
  value: number;
  isInteger: boolean;
  /** The object that has the number. */
  holder: Data;
}

/** An object's values, by their usual keys. */
class Data {
  readonly #values: Map<string, Json>;

  constructor(object: JsonObject) {
    this.#values = new Map(Object.entries(object).map(([key, value]) => [plainKey(key), value]));
  }

  has(key: string): boolean {
    return this.#values.has(key);
  }

  values(field: keyof typeof KEYS): Json[] {
    return KEYS[field].flatMap((key) => this.#values.get(key) ?? []);
  }

  /** An object, such as a brand, gives its name. */
  text(field: keyof typeof KEYS): string | undefined {
    const [value] = this.values(field);
    const plain = isObject(value) ? value.name : value;
    return typeof plain === "string" || typeof plain === "number" ? plainText(String(plain)) || undefined : undefined;
  }

  /** An amount may be wrapped, as in `{ current: { value: 12 } }`. */
  amount(field: keyof typeof KEYS, depth = 0): WrittenAmount | undefined {
    for (const written of this.values(field)) {
      const inner =
        isObject(written) && depth < MAX_PRICE_NESTING ? new Data(written).amount("amount", depth + 1) : undefined;
      if (inner) return inner;
      const value =
        typeof written === "number" || typeof written === "string" ? declaredAmount(String(written)) : undefined;
      if (value !== undefined) return { value, isInteger: /^\d+$/.test(String(written)), holder: this };
    }
    return undefined;
  }
}

/** The keys by which Shopify's and commercetools' data are known. Both count in cents. */
const CENTS_KEYS = keys("compareatprice publictitle pricevaries centamount");

/** Other data may count in cents too, which only the price that the page shows can tell. */
function countsCents(page: Page, { value, isInteger, holder }: WrittenAmount): boolean {
  const isShown = (amount: number) => shownPricesOf(page).some((shown) => shown.isPlain && shown.value === amount);
  return isInteger && !isShown(value) && (isShown(value / 100) || CENTS_KEYS.some((key) => holder.has(key)));
}

function offerOf(page: Page, data: Data): DeclaredOffer {
  const price = data.amount("price");
  const isInCents = price !== undefined && countsCents(page, price);
  const inUnits = (amount: number | undefined) => (amount !== undefined && isInCents ? amount / 100 : amount);
  const inStock = data.values("inStock").find((value) => typeof value === "boolean");
  return {
    price: inUnits(price?.value),
    regularPrice: inUnits(data.amount("regularPrice")?.value),
    currency: price?.holder.text("currency") ?? data.text("currency"),
    availability: inStock === undefined ? undefined : ["OutOfStock", "InStock"][Number(inStock)],
    id: data.text("id"),
    sku: declaredCode(data.text("sku")),
    gtin: gtinIn(data.text("gtin") ?? ""),
    mpn: declaredCode(data.text("mpn")),
  };
}

const variantsOf = (data: Data) =>
  data
    .values("variants")
    .filter(isObject)
    .slice(0, MAX_OFFERS)
    .map((variant) => new Data(variant));

/** Shopify's data for analytics names only the variants. */
const nameOf = (data: Data) => data.text("name") ?? variantsOf(data)[0]?.text("name");

function productOf(page: Page, data: Data, likeness: number): DeclaredProduct {
  const own = offerOf(page, data);
  const variants = variantsOf(data)
    .map((variant) => offerOf(page, variant))
    .filter(({ price }) => price !== undefined);
  return {
    origin: "script",
    name: data.text("name"),
    likeness,
    rivals: 0,
    sku: own.sku,
    gtin: own.gtin,
    mpn: own.mpn,
    productId: declaredCode(own.id),
    brand: declaredCode(data.text("brand")),
    images: [],
    offers: variants.length > 0 ? variants : [own],
  };
}

function analyticsEvents(page: Page): Json[] {
  const events: Json[] = [];
  for (const script of page.named("script").map(firstText)) {
    const search = new RegExp(ANALYTICS_CALL);
    while (search.test(script)) {
      const { value, end } = readScriptValue(script, search.lastIndex);
      if (value !== undefined) events.push(value);
      search.lastIndex = end;
    }
  }
  return events;
}

/** The objects that have a price or variants, the outermost first. Lists of other products are left out. */
function pricedObjects(roots: Json[]): JsonObject[] {
  const queue = [...roots];
  const priced: JsonObject[] = [];
  for (const value of queue) {
    if (typeof value !== "object" || value === null) continue;
    const entries = Object.entries(value);
    if (isObject(value) && entries.some(([key]) => /pric|^varia|^skus$/i.test(key))) priced.push(value);
    for (const [key, inner] of entries) {
      if (typeof inner === "object" && queue.length < MAX_OBJECTS && !OTHER_PRODUCTS_KEY.test(key)) queue.push(inner);
    }
  }
  return priced;
}

function readEmbedded(page: Page): DeclaredProduct[] {
  const roots = [...embeddedJson(page, (text) => MENTIONS_PRICE.test(text)), ...analyticsEvents(page)];
  const named = pricedObjects(roots)
    .slice(0, MAX_NAMED_OBJECTS)
    .map((object) => {
      const data = new Data(object);
      return { data, likeness: likenessToPage(page, nameOf(data) ?? "") };
    });
  // Products with names much like the page's are its relatives, unless none is closer.
  const closest = Math.max(MIN_LIKENESS, ...named.map(({ likeness }) => likeness));
  return named
    .filter(({ likeness }) => likeness === closest)
    .filter(({ data }) => [data, ...variantsOf(data)].some((priced) => priced.amount("price")))
    .slice(0, MAX_PRODUCTS)
    .map(({ data, likeness }) => productOf(page, data, likeness));
}

export const embeddedProducts = (page: Page) => page.derive(readEmbedded);
