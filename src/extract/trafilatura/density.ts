// Picks the region that is densest in running text, then drops the lists of links inside it.
import type { Leaning } from "../../core/extractor-names.ts";
import { type Block, linkShare } from "../../html/block.ts";
import type { Page } from "../../html/page.ts";
import { type Layout, layoutOf, proseChars, type Region, weightedLength } from "./regions.ts";

const TUNING = {
  balanced: { clutterCost: 1, maxLinkShare: 0.7 },
  precision: { clutterCost: 2, maxLinkShare: 0.5 },
  recall: { clutterCost: 0.3, maxLinkShare: 0.9 },
} satisfies Record<Leaning, unknown>;

/** Short lines are worth little: menus and labels are made of them, but so are lists and headings. */
const SHORT_TEXT_WORTH = 0.2;
const PRUNED_TEXT_COST = 0.3;
/** A region marked as the content wins when it scores nearly as well as the best. */
const CONTENT_BONUS = 1.25;

function worth(block: Block, region: Region, clutterCost: number): number {
  const length = weightedLength(block);
  if (region.pruned) return -length * PRUNED_TEXT_COST * clutterCost;
  if (block.kind === "code") return length;
  const links = length * linkShare(block);
  return proseChars(block) || (length - links) * SHORT_TEXT_WORTH - links * clutterCost;
}

function densestRegion(
  blocks: readonly Block[],
  { regions, ofBlock }: Layout,
  clutterCost: number,
): Region | undefined {
  const sums = new Float64Array(blocks.length + 1);
  for (let at = 0; at < blocks.length; at++)
    sums[at + 1] = (sums[at] as number) + worth(blocks[at] as Block, ofBlock[at] as Region, clutterCost);
  let best: Region | undefined;
  let bestScore = 0;
  for (const region of regions) {
    const score =
      ((sums[region.end] ?? 0) - (sums[region.start] ?? 0)) * (region.role === "content" ? CONTENT_BONUS : 1);
    if (score >= bestScore && !region.pruned) {
      best = region;
      bestScore = score;
    }
  }
  return best;
}

/** A link among other text is part of it; one in a box of links is navigation. */
function isInLinkBox(block: Block, region: Region, container: Region, maxLinkShare: number): boolean {
  if (linkShare(block) <= maxLinkShare && block.text !== "") return false;
  let box = region;
  while (box.parent && box !== container && box.end - box.start === 1) box = box.parent;
  if (box === container) return block.kind === "paragraph" && block.text !== "" && !/[.:]$/.test(block.text);
  return box.linkChars > box.chars * maxLinkShare;
}

const readBalanced = (page: Page) => readDensest(page, "balanced");

export function densestBlocks(page: Page, focus: Leaning): readonly Block[] {
  return focus === "balanced" ? page.derive(readBalanced) : readDensest(page, focus);
}

function readDensest(page: Page, focus: Leaning): Block[] {
  const layout = layoutOf(page);
  const { clutterCost, maxLinkShare } = TUNING[focus];
  const container = densestRegion(page.blocks, layout, clutterCost);
  if (!container) return [];
  return page.blocks.slice(container.start, container.end).filter((block, place) => {
    const region = layout.ofBlock[container.start + place] as Region;
    // Lead images often sit in a wrapper that is named for their caption.
    if (region.pruned && !(region.pruned === "trimming" && (focus === "recall" || isCaptioned(block, region))))
      return false;
    return !isInLinkBox(block, region, container, maxLinkShare);
  });
}

function isCaptioned(block: Block, region: Region): boolean {
  let outer = region;
  while (outer.parent?.pruned) outer = outer.parent;
  return block.text === "" && /caption/i.test(outer.classes.text);
}
