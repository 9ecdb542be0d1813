// Turns a labelled page into rows for the product model's three forests.
import type { LabelledPage } from "../../eval/corpus.ts";
import { PRODUCT_MATCHERS } from "../../eval/record-scores.ts";
import type { Candidate } from "../../extract/records/product/candidates.ts";
import { mayOfferProduct } from "../../extract/records/product/gate.ts";
import type { Features, ProductQuestion } from "../../extract/records/product/model.ts";
import { pageFeatures } from "../../extract/records/product/page-features.ts";
import { priceCandidates } from "../../extract/records/product/price/candidates.ts";
import { skuCandidates } from "../../extract/records/product/sku.ts";
import { Page } from "../../html/page.ts";

export interface ProductSample {
  question: ProductQuestion;
  features: Features;
  isRight: boolean;
}

const SCRIPT = /<script\b.*?<\/script>/gis;
const MARKUP_ATTRIBUTE = /\s(?:itemscope|itemtype|itemprop|typeof)\b/gi;
const PRODUCT_META_TAG = /<meta\b[^>]*["'](?:product:|og:(?:type|price|product))[^>]*>/gi;

/**
 * The page as a shop without markup would serve it. Most labelled pages have markup, and a model that saw only those
 * would learn little of what is visible.
 */
export function withoutMarkup({ html, url }: Page): Page {
  return new Page(
    html.replace(SCRIPT, "").replace(MARKUP_ATTRIBUTE, " data-unused").replace(PRODUCT_META_TAG, ""),
    url,
  );
}

export const isProductPage = ({ pageType, label }: LabelledPage) =>
  pageType === "product" || label.fields?.price !== undefined;

function fieldSamples(
  field: "price" | "sku",
  candidates: Candidate<string | number>[],
  { label }: LabelledPage,
): ProductSample[] {
  if (label.fields?.[field] === undefined) return [];
  const answers = [label.fields[field] ?? []].flat().map(String);
  const isRight = (value: string | number) => answers.some((answer) => PRODUCT_MATCHERS[field](String(value), answer));
  return candidates.map(({ value, features }) => ({ question: field, features, isRight: isRight(value) }));
}

/** A page that the gate turns away never meets the model, and gives no rows. */
export function productSamplesOf(page: Page, labelled: LabelledPage): ProductSample[] {
  if (!mayOfferProduct(page)) return [];
  const isProduct = isProductPage(labelled);
  const ofPage: ProductSample = { question: "page", features: pageFeatures(page), isRight: isProduct };
  if (!isProduct) return [ofPage];
  return [
    ofPage,
    ...fieldSamples("price", priceCandidates(page), labelled),
    ...fieldSamples("sku", skuCandidates(page), labelled),
  ];
}
