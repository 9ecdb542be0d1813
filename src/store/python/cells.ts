// Reads the cells of Python ScrapAI's tables, as SQLAlchemy wrote them.
import type { Json } from "../../core/article.ts";
import type { PythonRow } from "../foreign-database.ts";

type PythonCell = PythonRow[string];

/** A string in either kind of quotes, or a constant. */
const PYTHON_TOKEN = /'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|\b(?:True|False|None)\b/gs;
const JSON_CONSTANTS: Record<string, string> = { True: "true", False: "false", None: "null" };
/** SQLAlchemy writes `2025-01-31 10:00:00.000000`, in UTC. PostgreSQL may add a zone, such as `+01`. */
const TIMESTAMP = /^(\d{4}-\d\d-\d\d)(?:[ T]([\d:.]+))? ?(Z|[+-]\d\d(?::?\d\d)?)?$/;

export const textOf = (cell: PythonCell) => (cell === null || cell === undefined ? null : String(cell));
export const isOn = (cell: PythonCell) => !/^(?:0|false)$/i.test(String(cell));

/** `found` is a double quote or an escape, inside a Python string. */
function jsonEscape(found: string): string {
  if (found === '"') return '\\"';
  if (found === "\\'") return "'";
  return found.replace(/^\\x/, "\\u00");
}

function jsonToken(token: string): string {
  return JSON_CONSTANTS[token] ?? `"${token.slice(1, -1).replace(/\\.|"/gs, jsonEscape)}"`;
}

function parsedOr(text: string, fallback: () => Json): Json {
  try {
    return JSON.parse(text);
  } catch {
    return fallback();
  }
}

/** Parses JSON, or a list or a dict as Python prints it. Other text stays as it is. */
export function structured(cell: PythonCell): Json {
  if (typeof cell !== "string") return cell ?? null;
  const asPython = () => parsedOr(cell.replace(PYTHON_TOKEN, jsonToken), () => cell);
  return parsedOr(cell, asPython);
}

/** ISO 8601 in UTC, or null for a cell that holds no time. */
export function timeOf(cell: PythonCell): string | null {
  const [, day, time = "00:00", zone = "Z"] = TIMESTAMP.exec(String(cell).trim()) ?? [];
  if (day === undefined) return null;
  const zoneWithMinutes = zone.length === "+01".length ? `${zone}:00` : zone;
  const moment = new Date(`${day}T${time}${zoneWithMinutes}`);
  return Number.isNaN(moment.getTime()) ? null : moment.toISOString();
}
