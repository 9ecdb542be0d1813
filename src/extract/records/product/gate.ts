// A quick look that spares most pages the reading of their prices.
import type { Element } from "domhandler";
import type { Page } from "../../../html/page.ts";
import { declaresArticle } from "../../metadata/markup/meta-tags.ts";
import { thingsOf } from "../../metadata/markup/things.ts";
import { pathOf } from "../../metadata/site.ts";
import { declaredProducts } from "./declared/products.ts";
import { isBuyControl } from "./shown/buy-controls.ts";

const PRODUCT_PATH =
  /\/(?:products?|produkte?|produits?|produc?tos?|prodott[oi]|p|pd|pdp|dp|ip|item|itm|goods|tovar)\/[^/]|product[-_]?detail/i;
const STORY_TYPE = /Article$|Posting$/;
const CART_PATH = /\/(?:cart|basket|checkout|warenkorb|panier)\/?$/i;
const PRICE_CLASS = /[pP]rice/;

/** Blogs put their posts under `/p/` too. */
export const hasProductAddress = (page: Page) => PRODUCT_PATH.test(pathOf(page)) && !declaresArticle(page);

/** A shop's page may declare its customers' reviews, but then it does not call itself an article. */
function declaresStory(page: Page): boolean {
  return thingsOf(page, STORY_TYPE).length > 0 || (declaresArticle(page) && thingsOf(page, /^Review$/).length > 0);
}

const isCalledPrice = ({ attribs: { class: classes, id } }: Element) =>
  (classes !== undefined && PRICE_CLASS.test(classes)) || (id !== undefined && PRICE_CLASS.test(id));

const hasBuyControl = (page: Page, ...tags: string[]) => tags.some((tag) => page.named(tag).some(isBuyControl));

export function mayOfferProduct(page: Page): boolean {
  if (CART_PATH.test(pathOf(page))) return false;
  const declaresProduct = declaredProducts(page).length > 0;
  // A review declares the product that it is about, and links to shops. It has no cart of its own.
  if (declaresStory(page)) return declaresProduct && hasBuyControl(page, "button", "input");
  if (declaresProduct || hasProductAddress(page) || hasBuyControl(page, "button", "input")) return true;
  return !declaresArticle(page) && (page.elements.some(isCalledPrice) || hasBuyControl(page, "a"));
}
