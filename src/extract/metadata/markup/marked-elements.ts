// The few elements whose attributes tell something to programs. One pass over the page finds them for all their readers.
import type { Element } from "domhandler";
import type { Page } from "../../../html/page.ts";
import { PartOfPage } from "../../part-of-page.ts";

const isMarked = ({ attribs }: Element) =>
  (attribs.itemscope ?? attribs.itemtype ?? attribs.itemprop ?? attribs.typeof ?? attribs["data-preloaded"]) !==
  undefined;

const readMarkedElements = (page: Page) => page.elements.filter(isMarked);

/** In the page's order. */
export function markedElements(page: Page): readonly Element[] {
  return page instanceof PartOfPage ? page.among(markedElements(page.whole)) : page.derive(readMarkedElements);
}
