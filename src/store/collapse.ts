import { fieldsOf, type ItemValues } from "../core/item.ts";
import type { Reason } from "../core/outcomes.ts";

const MAX_REMAINING_SHARE = 0.5;

/** A callback may keep its text in any field. */
function charsOf(item: ItemValues): number {
  if (item.content !== null) return item.content.length;
  return Object.values(fieldsOf(item)).reduce<number>(
    (sum, value) => sum + (value ? JSON.stringify(value).length : 0),
    0,
  );
}

/** For a page that asks for a password: why it is a wall, if it gives only a fraction of the text that is stored. */
export function whyCollapsed(stored: ItemValues, fetched: ItemValues): Reason | undefined {
  const before = charsOf(stored);
  const now = charsOf(fetched);
  if (now >= before * MAX_REMAINING_SHARE) return undefined;
  return {
    code: "login_wall",
    message: `it asks for a password, and its text fell from ${before} to ${now} characters`,
  };
}
