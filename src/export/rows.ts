import type { JsonObject } from "../core/article.ts";
import { callbackOf, type Item, isPageRecord } from "../core/item.ts";

/** Reads the rows from the start. A format may call it twice, so that it never holds them all. */
export type RowSource = () => AsyncIterable<JsonObject>;

/** Whether each of a row's two texts is Markdown, rather than plain text. */
export interface MarkdownFields {
  content: boolean;
  markdown: boolean;
}

const LEADING_COLUMNS = ["id", "url", "title", "content", "author", "published_date", "scraped_at", "callback"];
const OWN_COLUMNS = new Set([...LEADING_COLUMNS, "source", "html", "duplicate_of"]);

const CORE_FIELDS = ["url", "title", "content", "author", "published_date"];

/** `fields` are the spider's own, if their columns are to follow `id` and `url` in the spider's order. */
export function inColumnOrder(names: Iterable<string>, fields: readonly string[] = []): string[] {
  const present = new Set(names);
  // Many programs cannot open a table without columns, which one without rows would be.
  if (present.size === 0) return ["id", "url"];
  const own = fields.map((name) => (OWN_COLUMNS.has(name) && !CORE_FIELDS.includes(name) ? `field_${name}` : name));
  const ordered = new Set(["id", "url", ...own, ...LEADING_COLUMNS, ...[...present].sort()]);
  return [...ordered].filter((column) => present.has(column));
}

/** For a table: an article's record as a column for each field, such as `record_price`, unless one is taken. */
export function withRecordColumns(row: JsonObject): JsonObject {
  const { record, ...others } = row;
  if (row.callback !== undefined || !isPageRecord(record)) return row;
  const columns = Object.entries(record).map(([name, value]) => [`record_${name}`, value] as const);
  return columns.some(([name]) => Object.hasOwn(row, name)) ? row : { ...others, ...Object.fromEntries(columns) };
}

/** The metadata's fields as columns. A name that is taken gets `field_` before it, as often as it takes. */
function metadataColumns(metadata: JsonObject, reserved: readonly string[]): JsonObject {
  const isTaken = (column: string) => OWN_COLUMNS.has(column) || reserved.includes(column);
  function columnFor(name: string): string {
    if (!isTaken(name)) return name;
    let column = `field_${name}`;
    while (isTaken(column) || Object.hasOwn(metadata, column)) column = `field_${column}`;
    return column;
  }
  const fields = Object.entries(metadata).filter(([name]) => name !== "_callback");
  return Object.fromEntries(fields.map(([name, value]) => [columnFor(name), value]));
}

/** An article's row always has these four. A callback's row has its name, and only those that it filled. */
function coreColumns(item: Item): JsonObject {
  const { title, content, author, published_date } = item;
  const core = { title, content, author, published_date };
  const callback = callbackOf(item);
  if (callback === undefined) return core;
  return { callback, ...Object.fromEntries(Object.entries(core).filter(([, value]) => value !== null)) };
}

/** An item as exports show it: one flat object. The caller will add the columns in `reserved`. */
export function exportRow(item: Item, reserved: readonly string[] = []): JsonObject {
  const { id, url, scraped_at, source, metadata, html, duplicate_of, removed_at, moved_to } = item;
  const removal = { ...(removed_at !== null && { removed_at }), ...(moved_to && { moved_to }) };
  return {
    id,
    url,
    scraped_at,
    ...coreColumns(item),
    source,
    ...(duplicate_of !== null && { duplicate_of }),
    ...removal,
    ...metadataColumns(metadata, [...reserved, ...Object.keys(removal)]),
    ...(html !== undefined && { html }),
  };
}
