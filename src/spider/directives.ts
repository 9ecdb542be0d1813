// The schema of what fills one field: a value from HTML or JSON, a list of rows, or rows that an AJAX call fetches.
import { z } from "zod";
import type { Selector } from "../html/selector.ts";
import { type JsonSource, jsonKeys, jsonSourceOf, recordKey } from "./json-source.ts";
import type { Pattern } from "./pattern.ts";
import { type Processor, processor } from "./processors.ts";
import {
  anySelector,
  elementSelector,
  flag,
  formData,
  keys,
  notBare,
  numeric,
  oneOf,
  pattern,
  report,
  text,
  xpathSelector,
} from "./values.ts";

export type Directives = Record<string, Directive>;

export interface ValueDirective {
  kind: "value";
  /** Absent when `json`, `from` or `schema` gives the value. */
  selector: Selector | undefined;
  gives: "first" | "all" | "text" | "markdown";
  json: JsonSource | undefined;
  from: string | undefined;
  schema: string | undefined;
  /** The value that the chain gave the field is dropped, even if this directive gives none. */
  clears: boolean;
  processors: Processor[];
}

export interface ListDirective {
  kind: "list";
  selector: Selector;
  fields: Directives;
  processors: Processor[];
}

export interface JsonListDirective {
  kind: "json_list";
  selector?: undefined;
  json: JsonSource;
  fields: Directives;
  processors: Processor[];
}

export interface AjaxDirective {
  kind: "ajax";
  url: string;
  method: "GET" | "POST";
  data: [name: string, value: string][];
  postId: { selector: Selector; pattern: Pattern | undefined } | undefined;
  payloadPath: string | undefined;
  replyType: "json_html" | "json_array" | "json_object";
  perPage: number;
  /** Only `json_html` has rows to select. */
  selector: Selector | undefined;
  fields: Directives;
  threads: { id: string; parent: string; replies: string } | undefined;
  processors: Processor[];
}

export type Directive = ValueDirective | ListDirective | JsonListDirective | AjaxDirective;

const valueKeys = {
  css: anySelector
    .optional()
    .describe("CSS or XPath selector, with `::text` and `::attr(name)`. It wins over `xpath`."),
  xpath: xpathSelector.optional().describe("XPath 1.0 expression."),
  schema: z
    .string()
    .regex(/^[A-Z]\w*(?:\.\w+)+$/, 'must be a type and its properties, like "Product.offers.price"')
    .optional()
    .describe("A path into the page's schema.org data, such as `Product.offers.price`."),
  ...jsonKeys,
  ...recordKey,
  get_all: flag.default(false).describe("Give a list of all matches instead of the first."),
  to_text: flag.default(false).describe("Give the text of all matches, trimmed and joined by spaces."),
  to_markdown: flag.default(false).describe("Give the first match as Markdown."),
  processors: z.array(processor).default([]).describe("Steps that clean the value, in order."),
};

type ValueKeys = z.output<z.ZodObject<typeof valueKeys>>;

function formOf({ get_all, to_text, to_markdown }: ValueKeys): ValueDirective["gives"] {
  if (get_all) return "all";
  if (to_text) return "text";
  return to_markdown ? "markdown" : "first";
}

function valueDirective(
  given: ValueKeys,
  other: Pick<ValueDirective, "from" | "clears">,
  context: z.RefinementCtx,
): ValueDirective {
  const { css, xpath, schema, get_all, to_text, to_markdown, processors } = given;
  const selector = css ?? xpath;
  const json = jsonSourceOf(given, context);
  const hasOtherSource = (selector ?? schema ?? other.from) !== undefined;
  if (!hasOtherSource && !json && !other.clears) report(context, "has no selector", 'Add "css" or "xpath".');
  if (hasOtherSource && json && json.from !== "scope")
    report(context, "has two sources for its value", "Keep one of css, xpath, schema, from, record and embedded_json.");
  if ([get_all, to_text, to_markdown].filter(Boolean).length > 1)
    report(context, "get_all, to_text and to_markdown exclude each other", "Keep one.");
  return { kind: "value", selector, schema, json, gives: formOf(given), processors, ...other };
}

/** For `FIELDS` and sections, where a field may copy one of the extractor's values. */
export const fieldDirective = keys({
  ...valueKeys,
  from: text.optional().describe("An extractor's value to copy, such as `markdown`."),
  from_field: text.optional().describe("The older name of `from`."),
  clear: flag.default(false).describe("Drop the extractor's value: the field is what this directive gives, or null."),
}).transform((given, context) =>
  valueDirective(given, { from: given.from ?? given.from_field, clears: given.clear }, context),
);

const allKeys = keys({
  ...valueKeys,
  type: oneOf(["nested_list", "ajax_nested_list"], "a type of directive").optional(),
  selector: text.optional().describe("CSS or XPath selector of a list's rows."),
  extract: z
    .lazy((): z.ZodType<Directives> => directives)
    .optional()
    .describe("Each row's fields."),
  ajax_url: text.optional().describe("It may be relative to the page, and hold `{post_id}`."),
  ajax_method: oneOf(["post", "get"], "a method").default("post"),
  ajax_data: formData.default([]).describe("The form body, or the query for GET."),
  post_id_css: anySelector.optional().describe("The page's value for `{post_id}`."),
  post_id_regex: pattern.optional().describe("Its first group is taken from that value."),
  response_json_field: text.optional().describe("A dotted path to the payload in a JSON reply."),
  response_type: oneOf(["json_html", "json_array", "json_object"], "a type of reply").default("json_html"),
  ajax_per_page: numeric(z.int().min(0)).default(0).describe("For `json_array`: ask for pages of this many rows."),
  nest_replies: flag.default(false).describe("Put each row under its parent."),
  comment_id_field: text.default("comment_id"),
  parent_id_field: text.default("parent_id"),
  replies_field: text.default("replies"),
});

type DirectiveKeys = z.output<typeof allKeys>;

function rowSelector({ selector }: DirectiveKeys, context: z.RefinementCtx): Selector {
  if (selector === undefined)
    return report(context, "is missing", "Give the CSS or XPath selector of the rows.", ["selector"]);
  const { data, error } = elementSelector.safeParse(selector);
  for (const issue of error?.issues ?? []) context.addIssue({ ...issue, path: ["selector"] });
  return data ?? z.NEVER;
}

function ajaxDirective(given: DirectiveKeys, fields: Directives, context: z.RefinementCtx): AjaxDirective {
  const { ajax_url, post_id_css, response_type, ajax_data, nest_replies } = given;
  const url = ajax_url ?? report(context, "is missing", "Give the address to call.", ["ajax_url"]);
  if (!post_id_css && `${ajax_url} ${ajax_data}`.includes("{post_id}"))
    report(context, "is missing, although {post_id} is used", "Say where the page has its id.", ["post_id_css"]);
  return {
    kind: "ajax",
    url,
    method: given.ajax_method === "get" ? "GET" : "POST",
    data: ajax_data,
    postId: post_id_css && { selector: post_id_css, pattern: given.post_id_regex },
    payloadPath: given.response_json_field,
    replyType: response_type,
    perPage: response_type === "json_array" ? given.ajax_per_page : 0,
    selector: response_type === "json_html" ? rowSelector(given, context) : undefined,
    fields,
    threads: nest_replies
      ? { id: given.comment_id_field, parent: given.parent_id_field, replies: given.replies_field }
      : undefined,
    processors: given.processors,
  };
}

export const directive: z.ZodType<Directive> = notBare("css", allKeys).transform((given, context): Directive => {
  const { type, extract, processors } = given;
  if (type === undefined) {
    if (given.selector !== undefined && given.json_path === undefined && !given.css && !given.xpath) {
      return report(context, '"selector" is for lists', 'Write "css" for one value, or add "type": "nested_list".');
    }
    return valueDirective(given, { from: undefined, clears: false }, context);
  }
  const fields = extract ?? report(context, "is missing", "Give the fields of each row.", ["extract"]);
  for (const [name, inner] of Object.entries(extract ?? {})) {
    if (inner.kind === "ajax")
      report(context, "an AJAX list cannot be inside another list", "Move it to the callback's own fields.", [
        "extract",
        name,
      ]);
  }
  if (type === "ajax_nested_list") return ajaxDirective(given, fields, context);
  const json = given.selector === undefined ? jsonSourceOf(given, context) : undefined;
  if (json) return { kind: "json_list", json, fields, processors };
  return { kind: "list", selector: rowSelector(given, context), fields, processors };
});

export const directives: z.ZodType<Directives> = z.record(z.string(), directive);
