import { stringify } from "csv-stringify/sync";
import type { Json, JsonObject } from "../core/article.ts";
import { LEADING_COLUMNS } from "./rows.ts";

/** Reads the rows from the start. A format may call it twice, so that it never holds them all. */
export type RowSource = () => AsyncIterable<JsonObject>;

async function* jsonLines(rows: RowSource): AsyncGenerator<string> {
  for await (const row of rows()) yield `${JSON.stringify(row)}\n`;
}

async function* jsonArray(rows: RowSource): AsyncGenerator<string> {
  let separator = "\n";
  yield "[";
  for await (const row of rows()) {
    yield separator + JSON.stringify([row], null, 2).slice("[\n".length, -"\n]".length);
    separator = ",\n";
  }
  yield "\n]\n";
}

function csvLine(values: (Json | undefined)[]): string {
  // A spreadsheet would run text that begins like a formula; a leading apostrophe keeps it text.
  const asText = (text: string) => (/^[=+\-@\t\r]/.test(text) && !/^[+-]\d+(?:\.\d+)?$/.test(text) ? `'${text}` : text);
  const cells = values.map((value) =>
    typeof value === "string" ? asText(value) : value == null ? "" : JSON.stringify(value),
  );
  return stringify([cells], { record_delimiter: "windows", quoted_match: /[\r\n]/ });
}

async function* csv(rows: RowSource): AsyncGenerator<string> {
  const present = new Set<string>();
  for await (const row of rows()) for (const column of Object.keys(row)) present.add(column);
  const others = [...present].filter((column) => !LEADING_COLUMNS.includes(column)).sort();
  const columns = [...LEADING_COLUMNS.filter((column) => present.has(column)), ...others];
  yield csvLine(columns);
  for await (const row of rows())
    yield csvLine(columns.map((column) => (Object.hasOwn(row, column) ? row[column] : null)));
}

export const FORMATS = { csv, json: jsonArray, jsonl: jsonLines } satisfies Record<
  string,
  (rows: RowSource) => AsyncIterable<string>
>;

export type Format = keyof typeof FORMATS;
export const FORMAT_NAMES = Object.keys(FORMATS) as Format[];
