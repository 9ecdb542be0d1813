// A callback with `rows`: an item for each row of a page.
import type { Element } from "domhandler";
import type { Json, JsonObject } from "../../core/article.ts";
import type { RowItem } from "../../core/item.ts";
import { MAX_PAGE_ROWS } from "../../core/limits.ts";
import type { Reason } from "../../core/outcomes.ts";
import type { Page } from "../../html/page.ts";
import type { Directive, Directives } from "../../spider/directives.ts";
import type { Callback } from "../../spider/schema.ts";
import type { CallbackInput } from "./callback.ts";
import { rawValue, rowsOf } from "./evaluate.ts";
import { blankItem, ownUrl, withFields } from "./item.ts";
import { process } from "./processors.ts";
import { emptyKeyField, rowKey } from "./row-key.ts";

export interface PageRows {
  rowItems: RowItem[];
  /** Why there is no item, or why some rows have none. */
  reason?: Reason | undefined;
}

const readsWholePage = (directive: Directive) => directive.kind === "value" && !directive.selector;

function isEmpty(raw: Json): boolean {
  if (Array.isArray(raw)) return raw.every(isEmpty);
  return raw === null || (typeof raw === "string" && raw.trim() === "");
}

/** Nothing for a row in which no field matched, such as a table's header. */
function fieldsOfRow(page: Page, row: Element, extract: Directives): JsonObject | undefined {
  const read = Object.entries(extract).map(([name, directive]) => ({
    name,
    directive,
    raw: rawValue(page, row, directive),
  }));
  if (read.every(({ directive, raw }) => readsWholePage(directive) || isEmpty(raw))) return undefined;
  const fields = Object.fromEntries(
    read.map(({ name, directive, raw }) => [name, process(raw, directive.processors, page)]),
  );
  return Object.hasOwn(fields, "url") ? { ...fields, url: ownUrl(fields.url, page) ?? null } : fields;
}

function tooManyRows(name: string): Reason {
  const limit = MAX_PAGE_ROWS.toLocaleString("en");
  return {
    code: "too_many_rows",
    message: `callbacks.${name}.rows matches more than ${limit} rows; narrow it, or ask the site for smaller pages`,
  };
}

function noRow(name: string, matches: number): Reason {
  const message =
    matches === 0
      ? `callbacks.${name}.rows matched nothing`
      : `no field of ${name} matched in any of its rows (${matches})`;
  return { code: "no_match", message };
}

function missingKey(name: string, emptyFields: string[], rows: number): Reason {
  const fields = [...new Set(emptyFields)].map((field) => `"${field}"`).join(" or ");
  return {
    code: "missing_key",
    message: `${emptyFields.length} of ${rows} rows had no ${fields}, which callbacks.${name}.rows.key names; narrow the rows, or choose a key that every row has`,
  };
}

/** The items are in the page's order, and two of them may have the same key. */
export function readRows(name: string, { rows, extract }: Callback, input: CallbackInput): PageRows {
  if (!rows) return { rowItems: [] };
  const { page, url, row: outer } = input;
  const matches = rowsOf(page.document, rows.selector, MAX_PAGE_ROWS + 1);
  if (matches.length > MAX_PAGE_ROWS) return { rowItems: [], reason: tooManyRows(name) };
  // The outer row's `url` is this page's, which must not become a part of any key.
  const { url: _, ...inherited } = outer ?? {};
  const blank = blankItem(url);
  const rowItems: RowItem[] = [];
  const emptyFields: string[] = [];
  for (const match of matches) {
    const own = fieldsOfRow(page, match, extract);
    if (!own) continue;
    const fields = { ...inherited, ...own };
    const emptyField = emptyKeyField(fields, rows.key);
    if (emptyField !== undefined) {
      emptyFields.push(emptyField);
      continue;
    }
    const item = withFields(blank, { ...fields, _callback: name }, page);
    rowItems.push({ key: rowKey(name, fields, rows.key), item });
  }
  if (emptyFields.length > 0)
    return { rowItems, reason: missingKey(name, emptyFields, emptyFields.length + rowItems.length) };
  return rowItems.length > 0 ? { rowItems } : { rowItems, reason: noRow(name, matches.length) };
}
