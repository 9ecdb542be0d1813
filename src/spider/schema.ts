import { z } from "zod";
import { EXTRACTOR_NAMES } from "../core/extractor-names.ts";
import type { Selector } from "../html/selector.ts";
import { directive, directives, fieldDirective } from "./directives.ts";
import { jsonKeys, type RowSource, recordKey, rowSourceOf } from "./json-source.ts";
import { next } from "./next.ts";
import { BUILT_IN_STEPS, PROCESSOR_NAMES, processor } from "./processors.ts";
import { settingsSchema } from "./settings.ts";
import {
  anySelector,
  elementSelector,
  extractorName,
  flag,
  hostName,
  httpUrl,
  isRecord,
  keys,
  listOf,
  notBare,
  numeric,
  pattern,
  report,
  text,
  xpathSelector,
} from "./values.ts";

export const spiderName = z
  .string()
  .regex(/^[A-Za-z0-9_-]{1,255}$/, "must be 1 to 255 letters, digits, hyphens or underscores");

const allow = listOf(pattern)
  .default([])
  .describe("Regexes, one of which must match the absolute URL. Empty: every URL.");

const linkKeys = {
  deny: listOf(pattern).default([]).describe("Regexes that keep a URL out of this rule. They win over `allow`."),
  restrict_css: listOf(elementSelector).default([]).describe("Take links only inside these regions."),
  restrict_xpaths: listOf(xpathSelector).default([]).describe("More regions, as XPath."),
  tags: listOf(text.toLowerCase()).default(["a", "area"]).describe("Elements whose `href` is read."),
  follow: flag.default(true).describe("Apply the rules to the fetched page too."),
  priority: numeric(z.int().min(0).max(1000)).default(0).describe("Rules with a higher priority see a link first."),
};

const rule = keys({
  allow,
  callback: text.optional().describe("`parse_article`, a key of `callbacks`, or nothing for no item."),
  ...linkKeys,
});

const isAuto = (value: unknown) => typeof value === "string" && value.trim().toLowerCase() === "auto";
const AUTO_FIELDS = ["title", "content", "author", "published_date"];

/** Sorts a section's `extract` by what it asks for, so that each form is checked by its own schema. */
const sectionExtract = z
  .union([z.string(), z.record(z.string(), z.unknown())])
  .describe('`"auto"` for the chain, or field to directive, where a core field may be `"auto"`.')
  .transform((given, context) => {
    if (!isRecord(given))
      return isAuto(given)
        ? { auto: AUTO_FIELDS, fields: {} }
        : report(context, `"${given}" is not "auto"`, 'Write "auto", or an object of fields.');
    const auto = Object.keys(given).filter((name) => isAuto(given[name]));
    for (const name of auto)
      if (!AUTO_FIELDS.includes(name))
        report(context, 'cannot be "auto"', `Give it a selector; only ${AUTO_FIELDS.join(", ")} can.`, [name]);
    if (Object.keys(given).length === 0) report(context, "names no field", 'Write "auto", or remove it.');
    const rest = Object.fromEntries(Object.entries(given).filter(([name]) => !auto.includes(name)));
    const { data, error } = (auto.length > 0 ? z.record(z.string(), fieldDirective) : directives).safeParse(rest, {
      reportInput: true,
    });
    for (const issue of error?.issues ?? []) context.addIssue({ ...issue });
    return { auto, fields: data ?? {} };
  });

const section = keys({ match: allow, extract: sectionExtract.optional(), ...linkKeys });

const oneGroup = pattern.refine(({ groups }) => groups === 1, "must have exactly one group in parentheses");

const iterate = keys({
  selector: elementSelector.optional().describe("The listing's rows."),
  ...jsonKeys,
  ...recordKey,
  follow: keys({ url: directive.describe("Each row's link."), callback: text.describe("What reads that page.") }),
  url_context: z
    .record(z.string(), keys({ regex: oneGroup }))
    .default({})
    .describe("Fields to take from the listing's URL."),
}).transform((given, context) => ({
  ...rowSourceOf(given, context),
  follow: given.follow,
  url_context: given.url_context,
}));

const rows = keys({
  selector: elementSelector.optional().describe("The rows, each of which becomes an item."),
  ...jsonKeys,
  ...recordKey,
  key: listOf(text).default([]).describe("The fields that identify a row across pages and crawls. Absent: all."),
  empty: anySelector.optional().describe('What only an empty listing shows, such as "No results".'),
}).transform((given, context) => ({ ...rowSourceOf(given, context), key: given.key, empty: given.empty }));

const callback = keys({
  extract: directives
    .default({})
    .describe("Field name to directive. With `rows` or `iterate`, they are read from each row."),
  rows: notBare("selector", rows).optional().describe("Make an item of each row, not one of the page."),
  iterate: notBare("selector", iterate).optional(),
  next: next.optional().describe("How the listing of `rows` or `iterate` goes on to its next page."),
}).superRefine(({ extract, rows, iterate, next }, context) => {
  if (next && !rows && !iterate)
    report(context, 'needs "rows" or "iterate"', "Add one of them, or follow the link with a rule.", ["next"]);
  if ((rows || !iterate) && Object.keys(extract).length === 0)
    report(context, "must name at least one field", rows ? "Add one." : 'Add one, or "iterate".', ["extract"]);
  if (!rows && !iterate) return;
  const ofRow = [...Object.entries(extract), ...(iterate ? Object.entries({ url: iterate.follow.url }) : [])];
  const [ajaxField] = ofRow.find(([, { kind }]) => kind === "ajax") ?? [];
  if (ajaxField !== undefined) {
    const problem = `an AJAX list cannot stand beside "${iterate ? "iterate" : "rows"}"`;
    report(context, problem, "Move it to the callback of the detail page.", ["extract", ajaxField]);
  }
});

export const spiderSchema = keys({
  $schema: z.string().optional().describe("For editors; scrapai ignores it."),
  name: spiderName.optional().describe("Absent: the file's name."),
  source_url: httpUrl.optional().describe("The site, for your own information."),
  start_urls: listOf(httpUrl).optional().describe("Where the crawl begins. Absent: give `--url`."),
  allowed_domains: listOf(hostName)
    .optional()
    .describe("Hosts to crawl, with their subdomains. Absent: the start URLs' hosts."),
  rules: z.array(rule).default([]).describe("Which links to take, and what to do with their pages."),
  sections: z.array(section).default([]).describe("Rules and their fields in one. They come after `rules`."),
  callbacks: z.record(z.string(), callback).default({}).describe("Named sets of fields to extract."),
  settings: settingsSchema.prefault({}).describe("See the settings reference."),
});

export type ParsedSpider = z.output<typeof spiderSchema>;
export type Rule = z.output<typeof rule>;
export type Callback = z.output<typeof callback>;

/** A callback's `rows` or its `iterate`. */
export type Listing = RowSource & { empty?: Selector | undefined };

type JsonSchema = z.core.JSONSchema.JSONSchema;

/** An editor cannot know the plugins, so it completes the built-in names and takes any other. */
const EXTRACTOR_FOR_EDITORS: JsonSchema = {
  anyOf: [
    { type: "string", enum: [...EXTRACTOR_NAMES] },
    { type: "string", description: "A plugin's extractor." },
  ],
};

function processorForEditors(): JsonSchema {
  const builtIn = BUILT_IN_STEPS.map((step) => {
    const { $schema, ...ofStep } = z.toJSONSchema(step, { io: "input", target: "draft-7" });
    return ofStep;
  });
  const ofPlugin: JsonSchema = {
    type: "object",
    description: "A plugin's processor, with its options.",
    properties: { type: { type: "string", not: { enum: PROCESSOR_NAMES } } },
    required: ["type"],
  };
  return { anyOf: [...builtIn, ofPlugin] };
}

function replace(jsonSchema: JsonSchema, replacement: JsonSchema): void {
  for (const key of Object.keys(jsonSchema)) delete jsonSchema[key];
  Object.assign(jsonSchema, replacement);
}

/** The schema of a spider file, for editors and the reference. */
export function spiderJsonSchema(): JsonSchema {
  return z.toJSONSchema(spiderSchema, {
    io: "input",
    target: "draft-7",
    override: ({ zodSchema, jsonSchema }) => {
      // zod leaves out the default of a value that it converts, which here is nearly every one.
      if (zodSchema instanceof z.ZodDefault) jsonSchema.default = zodSchema.def.defaultValue;
      if (Object.is(zodSchema, extractorName)) replace(jsonSchema, EXTRACTOR_FOR_EDITORS);
      if (Object.is(zodSchema, processor)) replace(jsonSchema, processorForEditors());
    },
  });
}
