// The steps of a directive's `processors`. To add a built-in one, add it to OUR_OWN and run `npm run reference`.
import { z } from "zod";
import type { Json, JsonObject } from "../core/article.ts";
import { isBlank } from "../core/item.ts";
import { JsonPath } from "../core/json-path.ts";
import { parseJson } from "../core/json-text.ts";
import { nearest, suggest } from "../core/nearest.ts";
import { numberIn } from "../core/numbers.ts";
import { asJson, callPlugin, refusePromise } from "../core/plugin-calls.ts";
import type { LoadedPlugin } from "../core/plugins.ts";
import { strptime } from "../core/strftime.ts";
import { asText, CAST_TYPES, cast } from "./cast.ts";
import { findInPlugins, fixForUnknown } from "./known-plugins.ts";
import { Pattern } from "./pattern.ts";
import { RegexSyntaxError } from "./python-regex.ts";
import { dateFormat, listOf, numeric, report, text } from "./values.ts";

/** What a processor needs from a later layer. */
export interface ProcessorTools {
  parseDate(text: string, languages: string[]): string | undefined;
  /** Where a link of the value's page leads. Nothing unless that is an http(s) URL. */
  resolve(reference: string): string | undefined;
}

/** One step, with its options checked and bound. */
export interface Processor {
  type: string;
  isBuiltIn: boolean;
  run(value: Json, tools: ProcessorTools): Json;
  /** Why the step, or one of its options, changes nothing. */
  warning?: { problem: string; fix?: string } | undefined;
}

interface BuiltInProcessor<Shape extends z.ZodRawShape> {
  /** For editors and the reference. */
  description: string;
  /** The keys beside `type`. Others are passed over. */
  options: Shape;
  run(value: Json, options: z.output<z.ZodObject<Shape>>, tools: ProcessorTools): Json;
  warn?(options: z.output<z.ZodObject<Shape>>): Processor["warning"];
}

/** Only ties the types of `run` and `warn` to `options`. */
const define = <Shape extends z.ZodRawShape>(definition: BuiltInProcessor<Shape>) =>
  definition as BuiltInProcessor<z.ZodRawShape>;

/** Changes a text, or each text of a list, and leaves other values as they are. */
function eachText(value: Json, change: (text: string) => Json): Json {
  const one = (entry: Json) => (typeof entry === "string" ? change(entry) : entry);
  return Array.isArray(value) ? value.map(one) : one(value);
}

/** A bad pattern leaves values unchanged, so it is kept as its error for a warning. */
const lenientPattern = z.string().transform((source) => {
  try {
    return new Pattern(source);
  } catch (error) {
    if (error instanceof RegexSyntaxError) return error;
    throw error;
  }
});

/** Not `z.json()` itself, whose JSON Schema refers to a definition of its own. */
const anyJson = z.unknown().pipe(z.json());

const jsonPath = text.transform((source, context) => {
  const path = new JsonPath(source);
  return path.isWellFormed ? path : report(context, `"${source}" is not a path`, 'Write it like "offers.0.price".');
});

/** A slug may have several segments, so its slashes stay. Anything but a text or a number gives null. */
function filledIn(template: string, value: Json): Json {
  if (Array.isArray(value)) return value.map((entry) => filledIn(template, entry));
  const id = typeof value === "string" || typeof value === "number" ? String(value).trim() : "";
  const escaped = id.toWellFormed().split("/").map(encodeURIComponent).join("/");
  return id === "" ? null : template.replaceAll("{}", () => escaped);
}

type BuiltInProcessors = Record<string, BuiltInProcessor<z.ZodRawShape>>;

const FROM_PYTHON: BuiltInProcessors = {
  strip: define({
    description: "Trims the text, or each text of a list.",
    options: {},
    run: (value) => eachText(value, (text) => text.trim()),
  }),
  lowercase: define({
    description: "Puts the text, or each text of a list, in lower case.",
    options: {},
    run: (value) => eachText(value, (text) => text.toLowerCase()),
  }),
  replace: define({
    description: "Replaces every literal `old` with `new`, in a text or each text of a list.",
    options: { old: z.string(), new: z.string() },
    run: (value, options) => eachText(value, (text) => text.replaceAll(options.old, () => options.new)),
  }),
  regex: define({
    description: "Gives that `group` (1) of the first match. Without a match the text stays **as it is**.",
    options: { pattern: lenientPattern, group: z.union([numeric(z.int().min(0)), text]).nullish() },
    run(value, { pattern, group }) {
      if (typeof value !== "string" || pattern instanceof Error) return value;
      const matched = pattern.group(value, group ?? 1);
      return matched === undefined ? value : matched;
    },
    warn: ({ pattern }) =>
      pattern instanceof Error ? { problem: `its pattern is not a Python regex (${pattern.message})` } : undefined,
  }),
  cast: define({
    description:
      "Converts to `int`, `float`, `bool` or `str`, and gives null for what does not fit, such as `1,200`. True is `true`, `1`, `yes` or `on`, or a list with anything in it.",
    options: { to: text },
    run: (value, { to }) => cast(value, to),
    warn: ({ to }) =>
      CAST_TYPES.includes(to) ? undefined : { problem: `"${to}" is not a type`, fix: suggest(to, CAST_TYPES) },
  }),
  join: define({
    description: "Joins a list without its nulls, by default with spaces.",
    options: { separator: z.string().nullish() },
    run(value, { separator }) {
      if (!Array.isArray(value)) return value;
      const texts = value.filter((entry) => entry !== null).map(asText);
      return texts.join(separator ?? " ");
    },
  }),
  default: define({
    description: "Gives `default` for null, an empty text or an empty list. `value` is another name for it.",
    options: { default: anyJson.optional(), value: anyJson.optional() },
    run(value, options) {
      if (!isBlank(value)) return value;
      return options.default === undefined ? (options.value ?? null) : options.default;
    },
  }),
  parse_datetime: define({
    description:
      "Gives ISO 8601 or null. `format` is Python's `strptime`; without one, any spelling is tried, relative ones too.",
    options: { format: dateFormat.nullish(), languages: listOf(text).nullish() },
    run(value, { format, languages }, { parseDate }) {
      if (typeof value !== "string") return null;
      return (format ? strptime(value.trim(), format) : parseDate(value, languages ?? [])) ?? null;
    },
  }),
};

const OUR_OWN: BuiltInProcessors = {
  absolute_url: define({
    description:
      "Makes a link, or each link of a list, absolute as a browser would, by the page's URL and its `<base>`. One such as `mailto:…` stays as it is, and a blank or broken one gives null. `template`, such as `/boats/{}`, first makes the link from an id or a slug.",
    options: { template: text.regex(/\{\}/, 'must hold {} for the value, like "/boats/{}"').nullish() },
    run(value, { template }, { resolve }) {
      const links = template ? filledIn(template, value) : value;
      return eachText(links, (link) => resolve(link) ?? (URL.canParse(link) ? link.trim() : null));
    },
  }),
  number: define({
    description:
      "Gives the first number in a text, or in each text of a list, or null: `1.299,00 €` and `$1,299.00` are both 1299. So are `1.299` and `1,299`, unless `decimal` is that mark.",
    options: { decimal: z.enum([".", ","]).nullish() },
    run: (value, { decimal }) => eachText(value, (text) => numberIn(text, { decimal: decimal ?? undefined })),
  }),
  split: define({
    description:
      "Cuts a text, or each text of a list, at every literal `separator` (a comma), and gives one list of the trimmed parts that are not empty.",
    options: { separator: z.string().min(1).nullish() },
    run(value, { separator }) {
      const partsOf = (text: string) => text.split(separator ?? ",").flatMap((part) => part.trim() || []);
      const parts = eachText(value, partsOf);
      return Array.isArray(parts) ? parts.flat() : parts;
    },
  }),
  json: define({
    description:
      "Reads a text, or each text of a list, as JSON, and gives null for one that is not. `path`, such as `offers.0.price` or `images.*.url`, takes a part of it.",
    options: { path: jsonPath.nullish() },
    run(value, { path }) {
      const read = (entry: Json) => {
        const data = typeof entry === "string" ? (parseJson(entry.trim()) ?? null) : entry;
        return path && data !== null ? path.valueIn(data) : data;
      };
      return Array.isArray(value) ? value.map(read) : read(value);
    },
  }),
};

const BUILT_IN = { ...FROM_PYTHON, ...OUR_OWN };

export const PROCESSOR_NAMES = Object.keys(BUILT_IN);
/** A plugin may take any other name, and then wins, so that a new built-in processor breaks no plugin. */
export const RESERVED_PROCESSOR_NAMES = Object.keys(FROM_PYTHON);

/** Each built-in step as it is written. */
export const BUILT_IN_STEPS = Object.entries(BUILT_IN).map(([type, { options, description }]) =>
  z.object({ type: z.literal(type), ...options }).describe(description),
);

/** The first key that is not an option. Python ScrapAI's steps may carry any other key, so there only a near miss counts. */
function misspeltOption(type: string, written: Record<string, unknown>, options: string[]) {
  const missing = options.filter((option) => !(option in written));
  const unknown = Object.keys(written).filter((given) => !options.includes(given));
  const key = unknown.find((given) => type in OUR_OWN || nearest(given, missing));
  if (key === undefined) return undefined;
  return { problem: `"${key}" is not an option`, fix: missing.length > 0 ? suggest(key, missing) : "Remove it." };
}

function builtInStep(type: string, written: Record<string, unknown>, context: z.RefinementCtx): Processor {
  const { options: shape, run, warn } = BUILT_IN[type] as BuiltInProcessor<z.ZodRawShape>;
  if (type === "default" && !("default" in written || "value" in written))
    return report(context, "is missing", "Give the value to use instead.", ["default"]);
  const { data: options, error } = z.object(shape).safeParse(written, { reportInput: true });
  for (const issue of error?.issues ?? []) context.addIssue({ ...issue });
  const misspelt = misspeltOption(type, written, Object.keys(shape));
  if (!options) return misspelt ? report(context, misspelt.problem, misspelt.fix) : z.NEVER;
  return {
    type,
    isBuiltIn: true,
    run: (value, tools) => run(value, options, tools),
    warning: warn?.(options) ?? misspelt,
  };
}

/** A plugin's step is not called for null, or each would have to think of a selector that matches nothing. */
function pluginStep(plugin: LoadedPlugin, type: string, options: JsonObject): Processor {
  const part = { plugin, label: `processor "${type}"` };
  const call = (value: NonNullable<Json>) => {
    const answer = plugin.processors[type]?.(structuredClone(value), structuredClone(options));
    refusePromise(answer);
    return asJson(answer);
  };
  return { type, isBuiltIn: false, run: (value) => (value === null ? null : callPlugin(part, () => call(value))) };
}

/** A step without options may be written as its bare name. */
export const processor = z
  .preprocess((value) => (typeof value === "string" ? { type: value } : value), z.record(z.string(), z.unknown()))
  .transform(({ type: written, ...options }, context): Processor => {
    const type = String(written ?? "")
      .trim()
      .toLowerCase();
    const found = findInPlugins("processors", type);
    if (found) return pluginStep(found.plugin, found.name, options as JsonObject);
    if (PROCESSOR_NAMES.includes(type)) return builtInStep(type, options, context);
    if (type === "") return report(context, "is missing", suggest(type, PROCESSOR_NAMES), ["type"]);
    return report(context, `"${written}" is not a processor`, fixForUnknown("processors", type, PROCESSOR_NAMES), [
      "type",
    ]);
  });
