import type { JsonObject } from "../core/article.ts";
import { callbackOf, type Item } from "../core/item.ts";

/** Reads the rows from the start. A format may call it twice, so that it never holds them all. */
export type RowSource = () => AsyncIterable<JsonObject>;

/** Whether each of a row's two texts is Markdown, rather than plain text. */
export interface MarkdownFields {
  content: boolean;
  markdown: boolean;
}

const LEADING_COLUMNS = ["id", "url", "title", "content", "author", "published_date", "scraped_at", "callback"];
const COLUMNS = new Set([...LEADING_COLUMNS, "source", "html", "duplicate_of"]);

export function inColumnOrder(names: Iterable<string>): string[] {
  const present = new Set(names);
  const others = [...present].filter((column) => !LEADING_COLUMNS.includes(column)).sort();
  return [...LEADING_COLUMNS.filter((column) => present.has(column)), ...others];
}

/** An item as exports show it: one flat object. The caller will add the columns in `reserved`. */
export function exportRow(item: Item, reserved: readonly string[] = []): JsonObject {
  const {
    id,
    url,
    scraped_at,
    title,
    content,
    author,
    published_date,
    source,
    metadata,
    html,
    duplicate_of,
    removed_at,
    moved_to,
  } = item;
  const callback = callbackOf(item);
  const core = Object.entries({ title, content, author, published_date });
  const removal = { ...(removed_at !== null && { removed_at }), ...(moved_to && { moved_to }) };
  const taken = [...reserved, ...Object.keys(removal)];
  const fields = Object.entries(metadata).flatMap(([name, value]) => {
    if (name === "_callback") return [];
    let column = name;
    while (COLUMNS.has(column) || taken.includes(column) || (column !== name && Object.hasOwn(metadata, column)))
      column = `field_${column}`;
    return [[column, value] as const];
  });
  return {
    id,
    url,
    scraped_at,
    ...(callback === undefined
      ? Object.fromEntries(core)
      : { callback, ...Object.fromEntries(core.filter(([, value]) => value !== null)) }),
    source,
    ...(duplicate_of !== null && { duplicate_of }),
    ...removal,
    ...Object.fromEntries(fields),
    ...(html !== undefined && { html }),
  };
}
