// Shows a repair's effect: a field's stored value, what the spider gives today, and what it would give.
import type { Json, JsonObject } from "../../core/article.ts";
import type { Path } from "../../core/difference.ts";
import { callbackOf, fieldsOf, type ItemValues, isBlank } from "../../core/item.ts";
import { startOf } from "../../core/well-formed.ts";
import { replayWithHooks } from "../../crawl/pages/replay.ts";
import { likeness, SAME } from "../../selectors/likeness.ts";
import { Router } from "../../spider/routing.ts";
import type { Spider } from "../../spider/spider.ts";
import { isRecord } from "../../spider/values.ts";
import { storedName } from "../health/marks.ts";
import type { RepairWitness } from "./witnesses.ts";

/** One item or row in its three states. `before` and `after` are empty where the spider does not give it. */
export interface ComparedValues {
  url: string;
  stored: JsonObject;
  before: JsonObject;
  after: JsonObject;
  /** The fields of `before` that did not come from their selectors. */
  fallbacks: string[];
  /** The same of `stored`. Such a value is a guess, perhaps from after the redesign. */
  storedFallbacks: string[];
}

export interface FieldSample {
  url: string;
  stored: Json;
  before: Json;
  after: Json;
  by_fallback: boolean;
}

const MAX_SAMPLES = 3;
const MAX_WHOLE_CHARS = 240;
/** A wrong selector mostly shows at one of a text's ends. */
const END_CHARS = 80;

/** The item's field that the selector at this place fills. Null for one that finds rows, a next page or nothing. */
export function fieldAt(path: Path): string | null {
  const [section, setting, name] = path;
  if (section !== "settings") {
    const extract = path.indexOf("extract", 2);
    return extract < 0 ? null : String(path[extract + 1]);
  }
  const settingName = String(setting).trim().toUpperCase();
  if (settingName === "REMOVE_SELECTORS") return "content";
  if (name === undefined) return null;
  return settingName === "CUSTOM_SELECTORS" ? storedName(String(name)) : String(name);
}

function abridged(value: Json | undefined): Json {
  const text = typeof value === "string" ? value : JSON.stringify(value ?? null);
  if (text.length <= MAX_WHOLE_CHARS) return value ?? null;
  const start = startOf(text, END_CHARS);
  const end = text.slice(-END_CHARS).replace(/^\p{Surrogate}/u, "");
  return `${start}… [${text.length - start.length - end.length} more characters] …${end}`;
}

/** A few that have a stored value. If `after` differs from that anywhere, one such is among them. */
export function samplesOf(field: string, compared: readonly ComparedValues[]): FieldSample[] {
  const withValue = compared.filter(({ stored }) => !isBlank(stored[field]));
  const selected = withValue.filter(({ storedFallbacks }) => !storedFallbacks.includes(field));
  const filled = selected.length > 0 ? selected : withValue;
  const miss = filled.find(({ stored, after }) => likeness(after[field], stored[field]) < SAME);
  const others = filled.filter((one) => one !== miss);
  const chosen = miss ? [...others.slice(0, MAX_SAMPLES - 1), miss] : others.slice(0, MAX_SAMPLES);
  return chosen.map(({ url, stored, before, after, fallbacks }) => ({
    url,
    stored: abridged(stored[field]),
    before: abridged(before[field]),
    after: abridged(after[field]),
    by_fallback: fallbacks.includes(field) && !isBlank(before[field]),
  }));
}

function fallbacksOf(item: ItemValues | undefined): string[] {
  if (!item || callbackOf(item) !== undefined) return [];
  const { provenance } = item.metadata;
  const origins = {
    content: item.source === "custom" ? "selector" : item.source,
    ...(isRecord(provenance) && provenance),
  };
  return Object.entries(origins).flatMap(([name, origin]) => (origin === "selector" ? [] : name));
}

/** Reads each witness's page with the mended spider, as a crawl would. */
export async function compareWitnesses(witnesses: RepairWitness[], mended: Spider): Promise<ComparedValues[]> {
  const router = new Router(mended);
  const compared: ComparedValues[] = [];
  for (const { past, visit } of witnesses) {
    const kept = { ...visit.snapshot, id: 0, createdAt: new Date().toISOString() };
    const { item } = await replayWithHooks(kept, visit.callback, mended, router);
    compared.push({
      url: past.values.url,
      stored: fieldsOf(past.values),
      before: visit.item ? fieldsOf(visit.item) : {},
      after: item ? fieldsOf(item) : {},
      fallbacks: fallbacksOf(visit.item),
      storedFallbacks: fallbacksOf(past.values),
    });
  }
  return compared;
}
