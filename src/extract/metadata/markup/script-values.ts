import type { Page } from "../../../html/page.ts";
import { isText } from "../../../html/tree.ts";
import { matchesOf } from "../../matches.ts";
import { isLinkedData, looselyLinkedTexts } from "./json-ld.ts";

const MAX_VALUES = 3;
/** Only a script's start is searched. Data has the page's own record first, and code, which may be megabytes, has none. */
const SEARCHED_CHARS = 20_000;

/**
 * The first values that a pattern's group finds in the page's inline scripts, where analytics and applications keep them.
 * JSON-LD is asked for `property` instead, since the pattern would find its comments and teasers too.
 */
export function scriptValues(page: Page, pattern: RegExp, property: string): string[] {
  const values = looselyLinkedTexts(page, property);
  for (const script of page.named("script")) {
    if (values.length >= MAX_VALUES) break;
    const [code] = script.children;
    if (!code || !isText(code) || isLinkedData(script)) continue;
    for (const match of matchesOf(pattern, code.data.slice(0, SEARCHED_CHARS))) values.push(match[1] ?? "");
  }
  return values.slice(0, MAX_VALUES);
}
