import type { Article, Json, JsonObject } from "./article.ts";
import { withoutLeftOut } from "./left-out.ts";

/** What one page gave: an article, or the fields of a callback, any of which may be missing. */
export interface ItemValues {
  url: string;
  title: string | null;
  content: string | null;
  author: string | null;
  published_date: string | null;
  source: string;
  extracted_at: string;
  /** A callback's other fields are here, with its name under `_callback`. */
  metadata: JsonObject;
}

/** One row of a page that a callback with `rows` has read. */
export interface RowItem {
  /** Identifies the row among the spider's items, whichever page shows it. It is never a URL's key. */
  key: string;
  item: ItemValues;
  /** Whether the item's `url` is a field of the row. If not it is the page's, and a new one is no change. */
  hasOwnUrl?: boolean | undefined;
}

export interface Item extends ItemValues {
  /** Stays the same when the item is updated, and is never used again. */
  id: number;
  /** When the item was first stored. */
  scraped_at: string;
  /** When its page was found to be gone. Its text is kept. */
  removed_at: string | null;
  /** For a removed item whose address now leads to another item: that item's URL. */
  moved_to?: string | null;
  /** The id of an item of the same spider that had nearly this text first. */
  duplicate_of: number | null;
  /** Only in a search: a passage with the matching words between `**`. */
  snippet?: string;
  /** Only when asked for; `null` if the page was not kept. */
  html?: string | null;
}

export interface ItemChangeRecord {
  /** Rises in commit order, across all spiders. */
  seq: number;
  change: "new" | "changed" | "removed";
  /** For `changed`: the watched fields that differ, `url` among them. Otherwise it is empty. */
  changed_fields: string[];
  spider: string;
  /** As it is now. */
  item: Item;
}

export function articleValues(article: Article, url: string): ItemValues {
  const { title, content, author, published_date, source, extracted_at, metadata } = article;
  return { url, title, content, author, published_date, source, extracted_at, metadata };
}

export function callbackOf(item: ItemValues): string | undefined {
  const name = item.metadata._callback;
  return typeof name === "string" ? name : undefined;
}

/** The core fields and the metadata's, side by side. `left_out` is no field of the page. */
export function fieldsOf({ title, content, author, published_date, metadata }: ItemValues): JsonObject {
  const { _callback, ...others } = withoutLeftOut(metadata);
  return { title, content, author, published_date, ...others };
}

export const isBlank = (value: Json | undefined) =>
  value === null || value === undefined || value === "" || (Array.isArray(value) && value.length === 0);
