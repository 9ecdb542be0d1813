// The fields that need no model: the first source that has one is nearly always right.
import type { Page } from "../../../html/page.ts";
import { headlineOf } from "../../metadata/headline.ts";
import { metaValues } from "../../metadata/markup/meta-tags.ts";
import { isSiteName } from "../../metadata/site.ts";
import { essence } from "../../words.ts";
import { type Found, found } from "./candidates.ts";
import type { ProductCodes } from "./declared/offers.ts";
import { type DeclaredProduct, MIN_OWN_LIKENESS } from "./declared/products.ts";
import { statedProducts } from "./declared/stated.ts";
import { gtinIn } from "./gtin.ts";
import { likenessToPage, likenessToTitle } from "./names.ts";
import { ownLabelledValues } from "./shown/labelled-values.ts";
import { placementOf, productLayoutOf } from "./shown/layout.ts";
import { type Box, namesOf, onOneLine, SEAM, sizeOf, textOf } from "./shown/shown-text.ts";

/** Not `navbar-brand` or a bare `brand`, which are the shop's logo. */
const BRAND_NAME = /(?:product|pdp|item)-(?:\w+-)?(?:brand|vendor|manufacturer)(?:-name|-link)?(?: |$)/;
const BEFORE_SHOP_NAME = / [|—–] /;
const MAX_BRAND_GAP_CHARS = 100;
const MAX_BRAND_CHARS = 40;
const MAX_SHOWN_IMAGES = 20;
const MAX_WEIGHED_IMAGES = 300;
/** A picture's description must be nearly the product's name. */
const MIN_IMAGE_LIKENESS = 0.8;

function firstStated<Value>(products: DeclaredProduct[], read: (product: DeclaredProduct) => Value | undefined) {
  return products.map((product) => found(read(product), product.origin)).find(Boolean);
}

const inMarkup = (page: Page) => statedProducts(page).filter(({ origin }) => origin !== "script");
const inScripts = (page: Page) => statedProducts(page).filter(({ origin }) => origin === "script");

/** Markup comes first, then what the page shows, then its scripts, whose keys follow no standard. */
function firstOf(page: Page, read: (product: DeclaredProduct) => string | undefined, shown: string | undefined) {
  return firstStated(inMarkup(page), read) ?? found(shown, "page") ?? firstStated(inScripts(page), read);
}

/** Where two elements touch within a headline, a style sheet usually parts them. */
const TOUCHING_WORDS = new RegExp(`(?<=[\\p{L}\\d])${SEAM}(?=\\p{Lu})`, "gu");

function shownName(page: Page): string | undefined {
  const { shown, headline } = productLayoutOf(page);
  return headline && onOneLine(shown.text.slice(headline.start, headline.end).replace(TOUCHING_WORDS, " "));
}

export function nameOf(page: Page): Found<string> | undefined {
  const headline = shownName(page);
  const isHeadlineSure = headline !== undefined && likenessToTitle(page, headline) >= MIN_OWN_LIKENESS;
  const isOwnName = ({ origin, likeness }: DeclaredProduct) => {
    if (origin === "meta") return false;
    return !isHeadlineSure || (origin !== "script" && likeness >= MIN_OWN_LIKENESS);
  };
  // An Open Graph title often has the shop's name after the product's, and so has some shops' markup.
  const stated = firstStated(statedProducts(page).filter(isOwnName), ({ name }) => name);
  const [firstPart = "", shop] = stated?.value.split(BEFORE_SHOP_NAME) ?? [];
  const addsShop = shop !== undefined && essence(firstPart) === essence(headline ?? "") && isSiteName(page, shop);
  return (
    (addsShop ? undefined : stated) ?? found(headline, "page") ?? found(headlineOf(page).title || undefined, "title")
  );
}

/** The product's own code, or that of the variant with this SKU, or the one that all its variants share. */
function codeOf(product: DeclaredProduct, field: keyof ProductCodes, sku: string | undefined): string | undefined {
  const variants = product.offers.filter((offer) => sku !== undefined && offer.sku === sku);
  const codes = new Set((variants.length > 0 ? variants : product.offers).map((offer) => offer[field]));
  return product[field] ?? (codes.size === 1 ? [...codes][0] : undefined);
}

export function gtinOf(page: Page, sku: string | undefined): Found<string> | undefined {
  return firstOf(
    page,
    (product) => codeOf(product, "gtin", sku),
    ownLabelledValues(page, "gtin").map(gtinIn).find(Boolean),
  );
}

export function mpnOf(page: Page, sku: string | undefined): Found<string> | undefined {
  const [shown] = ownLabelledValues(page, "mpn");
  // Search engines ask for an MPN, so many templates repeat the SKU as one.
  const stated = (product: DeclaredProduct) =>
    shown && product.mpn === product.sku ? undefined : codeOf(product, "mpn", sku);
  return firstOf(page, stated, shown);
}

/** The text of an element beside the headline that is called the brand. */
function brandBesideHeadline(page: Page): string | undefined {
  const { shown, headline } = productLayoutOf(page);
  if (!headline) return undefined;
  const isBeside = (box: Box) => Math.max(box.start - headline.end, headline.start - box.end) <= MAX_BRAND_GAP_CHARS;
  const isShort = (box: Box) => sizeOf(box) > 1 && sizeOf(box) <= MAX_BRAND_CHARS;
  const named = shown.boxes.find((box) => isBeside(box) && isShort(box) && BRAND_NAME.test(namesOf(box.element)));
  return (named && textOf(shown, named).replace(/^by |^.*:\s*/i, "")) || undefined;
}

export function brandOf(page: Page): Found<string> | undefined {
  return (
    firstOf(page, ({ brand }) => brand, ownLabelledValues(page, "brand")[0]) ?? found(brandBesideHeadline(page), "page")
  );
}

function shownImages(page: Page): string[] {
  const layout = productLayoutOf(page);
  const described = layout.shown.boxes.filter(({ element }) => element.name === "img" && element.attribs.alt);
  return described
    .slice(0, MAX_WEIGHED_IMAGES)
    .filter(
      (box) =>
        likenessToPage(page, box.element.attribs.alt ?? "") >= MIN_IMAGE_LIKENESS && !placementOf(layout, box).isInLink,
    )
    .flatMap(({ element: { attribs } }) => attribs["data-src"] ?? attribs.src ?? [])
    .slice(0, MAX_SHOWN_IMAGES);
}

export function imagesOf(page: Page): Found<string[]> | undefined {
  const resolved = (references: string[]) => {
    const urls = new Set(references.flatMap((reference) => page.resolve(reference) ?? []));
    return urls.size > 0 ? [...urls] : undefined;
  };
  return (
    firstStated(inMarkup(page), ({ images }) => resolved(images)) ??
    found(resolved(metaValues(page, "og:image").slice(0, MAX_SHOWN_IMAGES)), "meta") ??
    found(resolved(shownImages(page)), "page")
  );
}
