// Counts what a reextraction does to the items, and keeps a few examples.
import { isDeepStrictEqual } from "node:util";
import type { Json } from "../../core/article.ts";
import { fieldsOf, type ItemValues, isBlank } from "../../core/item.ts";
import type { Rereading } from "./read-again.ts";

/** On how many items one field was filled, emptied or changed. */
export interface FieldChanges {
  gained: number;
  lost: number;
  changed: number;
  example: { url: string; before: Json; after: Json };
}

export interface ReextractionTally {
  pages: number;
  /** Pages that gave no item before, and give one now. */
  gained: number;
  /** Items whose page gives none now. They stay as they were. */
  lost: number;
  changed: number;
  unchanged: number;
  /** Pages that gave no item before, and give none now. */
  rejected: number;
  /** Items left as they are, because today's chain would need a browser or a model for them. */
  needs_fetch: number;
  /** Those of the lost and the rejected pages on which a plugin failed. */
  plugin_errors: number;
  /** Among the changed items. */
  fields: Record<string, FieldChanges>;
  examples: { fate: "gained" | "lost"; url: string; detail: string }[];
}

const EXAMPLES_PER_FATE = 5;
const EXCERPT_CHARS = 120;
/** An excerpt starts this much before the first difference. */
const LEAD_IN_CHARS = 30;

export function emptyTally(): ReextractionTally {
  const counts = {
    pages: 0,
    gained: 0,
    lost: 0,
    changed: 0,
    unchanged: 0,
    rejected: 0,
    needs_fetch: 0,
    plugin_errors: 0,
  };
  return { ...counts, fields: {}, examples: [] };
}

function excerptFrom(start: number, text: string): string {
  const end = start + EXCERPT_CHARS;
  return `${start > 0 ? "…" : ""}${text.slice(start, end)}${text.length > end ? "…" : ""}`;
}

/** Long texts are shown from just before their first difference. */
function excerpts(before: Json, after: Json): { before: Json; after: Json } {
  if (typeof before !== "string" || typeof after !== "string") return { before, after };
  if (Math.max(before.length, after.length) <= EXCERPT_CHARS) return { before, after };
  let sameChars = 0;
  while (sameChars < before.length && before[sameChars] === after[sameChars]) sameChars++;
  const start = Math.max(0, sameChars - LEAD_IN_CHARS);
  return { before: excerptFrom(start, before), after: excerptFrom(start, after) };
}

/** The item's `source` counts as a field. Its `provenance` does not, since that only follows from the others. */
function comparedFields(item: ItemValues): Map<string, Json> {
  return new Map(Object.entries({ ...fieldsOf(item), source: item.source, provenance: null }));
}

function fateOfField(before: Json, after: Json): "gained" | "lost" | "changed" | undefined {
  if (isBlank(before)) return isBlank(after) ? undefined : "gained";
  if (isBlank(after)) return "lost";
  return isDeepStrictEqual(before, after) ? undefined : "changed";
}

function countFields({ fields }: ReextractionTally, stored: ItemValues, fresh: ItemValues): void {
  const storedFields = comparedFields(stored);
  const freshFields = comparedFields(fresh);
  for (const name of new Set([...storedFields.keys(), ...freshFields.keys()])) {
    const before = storedFields.get(name) ?? null;
    const after = freshFields.get(name) ?? null;
    const fate = fateOfField(before, after);
    if (!fate) continue;
    if (!Object.hasOwn(fields, name))
      fields[name] = { gained: 0, lost: 0, changed: 0, example: { url: stored.url, ...excerpts(before, after) } };
    (fields[name] as FieldChanges)[fate]++;
  }
}

/** What the plugin did wrong, if that is why the page gave no item. */
export function pluginFault(page: Rereading): string | undefined {
  return "reason" in page && page.reason.code === "plugin_error" ? page.reason.message : undefined;
}

export function countPage(tally: ReextractionTally, page: Rereading): void {
  tally.pages++;
  tally[page.fate]++;
  if (pluginFault(page) !== undefined) tally.plugin_errors++;
  if (page.fate === "changed") countFields(tally, page.before, page.toSave.item);
  if (tally[page.fate] > EXAMPLES_PER_FATE) return;
  if (page.fate === "lost") tally.examples.push({ fate: "lost", url: page.before.url, detail: page.reason.message });
  if (page.fate === "gained") {
    const { url, title } = page.toSave.item;
    tally.examples.push({ fate: "gained", url, detail: title ?? "" });
  }
}
