// Where the page's own text begins. No region that holds it may be taken for comments or a teaser.
import { linkShare } from "../../../html/block.ts";
import type { Page } from "../../../html/page.ts";
import { layoutOf, type Region, weightedLength } from "../../trafilatura/regions.ts";
import { headlineOf } from "../headline.ts";

/** With less text than this between the headline and them, comments are a thread, which is the page's content. */
const MIN_POST_CHARS = 100;
const SMALL_BOX = { blocks: 8, chars: 800 };

export interface OwnText {
  /** The headline's index in `page.blocks`, or -1. */
  headline: number;
  /** Whether the headline has the very text of the page's title. */
  isHeadlineSure: boolean;
  /** The index of the block at which the text under the headline has become long enough to be a post. */
  post: number;
  /** The characters of running text on the whole page. */
  pageProse: number;
}

function readOwnText(page: Page): OwnText {
  const { title, heading } = headlineOf(page);
  const { regions, ofBlock } = layoutOf(page);
  const headline = heading ? page.blocks.indexOf(heading) : -1;
  let chars = 0;
  const post = page.blocks.findIndex((block, at) => {
    if (at > headline && !ofBlock[at]?.pruned) chars += weightedLength(block) * (1 - linkShare(block));
    return chars >= MIN_POST_CHARS;
  });
  return {
    headline,
    isHeadlineSure: heading?.text === title,
    post: post < 0 ? page.blocks.length : post,
    pageProse: regions.reduce((sum, { parent, prose }) => (parent ? sum : sum + prose), 0),
  };
}

export const ownTextOf = (page: Page) => page.derive(readOwnText);

/** Whatever its name, a region is the page's own if it has the headline, or the start of the text and most of it. */
export function wrapsOwnText({ start, end, prose }: Region, own: OwnText): boolean {
  const holdsHeadline = start <= own.headline && own.headline < end;
  const holdsPost = start <= own.post && own.post < end;
  const hasMostProse = prose > own.pageProse / 2;
  if (holdsHeadline) return own.isHeadlineSure || holdsPost || hasMostProse;
  return holdsPost && hasMostProse;
}

/** Whether a region starts below the headline, before the page has had any text of its own. */
export const startsBeforePost = ({ start }: Region, { headline, post }: OwnText) => start > headline && start <= post;

export const isSmallBox = ({ start, end, chars }: Region) =>
  end - start <= SMALL_BOX.blocks && chars <= SMALL_BOX.chars;
