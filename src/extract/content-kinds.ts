// The settings that say whether tables, captions and readers' comments count as content.
import type { Element } from "domhandler";
import { type Block, linkShare } from "../html/block.ts";
import type { Page } from "../html/page.ts";
import { closest } from "../html/tree.ts";
import type { Settings } from "../spider/settings.ts";
import { layoutOf, type Region } from "./trafilatura/regions.ts";

const CAPTION_CLASS = /caption|bildunterschrift|legende/i;
/** Some sites put a gallery's whole text in its captions, and a wrapper's name may mention one. */
const MAX_CAPTION_BLOCKS = 4;
const MIN_COMMENT_CHARS = 30;
/** A comment with more of its text in links is a byline or a row of buttons. */
const MAX_COMMENT_LINK_SHARE = 0.5;
const COMMENT_FURNITURE_CLASS = /(?:^|[\s_-])(?:meta|metadata|author|date|respond|form)(?:$|\s)/;

/** The caption of a table or a code listing belongs to the text. */
function isPictureCaption({ element: { name }, classes }: Region): boolean {
  classes.namesCaption ??= CAPTION_CLASS.test(classes.text) && !/table|code/i.test(classes.text);
  return classes.namesCaption ? name !== "caption" : name === "figcaption";
}

export function isCaption(region: Region | undefined): boolean {
  for (let outer = region; outer && outer.end - outer.start <= MAX_CAPTION_BLOCKS; outer = outer.parent)
    if (isPictureCaption(outer)) return true;
  return false;
}

const isCommentFurniture = ({ name, attribs }: Element) =>
  name === "form" || COMMENT_FURNITURE_CLASS.test(attribs.class ?? "");

function isComment(block: Block, region: Region | undefined): boolean {
  if (region?.pruned !== "comments") return false;
  const isProse = block.text.length >= MIN_COMMENT_CHARS && linkShare(block) <= MAX_COMMENT_LINK_SHARE;
  return isProse && !closest(block.element, isCommentFurniture);
}

/** For extractors that choose among the page's own blocks. The others can only lose their tables. */
export function withContentKinds(page: Page, chosen: readonly Block[], settings: Settings): readonly Block[] {
  const { INCLUDE_TABLES, INCLUDE_CAPTIONS, INCLUDE_COMMENTS } = settings;
  const blocks = INCLUDE_TABLES ? chosen : chosen.filter(({ kind }) => kind !== "row");
  const first = page.blocks.indexOf(blocks[0] as Block);
  const last = page.blocks.indexOf(blocks.at(-1) as Block);
  if (first < 0 || !(INCLUDE_CAPTIONS || INCLUDE_COMMENTS)) return blocks;
  const { ofBlock } = layoutOf(page);
  const kept = new Set(blocks);
  return page.blocks.filter((block, at) => {
    const isAmongText = (at > first && at < last) || kept.has(page.blocks[at - 1] as Block);
    if (INCLUDE_CAPTIONS && isAmongText && isCaption(ofBlock[at]) && ofBlock[at]?.pruned !== "aside") return true;
    return kept.has(block) || (INCLUDE_COMMENTS && at > first && isComment(block, ofBlock[at]));
  });
}
