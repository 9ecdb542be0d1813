// The schema of a directive's `processors`. Keys that a processor does not know are passed over, as in Python ScrapAI.
import { z } from "zod";
import { suggest } from "../core/nearest.ts";
import { Pattern } from "./pattern.ts";
import { RegexSyntaxError } from "./python-regex.ts";
import { dateFormat, isRecord, listOf, numeric, report, text } from "./values.ts";

/** A bad pattern leaves values unchanged, so it is kept as its error for a warning. */
const lenientPattern = z.string().transform((source) => {
  try {
    return new Pattern(source);
  } catch (error) {
    if (error instanceof RegexSyntaxError) return error;
    throw error;
  }
});

export const CAST_TYPES = ["int", "float", "bool", "str"];

const kinds = z.discriminatedUnion("type", [
  z.object({ type: z.literal("strip") }),
  z.object({ type: z.literal("lowercase") }),
  z.object({ type: z.literal("replace"), old: z.string(), new: z.string() }),
  z.object({
    type: z.literal("regex"),
    pattern: lenientPattern,
    group: z.union([numeric(z.int().min(0)), text]).nullish(),
  }),
  z.object({ type: z.literal("cast"), to: text }),
  z.object({ type: z.literal("join"), separator: z.string().nullish() }),
  z.object({ type: z.literal("default"), default: z.json().optional(), value: z.json().optional() }),
  z.object({ type: z.literal("parse_datetime"), format: dateFormat.nullish(), languages: listOf(text).nullish() }),
]);

export const PROCESSOR_NAMES: readonly string[] = kinds.options.map((option) => option.shape.type.value);

export const processor = z.preprocess((value, context) => {
  const given = typeof value === "string" ? { type: value } : value;
  if (!isRecord(given)) return given;
  const type = String(given.type ?? "")
    .trim()
    .toLowerCase();
  if (!PROCESSOR_NAMES.includes(type))
    return report(context, type ? `"${given.type}" is not a processor` : "is missing", suggest(type, PROCESSOR_NAMES), [
      "type",
    ]);
  if (type === "default" && !("default" in given || "value" in given))
    return report(context, "is missing", "Give the value to use instead.", ["default"]);
  return { ...given, type };
}, kinds);

export type Processor = z.output<typeof kinds>;
