// The settings that say whether tables, captions and readers' comments count as content.
import { type Block, linkShare } from "../html/block.ts";
import type { Page } from "../html/page.ts";
import { closest } from "../html/tree.ts";
import type { Settings } from "../spider/settings.ts";
import { layoutOf, type Region } from "./trafilatura/regions.ts";

const CAPTION_CLASS = /caption|bildunterschrift|legende/i;
/** Some sites put a gallery's whole text in its captions, and a wrapper's name may mention one. */
const MAX_CAPTION_BLOCKS = 4;
const MIN_COMMENT_CHARS = 30;

export function isCaption(region: Region | undefined): boolean {
  for (let outer = region; outer && outer.end - outer.start <= MAX_CAPTION_BLOCKS; outer = outer.parent) {
    const { name, attribs } = outer.element;
    if (
      name === "figcaption" ||
      (name !== "caption" && CAPTION_CLASS.test(attribs.class ?? "") && !/table|code/i.test(attribs.class ?? ""))
    )
      return true;
  }
  return false;
}

function isComment(block: Block, region: Region | undefined): boolean {
  if (region?.pruned !== "comments" || block.text.length < MIN_COMMENT_CHARS || linkShare(block) > 0.5) return false;
  return !closest(
    block.element,
    ({ name, attribs }) =>
      name === "form" || /(?:^|[\s_-])(?:meta|metadata|author|date|respond|form)(?:$|\s)/.test(attribs.class ?? ""),
  );
}

/** For extractors that choose among the page's own blocks. The others can only lose their tables. */
export function withContentKinds(page: Page, chosen: readonly Block[], settings: Settings): readonly Block[] {
  const { INCLUDE_TABLES, INCLUDE_CAPTIONS, INCLUDE_COMMENTS } = settings;
  const blocks = INCLUDE_TABLES ? chosen : chosen.filter(({ kind }) => kind !== "row");
  const [first, last] = [blocks[0], blocks.at(-1)].map((block) => page.blocks.indexOf(block as Block)) as [
    number,
    number,
  ];
  if (first < 0 || !(INCLUDE_CAPTIONS || INCLUDE_COMMENTS)) return blocks;
  const { ofBlock } = layoutOf(page);
  const kept = new Set(blocks);
  return page.blocks.filter((block, at) => {
    const isAmongText = (at > first && at < last) || kept.has(page.blocks[at - 1] as Block);
    if (INCLUDE_CAPTIONS && isAmongText && isCaption(ofBlock[at]) && ofBlock[at]?.pruned !== "aside") return true;
    return kept.has(block) || (INCLUDE_COMMENTS && at > first && isComment(block, ofBlock[at]));
  });
}
