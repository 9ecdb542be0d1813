import { stringify } from "csv-stringify/sync";
import type { Json } from "../core/article.ts";
import { parquet } from "./parquet.ts";
import { inColumnOrder, type RowSource } from "./rows.ts";
import type { OneFileFormat } from "./terms.ts";

async function* jsonLines(rows: RowSource): AsyncGenerator<string> {
  for await (const row of rows()) yield `${JSON.stringify(row)}\n`;
}

export async function* jsonArray(rows: RowSource): AsyncGenerator<string> {
  let separator = "\n";
  yield "[";
  for await (const row of rows()) {
    yield separator + JSON.stringify([row], null, 2).slice("[\n".length, -"\n]".length);
    separator = ",\n";
  }
  yield "\n]\n";
}

export function csvLine(values: (Json | undefined)[]): string {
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
  const columns = inColumnOrder(present);
  yield csvLine(columns);
  for await (const row of rows())
    yield csvLine(columns.map((column) => (Object.hasOwn(row, column) ? row[column] : null)));
}

type FileFormat = (rows: RowSource) => AsyncIterable<string | Uint8Array>;

export const FILE_FORMATS: Record<OneFileFormat, FileFormat> = { csv, json: jsonArray, jsonl: jsonLines, parquet };
