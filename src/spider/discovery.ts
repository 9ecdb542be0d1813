// The schemas of the settings that say where a crawl's URLs come from, beyond start URLs and links.

import { z } from "zod";
import { DAY_MS, now } from "../core/clock.ts";
import { MAX_GENERATED_URLS } from "../core/limits.ts";
import { strftime, strptime } from "../core/strftime.ts";
import { webUrl } from "../core/urls.ts";
import {
  anySelector,
  dateFormat,
  elementSelector,
  flag,
  formData,
  httpUrl,
  keys,
  numeric,
  oneOf,
  report,
  text,
} from "./values.ts";

const PLACEHOLDER = /\{(\w+)\}/g;
const AGE_UNIT_DAYS: Record<string, number> = { h: 1 / 24, d: 1, w: 7, m: 30, y: 365 };

const asText = z.preprocess((value) => (typeof value === "number" ? String(value) : value), z.string());

/** NaN unless it is written like `2025-01-31` or `2025/01/31`. A time after the day is passed over. */
function isoDayMs(written: string): number {
  const day = written.trim().replace(/[T ].*/, "");
  return Date.parse(strptime(day.replaceAll("/", "-"), "%Y-%m-%d") ?? "");
}

/** NaN unless it is written like `1h`, `7d` or `3 months`. */
function ageMs(written: string): number {
  const [, count, unit = ""] =
    /^\s*(\d{1,5}(?:\.\d+)?)\s*(h(?:ours?)?|d(?:ays?)?|w(?:eeks?)?|m(?:onths?)?|y(?:ears?)?)\s*$/i.exec(written) ?? [];
  return Math.round(Number(count) * (AGE_UNIT_DAYS[unit.charAt(0).toLowerCase()] ?? 0) * DAY_MS);
}

/** In milliseconds. */
export const age = asText.transform(
  (written, context) =>
    ageMs(written) || report(context, `"${written}" is not an age`, 'Write it like "1h", "7d" or "2w"; "m" is months.'),
);

/** An age or a day, as milliseconds since 1970. */
export const since = asText.transform((written, context) => {
  const time = Number.isNaN(ageMs(written)) ? isoDayMs(written) : now() - ageMs(written);
  return Number.isNaN(time)
    ? report(context, `"${written}" is not an age or a date`, 'Write it like "45d", "3m", "1y" or "2025-01-31".')
    : time;
});

/** A variable's values, made as they are needed. */
export interface Series {
  count: number;
  at(index: number): string;
}

const variableKeys = keys({
  type: oneOf(["range", "list", "date"], "a type of variable"),
  from: asText.optional(),
  to: asText.optional(),
  step: numeric(z.int()).default(1),
  values: z.array(asText).optional(),
  format: dateFormat.default("%Y-%m-%d"),
  step_days: numeric(z.int()).default(1),
});

type VariableKeys = z.output<typeof variableKeys>;

/** How a variable that counts from one value to another reads, steps and writes its values. */
interface Scale {
  kind: string;
  example: string;
  step: number;
  /** NaN for what is not of that kind. */
  read(written: string): number;
  write(value: number): string;
}

function scaleOf({ type, step, step_days, format }: VariableKeys): Scale {
  if (type !== "date") {
    const read = (written: string) => Number(/^\s*-?\d+\s*$/.exec(written)?.[0]);
    return { kind: "a whole number", example: "1", step, read, write: String };
  }
  return {
    kind: "a date",
    example: '"2025-01-31"',
    step: step_days * DAY_MS,
    read: (written) => isoDayMs(written) || Date.parse(strptime(written, format)?.slice(0, "YYYY-MM-DD".length) ?? ""),
    write: (time) => strftime(new Date(time), format),
  };
}

function steppedSeries(given: VariableKeys, context: z.RefinementCtx): Series {
  const { kind, example, step, read, write } = scaleOf(given);
  const from = read(given.from ?? "");
  const to = read(given.to ?? "");
  for (const [key, value] of Object.entries({ from, to }))
    if (Number.isNaN(value)) report(context, `must be ${kind}`, `Write it like ${example}.`, [key]);
  if (Number.isNaN(from) || Number.isNaN(to)) return z.NEVER;
  const count = Math.floor((to - from) / step) + 1;
  if (!(count > 0 && Number.isFinite(count)))
    return report(context, 'its step never leads from "from" to "to"', "Swap them, or change the step.");
  return { count, at: (index) => write(from + index * step) };
}

const variable = variableKeys.transform((given, context): Series => {
  if (given.type !== "list") return steppedSeries(given, context);
  const { values = [] } = given;
  if (values.length === 0) return report(context, "is missing or empty", "List the values.", ["values"]);
  return { count: values.length, at: (index) => values[index] ?? "" };
});

export const generatedUrls = keys({
  template: text.describe("A URL with `{name}` for each variable."),
  vars: z.record(z.string(), variable).default({}),
  method: oneOf(["get", "post"], "a method").default("get"),
  formdata: formData.optional(),
  callback: text.optional(),
  follow: flag.default(false).describe("Apply the rules to each page, instead of a callback."),
}).superRefine((given, context) => {
  const { template, vars, method, formdata, callback, follow } = given;
  const written = [template, ...(formdata?.flat() ?? [])].join(" ");
  const used = new Set(Array.from(written.matchAll(PLACEHOLDER), ([, name]) => name as string));
  for (const name of used)
    if (!Object.hasOwn(vars, name)) report(context, `{${name}} has no variable`, `Add "${name}" to "vars".`, ["vars"]);
  for (const name of Object.keys(vars))
    if (!used.has(name)) report(context, "is not used", `Put {${name}} in the template, or remove it.`, ["vars", name]);
  if (method === "post" && !formdata?.length)
    report(context, "is missing", "A POST needs the form's fields.", ["formdata"]);
  if (follow && callback !== undefined) report(context, '"follow" and "callback" exclude each other', "Keep one.");
  if (!webUrl(template.replace(PLACEHOLDER, "1")))
    report(context, `"${template}" is not an http(s) URL`, 'Start it with "https://".', ["template"]);
  if (combinationsOf(given) > MAX_GENERATED_URLS)
    report(context, `it makes more than ${MAX_GENERATED_URLS} URLs`, "Split it over several crawls.");
});

export type GeneratedUrls = z.output<typeof generatedUrls>;

export function combinationsOf({ vars }: { vars: Record<string, Series> }): number {
  return Object.values(vars).reduce((product, { count }) => product * count, 1);
}

/** Every combination of the variables, the last changing fastest. `form` is a POST's body. */
export function* expandUrls(generated: GeneratedUrls): Generator<{ url: string; form: string | undefined }> {
  const { template, vars, method, formdata = [] } = generated;
  const total = combinationsOf(generated);
  for (let combination = 0; combination < total; combination++) {
    let rest = combination;
    const values = new Map<string, string>();
    for (const [name, { count, at }] of Object.entries(vars).reverse()) {
      values.set(name, at(rest % count));
      rest = Math.floor(rest / count);
    }
    const fill = (pattern: string) => pattern.replace(PLACEHOLDER, (_, name: string) => values.get(name) ?? "");
    const fields = new URLSearchParams(formdata.map((field) => field.map(fill))).toString();
    const url = webUrl(fill(template));
    if (url && method === "get" && fields !== "") url.search += `${url.search ? "&" : ""}${fields}`;
    if (url) yield { url: url.href, form: method === "post" ? fields : undefined };
  }
}

export const paginatedListing = keys({
  url: httpUrl,
  link_selector: anySelector.describe("The links to the articles."),
  next_selector: elementSelector.describe("What to click for the next page."),
  wait_selector: elementSelector.optional().describe("Awaited on each page."),
  max_pages: numeric(z.int().min(1).max(1000)).default(100),
  click_delay: numeric(z.number().min(0.5).max(10)).default(1.5).describe("Seconds to wait after each click."),
});

export type PaginatedListing = z.output<typeof paginatedListing>;
