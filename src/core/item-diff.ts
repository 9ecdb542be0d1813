// What differs between two versions of an item, in pieces that a person can read.
import { isDeepStrictEqual } from "node:util";
import { diffArrays } from "diff";
import type { Json } from "./article.ts";
import { flatFieldsOf, type ItemValues } from "./item.ts";

/** A text gives the paragraphs that differ, or the sentences if it is one paragraph. */
export interface FieldDiff {
  field: string;
  removed: string[];
  added: string[];
}

/** These fields change whenever the content does, and would only repeat its diff. */
const DERIVED_FROM_CONTENT = ["markdown", "fingerprint", "provenance", "summary", "keywords"];
/** Texts that need more edits than this are slow to compare, and are shown as replaced whole. */
const MAX_EDITS = 2000;
const SENTENCE_END = /(?<=[.!?])\s+/;

function linesOf(value: Json | undefined): string[] {
  if (value === null || value === undefined) return [];
  if (typeof value !== "string") return [JSON.stringify(value)];
  return value.split(value.includes("\n") ? /\n+/ : SENTENCE_END);
}

function fieldDiff(field: string, before: string[], after: string[]): FieldDiff {
  const parts = diffArrays(before, after, { maxEditLength: MAX_EDITS });
  if (!parts) return { field, removed: before, added: after };
  return {
    field,
    removed: parts.filter(({ removed }) => removed).flatMap(({ value }) => value),
    added: parts.filter(({ added }) => added).flatMap(({ value }) => value),
  };
}

const valuesOf = (item: ItemValues) => new Map<string, Json>(Object.entries({ url: item.url, ...flatFieldsOf(item) }));

export function diffOf(earlier: ItemValues, later: ItemValues): FieldDiff[] {
  const before = valuesOf(earlier);
  const after = valuesOf(later);
  const fields = [...new Set([...before.keys(), ...after.keys()])];
  const changed = fields.filter((field) => !isDeepStrictEqual(before.get(field) ?? null, after.get(field) ?? null));
  const shown = changed.includes("content")
    ? changed.filter((field) => !DERIVED_FROM_CONTENT.includes(field))
    : changed;
  return shown.map((field) => fieldDiff(field, linesOf(before.get(field)), linesOf(after.get(field))));
}
