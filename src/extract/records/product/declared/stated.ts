// All that a page states for programs about its own product: its markup, and then its scripts' data.
import type { Page } from "../../../../html/page.ts";
import { embeddedProducts } from "./embedded.ts";
import type { DeclaredOffer } from "./offers.ts";
import { type DeclaredProduct, ownProducts } from "./products.ts";

/** A shorter value in a query, such as a page number, may be a variant's id by chance. */
const MIN_VARIANT_ID_CHARS = 3;

/** Whether the page's address asks for this variant, as `?variant=123` does. */
function isAskedFor(page: Page, offer: DeclaredOffer): boolean {
  const asked = URL.parse(page.url ?? "")?.searchParams;
  if (!asked || asked.size === 0) return false;
  const own = [...(URL.parse(offer.url ?? "", page.url ?? undefined)?.searchParams ?? [])];
  const hasSameQuery =
    offer.url !== undefined && own.length > 0 && own.every(([name, value]) => asked.get(name) === value);
  const isNamed = (value: string) =>
    value.length >= MIN_VARIANT_ID_CHARS && (value === offer.sku || value === offer.id);
  return hasSameQuery || [...asked.values()].some(isNamed);
}

function readStated(page: Page): DeclaredProduct[] {
  return [...ownProducts(page), ...embeddedProducts(page)].map((product) => {
    const asked = product.offers.filter((offer) => isAskedFor(page, offer));
    const [variant] = asked;
    if (!variant || asked.length === product.offers.length) return product;
    return {
      ...product,
      sku: variant.sku ?? product.sku,
      gtin: variant.gtin,
      mpn: variant.mpn ?? product.mpn,
      offers: asked,
    };
  });
}

/** The most trusted first. Where the page's address asks for one variant, a product has only that one's offer. */
export const statedProducts = (page: Page) => page.derive(readStated);

export function statedOffersAt(page: Page, price: number) {
  return statedProducts(page).flatMap(({ origin, offers }) =>
    offers.filter((offer) => offer.price === price).map((offer) => ({ ...offer, origin })),
  );
}
