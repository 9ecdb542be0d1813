// What a page's markup says of the page's own product, in each syntax that it uses.
import type { Page } from "../../../../html/page.ts";
import { plainText } from "../../../metadata/markup/json-ld.ts";
import { metaValues } from "../../../metadata/markup/meta-tags.ts";
import { isThing, type MarkupOrigin, type Thing, textAt } from "../../../metadata/markup/thing.ts";
import { markedThingsOf, thingsOf } from "../../../metadata/markup/things.ts";
import { gtinIn } from "../gtin.ts";
import { likenessToPage } from "../names.ts";
import {
  codesOf,
  type DeclaredOffer,
  declaredAmount,
  declaredCode,
  MAX_OFFERS,
  offersOf,
  type ProductCodes,
} from "./offers.ts";

export interface DeclaredProduct extends ProductCodes {
  origin: MarkupOrigin | "meta" | "script";
  name: string | undefined;
  /** How like the page's titles its name is, from 0 to 1. */
  likeness: number;
  /** How many products of other names the page declares in the same syntax. */
  rivals: number;
  productId: string | undefined;
  brand: string | undefined;
  images: string[];
  offers: DeclaredOffer[];
}

const PRODUCT_TYPE = /^(?:(?:Individual)?Product(?:Group|Model)?|SomeProducts|Vehicle|Car|Motorcycle)$/i;
/** These are products only when they are offered. */
const WORK_TYPE = /^(?:Book|VideoGame|MusicAlbum)$/;
const SYNTAXES: MarkupOrigin[] = ["json-ld", "microdata", "rdfa"];
/** Below this, one product among several is a related one, or the member of a list. */
export const MIN_OWN_LIKENESS = 0.5;
const MAX_IMAGES = 50;

const hasOffers = (thing: Thing) => ["offers", "hasVariant"].some((property) => thing.statements(property).length > 0);

function imagesOf(product: Thing): string[] {
  const images = product.statements("image").slice(0, MAX_IMAGES);
  return images.flatMap(({ value }) => (isThing(value) ? (textAt(value, "contentUrl", "url") ?? []) : String(value)));
}

function ownProductAmong(page: Page, things: Thing[]): DeclaredProduct | undefined {
  const named = things.slice(0, MAX_OFFERS).map((thing) => {
    const name = textAt(thing, "name");
    return { thing, name, likeness: likenessToPage(page, name ?? ""), isOffered: hasOffers(thing) };
  });
  // A widget for reviews often declares the product again, without its offers.
  const merit = ({ likeness, isOffered }: (typeof named)[number]) =>
    likeness + (Number(isOffered) * MIN_OWN_LIKENESS) / 2;
  const [own, ...others] = named.toSorted((a, b) => merit(b) - merit(a));
  if (!own) return undefined;
  const { thing, name, likeness } = own;
  const twins = others.filter((other) => other.name === name && other.isOffered).map((other) => other.thing);
  return {
    ...codesOf(thing),
    origin: thing.origin,
    name,
    likeness,
    rivals: new Set(named.map((other) => other.name)).size - 1,
    productId: declaredCode(textAt(thing, "productID", "productId", "productGroupID")),
    // Some shops escape a brand twice.
    brand: declaredCode(plainText(textAt(thing, "brand", "manufacturer") ?? "")),
    images: imagesOf(thing),
    offers: offersOf(thing, twins),
  };
}

export const hasProductType = (page: Page) => /product(?!\.group)/i.test(metaValues(page, "og:type")[0] ?? "");

function productInMetaTags(page: Page): DeclaredProduct | undefined {
  const tag = (...names: string[]) =>
    metaValues(page, ...names.flatMap((name) => [`product:${name}`, `og:${name}`]))[0];
  const listed = declaredAmount(tag("price:amount", "product:price:amount", "price"));
  if (listed === undefined && !hasProductType(page)) return undefined;
  const onSale = declaredAmount(tag("sale_price:amount"));
  const regular = declaredAmount(tag("original_price:amount", "price:standard_amount"));
  const name = metaValues(page, "og:title")[0];
  const offer = {
    price: onSale ?? listed,
    regularPrice: regular ?? (onSale === undefined ? undefined : listed),
    currency: tag("price:currency", "product:price:currency", "sale_price:currency"),
    availability: tag("availability"),
  };
  return {
    origin: "meta",
    name,
    likeness: 1,
    rivals: 0,
    sku: declaredCode(tag("sku", "retailer_part_no")),
    productId: declaredCode(tag("retailer_item_id")),
    gtin: gtinIn(tag("gtin", "ean", "upc", "isbn") ?? ""),
    mpn: declaredCode(tag("mfr_part_no")),
    brand: declaredCode(tag("brand")),
    images: metaValues(page, "og:image").slice(0, MAX_IMAGES),
    offers: [offer],
  };
}

function readDeclared(page: Page): DeclaredProduct[] {
  const things = [
    ...thingsOf(page, PRODUCT_TYPE).filter(({ origin }) => origin === "json-ld"),
    ...markedThingsOf(page, PRODUCT_TYPE),
    ...thingsOf(page, WORK_TYPE).filter(hasOffers),
  ];
  const inSyntax = (syntax: MarkupOrigin) => things.filter(({ origin }) => origin === syntax);
  const products = [...SYNTAXES.map((syntax) => ownProductAmong(page, inSyntax(syntax))), productInMetaTags(page)];
  return products.filter((product) => product !== undefined);
}

/** For each syntax, the most trusted first, the product that is likeliest to be the page's own. */
export const declaredProducts = (page: Page) => page.derive(readDeclared);

/** The same, without those that are plainly one of a list. */
export function ownProducts(page: Page): DeclaredProduct[] {
  return declaredProducts(page).filter(({ likeness, rivals }) => rivals === 0 || likeness >= MIN_OWN_LIKENESS);
}
