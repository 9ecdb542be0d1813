// How likely each place on a page is to hold its main list. Menus, footers, filters and dialogs repeat things too.
import type { Element } from "domhandler";
import type { Page } from "../../html/page.ts";
import { classesOf, parentElement } from "../../html/tree.ts";
import { isMarkedHidden } from "../../html/visibility.ts";
import { measuresOf } from "./measures.ts";

const WEIGHT = { main: 1, outsideMain: 0.5, aside: 0.35, hidden: 0.3, namedFurniture: 0.2, furniture: 0.08 };
const FURNITURE_TAG = /^(?:nav|header|footer|dialog)$/;
const FURNITURE_ROLE = /^(?:navigation|banner|contentinfo|menu|menubar|dialog|alertdialog|tablist)$/;
const FURNITURE_WORD =
  /\b(?:\w*nav|navbar|navigation|\w*menus?|footer|breadcrumbs?|pagination|pager|filters?|facets?|refinements?|cookies?|consent|onetrust|modal|drawer|dropdown|social|share|toc)\b/;
const ASIDE_WORD =
  /\b(?:sidebar|related|recommend\w*|upsell|recently|popular|trending|faqs?|accordion|testimonials?|comparison|compare|comments)\b/;
/** An element with more of the page's text than this is a wrapper, whatever its name: `has-sidebar`, `with-filters`. */
const MAX_FURNITURE_SHARE = 0.6;
const NAMING_ATTRIBUTE = /^itemprop$|^data-(?:test|qa|cy|ui$|name-id|selenium|automation|component|hook|field)/;
const MAX_NAME_CHARS = 300;

/** `ProductGrid_item` gives `product grid item`. */
export function wordsOfName(name: string): string {
  return name
    .slice(0, MAX_NAME_CHARS)
    .replace(/([a-z])([A-Z])/g, "$1 $2")
    .replace(/[^\p{L}\p{N}\p{M}]+/gu, " ")
    .trim()
    .toLowerCase();
}

/** What the site calls an element: its classes, and the names that it gives it for tests or analytics. */
export function marksOf(element: Element): string[] {
  const named = Object.entries(element.attribs).filter(
    ([key, value]) => NAMING_ATTRIBUTE.test(key) && /^[a-z][\w-]{2,60}$/i.test(value),
  );
  return [...classesOf(element), ...named.map(([, value]) => value)];
}

const isMain = ({ name, attribs }: Element) => name === "main" || attribs.role === "main";

function weightByName(element: Element): number {
  const { id = "", class: classes = "" } = element.attribs;
  // A post's classes name its tags and categories, and utility classes name states, which may be any word.
  const names = `${id} ${classes}`.replace(/(?<!\S)(?:(?:tag|category|has|with|no)-\S*|\S*[:[]\S*)/g, "");
  const words = wordsOfName(names);
  if (FURNITURE_WORD.test(words)) return WEIGHT.namedFurniture;
  return ASIDE_WORD.test(words) || element.name === "aside" ? WEIGHT.aside : WEIGHT.main;
}

function ownWeight(element: Element, isWrapper: boolean): number {
  if (FURNITURE_TAG.test(element.name) || FURNITURE_ROLE.test(element.attribs.role ?? "")) return WEIGHT.furniture;
  if (isWrapper) return WEIGHT.main;
  return Math.min(weightByName(element), isMarkedHidden(element) ? WEIGHT.hidden : WEIGHT.main);
}

function weighPlaces(page: Page): (element: Element) => number {
  const measureOf = measuresOf(page);
  const [body] = page.named("body");
  const main = page.elements.find((element) => isMain(element) && measureOf(element).chars > 0);
  const pageChars = body ? measureOf(main ?? body).chars : 0;
  const weights = new Map<Element | undefined, number>([[undefined, main ? WEIGHT.outsideMain : WEIGHT.main]]);
  for (const element of page.elements) {
    const inherited = weights.get(parentElement(element)) ?? WEIGHT.main;
    const isWrapper = measureOf(element).chars > pageChars * MAX_FURNITURE_SHARE;
    weights.set(element, isMain(element) ? WEIGHT.main : Math.min(inherited, ownWeight(element, isWrapper)));
  }
  return (element) => weights.get(element) ?? WEIGHT.main;
}

/** From near 0 in a menu to 1 in the page's main part. */
export const placeWeightsOf = (page: Page) => page.derive(weighPlaces);
export const isFurnitureWeight = (weight: number) => weight <= WEIGHT.namedFurniture;
