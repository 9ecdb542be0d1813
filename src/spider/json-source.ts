// The keys that point into JSON, which fields, rows and `next` share.
import type { z } from "zod";
import { JsonPath } from "../core/json-path.ts";
import type { Selector } from "../html/selector.ts";
import { recordPathProblem } from "./record-fields.ts";
import { anySelector, report, text } from "./values.ts";

export type JsonPlace =
  /** The JSON reply, or the JSON row. */
  | { from: "scope" }
  | { from: "record" }
  /** The script with this id, or what scripts assign to this variable. */
  | { from: "name"; name: string }
  | { from: "selector"; selector: Selector };

/** Which JSON is read, and the path within it. */
export type JsonSource = JsonPlace & { path: JsonPath };

/** `script.data` could be a variable too, but is far more often a class. */
const NAME = /^(?!script\.)[\w$-]+(?:\.[\w$]+)*$/;
const WHOLE_VALUE = new JsonPath("$");

export const embeddedJsonKey = text.transform((written, context) => {
  const name = written.trim();
  if (NAME.test(name)) return { from: "name" as const, name };
  const { data, error } = anySelector.safeParse(written);
  for (const issue of error?.issues ?? []) context.addIssue({ ...issue });
  return data && { from: "selector" as const, selector: data };
});

const recordPath = text.transform((source, context) => {
  const path = new JsonPath(source.trim());
  if (!path.isWellFormed) return report(context, `"${source}" is not a path`, 'Write it like "posts.0.author".');
  const fault = recordPathProblem(path.steps);
  return fault ? report(context, fault.problem, fault.fix) : path;
});

export const jsonKeys = {
  json_path: text
    .transform((source) => new JsonPath(source))
    .optional()
    .describe("A path such as `data.items.0.name`, into the JSON reply, the JSON row or `embedded_json`."),
  embedded_json: embeddedJsonKey
    .optional()
    .describe("JSON in the page: a script's id such as `__NEXT_DATA__`, a variable's name, or a selector."),
};

export const recordKey = {
  record: recordPath.optional().describe("A field of the page's record, such as `price` or `posts.0.author`."),
};

type JsonKeys = z.output<z.ZodObject<typeof jsonKeys & typeof recordKey>>;

/** Nothing if none of the keys is given. */
export function jsonSourceOf(given: JsonKeys, context: z.RefinementCtx): JsonSource | undefined {
  const { json_path: path, embedded_json, record } = given;
  if (record && (path || embedded_json)) {
    const other = path ? "json_path" : "embedded_json";
    report(context, `"record" and "${other}" exclude each other`, 'Keep one. "record" takes a whole path.');
  }
  if (record) return { from: "record", path: record };
  if (embedded_json) return { ...embedded_json, path: path ?? WHOLE_VALUE };
  return path && { from: "scope", path };
}

/** Where some rows are: elements of the page, or entries of JSON. */
export type RowSource = { selector: Selector; json?: undefined } | { selector?: undefined; json: JsonSource };

export function rowSourceOf(
  given: JsonKeys & { selector?: Selector | undefined },
  context: z.RefinementCtx,
): RowSource {
  const { selector } = given;
  const json = jsonSourceOf(given, context);
  if (selector && json)
    return report(context, "the rows are either elements or JSON", 'Remove "selector", or keep it alone.');
  if (json) return { json };
  if (selector) return { selector };
  return report(context, "is missing", 'Give the selector of the rows, or for JSON a "json_path".', ["selector"]);
}
