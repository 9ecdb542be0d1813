// A callback's `next`: how a listing goes on from one page to the following one.
import { z } from "zod";
import type { ValueDirective } from "./directives.ts";
import { jsonKeys, jsonSourceOf } from "./json-source.ts";
import { processor } from "./processors.ts";
import { anySelector, flag, keys, notBare, numeric, report, text, xpathSelector } from "./values.ts";

/** The page names its next one, by a link or a cursor. */
export type NamedNext =
  | { by: "link"; directive: ValueDirective }
  | { by: "cursor"; directive: ValueDirective; parameter: string }
  | { by: "header" };

/** Pages are counted up until one is empty. */
export type CountedNext = { parameter: string; endStatuses: number[] } & (
  | { by: "page"; firstPage: number }
  | { by: "offset"; step: number | undefined }
);

export type Next = NamedNext | CountedNext;

export const isCounted = (next: Next | undefined): next is CountedNext => next?.by === "page" || next?.by === "offset";

/** What a request for a listing's later page remembers of the pages before it. It is stored with the request. */
export interface Paging {
  /** The pages before this one. */
  pagesRead: number;
  /** How many of the last of those, in a row, had no rows. */
  emptyPages: number;
  /** The address that was asked for. A redirect may lead to one without the parameter. */
  url: string;
  /** Pages 1, 2, 4, 8 and so on, and last the page before: hashes of their addresses and rows. Any loop soon meets one. */
  earlier: { page: number; address: string; rows: string }[];
  /** The elements around the rows, by which an empty page is known to be of the same listing. */
  frame?: string[] | undefined;
}

const END_STATUSES = [204, 404];

const status = numeric(z.int().min(200).max(599));

const nextKeys = keys({
  css: anySelector.optional().describe("The link to the next page, or the cursor."),
  xpath: xpathSelector.optional().describe("The same, as XPath."),
  ...jsonKeys,
  processors: z.array(processor).optional().describe("Steps that clean the link or the cursor, in order."),
  cursor_param: text.optional().describe("The value is no link but a cursor, for this parameter."),
  link_header: flag.optional().describe('Follow the header `Link: <…>; rel="next"`.'),
  page_param: text.optional().describe("Count this parameter up by one, until a page is empty."),
  first_page: numeric(z.int().min(0)).optional().describe("The number of a page whose URL has none. Absent: 1."),
  offset_param: text.optional().describe("Count this parameter up by each page's rows, until a page is empty."),
  offset_step: numeric(z.int().min(1)).optional().describe("Count the offset up by this much instead."),
  end_status: z
    .preprocess((value) => [value].flat(), z.array(status))
    .optional()
    .describe("The statuses that the site gives past its last counted page. Absent: 204 and 404."),
});

type NextKeys = z.output<typeof nextKeys>;
type Key = keyof NextKeys;

/** Each way to go on, with the other keys that it can use. */
const WAYS: Partial<Record<Key, Key[]>> = {
  css: ["cursor_param", "processors"],
  xpath: ["cursor_param", "processors"],
  embedded_json: ["json_path", "cursor_param", "processors"],
  json_path: ["cursor_param", "processors"],
  page_param: ["first_page", "end_status"],
  offset_param: ["offset_step", "end_status"],
  link_header: [],
};

function checkKeys(given: NextKeys, context: z.RefinementCtx): void {
  const written = (Object.keys(given) as Key[]).filter((key) => given[key] !== false);
  const way = (Object.keys(WAYS) as Key[]).find((key) => written.includes(key));
  if (way === undefined) {
    const [problem, fix] = given.cursor_param
      ? ["does not say where the cursor is", 'Add "json_path", "css" or "xpath".']
      : ["names no way to the next page", `Add one of: ${Object.keys(WAYS).join(", ")}.`];
    report(context, problem, fix);
    return;
  }
  for (const key of written.filter((other) => other !== way && !WAYS[way]?.includes(other))) {
    const isCursor = key.endsWith("_param") && WAYS[way]?.includes("cursor_param");
    const fix = isCursor ? 'To put the value into a parameter, write "cursor_param".' : "Remove one of them.";
    report(context, `does not go with "${way}"`, fix, [key]);
  }
}

export const next = notBare("css", nextKeys).transform((given, context): Next => {
  checkKeys(given, context);
  const { page_param, offset_param, cursor_param, end_status: endStatuses = END_STATUSES } = given;
  if (page_param) return { by: "page", parameter: page_param, endStatuses, firstPage: given.first_page ?? 1 };
  if (offset_param) return { by: "offset", parameter: offset_param, endStatuses, step: given.offset_step };
  if (given.link_header) return { by: "header" };
  const directive: ValueDirective = {
    kind: "value",
    selector: given.css ?? given.xpath,
    json: jsonSourceOf(given, context),
    gives: "first",
    from: undefined,
    schema: undefined,
    clears: false,
    processors: given.processors ?? [],
  };
  return cursor_param ? { by: "cursor", directive, parameter: cursor_param } : { by: "link", directive };
});
