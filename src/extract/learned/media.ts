import type { Block } from "../../html/block.ts";
import type { Page } from "../../html/page.ts";
import { isCaption } from "../content-kinds.ts";
import { layoutOf, type Region } from "../trafilatura/regions.ts";

/** Adds each image and video whose nearest surrounding text, captions aside, is mostly kept. */
export function withMedia(page: Page, kept: Set<Block>): Block[] {
  const { ofBlock } = layoutOf(page);
  const keptChars = [0];
  const allChars = [0];
  for (const [at, block] of page.blocks.entries()) {
    const isKept = kept.has(block);
    keptChars.push((keptChars[at] as number) + (isKept ? block.text.length : 0));
    allChars.push((allChars[at] as number) + (isKept || !isCaption(ofBlock[at]) ? block.text.length : 0));
  }
  const within = (sums: number[], { start, end }: Region) => (sums[end] as number) - (sums[start] as number);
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
