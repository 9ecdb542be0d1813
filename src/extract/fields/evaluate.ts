// Runs directives on a page, or on one of its rows.

import type { Element, ParentNode } from "domhandler";
import type { Json, JsonObject } from "../../core/article.ts";
import type { CssSelector } from "../../html/css.ts";
import { matchText, outerHtml } from "../../html/match.ts";
import type { Page } from "../../html/page.ts";
import { joinPieces } from "../../html/tree.ts";
import { MAX_LIST_DEPTH } from "../../spider/checks.ts";
import type { Directive, Directives, ValueDirective } from "../../spider/directives.ts";
import { blocksOfMatch } from "../custom.ts";
import { recordValues } from "../metadata/markup/records.ts";
import { writeMarkdown } from "../write/markdown.ts";
import { process } from "./processors.ts";

export function rowsOf(root: ParentNode, selector: CssSelector, limit?: number): Element[] {
  return selector.select(root, limit) as Element[];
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
export function rawValue(page: Page, root: ParentNode, directive: Directive, depth = 0): Json {
  if (directive.kind === "value") return selected(page, root, directive);
  if (directive.kind === "ajax" || depth >= MAX_LIST_DEPTH) return [];
  return rowsOf(root, directive.selector).map((row) => evaluate(page, row, directive.fields, depth + 1));
}

export function evaluate(page: Page, root: ParentNode, fields: Directives, depth = 0): JsonObject {
  return Object.fromEntries(
    Object.entries(fields).map(([name, directive]) => [
      name,
      process(rawValue(page, root, directive, depth), directive.processors, page),
    ]),
  );
}

export const isUnmatched = (raw: Json) => raw === null || (Array.isArray(raw) && raw.length === 0);
