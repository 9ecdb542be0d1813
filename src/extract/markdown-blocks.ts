import type MarkdownIt from "markdown-it";
import { lazyPackage } from "../core/lazy.ts";
import type { Block } from "../html/block.ts";
import { readBlocks } from "../html/blocks.ts";
import { parseHtml } from "../html/parse.ts";

const markdownIt = lazyPackage<typeof MarkdownIt>("markdown-it");

/** HTML in the Markdown stays text. */
export function blocksOfMarkdown(markdown: string): Block[] {
  return readBlocks(parseHtml(new (markdownIt())().render(markdown)));
}
