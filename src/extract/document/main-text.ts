// Chooses a page's main text: its article, or for any other kind of page all but the site's menus.
import type { Article } from "../../core/article.ts";
import { describeLoss, lostMuch } from "../../core/left-out.ts";
import type { Block } from "../../html/block.ts";
import type { Page } from "../../html/page.ts";
import type { Settings } from "../../spider/settings.ts";
import { runChain } from "../chain.ts";
import { textLength } from "../extractor.ts";
import { isListing } from "../listing.ts";
import { ownBlocks } from "../navigation.ts";
import { layoutOf } from "../trafilatura/regions.ts";
import { escapeHtml } from "../write/clean-html.ts";
import { escapeText } from "../write/markdown-inline.ts";
import type { DocumentWarning } from "./document.ts";

/** Comments and teasers are often as much, but a reader who has not seen the page cannot know that they are. */
const NOTABLE_LOSS = { share: 0.5, chars: 500 };

/** Null for a listing, a wall, or a page with too little text. A chain that would need I/O ends there. */
export function articleOf(page: Page, settings: Settings, withCleanHtml: boolean): Article | null {
  return isListing(page) ? null : runChain({ fetched: page, withCleanHtml, keepsLinkLists: true }, settings).article;
}

export function articleMarkdown({ title, markdown }: Article): string {
  return title === "" ? markdown : `# ${escapeText(title).replace(/#$/, "\\#")}\n\n${markdown}`;
}

export function articleHtml({ title, clean_html = "" }: Article): string {
  return title === "" ? clean_html : `<h1>${escapeHtml(title)}</h1>${clean_html}`;
}

export function lossWarnings({ metadata: { left_out } }: Article): DocumentWarning[] {
  if (lostMuch(left_out))
    return [{ code: "left_out", message: `The main content seems to lack ${describeLoss(left_out.body)}.` }];
  if (left_out.text < NOTABLE_LOSS.share || left_out.chars < NOTABLE_LOSS.chars) return [];
  return [{ code: "left_out", message: `Left out, apart from navigation: ${describeLoss(left_out)}.` }];
}

/** A listing's own links look like a menu too, so only what its markup also calls furniture is left out. */
export function blocksBesideMenus(page: Page): readonly Block[] {
  const own = new Set(ownBlocks(page));
  const { ofBlock } = layoutOf(page);
  const blocks = page.blocks.filter((block, at) => own.has(block) || !ofBlock[at]?.pruned);
  return textLength(blocks) > 0 ? blocks : page.blocks;
}
