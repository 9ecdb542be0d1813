// What identifies a row, whichever page shows it.
import { createHash } from "node:crypto";
import type { Json, JsonObject } from "../../core/article.ts";
import { isBlank } from "../../core/item.ts";
import { collapse } from "../../html/tree.ts";

/** 132 bits, so that two rows never share a key by chance. */
const HASH_CHARS = 22;

/** A row stays the same row if the page is indented anew, or if a processor turns its `"7"` into `7`. */
function comparable(value: Json | undefined): Json {
  if (value === null || value === undefined) return null;
  if (Array.isArray(value)) return value.map(comparable);
  if (typeof value !== "object") return collapse(String(value));
  const names = Object.keys(value).sort();
  return Object.fromEntries(names.map((name) => [name, comparable(value[name])]));
}

const comparableField = (fields: JsonObject, name: string) =>
  Object.hasOwn(fields, name) ? comparable(fields[name]) : null;

/** The first field of the key that the row leaves empty. */
export function emptyKeyField(fields: JsonObject, key: readonly string[]): string | undefined {
  return key.find((name) => isBlank(comparableField(fields, name)));
}

/** With an empty `key`, all the values that the row has identify it. */
export function rowKey(callback: string, fields: JsonObject, key: readonly string[]): string {
  const names = key.length > 0 ? key : Object.keys(fields);
  const values = names.toSorted().flatMap((name) => {
    const value = comparableField(fields, name);
    return isBlank(value) ? [] : { name, value };
  });
  const hash = createHash("sha256").update(JSON.stringify(values)).digest("base64url");
  return `row:${callback}:${hash.slice(0, HASH_CHARS)}`;
}
