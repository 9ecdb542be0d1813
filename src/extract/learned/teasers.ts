// Teasers are the content of an index, and never that of a page with a text of its own.
import { type Block, linkShare } from "../../html/block.ts";
import type { Page } from "../../html/page.ts";
import { hasCutText, teaserCards } from "../metadata/foreign/teaser-cards.ts";
import { layoutOf, proseChars, type Region } from "../trafilatura/regions.ts";
import { firstHref, isDateLine } from "./traits.ts";

/** An index's introduction is shorter. */
const MIN_OWN_PROSE_CHARS = 250;

const isDateBesideLink = (block: Block) =>
  block.kind === "paragraph" && proseChars(block) === 0 && linkShare(block) < 0.5 && isDateLine(block);

function leadsOffSite(page: Page, block: Block): boolean {
  const hostOf = (url: string | null | undefined) => URL.parse(url ?? "")?.hostname;
  const host = hostOf(page.resolve(firstHref(block)));
  return host !== undefined && host !== hostOf(page.url);
}

/** References, releases and recommended tools are in cards too, but they lead to other sites or have whole texts. */
function isTeaser(page: Page, card: Region): boolean {
  const blocks = page.blocks.slice(card.start, card.end);
  const hasList = blocks.some(({ nesting }) => nesting !== blocks[0]?.nesting);
  const looksLikeTeaser = hasCutText(page, card) || (!hasList && blocks.length > 1 && blocks.some(isDateBesideLink));
  return looksLikeTeaser && !blocks.some((block) => block.kind === "code" || leadsOffSite(page, block));
}

export function teasersAfterText(page: Page): Block[] {
  const { ofBlock } = layoutOf(page);
  const teasers = [...teaserCards(page)].filter((card) => isTeaser(page, card));
  if (teasers.length === 0) return [];
  const inTeaser = new Set(teasers.flatMap(({ start, end }) => page.blocks.slice(start, end)));
  let ownProse = 0;
  return page.blocks.filter((block, at) => {
    if (!inTeaser.has(block) && !ofBlock[at]?.pruned) ownProse += proseChars(block);
    return inTeaser.has(block) && ownProse >= MIN_OWN_PROSE_CHARS;
  });
}
