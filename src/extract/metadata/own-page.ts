// A page without its comments, teasers and consent banners. The title, the author and the date are read from this, so
// that none of those can give a value, or sway the choice of one.

import type { Page } from "../../html/page.ts";
import { runningSums, sumBetween } from "../learned/view.ts";
import { PartOfPage } from "../part-of-page.ts";
import { layoutOf } from "../trafilatura/regions.ts";
import { foreignBlocks } from "./foreign/foreign-blocks.ts";

/** 1 at the number of each element that holds only foreign blocks, and of all the elements inside those. */
function foreignElements(page: Page, isForeign: boolean[]): Uint8Array {
  const ownBlocksBefore = runningSums(isForeign.length, (at) => (isForeign[at] ? 0 : 1));
  const isDropped = new Uint8Array(page.elements.length);
  for (const { element, start, end } of layoutOf(page).regions) {
    if (isDropped[element.number] === 0 && sumBetween(ownBlocksBefore, start, end) === 0)
      isDropped.fill(1, element.number, element.end);
  }
  return isDropped;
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
