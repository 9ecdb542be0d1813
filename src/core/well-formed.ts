// Half of an emoji, a lone surrogate, is valid in JavaScript but not in UTF-8. jq and DuckDB refuse a file that holds one.

const REPLACEMENT = "\uFFFD";
/** An escaped backslash, a whole pair, or a lone half, which is captured. */
const SURROGATE_ESCAPE = /\\\\|\\ud[89ab][\da-f]{2}\\ud[c-f][\da-f]{2}|(\\ud[89a-f][\da-f]{2})/gi;
const MAY_ESCAPE_SURROGATE = /\\ud[89a-f]/i;
const BROKEN_CHARACTER = /[\p{Surrogate}\uFFFD]/gu;

/** JSON text with U+FFFD for each half, in keys too. `JSON.stringify` writes a half as an escape. */
export function wellFormedJson(json: string): string {
  if (!MAY_ESCAPE_SURROGATE.test(json)) return json;
  return json.replace(SURROGATE_ESCAPE, (written, half) => (half ? REPLACEMENT : written));
}

function holdsHalf(value: unknown): boolean {
  if (typeof value === "string") return !value.isWellFormed();
  if (typeof value !== "object" || value === null) return false;
  return Object.entries(value).some(([key, inner]) => !key.isWellFormed() || holdsHalf(inner));
}

/** Plain data with U+FFFD for each half. A value that holds none is returned as it is. */
export function wellFormed<T extends object>(value: T): T {
  return holdsHalf(value) ? JSON.parse(wellFormedJson(JSON.stringify(value))) : value;
}

/**
 * A value's JSON without halves and U+FFFD, for comparing a fresh value with a stored one.
 * A stored half reads as one U+FFFD, or as three from a text column of SQLite's.
 */
export function withoutBrokenCharacters(json: string): string {
  return wellFormedJson(json).replace(BROKEN_CHARACTER, "");
}

/** At most the first `length` code units, without parting a pair. */
export function startOf(text: string, length: number): string {
  const partsPair = (text.codePointAt(length - 1) ?? 0) > 0xffff;
  return text.slice(0, partsPair ? length - 1 : length);
}
