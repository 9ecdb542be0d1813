import type { Block } from "../../html/block.ts";
import { readBlocks } from "../../html/blocks.ts";
import type { Page } from "../../html/page.ts";
import { parseHtml } from "../../html/parse.ts";
import { type Extractor, NO_CONTENT, textLength } from "../extractor.ts";
import { justextBlocks } from "../justext.ts";
import { linkedValues } from "../metadata/json-ld.ts";
import { readabilityBlocks } from "../readability.ts";
import { escapeHtml } from "../write/clean-html.ts";
import { densestBlocks } from "./density.ts";
import { layoutOf, proseChars } from "./regions.ts";

/** Under this much running text, a result is thin enough for a second opinion. */
const THIN_PROSE_CHARS = 250;
/** A fallback must find this many times the running text to be believed. */
const FALLBACK_FACTOR = 2;

const proseOf = (blocks: readonly Block[]) => blocks.reduce((sum, block) => sum + proseChars(block), 0);

/** Pages that are filled in by a script often carry their whole text in JSON-LD. */
function declaredBlocks(page: Page): Block[] {
  const [body] = linkedValues(page, "articleBody");
  if (typeof body !== "string") return [];
  const isMarkup = /<\/?(?:p|br|div)\b/i.test(body);
  return readBlocks(
    parseHtml(
      isMarkup
        ? body
        : escapeHtml(body)
            .replace(/&amp;(?=#?\w+;)/g, "&")
            .replaceAll("\n", "<p>"),
    ),
  );
}

export const trafilatura: Extractor = (page, { EXTRACTION_FOCUS, TRAFILATURA_FAST }) => {
  let blocks: readonly Block[] = densestBlocks(page, EXTRACTION_FOCUS);
  const pageProse = layoutOf(page).regions[0]?.prose ?? 0;
  for (const fallback of [declaredBlocks, ...(TRAFILATURA_FAST ? [] : [readabilityBlocks, justextBlocks])]) {
    const prose = proseOf(blocks);
    if (prose >= THIN_PROSE_CHARS) break;
    // The costly fallbacks cannot find more text than the page has.
    if (fallback !== declaredBlocks && pageProse <= prose * FALLBACK_FACTOR) break;
    const other = fallback(page);
    if (proseOf(other) > Math.max(prose * FALLBACK_FACTOR, THIN_PROSE_CHARS)) blocks = other;
  }
  return textLength(blocks) > 0 ? { blocks } : NO_CONTENT;
};
