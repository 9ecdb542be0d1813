// Converts values as Python's `int`, `float`, `bool` and `str` do, since spider files come from Python ScrapAI.
import type { Json } from "../core/article.ts";

const DIGITS = String.raw`\d+(?:_\d+)*`;
const INTEGER = new RegExp(`^[+-]?${DIGITS}$`);
const DECIMAL = new RegExp(`^[+-]?(?:${DIGITS}(?:\\.(?:${DIGITS})?)?|\\.${DIGITS})(?:e[+-]?\\d+)?$`, "i");
const TRUE_WORD = /^\s*(?:true|1|yes|on)\s*$/i;

export function asText(value: Json): string {
  if (typeof value === "boolean") return value ? "True" : "False";
  return typeof value === "string" ? value : JSON.stringify(value);
}

function asNumber(value: Json, syntax: RegExp): Json {
  if (typeof value === "number" || typeof value === "boolean")
    return syntax === INTEGER ? Math.trunc(Number(value)) : Number(value);
  const written = typeof value === "string" ? value.normalize("NFKC").trim() : "";
  const number = syntax.test(written) ? Number(written.replaceAll("_", "")) : Number.NaN;
  // JSON's readers would round such an id, so it stays text.
  if (syntax === INTEGER && Math.abs(number) > Number.MAX_SAFE_INTEGER) return written;
  return Number.isFinite(number) ? number : null;
}

function asBoolean(value: NonNullable<Json>): boolean {
  if (typeof value === "string") return TRUE_WORD.test(value);
  return typeof value === "object" ? Object.keys(value).length > 0 : Boolean(value);
}

const CASTS = new Map<string, (value: NonNullable<Json>) => Json>([
  ["int", (value) => asNumber(value, INTEGER)],
  ["float", (value) => asNumber(value, DECIMAL)],
  ["bool", asBoolean],
  ["str", asText],
]);

export const CAST_TYPES = [...CASTS.keys()];

/** An unknown type changes nothing. */
export function cast(value: Json, to: string): Json {
  const convert = CASTS.get(to);
  if (!convert) return value;
  return value === null || value === "" ? null : convert(value);
}
