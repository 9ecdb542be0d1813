// The few elements whose attributes tell something to programs. One pass over the page finds them for all their readers.
import type { Element } from "domhandler";
import type { Page } from "../../../html/page.ts";
import { PartOfPage } from "../../part-of-page.ts";

const MARKS = new Set(["itemscope", "itemtype", "itemprop", "typeof", "data-preloaded"]);

/** An element has few attributes, so going through those is quicker than asking for each mark. */
function isMarked({ attribs }: Element): boolean {
  for (const name in attribs) if (MARKS.has(name)) return true;
  return false;
}

const readMarkedElements = (page: Page) => page.elements.filter(isMarked);

/** Those that have any of `MARKS`, in the page's order. */
export function markedElements(page: Page): readonly Element[] {
  return page instanceof PartOfPage ? page.among(markedElements(page.whole)) : page.derive(readMarkedElements);
}
