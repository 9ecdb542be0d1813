import type { Block, Nesting } from "../../html/block.ts";

function isListed(nesting: Nesting | undefined): boolean {
  return nesting?.kind === "item";
}

/** Rows of one table and items of a list stand on consecutive lines; other blocks have a blank line between them. */
export function followsClosely(previous: Block, block: Block): boolean {
  if (previous.kind === "row" || block.kind === "row")
    return previous.kind === "row" && block.kind === "row" && previous.table === block.table;
  return isListed(previous.nesting) && isListed(block.nesting) && previous.nesting !== block.nesting;
}

export function writeText(blocks: readonly Block[]): string {
  let text = "";
  let previous: Block | undefined;
  for (const block of blocks) {
    if (block.text === "") continue;
    if (previous) text += followsClosely(previous, block) ? "\n" : "\n\n";
    text += block.text;
    previous = block;
  }
  return text;
}
