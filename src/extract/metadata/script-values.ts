import type { Page } from "../../html/page.ts";
import { isText } from "../../html/tree.ts";

const MAX_VALUES = 3;
/** An application's data starts with the page's own record; its code, which may be megabytes, holds none. */
const SEARCHED_CHARS = 20_000;

/** The first values that a pattern's group finds in the page's inline scripts, where analytics and applications keep them. */
export function scriptValues(page: Page, pattern: RegExp): string[] {
  const values: string[] = [];
  for (const {
    children: [code],
  } of page.named("script")) {
    if (!code || !isText(code)) continue;
    for (const [, value = ""] of code.data.slice(0, SEARCHED_CHARS).matchAll(pattern))
      if (values.push(value) === MAX_VALUES) return values;
  }
  return values;
}
