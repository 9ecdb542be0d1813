// Finds the lists in a JSON reply, and makes a column of each value that their entries have.
import type { Json, JsonObject } from "../../core/article.ts";
import { isBlank } from "../../core/item.ts";
import { sumOf } from "../../selectors/counting.ts";
import type { ColumnType } from "../../selectors/rows/columns/column-types.ts";
import type { Column } from "../../selectors/rows/columns/columns.ts";
import { nameGiver, nameOfHeading } from "../../selectors/rows/columns/names.ts";

export interface JsonLeaf {
  keys: string[];
  value: Json;
}

export interface JsonList {
  path: string;
  rows: JsonObject[];
  /** How many values its rows have in all. */
  size: number;
}

const MAX_DEPTH = 6;
/** An object that is used as a map would give a column for each of its keys. */
export const MAX_JSON_COLUMNS = 100;
const ISO_DATE = /^\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d.*)?$/;
const LINK_NAME = /(?:^|_)(?:url|uri|href|link|image|img|thumbnail)$/;

const isObject = (value: Json | undefined): value is JsonObject =>
  typeof value === "object" && value !== null && !Array.isArray(value);

/** As `json_path` takes it. */
export function pathOf(keys: readonly string[]): string {
  const bracketed = (key: string) => (key.includes('"') ? `['${key}']` : `["${key}"]`);
  const steps = keys.map((key) => (/^[^.[\]$*\s]+$/.test(key) ? `.${key}` : bracketed(key)));
  return steps.join("").replace(/^\./, "") || "$";
}

/** Every value that is no object, with the keys that lead to it. A list is one value. */
export function leavesOf(value: Json, keys: string[] = []): JsonLeaf[] {
  if (!isObject(value) || keys.length >= MAX_DEPTH) return [{ keys, value }];
  return Object.entries(value).flatMap(([key, inner]) => leavesOf(inner, [...keys, key]));
}

/** The lists of objects, the largest first. */
export function listsIn(json: Json): JsonList[] {
  const lists = leavesOf(json).flatMap(({ keys, value }) => {
    if (!Array.isArray(value) || !value.some(isObject) || !value.every((one) => one === null || isObject(one)))
      return [];
    const rows = value.filter(isObject);
    return { path: pathOf(keys), rows, size: sumOf(rows, (row) => leavesOf(row).length) };
  });
  return lists.filter(({ size }) => size > 0).sort((one, other) => other.size - one.size);
}

function typeOf(values: readonly Json[], name: string): ColumnType {
  const filled = values.filter((value) => !isBlank(value));
  const allMatch = (pattern: RegExp) => filled.every((value) => typeof value === "string" && pattern.test(value));
  if (filled.length === 0) return "text";
  if (filled.every((value) => typeof value === "number")) return "number";
  if (filled.every((value) => typeof value === "boolean")) return "boolean";
  if (filled.every(Array.isArray)) return "list";
  if (allMatch(ISO_DATE)) return "date";
  return allMatch(LINK_NAME.test(name) ? /^(?:https?:\/)?\/\S*$/ : /^https?:\/\/\S+$/) ? "url" : "text";
}

/** A value that one row leaves null and another fills with an object is no column beside that object's parts. */
function filledPaths(rows: readonly JsonLeaf[][]): string[][] {
  const leaves = rows.flat().filter(({ keys }) => keys.length > 0);
  const outer = new Set(leaves.flatMap(({ keys }) => keys.slice(1).map((_, last) => pathOf(keys.slice(0, last + 1)))));
  const wanted = leaves.filter(({ keys, value }) => value !== null || !outer.has(pathOf(keys)));
  return [...new Map(wanted.map(({ keys }) => [pathOf(keys), keys])).values()];
}

/** `total` counts those past the limit too. */
export function jsonColumnsOf(rows: readonly JsonObject[]): { columns: Column[]; total: number } {
  const leaves = rows.map((row) => leavesOf(row));
  const paths = filledPaths(leaves);
  const byPath = leaves.map((ofRow) => new Map(ofRow.map(({ keys, value }) => [pathOf(keys), value])));
  // GraphQL wraps each entry in a `node`, which says nothing of its fields.
  const wordsOf = (keys: string[]) => (keys[0] === "node" && keys.length > 1 ? keys.slice(1) : keys).join(" ");
  const giveName = nameGiver();
  const columns = paths.slice(0, MAX_JSON_COLUMNS).map((keys): Column => {
    const json_path = pathOf(keys);
    const values = byPath.map((row) => row.get(json_path) ?? null);
    const wish = nameOfHeading(wordsOf(keys)) || "value";
    const type = typeOf(values, wish);
    return {
      // A field named `url` becomes the item's address.
      name: giveName(wish === "url" && type !== "url" ? "link" : wish),
      type,
      values: values.map((value) => (typeof value === "string" ? value : JSON.stringify(value).replace(/^null$/, ""))),
      directive: { json_path, ...(type === "url" && { processors: ["absolute_url"] }) },
      isIdle: false,
      goesByPlace: false,
    };
  });
  return { columns, total: paths.length };
}
