// Every amount that may be the product's price, with its features.
import type { Page } from "../../../../html/page.ts";
import { type Candidate, FAR, voteOf } from "../candidates.ts";
import { statedProducts } from "../declared/stated.ts";
import type { Features } from "../model.ts";
import { distanceOf, isOwn, ownBuyControlOf } from "../shown/layout.ts";
import { type ShownPrice, shownPricesOf } from "./shown-prices.ts";

const MAX_SHOWN_CANDIDATES = 30;
const NEAR_HEADLINE_CHARS = 800;

/** `sightings` are the places that show one value, the likeliest first. */
function shownFeatures(page: Page, sightings: ShownPrice[]): Features {
  const [best] = sightings;
  const plain = shownPricesOf(page).filter(({ isPlain }) => isPlain);
  const plainValues = [...new Set(plain.map(({ value }) => value))];
  const control = ownBuyControlOf(page);
  const gapToControl = ({ start }: ShownPrice) => (control ? Math.abs(start - control.start) : FAR);
  const controlGap = Math.min(FAR, ...sightings.map(gapToControl));
  const sharedChars = best?.sharedChars ?? FAR;
  const valuesThat = (test: (price: ShownPrice) => boolean) =>
    new Set(plain.filter(test).map(({ value }) => value)).size;
  return {
    timesShown: sightings.length,
    plainRank: best?.isPlain ? plainValues.indexOf(best.value) : FAR,
    distance: best ? distanceOf(best) : FAR,
    valuesInTighterBox: best ? valuesThat((other) => other.sharedChars < sharedChars) : FAR,
    controlGap,
    valuesNearerControl: best ? valuesThat((other) => gapToControl(other) < controlGap) : FAR,
    lineChars: best?.lineChars ?? FAR,
    isElsewhere: Boolean(best?.isAside || best?.isInTile || best?.isInLink),
    isListed: Boolean(best?.isListed),
    isHidden: Boolean(best?.isHidden),
    isOnlyFormer: Boolean(best?.isFormer),
    isEverFormer: sightings.some(({ isFormer, isAside, isInTile }) => isFormer && !isAside && !isInTile),
    isOtherSum: Boolean(best?.isOtherSum),
    isCalledPrice: Boolean(best?.isCalledPrice),
    isCalledCurrent: sightings.some(({ isPlain, isCalledCurrent }) => isPlain && isCalledCurrent),
    placeInPair: Number(best?.isHigherOfPair ?? 0) - Number(best?.isLowerOfPair ?? 0),
    hasSign: sightings.some(({ sign }) => sign !== undefined),
    nearestPlainDistance: plain[0] ? distanceOf(plain[0]) : FAR,
  };
}

function readCandidates(page: Page): Candidate<number>[] {
  const shown = shownPricesOf(page);
  const sources = statedProducts(page).map(({ origin, offers }) => ({
    origin,
    prices: offers.flatMap(({ price }) => price ?? []),
    regularPrices: offers.flatMap(({ regularPrice, price }) => (regularPrice === price ? [] : (regularPrice ?? []))),
  }));
  const markup = sources.filter(({ origin }) => origin !== "script");
  const scripts = sources.filter(({ origin }) => origin === "script");
  const shownValues = [...new Set(shown.map(({ value }) => value))].slice(0, MAX_SHOWN_CANDIDATES);
  const values = new Set([...sources.flatMap(({ prices }) => prices), ...shownValues]);
  // A buyer pays the tax, whatever markup says.
  for (const price of shown) if (price.isNet && isOwn(price)) values.delete(price.value);
  const isMarkupShown = markup.some(({ prices }) =>
    shown.some(({ value, isPlain }) => isPlain && prices.includes(value)),
  );
  const showsPrice = shown.some(
    (price) => price.isPlain && !price.isListed && price.isCalledPrice && distanceOf(price) <= NEAR_HEADLINE_CHARS,
  );
  return Array.from(values, (value) => {
    const votesOf = (voters: typeof sources) => voters.reduce((sum, { prices }) => sum + voteOf(prices, value), 0);
    const sightings = shown.filter((price) => price.value === value);
    const features = {
      markupVotes: Math.max(-1, Math.min(2, votesOf(markup))),
      scriptVotes: Math.sign(votesOf(scripts)),
      isStatedFirst: sources.find(({ prices }) => prices.length > 0)?.prices[0] === value,
      isStatedAsRegular: sources.some(({ regularPrices }) => regularPrices.includes(value)),
      isOverruledByMarkup: isMarkupShown && !markup.some(({ prices }) => prices.includes(value)),
      // Markup may have the price before tax, or in the shop's own currency where the page shows the visitor's.
      isContradicted: sightings.length === 0 && !isMarkupShown && showsPrice,
      ...shownFeatures(page, sightings),
    };
    return { value, origin: sources.find(({ prices }) => prices.includes(value))?.origin ?? "page", features };
  });
}

export const priceCandidates = (page: Page) => page.derive(readCandidates);
