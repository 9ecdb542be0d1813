// The model judges blocks one by one. These rules keep whole what a reader sees as one thing.
import type { Block } from "../../html/block.ts";
import type { Page } from "../../html/page.ts";
import { isCaption } from "../content-kinds.ts";
import { layoutOf, type Region } from "../trafilatura/regions.ts";

/** A subheading has few words to go by, so one over kept text needs only this share of the threshold. */
const HEADING_LENIENCY = 0.4;

function settleTables(blocks: readonly Block[], probabilities: Float32Array): void {
  for (let start = 0, end = 0; start < blocks.length; start = Math.max(end, start + 1)) {
    const first = blocks[start];
    if (first?.kind !== "row") continue;
    const isSameTable = (block: Block | undefined) => block?.kind === "row" && block.table === first.table;
    let [chars, mass] = [0, 0];
    for (end = start; isSameTable(blocks[end]); end++) {
      chars += (blocks[end] as Block).text.length;
      mass += (blocks[end] as Block).text.length * (probabilities[end] as number);
    }
    probabilities.fill(mass / chars, start, end);
  }
}

/** `blocks` are those with text. */
export function keptText(
  page: Page,
  blocks: readonly Block[],
  probabilities: Float32Array,
  threshold: number,
): Set<Block> {
  const { byElement } = layoutOf(page);
  settleTables(blocks, probabilities);
  const kept = new Set<Block>();
  for (let row = blocks.length - 1; row >= 0; row--) {
    const block = blocks[row] as Block;
    const headsKeptText = block.kind === "heading" && kept.has(blocks[row + 1] as Block);
    const isLikely = (probabilities[row] as number) >= threshold * (headsKeptText ? HEADING_LENIENCY : 1);
    if (isLikely && !isCaption(byElement.get(block.element))) kept.add(block);
  }
  return kept;
}

/** Adds each image and video whose nearest surrounding text, captions aside, is mostly kept. */
export function withMedia(page: Page, kept: Set<Block>): Block[] {
  const { ofBlock } = layoutOf(page);
  const [keptChars, allChars] = [[0], [0]];
  for (const [at, block] of page.blocks.entries()) {
    const chars =
      kept.has(block) || (block.text.length < 400 && isCaption(ofBlock[at]))
        ? Number(kept.has(block)) * block.text.length
        : block.text.length;
    keptChars.push((keptChars[at] as number) + (kept.has(block) ? chars : 0));
    allChars.push((allChars[at] as number) + chars);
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
