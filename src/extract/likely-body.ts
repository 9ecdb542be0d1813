// Which of the blocks that an extractor passed over look like the article's own text.
import type { Block } from "../html/block.ts";
import type { Page } from "../html/page.ts";
import { layoutOf, proseChars } from "./trafilatura/regions.ts";

export function likelyBody(page: Page, chosen: ReadonlySet<Block>): Set<Block> {
  const { ofBlock } = layoutOf(page);
  const isText = (block: Block) => block.kind === "code" || block.kind === "row" || proseChars(block) > 0;
  return new Set(page.blocks.filter((block, at) => !chosen.has(block) && !ofBlock[at]?.pruned && isText(block)));
}
