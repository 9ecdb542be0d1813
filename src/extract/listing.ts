import { type Block, inlinesOf, linkShare } from "../html/block.ts";
import type { Page } from "../html/page.ts";
import { closest } from "../html/tree.ts";
import { textLength } from "./extractor.ts";
import { headlineOf } from "./metadata/headline.ts";
import { hasType, linkedNodes } from "./metadata/markup/json-ld.ts";
import { densestBlocks } from "./trafilatura/density.ts";
import { layoutOf, proseChars, weightedLength } from "./trafilatura/regions.ts";

/** A teaser is a linked headline and at most this much text. */
const MAX_TEASER_CHARS = 600;
const MIN_TEASERS = 3;
const TEASER_SHARE = 0.7;
const CONTENTS_SHARE = 0.7;
/** Unmarked menus can outweigh a real article, so a page with this much connected text is never a listing by its links. */
const ARTICLE_PROSE_CHARS = 500;

/** A listing's introduction is shorter than this. Text of this length under the headline is worth storing, whatever follows. */
const OPENING_CHARS = 400;
const MIN_SENTENCE_CHARS = 40;
const MIN_LINKS_OF_LIST = 3;
/** Schema.org's types for a page that is about one thing, although most of its text may be links to others. */
const SINGLE_THING = /^(?:Product|ProductGroup|Recipe|DiscussionForumPosting|QAPage)$/;
const COLLECTION = /^(?:CollectionPage|ItemList)$/;

/** A block with more of its text in links is a link, and a sentence has less than the second share. */
const LINK_BLOCK_SHARE = 0.8;
const MAX_SENTENCE_LINK_SHARE = 0.5;

const isLink = (block: Block) => linkShare(block) > LINK_BLOCK_SHARE;

const leavesPage = (block: Block) =>
  inlinesOf(block).some((inline) => inline.kind === "text" && /^[^#]/.test(inline.marks.href ?? ""));

/** Some generators write the page's own name before each fragment. */
function pointsWithin(block: Block, page: Page): boolean {
  const hrefs = inlinesOf(block).flatMap((inline) => (inline.kind === "text" && inline.marks.href) || []);
  return hrefs.every((href) => href.includes("#") && page.resolve(href)?.startsWith(`${page.url}#`));
}

/** A chapter's table of contents is what its page is for, unlike one in a sidebar or one for the page's own headings. */
function listsOwnPages(block: Block): boolean {
  const names = ({ name, attribs }: Block["element"]) => `${name} ${attribs.class ?? ""} ${attribs.id ?? ""}`;
  const isIn = (words: RegExp) =>
    closest(block.element, (outer) => outer.name !== "body" && words.test(names(outer))) !== undefined;
  return leavesPage(block) && isIn(/\btoc(?:tree)?\b/i) && !isIn(/^(?:nav|aside) |sidebar|menu/i);
}

function isMostlyTeasers(blocks: Block[]): boolean {
  let section = { isTeaser: false, chars: 0 };
  const sections = [section];
  // The replies in a thread also have linked headings, but all the same one.
  const titles = new Set<string>();
  for (const block of blocks) {
    if (block.kind === "heading") {
      section = { isTeaser: isLink(block) && leavesPage(block) && !titles.has(block.text), chars: 0 };
      sections.push(section);
      titles.add(block.text);
    }
    section.chars += weightedLength(block);
  }
  const teasers = sections.filter(({ isTeaser, chars }) => isTeaser && chars <= MAX_TEASER_CHARS);
  const sum = (some: typeof sections) => some.reduce((total, { chars }) => total + chars, 0);
  return teasers.length >= MIN_TEASERS && sum(teasers) > sum(sections) * TEASER_SHARE;
}

/** The sentences and code at the start of these blocks, up to the first teaser, table of contents or list of links. */
function openingChars(blocks: readonly Block[]): number {
  let chars = 0;
  let links = 0;
  for (const block of blocks) {
    if (isLink(block) && chars > 0) links++;
    if (links >= MIN_LINKS_OF_LIST || (isLink(block) && block.kind === "heading") || listsOwnPages(block)) break;
    const ownChars = weightedLength(block) * (1 - linkShare(block));
    const isSentence =
      block.kind !== "heading" && linkShare(block) < MAX_SENTENCE_LINK_SHARE && ownChars >= MIN_SENTENCE_CHARS;
    if (isSentence || block.kind === "code") chars += ownChars;
  }
  return chars;
}

function declaresSingleThing(page: Page): boolean {
  const count = (type: RegExp) => linkedNodes(page).filter((node) => hasType(node, type)).length;
  return count(SINGLE_THING) === 1 && count(COLLECTION) === 0;
}

/** Whether the page, without its menus and sidebars, is mainly a list of links or of teasers. */
export function isListing(page: Page): boolean {
  const { ofBlock } = layoutOf(page);
  const { heading } = headlineOf(page);
  const headline = page.blocks.indexOf(heading as Block);
  const afterHeadline = page.blocks.filter(({ text }, at) => at > headline && text !== "" && !ofBlock[at]?.pruned);
  const mayBeFirstTeaser = heading !== undefined && isLink(heading) && leavesPage(heading);
  const opensWithText = !mayBeFirstTeaser && openingChars(afterHeadline) >= OPENING_CHARS;
  if (opensWithText || declaresSingleThing(page)) return false;
  const blocks = page.blocks.filter(
    (block, index) => block.text !== "" && (!ofBlock[index]?.pruned || (index > headline && listsOwnPages(block))),
  );
  if (isMostlyTeasers(blocks)) return true;
  const isTableOfContents = textLength(blocks.filter(listsOwnPages)) > textLength(blocks) * CONTENTS_SHARE;
  if (isTableOfContents) return true;
  // Links to the page's own sections do not make it a list of other pages.
  const outward = blocks.filter((block) => leavesPage(block) && !pointsWithin(block, page));
  const linkChars = outward.reduce((sum, block) => sum + block.text.length * linkShare(block), 0);
  if (linkChars <= textLength(blocks) / 2) return false;
  return densestBlocks(page, "balanced").reduce((sum, block) => sum + proseChars(block), 0) < ARTICLE_PROSE_CHARS;
}
