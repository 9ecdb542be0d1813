// Sites that scroll endlessly put whole further stories below a page's own, in the same markup.
import type { Element } from "domhandler";
import { type Block, linkShare } from "../../html/block.ts";
import type { Page } from "../../html/page.ts";
import { closest } from "../../html/tree.ts";
import { textLength } from "../extractor.ts";
import { headlineOf } from "../metadata/headline.ts";
import { layoutOf, proseChars, type Region } from "../trafilatura/regions.ts";
import { essence } from "../words.ts";
import { BYLINE, firstHref, isDateLine } from "./traits.ts";

/** A page with less text of its own than this is an index, and the stories on it are its content. */
const MIN_STORY_PROSE_CHARS = 200;
const MIN_OTHER_BODY_CHARS = 100;
const MIN_HEADING_LINK_SHARE = 0.8;
const BYLINE_WITHIN_BLOCKS = 4;
const ADDRESS_ATTRIBUTES = ["data-url", "data-href", "data-permalink", "data-canonical", "data-link"];

const headingElementOf = (block: Block) => closest(block.element, ({ name }) => /^h[1-6]$/.test(name));
const storyElementOf = (block: Block) => closest(block.element, ({ name }) => name === "article");
const classesOf = (element: Element | undefined) => element?.attribs.class?.split(/\s+/).filter(Boolean) ?? [];

/** Further stories keep the headline's tag, or are set a level lower with the same classes. */
function looksLikeHeadline(block: Block, headline: Block): boolean {
  if (block.kind !== "heading" || headline.kind !== "heading") return false;
  if (block.level === 1 && headline.level === 1) return true;
  const [firstClass] = classesOf(headingElementOf(headline));
  return firstClass !== undefined && classesOf(headingElementOf(block)).includes(firstClass);
}

/** A manual's sections can have headings like its headline too, but they have no address and no byline of their own. */
function opensStory(page: Page, at: number, story: Region, headline: Block): boolean {
  const heading = page.blocks[at] as Block;
  const linksAway = linkShare(heading) > MIN_HEADING_LINK_SHARE && firstHref(heading)?.includes("#") === false;
  const article = storyElementOf(heading);
  const isOwnArticle = article !== undefined && !closest(headline.element, (outer) => outer === article);
  const hasAddress = ADDRESS_ATTRIBUTES.some((name) => story.element.attribs[name] !== undefined);
  const hasByline = page.blocks
    .slice(at + 1, at + 1 + BYLINE_WITHIN_BLOCKS)
    .some((block) => proseChars(block) === 0 && (BYLINE.test(block.text) || isDateLine(block)));
  return linksAway || isOwnArticle || hasAddress || (hasByline && isBoxedLikeHeadline(story, headline));
}

/** Whether the story's box is marked up as one of the elements around the headline is, and is no plain section. */
function isBoxedLikeHeadline({ element }: Region, headline: Block): boolean {
  const [boxClass] = classesOf(element);
  const isSection = boxClass === undefined || /sect|chapter/i.test(boxClass);
  return !isSection && closest(headline.element, (outer) => classesOf(outer).includes(boxClass)) !== undefined;
}

/** The widest region around this one that lies between two blocks. */
function widestBetween(region: Region, after: number, before: number): Region {
  let widest = region;
  while (widest.parent && widest.parent.start > after && widest.parent.end <= before) widest = widest.parent;
  return widest;
}

/** The tag and first class of the box around a block, which are the same in the bodies of all of a site's stories. */
function markupOf({ element }: Block): string {
  const holder = closest(element, ({ name }) => name === "div" || name === "section" || name === "article");
  return `${holder?.name} ${classesOf(holder)[0]}`;
}

/** What has been read of the page's own story, from its headline down. */
class OwnStory {
  readonly headline: Block;
  readonly headlineAt: number;
  /** The index of its latest block of prose. */
  lastAt: number;
  /** The index at which its body was first long enough to be one. */
  bodyAt: number;
  readonly #proseByMarkup = new Map<string, number>();

  constructor({ blocks }: Page, headline: Block) {
    this.headline = headline;
    this.headlineAt = blocks.indexOf(headline);
    this.lastAt = this.headlineAt;
    this.bodyAt = blocks.length;
  }

  addProse(block: Block, at: number): void {
    const markup = markupOf(block);
    const chars = (this.#proseByMarkup.get(markup) ?? 0) + proseChars(block);
    this.#proseByMarkup.set(markup, chars);
    if (chars >= MIN_STORY_PROSE_CHARS) this.bodyAt = Math.min(this.bodyAt, at);
    this.lastAt = at;
  }

  isMarkedUpLikeBody(block: Block): boolean {
    return proseChars(block) > 0 && (this.#proseByMarkup.get(markupOf(block)) ?? 0) >= MIN_STORY_PROSE_CHARS;
  }
}

/** The region of the further story that the heading at this index opens, if it opens one. */
function storyOpenedAt(page: Page, at: number, own: OwnStory): Region | undefined {
  const { ofBlock } = layoutOf(page);
  const story = widestBetween(ofBlock[at] as Region, own.lastAt, page.blocks.length);
  // The page's own story has a box of its own, which ends before the next one. A text with sections has none.
  const ownBox = widestBetween(ofBlock[own.headlineAt] as Region, -1, at);
  if (ownBox.end <= own.bodyAt || !opensStory(page, at, story, own.headline)) return undefined;
  const body = page.blocks.slice(story.start, story.end).filter((block) => own.isMarkedUpLikeBody(block));
  return textLength(body) >= MIN_OTHER_BODY_CHARS ? story : undefined;
}

function storiesBelow(page: Page, headline: Block): Region[] {
  const { ofBlock } = layoutOf(page);
  const own = new OwnStory(page, headline);
  const stories: Region[] = [];
  for (let at = own.headlineAt + 1; at < page.blocks.length; at++) {
    const block = page.blocks[at] as Block;
    // Each of a thread's posts may repeat its title.
    if (looksLikeHeadline(block, headline) && !block.text.includes(headline.text)) {
      const story = storyOpenedAt(page, at, own);
      if (!story) continue;
      stories.push(story);
      at = story.end - 1;
    } else if (!ofBlock[at]?.pruned && proseChars(block) > 0) {
      own.addProse(block, at);
    }
  }
  return stories;
}

/** The blocks of the stories that follow the page's own. */
export function otherStories(page: Page): Set<Block> {
  const { heading, title } = headlineOf(page);
  if (!heading || essence(heading.text) !== essence(title)) return new Set();
  return new Set(storiesBelow(page, heading).flatMap(({ start, end }) => page.blocks.slice(start, end)));
}
