import type { Json } from "../../core/article.ts";
import { isBlank } from "../../core/item.ts";
import { strptime } from "../../core/strftime.ts";
import type { Processor } from "../../spider/processors.ts";
import { parseDateLeniently } from "../metadata/dates.ts";

const DIGITS = String.raw`\d+(?:_\d+)*`;
const INTEGER = new RegExp(`^[+-]?${DIGITS}$`);
const DECIMAL = new RegExp(`^[+-]?(?:${DIGITS}(?:\\.(?:${DIGITS})?)?|\\.${DIGITS})(?:e[+-]?\\d+)?$`, "i");

function eachText(value: Json, change: (text: string) => string): Json {
  const one = (entry: Json) => (typeof entry === "string" ? change(entry) : entry);
  return Array.isArray(value) ? value.map(one) : one(value);
}

export function asText(value: Json): string {
  if (typeof value === "boolean") return value ? "True" : "False";
  return typeof value === "string" ? value : JSON.stringify(value);
}

function toNumber(value: Json, syntax: RegExp): Json {
  if (typeof value === "number" || typeof value === "boolean")
    return syntax === INTEGER ? Math.trunc(Number(value)) : Number(value);
  const written = typeof value === "string" ? value.normalize("NFKC").trim() : "";
  const number = syntax.test(written) ? Number(written.replaceAll("_", "")) : Number.NaN;
  // JSON's readers would round such an id, so it stays text.
  if (syntax === INTEGER && Math.abs(number) > Number.MAX_SAFE_INTEGER) return written;
  return Number.isFinite(number) ? number : null;
}

function cast(value: Json, to: string): Json {
  if (value === null || value === "") return ["int", "float", "bool", "str"].includes(to) ? null : value;
  if (to === "int" || to === "float") return toNumber(value, to === "int" ? INTEGER : DECIMAL);
  if (to === "str") return asText(value);
  if (to !== "bool") return value;
  return typeof value === "string"
    ? /^\s*(?:true|1|yes|on)\s*$/i.test(value)
    : typeof value === "object"
      ? Object.keys(value).length > 0
      : Boolean(value);
}

function apply(value: Json, step: Processor): Json {
  switch (step.type) {
    case "strip":
      return eachText(value, (text) => text.trim());
    case "lowercase":
      return eachText(value, (text) => text.toLowerCase());
    case "replace":
      return eachText(value, (text) => text.replaceAll(step.old, () => step.new));
    case "regex": {
      const group =
        typeof value === "string" && !(step.pattern instanceof Error)
          ? step.pattern.group(value, step.group ?? 1)
          : undefined;
      return group === undefined ? value : group;
    }
    case "cast":
      return cast(value, step.to);
    case "join":
      return Array.isArray(value)
        ? value
            .filter((entry) => entry !== null)
            .map(asText)
            .join(step.separator ?? " ")
        : value;
    case "default":
      return isBlank(value) ? (step.default === undefined ? (step.value ?? null) : step.default) : value;
    case "parse_datetime": {
      if (typeof value !== "string") return null;
      return (
        (step.format ? strptime(value.trim(), step.format) : parseDateLeniently(value, step.languages ?? [])) ?? null
      );
    }
  }
}

export function process(value: Json, steps: readonly Processor[]): Json {
  return steps.reduce(apply, value);
}
