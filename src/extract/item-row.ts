// An item as the flat row that a plugin's `onItem` sees, and the way back from what it gives.
import type { Json, JsonObject } from "../core/article.ts";
import { callbackOf, type ItemValues } from "../core/item.ts";
import { withoutLeftOut } from "../core/left-out.ts";
import { asJson, isPlainObject, kindOf, UnusableResult } from "../core/plugin-calls.ts";
import type { ItemRow } from "../core/plugins.ts";
import { isRecord } from "../spider/values.ts";
import { followContent } from "./follow-content.ts";
import { parseDateLeniently } from "./metadata/date-text/find-date.ts";

const TEXT_COLUMNS = ["title", "content", "author", "published_date"] as const;
const COLUMNS_WITH_ORIGIN = ["title", "author", "published_date"] as const;

/** These say which page the item is from and how it was read, so a hook cannot change them. */
function fixedColumns(item: ItemValues): Record<string, string> {
  const { url, source, extracted_at } = item;
  const callback = callbackOf(item);
  return { url, source, extracted_at, ...(callback !== undefined && { callback }) };
}

/** Each key of the row with the field of the metadata that it shows. As in exports, a field named like a column gets `field_`. */
function fieldsByKey(item: ItemValues): Map<string, string> {
  const { _callback, ...fields } = withoutLeftOut(item.metadata);
  const columns = [...TEXT_COLUMNS, ...Object.keys(fixedColumns(item))];
  const keyOf = (name: string) => {
    let key = name;
    while (columns.includes(key) || (key !== name && Object.hasOwn(fields, key))) key = `field_${key}`;
    return key;
  };
  return new Map(Object.keys(fields).map((name) => [keyOf(name), name]));
}

/** A copy, which the hook may change as it likes. */
export function rowOf(item: ItemValues): ItemRow {
  const { title, content, author, published_date, metadata } = item;
  const fields = Object.fromEntries([...fieldsByKey(item)].map(([key, name]) => [key, metadata[name]]));
  return structuredClone({ ...fixedColumns(item), title, content, author, published_date, ...fields }) as ItemRow;
}

function textIn(row: JsonObject, column: string): string | null {
  const value = row[column] ?? null;
  if (value === null || typeof value === "string") return value;
  throw new UnusableResult(`gave ${kindOf(value)} as "${column}", not text or null`);
}

function dateIn(row: JsonObject, before: ItemValues): string | null {
  const written = textIn(row, "published_date");
  if (written === null || written === before.published_date) return written;
  const date = parseDateLeniently(written, undefined);
  if (date === undefined) throw new UnusableResult(`gave "${written}" as "published_date", which is not a date`);
  return date;
}

function metadataIn(row: JsonObject, before: ItemValues): JsonObject {
  const columns = [...TEXT_COLUMNS, ...Object.keys(fixedColumns(before))];
  const names = fieldsByKey(before);
  const shown = new Set(names.values());
  const unseen = Object.entries(before.metadata).filter(([name]) => !shown.has(name));
  const fields = Object.entries(row)
    .filter(([key]) => !columns.includes(key))
    .map(([key, value]): [string, Json] => [names.get(key) ?? key, value]);
  const taken = fields.find(([name]) => name === "_callback" || unseen.some(([own]) => own === name));
  if (taken) throw new UnusableResult(`may not set "${taken[0]}", which scrapai keeps for itself`);
  return Object.fromEntries([...fields, ...unseen]);
}

function followOrigins(item: ItemValues, before: ItemValues): JsonObject {
  const { provenance } = item.metadata;
  if (!isRecord(provenance)) return {};
  const changed = COLUMNS_WITH_ORIGIN.filter((column) => item[column] !== before[column]);
  const origins = Object.fromEntries(changed.map((column) => [column, item[column] === null ? null : "plugin"]));
  return { provenance: { ...provenance, ...origins } };
}

/** The item that a hook's row stands for. A key that the row lacks is gone from the item. @throws UnusableResult */
export function itemOf(given: unknown, before: ItemValues): ItemValues {
  if (!isPlainObject(given)) throw new UnusableResult(`gave ${kindOf(given)}, not an item or null`);
  const row = asJson(given) as JsonObject;
  for (const [column, value] of Object.entries(fixedColumns(before)))
    if (row[column] !== undefined && row[column] !== value) throw new UnusableResult(`may not change "${column}"`);
  const item: ItemValues = {
    ...before,
    title: textIn(row, "title"),
    content: textIn(row, "content"),
    author: textIn(row, "author"),
    published_date: dateIn(row, before),
    metadata: metadataIn(row, before),
  };
  const isEmpty = Object.keys(row).every((key) => Object.hasOwn(fixedColumns(before), key));
  if (isEmpty) throw new UnusableResult("gave an item without any field. Give null to drop it");
  // A callback's fields are all the user's own, whatever their names.
  if (callbackOf(before) !== undefined) return item;
  return { ...item, metadata: { ...item.metadata, ...followContent(item, before), ...followOrigins(item, before) } };
}
