import { z } from "zod";
import { settingsSchema } from "./settings.ts";
import {
  cssSelector,
  elementSelector,
  flag,
  hostName,
  httpUrl,
  keys,
  listOf,
  numeric,
  pattern,
  report,
  text,
  xpathSelector,
} from "./values.ts";

export const spiderName = z
  .string()
  .regex(/^[A-Za-z0-9_-]{1,255}$/, "must be 1 to 255 letters, digits, hyphens or underscores");

const rule = keys({
  allow: listOf(pattern).default([]).describe("Regexes, one of which must match the absolute URL. Empty: every URL."),
  deny: listOf(pattern).default([]).describe("Regexes that keep a URL out of this rule. They win over `allow`."),
  restrict_css: listOf(elementSelector).default([]).describe("Take links only inside these regions."),
  restrict_xpaths: listOf(xpathSelector).default([]).describe("More regions, as XPath."),
  tags: listOf(text.toLowerCase()).default(["a", "area"]).describe("Elements whose `href` is read."),
  callback: text.optional().describe("`parse_article`, a key of `callbacks`, or nothing for no item."),
  follow: flag.default(true).describe("Apply the rules to the fetched page too."),
  priority: numeric(z.int().min(0).max(1000)).default(0).describe("Rules with a higher priority see a link first."),
});

const directive = keys(
  {
    css: cssSelector.optional().describe("CSS selector, with `::text` and `::attr(name)`. It wins over `xpath`."),
    xpath: xpathSelector.optional().describe("XPath 1.0 expression."),
    get_all: flag.default(false).describe("Give a list of all matches instead of the first."),
    to_text: flag.default(false).describe("Give the text of all matches, trimmed and joined by spaces."),
    to_markdown: flag.default(false).describe("Give the first match as Markdown."),
  },
  `processors type selector extract ajax_url ajax_method ajax_data post_id_css post_id_regex response_json_field
   response_type json_path ajax_per_page nest_replies comment_id_field parent_id_field replies_field`.split(/\s+/),
).transform(({ css, xpath, get_all, to_text, to_markdown }, context) => {
  const selector = css ?? xpath ?? report(context, "has no selector", 'Add "css" or "xpath".');
  if ([get_all, to_text, to_markdown].filter(Boolean).length > 1) {
    report(context, "get_all, to_text and to_markdown exclude each other", "Keep one.");
  }
  const gives = get_all ? "all" : to_text ? "text" : to_markdown ? "markdown" : "first";
  return { selector, gives } as const;
});

const callback = keys(
  {
    extract: z
      .record(z.string(), directive)
      .refine((fields) => Object.keys(fields).length > 0, "must name at least one field")
      .describe("Field name to directive."),
  },
  ["iterate"],
);

export const spiderSchema = keys(
  {
    $schema: z.string().optional().describe("For editors; scrapai ignores it."),
    name: spiderName.optional().describe("Absent: the file's name."),
    source_url: httpUrl.optional().describe("The site, for your own information."),
    start_urls: listOf(httpUrl).optional().describe("Where the crawl begins. Absent: give `--url`."),
    allowed_domains: listOf(hostName)
      .optional()
      .describe("Hosts to crawl, with their subdomains. Absent: the start URLs' hosts."),
    rules: z.array(rule).default([]).describe("Which links to take, and what to do with their pages."),
    callbacks: z.record(z.string(), callback).default({}).describe("Named sets of fields to extract."),
    settings: settingsSchema.prefault({}).describe("See the settings reference."),
  },
  ["sections"],
);

export type ParsedSpider = z.output<typeof spiderSchema>;
export type Rule = z.output<typeof rule>;
export type Directive = z.output<typeof directive>;
export type Callback = z.output<typeof callback>;

/** The schema of a spider file, for editors and the reference. */
export function spiderJsonSchema(): z.core.JSONSchema.JSONSchema {
  return z.toJSONSchema(spiderSchema, {
    io: "input",
    target: "draft-7",
    // zod leaves out the default of a value that it converts, which here is nearly every one.
    override: ({ zodSchema, jsonSchema }) => {
      if (zodSchema instanceof z.ZodDefault) jsonSchema.default = zodSchema.def.defaultValue;
    },
  });
}
