// A callback with `rows`: an item for each row of a page.
import type { Json, JsonObject } from "../../core/article.ts";
import type { RowItem } from "../../core/item.ts";
import { MAX_PAGE_ROWS } from "../../core/limits.ts";
import type { Reason } from "../../core/outcomes.ts";
import type { Page } from "../../html/page.ts";
import type { Directives } from "../../spider/directives.ts";
import type { Callback } from "../../spider/schema.ts";
import { readsRow } from "../../spider/source-checks.ts";
import { type CallbackInput, rootOf } from "./callback.ts";
import { type Root, rawValue, rowsAt } from "./evaluate.ts";
import { blankItem, ownUrl, withFields } from "./item.ts";
import { whyNoRows } from "./no-rows.ts";
import { process } from "./processors.ts";
import { emptyKeyField, rowKey } from "./row-key.ts";

export interface PageRows {
  /** In the page's order. Two of them may have the same key. */
  rowItems: RowItem[];
  /** Why there is no item, or why some rows have none. */
  reason?: Reason | undefined;
  /** The rows that the site would count: those without their key too, but not a table's header. */
  rowCount: number;
  /** Whether each field matched in some row. */
  everyFieldMatched: boolean;
}

function isEmpty(raw: Json): boolean {
  if (Array.isArray(raw)) return raw.every(isEmpty);
  return raw === null || (typeof raw === "string" && raw.trim() === "");
}

/** Each row's fields, but for a row in which none matched, such as a table's header. */
function readFields(page: Page, rows: Root[], extract: Directives, areJson: boolean) {
  const columns = Object.entries(extract).map(([name, directive]) => {
    const isOfRow = readsRow(directive, areJson);
    // Searching the whole page anew for each row would take quadratic time.
    const ofPage = isOfRow || rows.length === 0 ? null : rawValue(page, page.document, directive);
    const raws = rows.map((row) => (isOfRow ? rawValue(page, row, directive) : ofPage));
    return { name, processors: directive.processors, isOfRow, raws };
  });
  const filled = [...rows.keys()].filter((at) =>
    columns.some(({ isOfRow, raws }) => isOfRow && !isEmpty(raws[at] ?? null)),
  );
  const fieldsAt = (at: number): JsonObject => {
    const fields = Object.fromEntries(
      columns.map(({ name, processors, raws }) => [name, process(raws[at] ?? null, processors, page)]),
    );
    return Object.hasOwn(fields, "url") ? { ...fields, url: ownUrl(fields.url, page) ?? null } : fields;
  };
  return { fieldsOfRows: filled.map(fieldsAt), everyFieldMatched: columns.every(({ raws }) => !isEmpty(raws)) };
}

function tooManyRows(name: string): Reason {
  const limit = MAX_PAGE_ROWS.toLocaleString("en");
  return {
    code: "too_many_rows",
    message: `callbacks.${name}.rows matches more than ${limit} rows; narrow it, or ask the site for smaller pages`,
  };
}

function missingKey(name: string, emptyFields: string[], rows: number): Reason {
  const fields = [...new Set(emptyFields)].map((field) => `"${field}"`).join(" or ");
  return {
    code: "missing_key",
    message: `${emptyFields.length} of ${rows} rows had no ${fields}, which callbacks.${name}.rows.key names; narrow the rows, or choose a key that every row has`,
  };
}

const NO_ROWS = { rowCount: 0, everyFieldMatched: false };

export function readRows(name: string, { rows, extract }: Callback, input: CallbackInput): PageRows {
  if (!rows) return { ...NO_ROWS, rowItems: [] };
  const { page, url, row: outer } = input;
  const matches = rowsAt(page, rootOf(input), rows, MAX_PAGE_ROWS + 1);
  if (matches.length > MAX_PAGE_ROWS) return { ...NO_ROWS, rowItems: [], reason: tooManyRows(name) };
  const { fieldsOfRows, everyFieldMatched } = readFields(page, matches, extract, rows.json !== undefined);
  if (fieldsOfRows.length === 0)
    return { ...NO_ROWS, rowItems: [], reason: whyNoRows(`callbacks.${name}.rows`, rows, matches.length, input) };

  // The outer row's `url` is this page's, which must not become a part of any key.
  const { url: _, ...inherited } = outer ?? {};
  const blank = blankItem(url);
  const rowItems: RowItem[] = [];
  const emptyFields: string[] = [];
  for (const own of fieldsOfRows) {
    const fields = { ...inherited, ...own };
    const emptyField = emptyKeyField(fields, rows.key);
    if (emptyField !== undefined) {
      emptyFields.push(emptyField);
      continue;
    }
    const item = withFields(blank, { ...fields, _callback: name }, page);
    rowItems.push({ key: rowKey(name, fields, rows.key), item, hasOwnUrl: Boolean(own.url) });
  }
  const reason = emptyFields.length > 0 ? missingKey(name, emptyFields, fieldsOfRows.length) : undefined;
  return { rowItems, reason, rowCount: rows.json ? matches.length : fieldsOfRows.length, everyFieldMatched };
}
