// Runs directives on a page or a JSON reply, or on one of its rows.

import type { Element, ParentNode } from "domhandler";
import type { Json, JsonObject } from "../../core/article.ts";
import { isContainer } from "../../core/json-path.ts";
import { matchText, outerHtml } from "../../html/match.ts";
import type { Page } from "../../html/page.ts";
import type { Selector } from "../../html/selector.ts";
import { joinPieces } from "../../html/tree.ts";
import { jsonOf } from "../../spider/callbacks.ts";
import { MAX_LIST_DEPTH } from "../../spider/checks.ts";
import type { Directive, Directives, ValueDirective } from "../../spider/directives.ts";
import type { JsonPlace, JsonSource, RowSource } from "../../spider/json-source.ts";
import { blocksOfMatch } from "../custom.ts";
import { jsonOfMatch, namedJson } from "../metadata/markup/embedded-json.ts";
import { recordValues } from "../metadata/markup/records.ts";
import { recordOf } from "../records/record.ts";
import { writeMarkdown } from "../write/markdown.ts";
import { markdownOfJson, textOfJson } from "./html-in-json.ts";
import { process } from "./processors.ts";

/** What a directive is run on: the page or an element of it, or a JSON reply or a row of JSON. */
export type Root = ParentNode | { json: Json };

export function rowsOf(root: ParentNode, selector: Selector, limit?: number): Element[] {
  return selector.select(root, limit) as Element[];
}

/** Within a row of JSON, selectors read the whole page. */
const nodeOf = (page: Page, root: Root) => ("json" in root ? page.document : root);

/** Each JSON value in that place. A page may embed several under one name. */
export function jsonRootsOf(page: Page, root: Root, source: JsonPlace): Json[] {
  switch (source.from) {
    case "scope":
      return "json" in root ? [root.json] : [];
    case "record":
      return [recordOf(page)].filter((record) => record !== null);
    case "name":
      return namedJson(page, source.name);
    case "selector":
      return source.selector
        .select(nodeOf(page, root))
        .map((match) => jsonOfMatch(match))
        .filter((json) => json !== undefined);
  }
}

const entriesOf = (page: Page, root: Root, source: JsonSource) =>
  jsonRootsOf(page, root, source).flatMap((json) => source.path.entriesIn(json));

/** The first `limit` rows, whether they are elements or JSON. */
export function rowsAt(page: Page, root: Root, { selector, json }: RowSource, limit?: number): Root[] {
  if (selector) return rowsOf(nodeOf(page, root), selector, limit);
  return entriesOf(page, root, json)
    .slice(0, limit)
    .map((entry) => ({ json: entry }));
}

const isEmptyContainer = (value: Json) => isContainer(value) && Object.keys(value).length === 0;

function jsonValue(page: Page, root: Root, source: JsonSource, gives: ValueDirective["gives"]): Json {
  if (gives === "all") return entriesOf(page, root, source);
  if (gives === "text") return joinPieces(entriesOf(page, root, source).map(textOfJson)) || null;
  const values = jsonRootsOf(page, root, source).map((json) => source.path.valueIn(json));
  // A script often sets its variable to `{}` first, and fills it later.
  const value = values.find((each) => each !== null && !isEmptyContainer(each)) ?? values[0] ?? null;
  return gives === "markdown" ? markdownOfJson(value, page) : value;
}

function selected(page: Page, root: ParentNode, { selector, schema, gives }: ValueDirective): Json {
  if (schema && !selector)
    return gives === "all" ? recordValues(page, schema) : (recordValues(page, schema)[0] ?? null);
  const matches = selector?.select(root, gives === "first" || gives === "markdown" ? 1 : undefined) ?? [];
  if (gives === "all") return matches.map(outerHtml);
  if (gives === "text") return joinPieces(matches.map(matchText)) || null;
  const [first] = matches;
  if (first === undefined) return null;
  return gives === "first"
    ? outerHtml(first)
    : writeMarkdown(blocksOfMatch(first), (reference) => page.resolve(reference));
}

/** Before its processors. `depth` is the number of lists around it. An AJAX list is not on the page, and gives nothing. */
export function rawValue(page: Page, root: Root, directive: Directive, depth = 0): Json {
  if (directive.kind === "value") {
    const source = jsonOf(directive);
    return source ? jsonValue(page, root, source, directive.gives) : selected(page, nodeOf(page, root), directive);
  }
  if (directive.kind === "ajax" || depth >= MAX_LIST_DEPTH) return [];
  return rowsAt(page, root, directive).map((row) => evaluate(page, row, directive.fields, depth + 1));
}

export function evaluate(page: Page, root: Root, fields: Directives, depth = 0): JsonObject {
  return Object.fromEntries(
    Object.entries(fields).map(([name, directive]) => [
      name,
      process(rawValue(page, root, directive, depth), directive.processors, page),
    ]),
  );
}

export const isUnmatched = (raw: Json) => raw === null || (Array.isArray(raw) && raw.length === 0);
