// What the words around a date say about it.
import type { Page } from "../../../html/page.ts";
import { isCredit } from "../authors/credits.ts";
import { blockAt } from "../landmarks.ts";
import { isSentence } from "../sentences.ts";

export const UPDATE_WORDS =
  /updat|modified|edited|revised|reviewed|aktualisiert|geändert|stand:|mis à jour|modifié|actualiza|aggiornat|обновлен|更新/i;
/** A deadline, a member's first day, or a span of days. */
const OTHER_DAY =
  /\b(?:deadline|expires?|valid (?:until|through)|due date|last active|joined|member since)\b|\d{4} ?(?:[-–]|to) ?\d\d?[/.]\d\d?[/.]\d{4}|\d{4}-\d\d-\d\d (?:[-–]|to) \d{4}-/i;
/** The opening of a sentence such as "This entry was posted on…". */
const OWN_PUBLICATION =
  /^\W*(?:(?:this (?:entry|post|article|story|page) was |originally |first |last )*(?:posted|published|updated|modified|edited|submitted|written)|.{0,60}\bstarted by|(?:dieser (?:beitrag|artikel|eintrag) wurde|veröffentlicht|publié|publicado|pubblicato|опубликовано)\s)/iu;

/** The words that say what a date is for come early in its block. */
export const WORDING_CHARS = 200;

/** The start of the block at this place. Empty for a date that is not in the page's text. */
export function wordingAt(page: Page, at: number | undefined): string {
  return blockAt(page, at)?.text.slice(0, WORDING_CHARS) ?? "";
}

/**
 * Whether a line merely mentions a day, as a sentence or a deadline does. A byline does not, and neither does a
 * sentence about the page's own publication.
 */
export function merelyMentionsDay(line: string): boolean {
  if (!isSentence(line) && !OTHER_DAY.test(line)) return false;
  const isByline = /^by /i.test(line) && isCredit(line.slice("by ".length));
  return !isByline && !OWN_PUBLICATION.test(line);
}
