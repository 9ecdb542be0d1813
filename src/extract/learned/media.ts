import type { Block } from "../../html/block.ts";
import type { Page } from "../../html/page.ts";
import { isCaption } from "../content-kinds.ts";
import { layoutOf, type Region } from "../trafilatura/regions.ts";

/** Running sums of characters over the page's blocks: of those that are kept, and of all but dropped captions. */
function charSums(page: Page, kept: Set<Block>) {
  const { blocks } = page;
  const { ofBlock } = layoutOf(page);
  const keptChars = new Int32Array(blocks.length + 1);
  const allChars = new Int32Array(blocks.length + 1);
  for (let at = 0; at < blocks.length; at++) {
    const block = blocks[at] as Block;
    const isKept = kept.has(block);
    const counts = isKept || (block.text !== "" && !isCaption(ofBlock[at]));
    keptChars[at + 1] = (keptChars[at] as number) + (isKept ? block.text.length : 0);
    allChars[at + 1] = (allChars[at] as number) + (counts ? block.text.length : 0);
  }
  return { keptChars, allChars };
}

const within = (sums: Int32Array, { start, end }: Region) => (sums[end] as number) - (sums[start] as number);

/** Adds each image and video whose nearest surrounding text, captions aside, is mostly kept. */
export function withMedia(page: Page, kept: Set<Block>): Block[] {
  const { ofBlock } = layoutOf(page);
  const { keptChars, allChars } = charSums(page, kept);
  return page.blocks.filter((block, at) => {
    if (block.text !== "") return kept.has(block);
    let around = ofBlock[at];
    while (around && within(allChars, around) === 0) {
      if (around.role === "aside" || around.element.name === "button") return false;
      around = around.parent;
    }
    if (!around || within(keptChars, around) * 2 <= within(allChars, around)) return false;
    // Where the text stands loose in the body, a logo before it or a badge after it is no illustration.
    return around.parent?.parent !== undefined || ((keptChars[at] as number) > 0 && keptChars[at] !== keptChars.at(-1));
  });
}
