// How `new --rows` shows the rows that it found.
import type { WrittenSpider } from "../app/index.ts";
import { oneLine, plural, table } from "./terminal.ts";

type FoundRows = NonNullable<WrittenSpider["rows"]>;

const LINE_CHARS = 130;
const MAX_CELL_CHARS = 48;
const GAP_CHARS = 2;

/** The links of a list begin alike, so a long one keeps its end. */
function cellOf(value: unknown, type: string): string {
  const text = Array.isArray(value) ? value.join(", ") : String(value ?? "");
  const isLongLink = (type === "url" || type === "image") && text.length > MAX_CELL_CHARS;
  return isLongLink ? oneLine(`…${text.slice(-MAX_CELL_CHARS)}`) : oneLine(text, MAX_CELL_CHARS);
}

/** Columns that do not fit side by side go on in a further table below. */
function wrappedTables(columns: string[][]): string[] {
  const groups: string[][][] = [];
  let width = LINE_CHARS;
  for (const column of columns) {
    const own = Math.max(...column.map(({ length }) => length)) + GAP_CHARS;
    if (width + own > LINE_CHARS) {
      groups.push([]);
      width = 0;
    }
    groups.at(-1)?.push(column);
    width += own;
  }
  const linesOf = (group: string[][]) => (group[0] ?? []).map((_, line) => group.map((column) => column[line] ?? ""));
  return groups.flatMap((group) => [...table(linesOf(group)), ""]);
}

export function foundRowsLines({ columns, first, count }: FoundRows): string[] {
  return wrappedTables(
    columns.map(({ name, type, filled }) => [
      name,
      filled < count ? `(${type}, in ${filled} of ${count})` : `(${type})`,
      ...first.map((row) => cellOf(row[name], type)),
    ]),
  );
}

export function otherListsLines({ other_lists }: FoundRows): string[] {
  if (other_lists.length === 0) return [];
  const lines = other_lists.map(({ selector, rows, first }) => [
    "",
    plural(rows, "row"),
    oneLine(selector),
    oneLine(first, MAX_CELL_CHARS),
  ]);
  return ["", "Other lists, which --example NAME=VALUE can pick:", ...table(lines)];
}
