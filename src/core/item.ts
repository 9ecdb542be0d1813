import type { Article, Json, JsonObject } from "./article.ts";
import { withoutLeftOut } from "./left-out.ts";
import { RECORD_TYPES, type RecordType } from "./records.ts";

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
  /** For `changed`: what those fields held before, if they are a callback's or a record's. */
  previous_values?: JsonObject;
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

/** Whether a value is a page's record. A spider may have a field of its own that is called `record`. */
export function isPageRecord(value: Json | undefined): value is JsonObject {
  const isObject = typeof value === "object" && value !== null && !Array.isArray(value);
  return isObject && RECORD_TYPES.includes(value.type as RecordType) && value.provenance !== undefined;
}

export const RECORD_PREFIX = "record.";

/** `url` and `fieldsOf`, with each field of an article's record under a name such as `record.price`. */
export function flatFieldsOf(item: ItemValues): JsonObject {
  const fields = { ...fieldsOf(item), url: item.url };
  const { record } = item.metadata;
  if (callbackOf(item) !== undefined || !isPageRecord(record)) return fields;
  const { provenance, ...ofRecord } = record;
  const others = Object.entries(fields).filter(([name]) => name !== "record");
  return Object.fromEntries([
    ...others,
    ...Object.entries(ofRecord).map(([name, value]) => [RECORD_PREFIX + name, value]),
  ]);
}

/** A callback's fields, or a record's, as a line each. It stands for the text of an item that has none. */
export function fieldsAsText(item: ItemValues): string {
  const isOwn = (name: string) => name !== "url" && (callbackOf(item) !== undefined || name.startsWith(RECORD_PREFIX));
  const filled = Object.entries(flatFieldsOf(item)).filter(([name, value]) => isOwn(name) && !isBlank(value));
  const asText = (value: Json) => (typeof value === "string" ? value : JSON.stringify(value));
  return filled.map(([name, value]) => `${name.replace(RECORD_PREFIX, "")}: ${asText(value)}`).join("\n");
}

export const isBlank = (value: Json | undefined) =>
  value === null || value === undefined || value === "" || (Array.isArray(value) && value.length === 0);
