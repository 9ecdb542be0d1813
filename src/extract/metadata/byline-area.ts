import type { Block } from "../../html/block.ts";
import type { Page } from "../../html/page.ts";
import { headlineOf } from "./title.ts";

const BLOCKS_BEFORE = 3;
const BLOCKS_AFTER = 10;
const MAX_BYLINE_CHARS = 160;

/** The short lines around the headline, where a byline and a date stand: those after it first. */
export function bylineArea(page: Page): Block[] {
  const { heading } = headlineOf(page);
  if (!heading) return [];
  const blocks = page.blocks.filter(({ text }) => text !== "");
  const at = blocks.indexOf(heading);
  const around = [
    ...blocks.slice(at + 1, at + 1 + BLOCKS_AFTER),
    ...blocks.slice(Math.max(0, at - BLOCKS_BEFORE), at).reverse(),
  ];
  return around.filter((block) => block.kind !== "code" && block.text.length <= MAX_BYLINE_CHARS);
}
