import { type Block, inlinesOf, linkShare } from "../html/block.ts";
import type { Page } from "../html/page.ts";
import { densestBlocks } from "./trafilatura/density.ts";
import { layoutOf, proseChars, weightedLength } from "./trafilatura/regions.ts";

/** A teaser is a linked headline and at most this much text. */
const MAX_TEASER_CHARS = 600;
const MIN_TEASERS = 3;
const TEASER_SHARE = 0.7;
/** Unmarked menus can outweigh a real article, so a page with this much connected text is never a listing by its links. */
const ARTICLE_PROSE_CHARS = 500;

const leavesPage = (block: Block) =>
  inlinesOf(block).some((inline) => inline.kind === "text" && /^[^#]/.test(inline.marks.href ?? ""));

function isMostlyTeasers(blocks: Block[]): boolean {
  const sections = [{ isTeaser: false, chars: 0 }];
  for (const block of blocks) {
    if (block.kind === "heading") sections.push({ isTeaser: linkShare(block) > 0.8 && leavesPage(block), chars: 0 });
    (sections.at(-1) ?? { chars: 0 }).chars += weightedLength(block);
  }
  const teasers = sections.filter(({ isTeaser, chars }) => isTeaser && chars <= MAX_TEASER_CHARS);
  const sum = (some: typeof sections) => some.reduce((total, { chars }) => total + chars, 0);
  return teasers.length >= MIN_TEASERS && sum(teasers) > sum(sections) * TEASER_SHARE;
}

/** Whether the page, without its menus and sidebars, is mainly a list of links or of teasers. */
export function isListing(page: Page): boolean {
  const { ofBlock } = layoutOf(page);
  const blocks = page.blocks.filter((block, index) => block.text !== "" && !ofBlock[index]?.pruned);
  if (isMostlyTeasers(blocks)) return true;
  const linkChars = blocks.reduce((sum, block) => sum + block.text.length * linkShare(block), 0);
  const chars = blocks.reduce((sum, block) => sum + block.text.length, 0);
  if (linkChars <= chars / 2) return false;
  return densestBlocks(page, "balanced").reduce((sum, block) => sum + proseChars(block), 0) < ARTICLE_PROSE_CHARS;
}
