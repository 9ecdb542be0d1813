// From the model's probabilities to the blocks of the article.
import type { Leaning } from "../../core/extractor-names.ts";
import type { Block } from "../../html/block.ts";
import type { Page } from "../../html/page.ts";
import { layoutOf, type Region } from "../trafilatura/regions.ts";
import { thresholdFor } from "./choose.ts";
import { type BlockScores, coherentText, settleTables } from "./coherence.ts";
import { withoutIntrusions } from "./intrusions.ts";
import { type PageType, pageTypeOf } from "./lexical-features.ts";
import { otherStories } from "./other-stories.ts";
import { hasThreadAddress } from "./story-features.ts";
import { teasersAfterText } from "./teasers.ts";

/** A page has a text of its own if this many of its other words are at least this likely to be content. */
const OWN_TEXT = { words: 15, probability: 0.2 };

/** Comments, teasers and further stories. On a forum, what the markup calls comments is the content. */
function blocksToSetAside(
  page: Page,
  { blocks, view, probabilities }: Omit<BlockScores, "threshold">,
  type: PageType,
): Set<Block> {
  if (type === "forum") return new Set();
  const { regions } = layoutOf(page);
  const foreign = type === "article" ? otherStories(page) : new Set<Block>();
  if (type !== "listing" && type !== "collection") for (const block of teasersAfterText(page)) foreign.add(block);
  let ownWords = 0;
  for (let row = 0; row < blocks.length; row++) {
    const block = blocks[row] as Block;
    const { isHeaded, pruned } = regions[view.regionOf[row] as number] as Region;
    if (isHeaded || pruned === "comments") foreign.add(block);
    if (!foreign.has(block) && (probabilities[row] as number) > OWN_TEXT.probability)
      ownWords += view.sizes[row] as number;
  }
  // A page with nothing else is a thread that was taken for an article.
  return ownWords >= OWN_TEXT.words ? foreign : new Set();
}

export function selectBlocks(page: Page, scores: Omit<BlockScores, "threshold">, focus: Leaning): Block[] {
  const { blocks, view } = scores;
  // To take a thread for an article would lose all its replies, so its address is believed too.
  const type = hasThreadAddress(page) ? "forum" : pageTypeOf(view);
  const foreign = blocksToSetAside(page, scores, type);
  // Foreign text has no say in the threshold, so that more comments leave the article as it is.
  const probabilities = scores.probabilities.map((probability, row) =>
    foreign.has(blocks[row] as Block) ? 0 : probability,
  );
  settleTables(blocks, probabilities);
  const threshold = thresholdFor(probabilities, view.sizes, focus);
  const text = coherentText(page, { blocks, view, probabilities, threshold }).filter((block) => !foreign.has(block));
  return withoutIntrusions(page, text, type);
}
