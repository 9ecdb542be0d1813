// A page's record in a few lines, for a person.
import type { PageRecord } from "../core/records.ts";
import { oneLine, table } from "./terminal.ts";

const MAX_VALUE_CHARS = 100;

/** A list of text shows how it begins, and any other only its length. */
function shown(value: unknown): string {
  if (value === true) return "yes";
  if (!Array.isArray(value)) return String(value);
  return typeof value[0] === "string" ? `${value.length}: ${value.join("; ")}` : String(value.length);
}

export function recordLines({ type, provenance: _provenance, ...fields }: PageRecord): string[] {
  const rows = Object.entries(fields)
    .filter(([, value]) => value !== null && value !== false)
    .map(([name, value]) => [name, oneLine(shown(value), MAX_VALUE_CHARS)]);
  return [`record: ${type} (--json gives all of it)`, ...table(rows).map((line) => `  ${line}`)];
}
