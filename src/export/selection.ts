// The result of a SQL query, as CSV or as a JSON list.
import type { SelectedRows } from "../store/store.ts";
import { csvLine, jsonArray } from "./formats.ts";

async function* csvLines({ columns, rows }: SelectedRows): AsyncGenerator<string> {
  yield csvLine(columns);
  for await (const row of rows) yield csvLine(row);
}

async function* objectsOf({ columns, rows }: SelectedRows) {
  // A join may give two columns one name.
  const names = columns.map((name, index) => (columns.indexOf(name) === index ? name : `${name}_${index + 1}`));
  for await (const row of rows) yield Object.fromEntries(names.map((name, index) => [name, row[index] ?? null]));
}

export function selectionText(selection: SelectedRows, format: "csv" | "json"): AsyncGenerator<string> {
  return format === "csv" ? csvLines(selection) : jsonArray(() => objectsOf(selection));
}
