// Reads the product that a page offers.
import type { ProductRecord } from "../../../core/records.ts";
import type { Page } from "../../../html/page.ts";
import { MIN_OWN_LIKENESS, ownProducts } from "./declared/products.ts";

export function productOf(page: Page): ProductRecord | undefined {
  const product = ownProducts(page).find(({ likeness, offers }) => likeness >= MIN_OWN_LIKENESS && offers[0]?.price);
  const offer = product?.offers[0];
  if (!product || !offer) return undefined;
  const images = product.images.flatMap((image) => page.resolve(image) ?? []);
  const fields = {
    name: product.name ?? null,
    price: offer.price ?? null,
    regular_price: offer.regularPrice ?? null,
    currency: offer.currency ?? null,
    sku: product.sku ?? offer.sku ?? null,
    gtin: product.gtin ?? offer.gtin ?? null,
    mpn: product.mpn ?? offer.mpn ?? null,
    brand: product.brand ?? null,
    availability: offer.availability ?? null,
    images: images.length > 0 ? images : null,
  };
  const origins = Object.entries(fields).map(([field, value]) => [field, value === null ? null : product.origin]);
  return { type: "product", ...fields, provenance: Object.fromEntries(origins) };
}
