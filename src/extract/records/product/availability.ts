// Whether a product can be bought.
import type { Page } from "../../../html/page.ts";
import { inSmallLetters } from "../../words.ts";
import { type Found, found } from "./candidates.ts";
import type { DeclaredOffer } from "./declared/offers.ts";
import { statedProducts } from "./declared/stated.ts";
import { anyPhrase } from "./phrases.ts";
import { labelOf } from "./shown/buy-controls.ts";
import { isOwn, ownBuyControlOf, placementOf, productLayoutOf } from "./shown/layout.ts";
import { boxAt, sizeOf } from "./shown/shown-text.ts";

/** schema.org's ItemAvailability. Among variants that differ, the earliest here is the product's. */
const AVAILABILITIES =
  "InStock LimitedAvailability OnlineOnly InStoreOnly MadeToOrder PreOrder PreSale BackOrder Reserved OutOfStock SoldOut Discontinued".split(
    " ",
  );
/** Open Graph's words. */
const OTHER_SPELLINGS = new Map([
  ["oos", "OutOfStock"],
  ["available", "InStock"],
  ["availablefororder", "BackOrder"],
]);

const OUT_OF_STOCK =
  anyPhrase(`out of stock, sold out, (?:currently|temporarily) unavailable, no longer available, not in stock, ausverkauft,
  nicht (?:mehr )?(?:verfügbar|lieferbar|auf lager|vorrätig), rupture de stock, épuisé~, indisponible, agotado, sin stock, no disponible, esgotado,
  indisponível, esaurito, non disponibile, uitverkocht, niet (?:op voorraad|leverbaar), niedostępny, vyprodáno, není skladem, ni na zalogi,
  slut i lager, slutsåld, udsolgt, utsolgt, tükendi, stokta yok, нет в наличии, немає в наявності, 在庫切れ, 在庫なし, 売り切れ, 缺货, 售罄, 품절`);
const IN_STOCK =
  anyPhrase(`in stock, auf lager, (?:sofort )?lieferbar, vorrätig, en stock, em (?:stock|estoque), op voorraad, w magazynie, skladem, skladom,
  na sklade, na zalogi, i lager, på lager, varastossa, raktáron, în stoc, stokta, в наличии, в наявності, 在庫あり, 有货`);
const STOCK_WORDS = new RegExp(`(?<out>${OUT_OF_STOCK})|${IN_STOCK}`, "g");
/** How far from the headline words about stock are taken to be about the product. */
const MAX_STOCK_DISTANCE_CHARS = 2000;
/** A longer text only mentions stock, as in "tell me when it is back in stock". */
const MAX_STOCK_NOTE_CHARS = 35;

function availabilityIn({ availability = "" }: DeclaredOffer): string | undefined {
  const word = availability
    .replace(/^.*[/:]/, "")
    .replace(/[\s_-]/g, "")
    .toLowerCase();
  return AVAILABILITIES.find((name) => name.toLowerCase() === word) ?? OTHER_SPELLINGS.get(word);
}

function statedAvailability(page: Page): Found<string> | undefined {
  const stated = statedProducts(page).map(({ origin, offers }) => {
    const ofOffers = offers.map(availabilityIn);
    return found(
      AVAILABILITIES.find((name) => ofOffers.includes(name)),
      origin,
    );
  });
  return stated.find(Boolean);
}

/** What the first note about stock after the headline says. */
function notedAvailability(page: Page): string | undefined {
  const layout = productLayoutOf(page);
  const from = layout.headline?.end ?? 0;
  const text = inSmallLetters(layout.shown.text.slice(from, from + MAX_STOCK_DISTANCE_CHARS));
  for (const { index, groups } of text.matchAll(STOCK_WORDS)) {
    const box = boxAt(layout.shown, from + index);
    const placement = placementOf(layout, box);
    const isNote = sizeOf(box) <= MAX_STOCK_NOTE_CHARS && !/back $/.test(text.slice(0, index));
    if (isNote && isOwn(placement) && !placement.isHidden) return groups?.out ? "OutOfStock" : "InStock";
  }
  return undefined;
}

function shownAvailability(page: Page): string | undefined {
  const control = ownBuyControlOf(page);
  const noted = notedAvailability(page);
  if (!control || control.element.attribs.disabled !== undefined) return noted;
  const label = labelOf(control.element);
  if (new RegExp(OUT_OF_STOCK).test(label)) return "OutOfStock";
  if (/pre-?order/.test(label)) return "PreOrder";
  // Beside a button that works, "sold out" is said of one size, or is a badge that a style sheet hides.
  const isOtherProducts = placementOf(productLayoutOf(page), control).isInTile;
  return isOtherProducts ? (noted ?? "InStock") : "InStock";
}

export const availabilityOf = (page: Page) => statedAvailability(page) ?? found(shownAvailability(page), "page");
