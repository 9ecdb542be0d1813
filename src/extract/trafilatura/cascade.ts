import type { Block } from "../../html/block.ts";
import type { Page } from "../../html/page.ts";
import { justextBlocks } from "../classic/justext.ts";
import { readabilityBlocks } from "../classic/readability.ts";
import { embeddedBlocks } from "../embedded.ts";
import { type Extractor, NO_CONTENT, textLength } from "../extractor.ts";
import { allButNavigation } from "../navigation.ts";
import { essence } from "../words.ts";
import { densestBlocks } from "./density.ts";
import { layoutOf, proseChars } from "./regions.ts";

/** Under this much running text, a result is thin enough for a second opinion. */
const THIN_PROSE_CHARS = 250;
/** A fallback must find this many times the running text to be believed. */
const FALLBACK_FACTOR = 2;

const proseOf = (blocks: readonly Block[]) => blocks.reduce((sum, block) => sum + proseChars(block), 0);

/** Readability keeps menus that have no plain name. What this page's markup calls an aside is left out of its result. */
function prunedReadability(page: Page): Block[] {
  const { ofBlock } = layoutOf(page);
  const isMenu = (block: Block, at: number) =>
    ofBlock[at]?.pruned === "aside" && (proseChars(block) === 0 || block.kind === "row");
  const menus = new Set(page.blocks.filter(isMenu).map(({ text }) => essence(text)));
  return readabilityBlocks(page).filter(({ text }) => !menus.has(essence(text)));
}

export const trafilatura: Extractor = (page, { EXTRACTION_FOCUS, TRAFILATURA_FAST }) => {
  if (EXTRACTION_FOCUS === "all") return allButNavigation(page);
  let blocks: readonly Block[] = densestBlocks(page, EXTRACTION_FOCUS);
  const pageProse = layoutOf(page).regions[0]?.prose ?? 0;
  for (const fallback of [embeddedBlocks, ...(TRAFILATURA_FAST ? [] : [prunedReadability, justextBlocks])]) {
    const prose = proseOf(blocks);
    if (prose >= THIN_PROSE_CHARS) break;
    // The costly fallbacks cannot find more text than the page has.
    if (fallback !== embeddedBlocks && pageProse <= prose * FALLBACK_FACTOR) break;
    const other = fallback(page);
    if (proseOf(other) > Math.max(prose * FALLBACK_FACTOR, THIN_PROSE_CHARS)) blocks = other;
  }
  return textLength(blocks) > 0 ? { blocks } : NO_CONTENT;
};
