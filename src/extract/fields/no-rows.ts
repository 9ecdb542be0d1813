// Tells a listing that is empty from a selector or a path that no longer fits. Only the first may remove stored rows.
import type { Element } from "domhandler";
import type { Json } from "../../core/article.ts";
import { isContainer } from "../../core/json-path.ts";
import type { Reason } from "../../core/outcomes.ts";
import { startOf } from "../../core/well-formed.ts";
import type { Page } from "../../html/page.ts";
import { classesOf, parentElement } from "../../html/tree.ts";
import type { JsonSource } from "../../spider/json-source.ts";
import type { Listing } from "../../spider/schema.ts";
import { isRecord } from "../../spider/values.ts";
import { type CallbackInput, rootOf } from "./callback.ts";
import { jsonRootsOf, rowsOf } from "./evaluate.ts";

const MAX_QUOTED_CHARS = 160;
const MAX_FRAME_ELEMENTS = 3;

/** What APIs put under `error` when there is none. */
const NO_ERROR = /^(?:|0|200|false|null|none|ok|success)$/i;

function namesError(value: Json | undefined): boolean {
  if (isContainer(value)) return Object.values(value).some(namesError);
  return !NO_ERROR.test(String(value ?? ""));
}

/** An API may answer 200 with an error, beside a list that is empty or cut short. */
export function errorInJson(json: Json | undefined): string | undefined {
  if (!isRecord(json)) return undefined;
  const key =
    ["error", "errors"].find((name) => namesError(json[name])) ??
    ["success", "ok"].find((name) => json[name] === false);
  return key && `the reply says "${key}": ${startOf(JSON.stringify(json[key]), MAX_QUOTED_CHARS)}`;
}

function whyNoJson(source: JsonSource, page: Page): string {
  if (source.from === "name" && page.html.includes(source.name.replace(/^window\./, "")))
    return `the page mentions "${source.name}", but its value is malformed, or only running the script would give it`;
  if (source.from === "name") return `no script has the id "${source.name}", or assigns JSON to that name`;
  return source.from === "selector" ? `"${source.selector.source}" finds no JSON` : "the page has no record";
}

/** Why a source's path leads nowhere. Nothing if it leads to a value, even an empty one. */
export function whyPathIsLost(source: JsonSource, input: CallbackInput): string | undefined {
  const roots = jsonRootsOf(input.page, rootOf(input), source);
  if (roots.length === 0) return whyNoJson(source, input.page);
  const losses = roots.map((json) => errorInJson(json) ?? source.path.lossIn(json));
  return losses.includes(undefined) ? undefined : losses.at(-1);
}

/** For a listing that gave no row, of which so many matched. `key` is its place in the spider file. */
export function whyNoRows(key: string, listing: Listing, matches: number, input: CallbackInput): Reason {
  const { json, empty } = listing;
  if (empty && empty.select(input.page.document, 1).length > 0)
    return { code: "no_rows", message: `the listing is empty, as ${key}.empty shows` };
  if (matches > 0) return { code: "no_match", message: `no field matched in any row of ${key} (${matches})` };
  if (!json) return { code: "no_match", message: `${key} matched nothing` };
  const loss = whyPathIsLost(json, input);
  if (loss) return { code: "no_match", message: `${key} matched nothing: ${loss}` };
  // A record lacks a field that it failed to read, too.
  if (json.from === "record") return { code: "no_match", message: `the page's record has no ${json.path.source}` };
  return { code: "no_rows", message: `the list at "${json.path.source}" is empty` };
}

function nameOf(element: Element): string {
  const { id } = element.attribs;
  const [firstClass] = classesOf(element);
  if (id) return `${element.name}#${id}`;
  return firstClass ? `${element.name}.${firstClass}` : element.name;
}

/** Any page has these, an error page too. */
const COMMON_NAME = /^(?:(?:html|body)\b.*|div|span|p|center)$/;

/** The nearest elements around a page's rows. */
export function frameOf({ selector }: Listing, page: Page): string[] | undefined {
  const [first] = selector ? rowsOf(page.document, selector, 1) : [];
  if (!first) return undefined;
  const names: string[] = [];
  for (let outer = parentElement(first); outer; outer = parentElement(outer)) names.push(nameOf(outer));
  return names.filter((name) => !COMMON_NAME.test(name)).slice(0, MAX_FRAME_ELEMENTS);
}

export const showsFrame = (page: Page, frame: readonly string[]) =>
  page.elements.some((element) => frame.includes(nameOf(element)));
