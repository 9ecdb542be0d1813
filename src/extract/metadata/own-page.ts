// A page without its comments, teasers and consent banners. The title, the author and the date are read from this, so
// that none of those can give a value, or sway the choice of one.

import type { Element } from "domhandler";
import type { Page } from "../../html/page.ts";
import { descendants } from "../../html/tree.ts";
import { runningSums, sumBetween } from "../learned/view.ts";
import { PartOfPage } from "../part-of-page.ts";
import { layoutOf } from "../trafilatura/regions.ts";
import { foreignBlocks } from "./foreign/foreign-blocks.ts";

/** The elements that hold only foreign blocks, and all the elements inside those. */
function foreignElements(page: Page, isForeign: boolean[]): Set<Element> {
  const ownBlocksBefore = runningSums(isForeign.length, (at) => (isForeign[at] ? 0 : 1));
  const elements = new Set<Element>();
  for (const { element, start, end } of layoutOf(page).regions) {
    if (sumBetween(ownBlocksBefore, start, end) > 0 || elements.has(element)) continue;
    elements.add(element);
    for (const inner of descendants(element)) elements.add(inner);
  }
  return elements;
}

function readOwnPage(page: Page): Page {
  const isForeign = foreignBlocks(page);
  if (!isForeign.includes(true)) return page;
  return new PartOfPage(
    page,
    foreignElements(page, isForeign),
    page.blocks.filter((_, at) => !isForeign[at]),
  );
}

export const ownPage = (page: Page) => page.derive(readOwnPage);
