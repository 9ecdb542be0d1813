// What to ask for an AJAX list, and how to read the answers. The runner makes the calls in between.
import type { Json, JsonObject } from "../../core/article.ts";
import { JsonPath } from "../../core/json-path.ts";
import { webUrl } from "../../core/urls.ts";
import { matchText, outerHtml } from "../../html/match.ts";
import { Page } from "../../html/page.ts";
import type { AjaxDirective, Directives } from "../../spider/directives.ts";
import { evaluate, rowsOf } from "./evaluate.ts";
import { withoutTags } from "./html-in-json.ts";
import { process } from "./processors.ts";

export interface AjaxCall extends Pick<AjaxDirective, "method" | "data" | "perPage" | "payloadPath"> {
  field: string;
  url: string;
}

/** For each field, the body of each reply. */
export type AjaxReplies = Record<string, string[]>;

function postIdOf(page: Page, { selector, pattern }: NonNullable<AjaxDirective["postId"]>): string | undefined {
  const [match] = selector.select(page.document, 1);
  if (match === undefined) return undefined;
  return (pattern?.group(outerHtml(match), 1) ?? matchText(match)) || undefined;
}

/** A field whose page lacks its id makes no call. */
export function ajaxCallsOf(page: Page, fields: Directives): AjaxCall[] {
  return Object.entries(fields).flatMap(([field, directive]) => {
    if (directive.kind !== "ajax") return [];
    const { method, perPage, payloadPath } = directive;
    const id = directive.postId ? postIdOf(page, directive.postId) : "";
    if (id === undefined) return [];
    // Escaped, and resolved against the page's own URL rather than its <base>, so that a page cannot choose the host.
    const address = directive.url.replaceAll("{post_id}", () => encodeURIComponent(id));
    const url = webUrl(address, page.url);
    const data = directive.data.map(([name, value]): [string, string] => [
      name,
      value.replaceAll("{post_id}", () => id),
    ]);
    return url ? { field, url: url.href, method, data, perPage, payloadPath } : [];
  });
}

/** A reply that is not JSON is its own payload. */
export function payloadOf(body: string, path: string | undefined): Json {
  try {
    return new JsonPath(path ?? "$").valueIn(JSON.parse(body));
  } catch {
    return path === undefined ? body : null;
  }
}

function jsonFields(page: Page, row: Json, fields: Directives): JsonObject {
  const read = ([name, directive]: [string, Directives[string]]) => [
    name,
    process(
      withoutTags(directive.kind === "value" ? (directive.json?.path.valueIn(row) ?? null) : null),
      directive.processors,
      page,
    ),
  ];
  return Object.fromEntries(Object.entries(fields).map(read));
}

/** JSON cannot hold a cycle, and its readers cannot take any depth, so such rows become roots too. */
const MAX_THREAD_DEPTH = 200;

function threaded(rows: JsonObject[], { id, parent, replies }: NonNullable<AjaxDirective["threads"]>): JsonObject[] {
  const nodes = rows.map((row): JsonObject => ({ ...row, [replies]: [] }));
  const byId = new Map(
    nodes.filter((node) => node[id] !== null && node[id] !== undefined).map((node) => [String(node[id]), node]),
  );
  const parentOf = new Map<JsonObject, JsonObject>();
  const mayHangUnder = (node: JsonObject, above: JsonObject) => {
    let depth = 0;
    for (let outer: JsonObject | undefined = above; outer; outer = parentOf.get(outer))
      if (outer === node || ++depth > MAX_THREAD_DEPTH) return false;
    return true;
  };
  const roots: JsonObject[] = [];
  for (const node of nodes) {
    const above = byId.get(String(node[parent]));
    if (above && mayHangUnder(node, above)) {
      parentOf.set(node, above);
      (above[replies] as Json[]).push(node);
    } else roots.push(node);
  }
  return roots;
}

/** The fields that the replies give: the list under its own name, or for `json_object` each inner field. */
export function ajaxFields(page: Page, name: string, directive: AjaxDirective, bodies: readonly string[]): JsonObject {
  const { replyType, selector, fields, threads } = directive;
  const payloads = bodies.map((body) => payloadOf(body, directive.payloadPath));
  if (replyType === "json_object") return jsonFields(page, payloads[0] ?? null, fields);
  const rows = payloads.flatMap((payload) => {
    if (!selector) return Array.isArray(payload) ? payload.map((row) => jsonFields(page, row, fields)) : [];
    const fragment = new Page(typeof payload === "string" ? payload : "", page.url);
    return rowsOf(fragment.document, selector).map((row) => evaluate(fragment, row, fields, 1));
  });
  return { [name]: process(threads ? threaded(rows, threads) : rows, directive.processors, page) };
}
