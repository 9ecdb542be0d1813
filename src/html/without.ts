import { render } from "dom-serializer";
import { DomUtils } from "htmlparser2";
import type { CssSelector } from "./css.ts";
import { Page } from "./page.ts";
import { parseHtml } from "./parse.ts";

const cleaned = new WeakMap<Page, Page>();

/** The page without the elements that match. It is a page of its own, so that its HTML agrees with its tree. */
export function without(page: Page, selectors: readonly CssSelector[]): Page {
  if (selectors.length === 0) return page;
  let result = cleaned.get(page);
  if (result) return result;
  result = page;
  if (selectors.some((selector) => selector.select(page.document, 1).length > 0)) {
    const document = parseHtml(page.html);
    for (const match of selectors.flatMap((selector) => selector.select(document)))
      if (typeof match !== "string") DomUtils.removeElement(match);
    result = new Page(render(document, { encodeEntities: "utf8", emptyAttrs: true }), page.url);
  }
  // Cleaning twice would take a second `:first-child`.
  cleaned.set(page, result).set(result, result);
  return result;
}
