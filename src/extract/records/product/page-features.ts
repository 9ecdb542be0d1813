// What tells the page of one product from a listing, a review, or an article that mentions prices.
import type { Page } from "../../../html/page.ts";
import { declaresArticle } from "../../metadata/markup/meta-tags.ts";
import { pathOf } from "../../metadata/site.ts";
import { inSmallLetters } from "../../words.ts";
import { FAR } from "./candidates.ts";
import { embeddedProducts } from "./declared/embedded.ts";
import { declaredProducts, hasProductType, ownProducts } from "./declared/products.ts";
import { statedProducts } from "./declared/stated.ts";
import { hasProductAddress } from "./gate.ts";
import type { Features } from "./model.ts";
import { phrasePattern } from "./phrases.ts";
import { shownPricesOf } from "./price/shown-prices.ts";
import { labelledValuesOf, ownLabelledValues } from "./shown/labelled-values.ts";
import { distanceOf, isOwn, ownBuyControlOf, placementOf, productLayoutOf } from "./shown/layout.ts";
import { sizeOf, textOf } from "./shown/shown-text.ts";

const OTHER_PATH =
  /\/(?:collections?|categor\w+|c|blogs?|news|reviews?|articles?|search|tags?|forums?|threads?|pricing|services?)(?:\/|$)/i;
const LISTING_WORDS =
  phrasePattern(`sort(?: by)?, filters?, \\d+ (?:products|items|results|artikel|produkte|produits|productos), sortier~, trier, filtrer,
  ordenar, filtrar, ordina, sorteer~, sortuj, сортиров~, фильтр~, 並び替え, 排序`);
const QUANTITY_NAME = /qty|quantity|menge|anzahl|cantidad/i;
/** How much of the text after the headline is the page's opening. */
const OPENING_CHARS = 1500;
const MIN_LISTED_PRODUCTS = 4;
/** How like the title the name of a product is that the page is plainly about. */
const MIN_SUBJECT_LIKENESS = 0.7;

function markupFeatures(page: Page): Features {
  const schemas = declaredProducts(page).filter(({ origin }) => origin !== "meta");
  const offered = ownProducts(page).filter(({ offers }) => offers[0]?.price !== undefined);
  return {
    declaredLikeness: Math.max(-1, ...schemas.map(({ likeness }) => likeness)),
    offeredLikeness: Math.max(-1, ...offered.map(({ likeness }) => likeness)),
    offersItsSubject: offered.some(({ likeness }) => likeness >= MIN_SUBJECT_LIKENESS),
    offersOneProduct: offered.some(({ rivals }) => rivals === 0),
    declaredRivals: Math.max(0, ...schemas.map(({ rivals }) => rivals)),
    hasProductType: hasProductType(page),
    hasEmbeddedOffer: false,
    declaresArticle: declaresArticle(page),
    address:
      Number(hasProductAddress(page)) ||
      -Number(OTHER_PATH.test(pathOf(page)) || (page.url !== null && pathOf(page) === "/")),
  };
}

/** A product's page may list its variants' prices too, but then it shows a code of its own, or states an offer. */
function isMereList(page: Page): boolean {
  const prices = shownPricesOf(page).filter(({ isPlain }) => isPlain);
  const hasOwnPrice = prices.some(
    (price) => !price.isListed && price.isCalledPrice && distanceOf(price) <= OPENING_CHARS,
  );
  return Boolean(prices[0]?.isListed) && !hasOwnPrice && new Set(ownLabelledValues(page, "sku")).size !== 1;
}

function priceFeatures(page: Page): Features {
  const prices = shownPricesOf(page);
  const [nearest] = prices.filter(({ isPlain }) => isPlain);
  const central = prices.filter(({ isAside, isOtherSum, isFormer }) => !isAside && !isOtherSum && !isFormer);
  const together = central.filter(({ sharedChars }) => sharedChars <= (nearest?.sharedChars ?? FAR));
  const tiled = prices.filter(({ isInTile, isAside }) => isInTile && !isAside);
  const priceDistance = nearest ? distanceOf(nearest) : FAR;
  const tileDistance = Math.min(FAR, ...tiled.map(distanceOf));
  const pricesWithHeadline = new Set(together.map(({ value }) => value)).size;
  return {
    priceDistance,
    priceSharedChars: nearest?.sharedChars ?? FAR,
    isCalledPrice: Boolean(nearest?.isCalledPrice),
    pricesWithHeadline,
    tiledPrices: tiled.length,
    tileDistance,
    opensWithList: Boolean(nearest?.isListed),
    isMereList: isMereList(page),
    opensWithTiles: tiled.length >= MIN_LISTED_PRODUCTS && tileDistance < priceDistance,
    hasCrowdOfPrices: pricesWithHeadline >= 3 * MIN_LISTED_PRODUCTS,
  };
}

function shownFeatures(page: Page): Features {
  const layout = productLayoutOf(page);
  const { shown, headline, buyControls } = layout;
  const control = ownBuyControlOf(page);
  const placement = control && placementOf(layout, control);
  const opening = shown.text.slice(headline?.end ?? 0, (headline?.end ?? 0) + OPENING_CHARS);
  const labels = labelledValuesOf(page).filter((label) => label.kind !== "code" && isOwn(label));
  return {
    controlDistance: placement ? distanceOf(placement) : FAR,
    hasOwnControl: placement !== undefined && !placement.isInTile,
    buyControls: buyControls.filter((box) => !placementOf(layout, box).isAside).length,
    hasQuantity: ["input", "select"].some((tag) =>
      page.named(tag).some(({ attribs }) => QUANTITY_NAME.test(`${attribs.name} ${attribs.id}`)),
    ),
    labelKinds: new Set(labels.map(({ kind }) => kind)).size,
    hasListingWords: LISTING_WORDS.test(inSmallLetters(opening)),
    headlineChars: headline ? sizeOf(headline) : 0,
    headlineIsPlural: headline !== undefined && /[^s]s$/.test(textOf(shown, headline)),
  };
}

/** The features of the page as if it stated no offer, and had no product in its scripts. */
const readWithoutScripts = (page: Page): Features => ({
  ...markupFeatures(page),
  ...priceFeatures(page),
  ...shownFeatures(page),
});

function featuresGiven(
  page: Page,
  { isEmbedded, statesOffer }: { isEmbedded: boolean; statesOffer: boolean },
): Features {
  const features = page.derive(readWithoutScripts);
  return {
    ...features,
    // A product in a script counts only if its name is that of the page's subject.
    offersItsSubject: Boolean(features.offersItsSubject) || isEmbedded,
    hasEmbeddedOffer: isEmbedded,
    isMereList: Boolean(features.isMereList) && !statesOffer,
  };
}

export function pageFeatures(page: Page): Features {
  return featuresGiven(page, {
    isEmbedded: embeddedProducts(page).length > 0,
    statesOffer: statedProducts(page).some(({ offers }) => offers[0]?.price !== undefined),
  });
}

/** Every set of features that the page may have, whatever its scripts hold. Reading those can take longer than all the rest. */
export function possiblePageFeatures(page: Page): Features[] {
  return [false, true].flatMap((isEmbedded) =>
    [false, true].map((statesOffer) => featuresGiven(page, { isEmbedded, statesOffer })),
  );
}
