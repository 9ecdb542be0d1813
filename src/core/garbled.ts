// Text that was decoded with the wrong charset, which shows as replacement characters.

import type { Json } from "./article.ts";
import type { ItemValues } from "./item.ts";
import { type Advised, askingWhy } from "./next-steps.ts";

const REPLACEMENT_CHARACTER = "\ufffd";

/** A charset for the advice to name: the one that most pages without a declaration are in. */
export const LIKELIEST_CHARSET = "windows-1252";

export const CHARSET_FIX = `set DEFAULT_CHARSET to the site's charset, such as "${LIKELIEST_CHARSET}" for Latin-1`;

export function isGarbled(value: Json): boolean {
  if (typeof value === "string") return value.includes(REPLACEMENT_CHARACTER);
  return typeof value === "object" && value !== null && Object.values(value).some(isGarbled);
}

export function isGarbledItem({ title, content, author, metadata }: ItemValues): boolean {
  return [title, content, author, metadata].some(isGarbled);
}

/** The items that hold replacement characters. */
export interface GarbledItems {
  count: number;
  /** The first of them. */
  url: string | null;
}

export const NO_GARBLED_ITEMS: GarbledItems = { count: 0, url: null };

/** Counts the item in, if it is garbled. For `items.reduce(withGarbledItem, NO_GARBLED_ITEMS)`. */
export function withGarbledItem(garbled: GarbledItems, item: ItemValues | undefined): GarbledItems {
  return item && isGarbledItem(item) ? { count: garbled.count + 1, url: garbled.url ?? item.url } : garbled;
}

/** For a crawl's summary. */
export function garbledAdvice(spider: Advised, { count, url }: GarbledItems): string | undefined {
  if (count === 0) return undefined;
  const subject = count === 1 ? "1 item holds" : `${count} items hold`;
  const more = `${askingWhy(spider, url ?? undefined)} tells more.`;
  return `${subject} replacement characters (U+FFFD). If the pages declare no charset, ${CHARSET_FIX}. ${more}`;
}
