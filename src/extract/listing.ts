import { type Block, inlinesOf, linkShare } from "../html/block.ts";
import type { Page } from "../html/page.ts";
import { closest } from "../html/tree.ts";
import { headlineOf } from "./metadata/headline.ts";
import { densestBlocks } from "./trafilatura/density.ts";
import { layoutOf, proseChars, weightedLength } from "./trafilatura/regions.ts";

/** A teaser is a linked headline and at most this much text. */
const MAX_TEASER_CHARS = 600;
const MIN_TEASERS = 3;
const TEASER_SHARE = 0.7;
const CONTENTS_SHARE = 0.7;
/** Unmarked menus can outweigh a real article, so a page with this much connected text is never a listing by its links. */
const ARTICLE_PROSE_CHARS = 500;

const leavesPage = (block: Block) =>
  inlinesOf(block).some((inline) => inline.kind === "text" && /^[^#]/.test(inline.marks.href ?? ""));

/** A chapter's table of contents is what its page is for, unlike one in a sidebar or one for the page's own headings. */
function listsOwnPages(block: Block): boolean {
  const names = ({ name, attribs }: Block["element"]) => `${name} ${attribs.class ?? ""} ${attribs.id ?? ""}`;
  const isIn = (words: RegExp) =>
    closest(block.element, (outer) => outer.name !== "body" && words.test(names(outer))) !== undefined;
  return leavesPage(block) && isIn(/\btoc(?:tree)?\b/i) && !isIn(/^(?:nav|aside) |sidebar|menu/i);
}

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
  const headline = page.blocks.indexOf(headlineOf(page).heading as Block);
  const blocks = page.blocks.filter(
    (block, index) => block.text !== "" && (!ofBlock[index]?.pruned || (index > headline && listsOwnPages(block))),
  );
  const charsOf = (some: Block[]) => some.reduce((sum, block) => sum + block.text.length, 0);
  if (isMostlyTeasers(blocks) || charsOf(blocks.filter(listsOwnPages)) > charsOf(blocks) * CONTENTS_SHARE) return true;
  const linkChars = blocks.reduce((sum, block) => sum + block.text.length * linkShare(block), 0);
  if (linkChars <= charsOf(blocks) / 2) return false;
  return densestBlocks(page, "balanced").reduce((sum, block) => sum + proseChars(block), 0) < ARTICLE_PROSE_CHARS;
}
