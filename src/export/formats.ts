import { stringify } from "csv-stringify/sync";
import type { Json } from "../core/article.ts";
import { parquet } from "./parquet.ts";
import type { GroupEncoder } from "./parquet-group.ts";
import { inColumnOrder, type RowSource } from "./rows.ts";
import type { RowFormat } from "./terms.ts";

async function* jsonLines(rows: RowSource): AsyncGenerator<string> {
  for await (const row of rows()) yield `${JSON.stringify(row)}\n`;
}

export async function* jsonArray(rows: RowSource): AsyncGenerator<string> {
  let separator = "\n";
  yield "[";
  for await (const row of rows()) {
    // Writing the row as a list of one gives it the indentation that it has in the whole list.
    yield separator + JSON.stringify([row], null, 2).slice("[\n".length, -"\n]".length);
    separator = ",\n";
  }
  yield "\n]\n";
}

const STARTS_LIKE_FORMULA = /^[=+\-@\t\r]/;
const SIGNED_NUMBER = /^[+-]\d+(?:\.\d+)?$/;

function csvCell(value: Json | undefined): string {
  if (value === null || value === undefined) return "";
  if (typeof value !== "string") return JSON.stringify(value);
  // A spreadsheet would run text that begins like a formula; a leading apostrophe keeps it text.
  return STARTS_LIKE_FORMULA.test(value) && !SIGNED_NUMBER.test(value) ? `'${value}` : value;
}

export function csvLine(values: (Json | undefined)[]): string {
  return stringify([values.map(csvCell)], { record_delimiter: "windows", quoted_match: /[\r\n]/ });
}

/** Reads the rows twice: for the header, and to write them. */
async function* csv(rows: RowSource, fields?: readonly string[]): AsyncGenerator<string> {
  const present = new Set<string>();
  for await (const row of rows()) for (const column of Object.keys(row)) present.add(column);
  const columns = inColumnOrder(present, fields);
  yield csvLine(columns);
  for await (const row of rows())
    yield csvLine(columns.map((column) => (Object.hasOwn(row, column) ? row[column] : null)));
}

/** A format with columns puts those of `fields` first. */
type FileFormat = (
  rows: RowSource,
  fields?: readonly string[],
  encodeElsewhere?: GroupEncoder,
) => AsyncIterable<string | Uint8Array>;

export const FILE_FORMATS: Record<RowFormat, FileFormat> = { csv, json: jsonArray, jsonl: jsonLines, parquet };
