// Puts named fields into an item: the core ones in its columns, and the rest in its metadata.
import type { Json, JsonObject } from "../../core/article.ts";
import type { ItemValues } from "../../core/item.ts";
import { webUrl } from "../../core/urls.ts";
import type { Page } from "../../html/page.ts";
import { asText } from "../../spider/cast.ts";
import { parseDateLeniently } from "../metadata/date-text/find-date.ts";
import { declaredLanguage } from "../metadata/markup/meta-tags.ts";

/** An ISO time with microseconds, as Python writes one. It is stored as it is, so that it keeps them. */
const WITH_MICROSECONDS = /^\d{4}-\d\d-\d\dT[\d:]{8}\.\d{6}/;

/** Columns hold text, so a list from `get_all` is joined. */
function column(value: Json | undefined, separator: string): string | null {
  const parts = [value ?? []].flat().filter((part) => part !== null);
  return parts.length === 0 ? null : parts.map(asText).join(separator);
}

export function blankItem(url: string, metadata: JsonObject = {}): ItemValues {
  return {
    url,
    title: null,
    content: null,
    author: null,
    published_date: null,
    source: "custom",
    extracted_at: new Date().toISOString(),
    metadata,
  };
}

/** What a `url` field says, made absolute. */
export function ownUrl(field: Json | undefined, page: Page): string | undefined {
  const written = column([field ?? []].flat()[0], "")?.trim();
  return written ? (webUrl(written, page.base)?.href ?? written) : undefined;
}

/** A null never erases a value. */
export function withFields(item: ItemValues, fields: JsonObject, page: Page): ItemValues {
  const { url, title, content, author, published_date, ...others } = fields;
  const dateText = column(published_date, " ");
  const date =
    dateText === null || WITH_MICROSECONDS.test(dateText)
      ? dateText
      : parseDateLeniently(dateText, declaredLanguage(page));
  const added = Object.entries(others).map(([name, value]) => [
    name,
    value ?? (Object.hasOwn(item.metadata, name) ? item.metadata[name] : null),
  ]);
  return {
    ...item,
    url: ownUrl(url, page) ?? item.url,
    title: column(title, " ") ?? item.title,
    content: column(content, "\n") ?? item.content,
    author: column(author, ", ") ?? item.author,
    published_date: date ?? item.published_date,
    metadata: {
      ...item.metadata,
      ...Object.fromEntries(added),
      // A date that cannot be read is kept as it was written.
      ...(date === undefined && { published_date_text: dateText }),
    },
  };
}
