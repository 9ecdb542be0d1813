// Goose (Gravity Labs, 2010): paragraphs give their number of stop words to their parent, and half to their
// grandparent. The element with most wins, with the paragraphs just before it that are nearly as wordy.
import type { Element } from "domhandler";
import { type Block, linkShare } from "../../html/block.ts";
import type { Page } from "../../html/page.ts";
import { parentElement } from "../../html/tree.ts";
import { declaredLanguage } from "../metadata/markup/meta-tags.ts";
import { layoutOf } from "../trafilatura/regions.ts";
import { stopwordsFor, wordsOf } from "../words.ts";

const MIN_STOPWORDS = 3;
const MAX_LINK_SHARE = 0.5;
/** The first paragraphs get this, divided by their rank: the article comes before its comments. */
const OPENING_BOOST = 50;
const SIBLING_SHARE = 0.3;
const BOOSTING_NEIGHBOURS = 3;
const BOOSTING_STOPWORDS = 5;

interface Paragraph {
  block: Block;
  at: number;
  stopwords: number;
  parent: Element | undefined;
}

function topElement(paragraphs: Paragraph[]): Element | undefined {
  const scores = new Map<Element | undefined, number>();
  let boosted = 0;
  for (const [index, { parent, stopwords }] of paragraphs.entries()) {
    // A caption stands alone, and the opening of an article does not.
    const neighbours = paragraphs.slice(Math.max(0, index - BOOSTING_NEIGHBOURS), index);
    const isBoosted = neighbours.some((other) => other.parent === parent && other.stopwords > BOOSTING_STOPWORDS);
    const score = stopwords + (isBoosted ? OPENING_BOOST / ++boosted : 0);
    const grandparent = parent && parentElement(parent);
    scores.set(parent, (scores.get(parent) ?? 0) + score).set(grandparent, (scores.get(grandparent) ?? 0) + score / 2);
  }
  scores.delete(undefined);
  return [...scores].reduce((best, entry) => (entry[1] > best[1] ? entry : best), [undefined, 0])[0];
}

export function gooseBlocks(page: Page): Block[] {
  const { ofBlock, byElement } = layoutOf(page);
  const words = page.blocks.map(({ text }, at) => (ofBlock[at]?.pruned ? [] : wordsOf(text)));
  const list = stopwordsFor(words.flat(), declaredLanguage(page));
  const paragraphs = page.blocks
    .map((block, at): Paragraph => {
      const region = ofBlock[at];
      // Text that stands loose beside other blocks is a paragraph of that element.
      const parent = region && region.end - region.start > 1 ? block.element : parentElement(block.element);
      return { block, at, parent, stopwords: words[at]?.filter((word) => list.has(word)).length ?? 0 };
    })
    .filter(({ block, stopwords }) => stopwords >= MIN_STOPWORDS && linkShare(block) <= MAX_LINK_SHARE);
  const element = topElement(paragraphs);
  const top = element && byElement.get(element);
  if (!top) return [];
  const inside = paragraphs.filter(({ at }) => at >= top.start && at < top.end);
  const mean = inside.reduce((sum, { stopwords }) => sum + stopwords, 0) / inside.length;
  const before = paragraphs.filter(
    ({ at, block, stopwords }) =>
      at >= (top.parent?.start ?? 0) &&
      at < top.start &&
      block.element.name === "p" &&
      stopwords > mean * SIBLING_SHARE,
  );
  return [...before, ...inside].map(({ block }) => block);
}
