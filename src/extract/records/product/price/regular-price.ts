// The higher price that a page compares its price with.
import type { Page } from "../../../../html/page.ts";
import { type Found, found } from "../candidates.ts";
import { statedOffersAt } from "../declared/stated.ts";
import { shownTextOf } from "../shown/shown-text.ts";
import { type ShownPrice, shownPricesOf, standTogether } from "./shown-prices.ts";

const PERCENTAGE = /(?<![\d.,])\d\d?(?=\s?%)/g;
const PERCENTAGE_WITHIN_CHARS = 50;

/** A style sheet may strike a price out by a name that says nothing. A "15% off" that fits the two prices tells it too. */
function isReducedFrom(page: Page, higher: ShownPrice, price: number): boolean {
  const from = Math.max(0, higher.start - PERCENTAGE_WITHIN_CHARS);
  const around = shownTextOf(page).text.slice(from, higher.end + PERCENTAGE_WITHIN_CHARS);
  const reduction = 100 * (1 - price / higher.value);
  return around.match(PERCENTAGE)?.some((percentage) => Math.abs(Number(percentage) - reduction) < 1) ?? false;
}

export function regularPriceOf(page: Page, price: number): Found<number> | undefined {
  const shown = shownPricesOf(page);
  const current = shown.filter(({ value, isPlain }) => value === price && isPlain);
  const higher = shown.filter(
    (other) => other.value > price && !other.isOtherSum && current.some((own) => standTogether(own, other)),
  );
  const former = higher.find((other) => other.isFormer || isReducedFrom(page, other, price));
  const stated = statedOffersAt(page, price).find(({ regularPrice = 0 }) => regularPrice > price);
  return found(former?.value, "page") ?? (stated && found(stated.regularPrice, stated.origin));
}
