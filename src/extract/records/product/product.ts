// Reads the product that a page offers.
import type { ProductFields, ProductRecord } from "../../../core/records.ts";
import type { Page } from "../../../html/page.ts";
import { availabilityOf } from "./availability.ts";
import { type Found, likeliest } from "./candidates.ts";
import { ownProducts } from "./declared/products.ts";
import { brandOf, gtinOf, imagesOf, mpnOf, nameOf } from "./details.ts";
import { mayOfferProduct } from "./gate.ts";
import { type Features, type ProductModel, packagedProductModel } from "./model.ts";
import { pageFeatures, possiblePageFeatures } from "./page-features.ts";
import { priceCandidates } from "./price/candidates.ts";
import { currencyOf } from "./price/currency.ts";
import { regularPriceOf } from "./price/regular-price.ts";
import { productLayoutOf } from "./shown/layout.ts";
import { skuCandidates } from "./sku.ts";

/** Below these probabilities there is no record, no price and no SKU. */
const MIN_PROBABILITIES = { page: 0.5, price: 0.3, sku: 0.3 };

type FoundFields = { [Field in keyof ProductFields]: Found<NonNullable<ProductFields[Field]>> | undefined };

function fieldsOf(page: Page, model: ProductModel): FoundFields {
  const price = likeliest(priceCandidates(page), model.price, MIN_PROBABILITIES.price);
  const sku = likeliest(skuCandidates(page), model.sku, MIN_PROBABILITIES.sku);
  return {
    name: nameOf(page),
    price,
    regular_price: price && regularPriceOf(page, price.value),
    currency: price && currencyOf(page, price.value),
    sku,
    gtin: gtinOf(page, sku?.value),
    mpn: mpnOf(page, sku?.value),
    brand: brandOf(page),
    availability: availabilityOf(page),
    images: imagesOf(page),
  };
}

/** Any page may have a number in its address or in an attribute, such as the id of a forum's post. */
function hasCode({ gtin, sku }: FoundFields, page: Page): boolean {
  if (gtin) return true;
  if (!sku || sku.origin === "url") return false;
  return sku.origin !== "page" || productLayoutOf(page).shown.text.includes(sku.value);
}

/** Undefined unless the page is that of one product. Cross-validation brings a `model` of its own. */
export function productOf(page: Page, model?: ProductModel): ProductRecord | undefined {
  if (!mayOfferProduct(page)) return undefined;
  const scorers = model ?? packagedProductModel();
  const isLikely = (features: Features) => scorers.page(features) >= MIN_PROBABILITIES.page;
  if (!possiblePageFeatures(page).some(isLikely) || !isLikely(pageFeatures(page))) return undefined;
  const choices = fieldsOf(page, scorers);
  if (!choices.price && !hasCode(choices, page) && ownProducts(page).length === 0) return undefined;
  const fields = Object.entries(choices);
  const values = Object.fromEntries(fields.map(([field, choice]) => [field, choice?.value ?? null]));
  const provenance = Object.fromEntries(fields.map(([field, choice]) => [field, choice?.origin ?? null]));
  return { type: "product", ...values, provenance } as ProductRecord;
}
