// Finds the prices that belong to the entries of a list: other products, other sellers, plans or dishes.
import { appendTo } from "../../../../core/lists.ts";
import { kindOf, type ProductLayout } from "../shown/layout.ts";
import { type Box, boxAt, boxesAround, sizeOf } from "../shown/shown-text.ts";
import type { Amount } from "./amounts.ts";

const MIN_ENTRIES = 3;
const MAX_ENTRY_CHARS = 1000;
/** An entry names what it prices. */
const MIN_NAME_CHARS = 4;

interface PricedEntry<Price> {
  entry: Box;
  price: Price;
}

/** The groups of siblings that are of one kind, and enough to be a list. */
function listsAmong<Price extends Amount>(siblings: PricedEntry<Price>[]): PricedEntry<Price>[][] {
  const byKind = new Map<string, PricedEntry<Price>[]>();
  for (const sibling of siblings) appendTo(byKind, kindOf(sibling.entry), sibling);
  return [...byKind.values()].filter((alike) => {
    // One price may be shown several times, as for narrow and for wide screens.
    const pricesDiffer = new Set(alike.map(({ price }) => price.value)).size > 1;
    return pricesDiffer && new Set(alike.map(({ entry }) => entry)).size >= MIN_ENTRIES;
  });
}

/** Those of `prices` that stand in one of several sibling boxes of one kind, each with a name and a price. */
export function listedAmong<Price extends Amount>(layout: ProductLayout, prices: Price[]): Set<Price> {
  const byParent = new Map<Box | undefined, PricedEntry<Price>[]>();
  const mayBeEntry = (box: Box) => sizeOf(box) <= MAX_ENTRY_CHARS && !layout.aroundHeadline.has(box);
  for (const price of prices) {
    for (const entry of boxesAround(boxAt(layout.shown, price.end - 1), mayBeEntry)) {
      const hasName = sizeOf(entry) - (price.end - price.start) > MIN_NAME_CHARS;
      if (hasName) appendTo(byParent, entry.parent, { entry, price });
    }
  }
  const entries = [...byParent.values()].flatMap(listsAmong).flat();
  return new Set(entries.map(({ price }) => price));
}
