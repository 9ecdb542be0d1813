// Counts what a reextraction does to the items, and keeps a few examples.
import { isDeepStrictEqual } from "node:util";
import type { Json } from "../../core/article.ts";
import { fieldsOf, type ItemValues, isBlank } from "../../core/item.ts";
import type { Reason, ReasonCode } from "../../core/outcomes.ts";
import type { Rereading, RowReading } from "./read-again.ts";
import type { RowFate } from "./row-ledger.ts";

/** On how many items one field was filled, emptied or changed. */
export interface FieldChanges {
  gained: number;
  lost: number;
  changed: number;
  example: { url: string; before: Json; after: Json };
}

export interface ReextractionTally {
  pages: number;
  /** Items that a page did not give before. Here and below, each row is an item. */
  gained: number;
  /** Items that their page no longer gives. They stay as they were. */
  lost: number;
  changed: number;
  unchanged: number;
  /** Those of the changed and the unchanged rows that have another key, and keep their ids. */
  rekeyed: number;
  /** Pages that gave no item before, and give none now. */
  rejected: number;
  /** Items left as they are, because today's chain would need a browser or a model for them. */
  needs_fetch: number;
  /** Those of the lost and the rejected pages on which a plugin failed. */
  plugin_errors: number;
  /** Among the changed items. */
  fields: Record<string, FieldChanges>;
  examples: { fate: "gained" | "lost"; url: string; detail: string }[];
  /** The pages of which some rows give no item, by the reason, each with one page as an example. */
  row_faults: { reason: ReasonCode; pages: number; url: string; message: string }[];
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
    rekeyed: 0,
    rejected: 0,
    needs_fetch: 0,
    plugin_errors: 0,
  };
  return { ...counts, fields: {}, examples: [], row_faults: [] };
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
function comparedFields(item: ItemValues, withUrl: boolean): Map<string, Json> {
  return new Map(
    Object.entries({ ...(withUrl && { url: item.url }), ...fieldsOf(item), source: item.source, provenance: null }),
  );
}

function fateOfField(before: Json, after: Json): "gained" | "lost" | "changed" | undefined {
  if (isBlank(before)) return isBlank(after) ? undefined : "gained";
  if (isBlank(after)) return "lost";
  return isDeepStrictEqual(before, after) ? undefined : "changed";
}

export function* differingFields(stored: ItemValues, fresh: ItemValues, withUrl = false) {
  const storedFields = comparedFields(stored, withUrl);
  const freshFields = comparedFields(fresh, withUrl);
  for (const name of new Set([...storedFields.keys(), ...freshFields.keys()])) {
    const before = storedFields.get(name) ?? null;
    const after = freshFields.get(name) ?? null;
    const fate = fateOfField(before, after);
    if (fate) yield { name, before, after, fate };
  }
}

function countFields({ fields }: ReextractionTally, stored: ItemValues, fresh: ItemValues, withUrl = false): void {
  for (const { name, before, after, fate } of differingFields(stored, fresh, withUrl)) {
    if (!Object.hasOwn(fields, name))
      fields[name] = { gained: 0, lost: 0, changed: 0, example: { url: stored.url, ...excerpts(before, after) } };
    (fields[name] as FieldChanges)[fate]++;
  }
}

/** What the plugin did wrong, if that is why the page gave no item. */
export function pluginFault(page: Rereading | RowReading): string | undefined {
  return "reason" in page && page.reason?.code === "plugin_error" ? page.reason.message : undefined;
}

export function countRowFault({ row_faults }: ReextractionTally, url: string, { code, message }: Reason): void {
  const known = row_faults.find(({ reason }) => reason === code);
  if (known) known.pages++;
  else row_faults.push({ reason: code, pages: 1, url, message });
}

function describeRow(row: ItemValues): string {
  const values = Object.values(fieldsOf(row)).filter((value) => !isBlank(value));
  return excerptFrom(0, values.map((value) => JSON.stringify(value)).join(", "));
}

export function countRow(tally: ReextractionTally, row: RowFate): void {
  tally[row.fate]++;
  if ("isRekeyed" in row && row.isRekeyed) tally.rekeyed++;
  if (row.fate === "changed") countFields(tally, row.before, row.after, row.hasOwnUrl);
  const examples = tally.examples.filter(({ fate }) => fate === row.fate);
  if (examples.length >= EXAMPLES_PER_FATE) return;
  if (row.fate === "gained")
    tally.examples.push({ fate: "gained", url: row.after.url, detail: describeRow(row.after) });
  if (row.fate === "lost" && !examples.some(({ url }) => url === row.url))
    tally.examples.push({ fate: "lost", url: row.url, detail: row.reason.message });
}

export function countItem(tally: ReextractionTally, page: Rereading): void {
  tally[page.fate]++;
  if (page.fate === "changed") countFields(tally, page.before, page.toSave.item);
  if (tally[page.fate] > EXAMPLES_PER_FATE) return;
  if (page.fate === "lost") tally.examples.push({ fate: "lost", url: page.before.url, detail: page.reason.message });
  if (page.fate === "gained") {
    const { url, title } = page.toSave.item;
    tally.examples.push({ fate: "gained", url, detail: title ?? "" });
  }
}
