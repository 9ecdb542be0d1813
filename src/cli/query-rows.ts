// Prints the result of `db query`.
import { type SelectionPart, selectionText } from "../app/index.ts";
import type { SelectedRows } from "../store/store.ts";
import { oneLine, plural, print, printData, table } from "./terminal.ts";

export const ROW_FORMATS = ["table", "json", "csv"] as const;
export type RowFormat = (typeof ROW_FORMATS)[number];

const MAX_CELL_CHARS = 100;
/** Columns are aligned within this many rows, so that a large result is never held whole. */
const ALIGNED_ROWS = 1000;

async function printTable({ columns, rows }: SelectedRows): Promise<void> {
  let unprinted = [columns];
  let count = 0;
  for await (const row of rows) {
    unprinted.push(row.map((cell) => oneLine(String(cell ?? "NULL"), MAX_CELL_CHARS)));
    if (++count % ALIGNED_ROWS > 0) continue;
    print(...table(unprinted));
    unprinted = [];
  }
  print(...table(unprinted), `(${plural(count, "row")})`);
}

async function* rowsAmong(parts: AsyncIterable<SelectionPart>) {
  for await (const part of parts) if ("row" in part) yield part.row;
}

export async function printRows(parts: AsyncGenerator<SelectionPart>, format: RowFormat): Promise<void> {
  // The columns come first, and the rows are what is left of the same stream after them.
  for await (const part of parts) {
    if (!("columns" in part)) continue;
    const selection = { columns: part.columns, rows: rowsAmong(parts) };
    await (format === "table" ? printTable(selection) : printData(selectionText(selection, format)));
  }
}
