// Writes the selector of a page's rows. A page that gave no rows before gets a callback, with the columns that are found.
import type { Element } from "domhandler";
import { declaredLanguage } from "../../extract/metadata/markup/meta-tags.ts";
import { compileSelector } from "../../html/selector.ts";
import { columnsOf } from "../../selectors/rows/columns/columns.ts";
import { keyOf } from "../../selectors/rows/columns/key.ts";
import { refusal } from "./pick.ts";
import type { Placing } from "./place-field.ts";

const CALLBACK_NAME = "parse_rows";
const WHOLE_ROW = { text: { css: ":root", to_text: true } };

/** Gives the callback's name. No page is sent to it yet. */
export function addRowsCallback({ edit, spider, page }: Placing, selector: string): string {
  const rows = compileSelector(selector).select(page.document) as Element[];
  if (rows.length === 0) throw refusal("it matches nothing on this page", "Change it, or point at a row.");
  const columns = columnsOf(rows, declaredLanguage(page)).columns.filter(({ isIdle }) => !isIdle);
  const key = columns.length > 0 ? keyOf(columns) : [];
  const extract = columns.length > 0 ? Object.fromEntries(columns.map((one) => [one.name, one.directive])) : WHOLE_ROW;
  let name = CALLBACK_NAME;
  for (let number = 2; Object.hasOwn(spider.callbacks, name); number++) name = `${CALLBACK_NAME}_${number}`;
  edit.set(["callbacks", name], { rows: { selector, ...(key.length > 0 && { key }) }, extract });
  return name;
}

/** The callback goes, with its fields and the rules that name it. */
export function dropRowsCallback({ edit, callback }: Placing): void {
  edit.delete(["callbacks", callback]);
  const rules = edit.list<{ callback?: string }>(["rules"]);
  edit.setList(
    ["rules"],
    rules.filter((rule) => rule.callback !== callback),
  );
}
