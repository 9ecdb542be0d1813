// Finds the teasers on a page. A teaser is a headline that links to another page, with some text under it.
import { urlKey } from "../../core/urls.ts";
import { findDate } from "../../extract/metadata/date-text/find-date.ts";
import { layoutOf } from "../../extract/trafilatura/regions.ts";
import { type Block, inlinesOf, linkShare } from "../../html/block.ts";
import type { Page } from "../../html/page.ts";
import { closest, contains, findFirst } from "../../html/tree.ts";
import { sumOf } from "../../selectors/counting.ts";
import { pageAddress } from "../../spider/identity.ts";
import type { Settings } from "../../spider/settings.ts";

export interface TeaserCount {
  /** How many teasers have some of the extracted text. */
  teasers: number;
  /** The share of the extracted text that stands under teasers, from 0 to 1. */
  teaserShare: number;
  /** The page has dated posts, each under the linked name of its writer. */
  isThread: boolean;
}

/** An article may well have one teaser, for the next article. From this many on, a page looks like a listing. */
export const SEVERAL_TEASERS = 2;
const MIN_POSTS_IN_THREAD = 2;
const MIN_HEADLINE_LINK_SHARE = 0.7;
const PROFILE_PATH = /(?:^|[/?&])(?:members?|memberlist|users?|u|profiles?|people|authors?)(?:[/=.]|$)/i;
const PERSON_CLASS = /user|author|poster|member|profile/i;
/** A heading and the blocks right after it, in which its date or its text is looked for. */
const BLOCKS_NEAR_HEADING = 5;
const MAX_DATE_LINE_CHARS = 80;

type HeadingBlock = Block & { kind: "heading" };

const hrefsIn = (block: Block) =>
  inlinesOf(block).flatMap((inline) => (inline.kind === "text" && inline.marks.href) || []);

const asFolder = (url: string) => url.replace(/(?:\/index\.\w+|\/)?$/, "/");

/**
 * Two linked headings do not lead away: the site's name links to a page above, and a headline often to its own page.
 */
function leadsAway(heading: HeadingBlock, page: Page, settings: Settings): boolean {
  if (!(linkShare(heading) > MIN_HEADLINE_LINK_SHARE)) return false;
  const url = page.url ?? "";
  const ownFolder = asFolder(urlKey(url));
  const isOtherPageOfSite = (target: string) =>
    target !== url && new URL(target).host === new URL(url).host && !ownFolder.startsWith(asFolder(target));
  return hrefsIn(heading)
    .flatMap((href) => page.resolve(pageAddress(href, settings)) || [])
    .some(isOtherPageOfSite);
}

function showsDate({ text, element }: Block): boolean {
  const isBesideTime = () => findFirst(element.parent ?? element, ({ name }) => name === "time") !== undefined;
  return text.length <= MAX_DATE_LINE_CHARS && (findDate(text) !== undefined || isBesideTime());
}

/** In a forum, a writer's linked name heads each post as a headline does a teaser. A list of staff has no dates. */
function headsPost(heading: HeadingBlock, index: number, { blocks }: Page): boolean {
  const namesPerson =
    PERSON_CLASS.test(heading.element.attribs.class ?? "") || hrefsIn(heading).some((href) => PROFILE_PATH.test(href));
  return namesPerson && blocks.slice(index, index + BLOCKS_NEAR_HEADING).some(showsDate);
}

/** Whether the two share an element that has no other heading, as a teaser's headline and its text do. */
function areOneCard(heading: HeadingBlock, text: Block, { blocks }: Page): boolean {
  const card = closest(heading.element, (outer) => contains(outer, text.element));
  if (card === undefined) return false;
  return !blocks.some((other) => other.kind === "heading" && other !== heading && contains(card, other.element));
}

/** Sorts the headings that lead away into the headlines of teasers and the names over a forum's posts. */
function sortLinkedHeadings(page: Page, extracted: ReadonlySet<Block>, settings: Settings) {
  const { ofBlock } = layoutOf(page);
  const isInContent = (index: number) => !ofBlock[index]?.pruned;
  // A headline that passes for furniture still counts if the text of its card is extracted.
  const hasExtractedCard = (heading: HeadingBlock, index: number) =>
    page.blocks
      .slice(index + 1, index + BLOCKS_NEAR_HEADING)
      .some((next) => extracted.has(next) && areOneCard(heading, next, page));
  const headlines = new Set<Block>();
  const postHeadings = new Set<Block>();
  for (const [index, block] of page.blocks.entries()) {
    if (block.kind !== "heading" || !leadsAway(block, page, settings)) continue;
    if (headsPost(block, index, page)) postHeadings.add(block);
    else if (isInContent(index) || extracted.has(block) || hasExtractedCard(block, index)) headlines.add(block);
  }
  // The comments under an article look like posts, and lie outside its content.
  const posts = page.blocks.filter((block, index) => postHeadings.has(block) && isInContent(index)).length;
  return { headlines, postHeadings, posts };
}

export function countTeasers(page: Page, extracted: ReadonlySet<Block>, settings: Settings): TeaserCount {
  const { headlines, postHeadings, posts } = sortLinkedHeadings(page, extracted, settings);
  const teasersWithText = new Set<HeadingBlock>();
  let charsOutsideTeasers = 0;
  let teaser: HeadingBlock | undefined;
  // A post that is shown whole has subheadings of its own, so only a higher heading ends a teaser.
  const endsTeaser = (heading: HeadingBlock) => !postHeadings.has(heading) && heading.level < (teaser?.level ?? 0);
  for (const block of page.blocks) {
    if (block.kind === "heading" && headlines.has(block)) teaser = block;
    else if (block.kind === "heading" && endsTeaser(block)) teaser = undefined;
    if (!extracted.has(block)) continue;
    if (teaser) teasersWithText.add(teaser);
    else charsOutsideTeasers += block.text.length;
  }
  const chars = sumOf(page.blocks, (block) => (extracted.has(block) ? block.text.length : 0));
  const teasers = teasersWithText.size;
  return {
    teasers,
    teaserShare: chars === 0 ? 0 : 1 - charsOutsideTeasers / chars,
    isThread: posts >= MIN_POSTS_IN_THREAD && teasers < SEVERAL_TEASERS,
  };
}
