// A name that nothing announces is believed when it stands beside a date, as names in bylines do.

import type { Block } from "../../../html/block.ts";
import { inlinesOf } from "../../../html/block.ts";
import type { Page } from "../../../html/page.ts";
import { findDate } from "../date-text/find-date.ts";
import { documentTitle } from "../headline.ts";
import { isInAside, landmarksOf } from "../landmarks.ts";
import { isSentence } from "../sentences.ts";
import type { AuthorSighting } from "./sources.ts";

function isDateLine({ kind, text }: Block): boolean {
  return kind !== "heading" && kind !== "code" && !isSentence(text) && findDate(text) !== undefined;
}

/** Whether the block at this place, the one before it or the one after it is a line with a date. */
export function isBesideDate(page: Page, at: number): boolean {
  return page.blocks.slice(Math.max(0, at - 1), at + 2).some(isDateLine);
}

/** Two links side by side, such as "Source" and "Edit", read like a name too. */
function isInLinkOrCode(block: Block, name: string): boolean {
  const overlapsName = (text: string) => text !== "" && (text.includes(name) || name.includes(text));
  return inlinesOf(block).some(
    (inline) => inline.kind === "text" && (inline.marks.href ?? inline.marks.code) && overlapsName(inline.text.trim()),
  );
}

/** Whether a name is plain text below the headline, either in a line with a date or alone in the line next to one. */
export function isDatedName(page: Page, { value: name, at = -1 }: AuthorSighting): boolean {
  const block = page.blocks[at];
  const isBelowHeadline = at > landmarksOf(page).headline;
  if (block?.kind !== "paragraph" || !isBelowHeadline || isSentence(block.text)) return false;
  if (isInAside(page, at) || documentTitle(page).includes(name) || isInLinkOrCode(block, name)) return false;
  return block.text === name ? isBesideDate(page, at) : findDate(block.text) !== undefined;
}
