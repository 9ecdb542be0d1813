import type { Block } from "../html/block.ts";
import { readBlocks } from "../html/blocks.ts";
import { parseHtml } from "../html/parse.ts";
import { escapeHtml } from "./write/clean-html.ts";

/** Plain text as blocks, with a paragraph for each line. Markup in it stays text. */
export function blocksOfText(text: string): Block[] {
  return readBlocks(parseHtml(`<p>${escapeHtml(text).replaceAll("\n", "<p>")}`));
}
