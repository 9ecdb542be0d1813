import type { JsonObject, Origin } from "../core/article.ts";
import type { Reason } from "../core/outcomes.ts";
import type { Block } from "../html/block.ts";
import type { Page } from "../html/page.ts";
import type { Settings } from "../spider/settings.ts";

/** An extractor's reading of a page. What it leaves out is filled in from the page's own metadata. */
export interface Draft {
  blocks: readonly Block[];
  /** Instead of the blocks' text. */
  content?: string;
  title?: string | undefined;
  author?: string | undefined;
  date?: string | undefined;
  /** Where those three came from. Default: `selector`. */
  origin?: Origin;
  /** It is a set of fields rather than an article, so no minimum lengths apply. */
  isRecord?: boolean;
  /** Called only if the draft wins. */
  metadata?: (article: { title: string; content: string }) => JsonObject;
}

/** A pure function: it fetches nothing and leaves the page as it is. */
export type Extractor = (page: Page, settings: Settings) => Draft | Reason;

export const NO_CONTENT: Reason = { code: "no_content", message: "found no body text" };

export function textLength(blocks: readonly Block[]): number {
  return blocks.reduce((sum, block) => sum + block.text.length, 0);
}
