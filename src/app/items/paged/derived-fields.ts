// What a list tells of an item without sending its text and its metadata.
import { callbackOf, fieldsAsText, type ItemValues, isPageRecord } from "../../../core/item.ts";
import { describeLoss, leftOutOf, lostMuch } from "../../../core/left-out.ts";

export const EXCERPT_CHARS = 240;

export function excerptOf(item: ItemValues): string {
  const text = item.content || fieldsAsText(item).replaceAll("\n", " · ");
  // The cut may go through a character.
  const start = text.slice(0, EXCERPT_CHARS).replace(/\p{Surrogate}$/u, "");
  return start.replace(/\s+/g, " ").trim() + (text.length > EXCERPT_CHARS ? "…" : "");
}

export function warningsOf(item: ItemValues): string[] {
  if (callbackOf(item) !== undefined) return [];
  const { record, record_error } = item.metadata;
  const leftOut = leftOutOf(item);
  const warnings: string[] = [];
  if (leftOut && lostMuch(leftOut)) warnings.push(`The article seems to lack ${describeLoss(leftOut.body)}.`);
  if (isPageRecord(record) && record.has_more === true) warnings.push("The thread goes on after these posts.");
  if (typeof record_error === "string") warnings.push(`The page's record could not be read: ${record_error}.`);
  return warnings;
}
