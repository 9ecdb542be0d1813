// The higher price that a page compares its price with.
import type { Page } from "../../../../html/page.ts";
import { type Found, found } from "../candidates.ts";
import { statedOffersAt } from "../declared/stated.ts";
import { shownPricesOf, standTogether } from "./shown-prices.ts";

export function regularPriceOf(page: Page, price: number): Found<number> | undefined {
  const shown = shownPricesOf(page);
  const current = shown.filter(({ value, isPlain }) => value === price && isPlain);
  const former = shown.find(
    (other) =>
      other.isFormer && !other.isOtherSum && other.value > price && current.some((own) => standTogether(own, other)),
  );
  const stated = statedOffersAt(page, price).find(({ regularPrice = 0 }) => regularPrice > price);
  return found(former?.value, "page") ?? (stated && found(stated.regularPrice, stated.origin));
}
