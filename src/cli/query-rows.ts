import { csvLine, jsonArray } from "../export/formats.ts";
import type { Selection } from "../store/store.ts";
import { oneLine, plural, print, printData, table } from "./terminal.ts";

export const ROW_FORMATS = ["table", "json", "csv"] as const;
export type RowFormat = (typeof ROW_FORMATS)[number];

const MAX_CELL_CHARS = 100;
/** Columns are aligned within this many rows, so that a large result is never held whole. */
const ALIGNED_ROWS = 1000;

async function printTable({ columns, rows }: Selection): Promise<void> {
  let [held, count] = [[columns], 0];
  for await (const row of rows) {
    held.push(row.map((cell) => oneLine(String(cell ?? "NULL"), MAX_CELL_CHARS)));
    if (++count % ALIGNED_ROWS > 0) continue;
    print(...table(held));
    held = [];
  }
  print(...table(held), `(${plural(count, "row")})`);
}

async function* csvLines({ columns, rows }: Selection): AsyncGenerator<string> {
  yield csvLine(columns);
  for await (const row of rows) yield csvLine(row);
}

async function* objects({ columns, rows }: Selection) {
  // A join may give two columns one name.
  const names = columns.map((name, index) => (columns.indexOf(name) === index ? name : `${name}_${index + 1}`));
  for await (const row of rows) yield Object.fromEntries(names.map((name, index) => [name, row[index] ?? null]));
}

export function printRows(result: Selection, format: RowFormat): Promise<void> {
  if (format === "table") return printTable(result);
  return printData(format === "csv" ? csvLines(result) : jsonArray(() => objects(result)));
}
