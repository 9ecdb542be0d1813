// The offers that a product declares with schema.org: one for each variant or seller.
import { numberIn } from "../../../../core/numbers.ts";
import { isOfType, type Thing, textAt, textsAt, thingsAt } from "../../../metadata/markup/thing.ts";
import { gtinIn } from "../gtin.ts";

export interface ProductCodes {
  sku?: string | undefined;
  gtin?: string | undefined;
  mpn?: string | undefined;
}

export interface DeclaredOffer extends ProductCodes {
  price?: number | undefined;
  regularPrice?: number | undefined;
  /** These two are as written. */
  currency?: string | undefined;
  availability?: string | undefined;
  url?: string | undefined;
  /** A variant's number in the shop's own system. */
  id?: string | undefined;
}

export const MAX_OFFERS = 200;
const GTIN_PROPERTIES = ["gtin", "gtin13", "gtin12", "gtin14", "gtin8", "isbn", "ean"];
const REGULAR_PRICE_TYPE = /ListPrice|Strikethrough|MSRP|SRP|RegularPrice/i;
const MAX_CODE_CHARS = 64;
/** What templates print for a missing value. */
const PLACEHOLDER = /^(?:n\/?a|null|none|undefined|false|0|-+|does not apply|not applicable)$|\{\{|\$\{/i;
const BARE_NUMBER = /^\s*\d+\.\d+\s*$/;

/** Undefined for zero, which shops declare when they have no price. */
export function declaredAmount(text: string | undefined): number | undefined {
  if (text === undefined) return undefined;
  // A program writes 12.500 for twelve and a half. With a currency beside it, the text was written for people.
  const amount = numberIn(text, { decimal: BARE_NUMBER.test(text) ? "." : undefined });
  return amount !== null && amount > 0 ? amount : undefined;
}

export function declaredCode(text: string | undefined): string | undefined {
  const code = text?.replace(/^(?:sku|mpn|isbn|upc|ean)\s*[:#]\s*/i, "");
  return code && code.length <= MAX_CODE_CHARS && !PLACEHOLDER.test(code) ? code : undefined;
}

export function codesOf(thing: Thing): ProductCodes {
  const barcodes = GTIN_PROPERTIES.flatMap((property) => textsAt(thing, property));
  return {
    sku: declaredCode(textAt(thing, "sku")),
    gtin: barcodes.map(gtinIn).find(Boolean),
    mpn: declaredCode(textAt(thing, "mpn")),
  };
}

const isRegularPrice = (specification: Thing) => REGULAR_PRICE_TYPE.test(textAt(specification, "priceType") ?? "");

/** A price for members, for each month or for each kilogram is not what everyone pays for the product. */
function isPlainPrice(specification: Thing): boolean {
  const conditions = ["validForMemberTier", "billingDuration", "referenceQuantity"];
  const isConditional = conditions.some((property) => specification.statements(property).length > 0);
  return !(isConditional || isRegularPrice(specification) || isOfType(specification, /Delivery|PaymentCharge/));
}

function offerOf(offer: Thing): DeclaredOffer {
  const specifications = thingsAt(offer, "priceSpecification");
  const plain = specifications.find(isPlainPrice);
  const regular = specifications.find(isRegularPrice);
  return {
    ...codesOf(offer),
    price: declaredAmount(textAt(offer, "price", "lowPrice") ?? (plain && textAt(plain, "price", "minPrice"))),
    regularPrice: declaredAmount(regular && textAt(regular, "price")),
    currency: textAt(offer, "priceCurrency", "currency") ?? (plain && textAt(plain, "priceCurrency")),
    availability: textAt(offer, "availability"),
    url: textAt(offer, "url"),
  };
}

function ownOffersOf(product: Thing): DeclaredOffer[] {
  const offers = ["offers", "Offers", "offerDetails"].flatMap((property) => thingsAt(product, property));
  // Some shops put the price on the product itself.
  if (offers.length === 0) return [offerOf(product)];
  return offers.slice(0, MAX_OFFERS).flatMap((offer) => {
    const whole = offerOf(offer);
    const parts = thingsAt(offer, "offers").slice(0, MAX_OFFERS).map(offerOf);
    if (!parts.some(({ price }) => price !== undefined)) return [whole];
    return parts.map((part) => ({ ...part, currency: part.currency ?? whole.currency }));
  });
}

/** The offers of a product that is one of several variants. Each has the variant's codes unless it has its own. */
function variantOffersOf(variant: Thing): DeclaredOffer[] {
  const { sku, gtin, mpn } = codesOf(variant);
  return ownOffersOf(variant)
    .slice(0, MAX_OFFERS)
    .map((offer) => ({
      ...offer,
      sku: offer.sku ?? sku,
      gtin: offer.gtin ?? gtin,
      mpn: offer.mpn ?? mpn,
      url: offer.url ?? textAt(variant, "url"),
    }));
}

/** The offers of a product and its variants. `twins` are declared beside it with the same name, as further variants. */
export function offersOf(product: Thing, twins: Thing[]): DeclaredOffer[] {
  const offers = twins.length > 0 ? variantOffersOf(product) : ownOffersOf(product);
  for (const variant of [...thingsAt(product, "hasVariant"), ...twins].slice(0, MAX_OFFERS)) {
    if (offers.length >= MAX_OFFERS) break;
    offers.push(...variantOffersOf(variant));
  }
  const priced = offers.filter(({ price }) => price !== undefined);
  return (priced.length > 0 ? priced : offers).slice(0, MAX_OFFERS);
}
