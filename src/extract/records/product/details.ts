// The fields that need no model: the first source that has one is nearly always right.
import type { Page } from "../../../html/page.ts";
import { headlineOf } from "../../metadata/headline.ts";
import { metaValues } from "../../metadata/markup/meta-tags.ts";
import { type Found, found } from "./candidates.ts";
import type { ProductCodes } from "./declared/offers.ts";
import { type DeclaredProduct, MIN_OWN_LIKENESS } from "./declared/products.ts";
import { statedProducts } from "./declared/stated.ts";
import { gtinIn } from "./gtin.ts";
import { likenessToPage } from "./names.ts";
import { ownLabelledValues } from "./shown/labelled-values.ts";
import { placementOf, productLayoutOf } from "./shown/layout.ts";
import { textOf } from "./shown/shown-text.ts";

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

export function nameOf(page: Page): Found<string> | undefined {
  const { shown, headline } = productLayoutOf(page);
  // An Open Graph title often has the shop's name in it.
  const named = statedProducts(page).filter(
    ({ origin, likeness }) => origin !== "meta" && likeness >= MIN_OWN_LIKENESS,
  );
  return (
    firstStated(
      named.filter(({ origin }) => origin !== "script"),
      ({ name }) => name,
    ) ??
    found(headline && textOf(shown, headline), "page") ??
    firstStated(named, ({ name }) => name) ??
    found(headlineOf(page).title || undefined, "title")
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
  return firstOf(page, (product) => codeOf(product, "mpn", sku), ownLabelledValues(page, "mpn")[0]);
}

export const brandOf = (page: Page) => firstOf(page, ({ brand }) => brand, ownLabelledValues(page, "brand")[0]);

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
