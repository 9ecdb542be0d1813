// Reads a table as a browser lays it out: which cell stands in which column, and what each column is called.
import type { Element } from "domhandler";
import { matchText } from "../../html/match.ts";
import { closest, collapse, findFirst, parentElement } from "../../html/tree.ts";
import { holdsForMost } from "../counting.ts";
import { childElements } from "./measures.ts";

export interface TableGrid {
  /** One for each column, or none if the table has no header. */
  headers: string[];
  /** Each row of data, with its cell in each column. A cell that spans rows is in each of them. */
  cells: Map<Element, (Element | undefined)[]>;
}

const MAX_COLUMNS = 100;
const grids = new WeakMap<Element, TableGrid>();

const isCell = ({ name }: Element) => name === "td" || name === "th";
const cellsOf = (row: Element) => childElements(row).filter(isCell);
const textOf = (cell: Element | undefined) => (cell ? collapse(matchText(cell)) : "");
const spanOf = (written: string | undefined) => Math.max(1, Number.parseInt(written ?? "", 10) || 1);
const sectionOf = (row: Element) => parentElement(row)?.name;

export const tableOf = (row: Element) => (row.name === "tr" ? closest(row, ({ name }) => name === "table") : undefined);

function layOut(rows: readonly Element[]): (Element | undefined)[][] {
  const hanging: { cell: Element; lastRow: number }[] = [];
  return rows.map((row, rowIndex) => {
    const isHanging = (above: (typeof hanging)[number]) =>
      above.lastRow >= rowIndex && above.cell.parent?.parent === row.parent;
    const line = Array.from(hanging, (above) => (above && isHanging(above) ? above.cell : undefined));
    let column = 0;
    for (const cell of cellsOf(row)) {
      while (line[column]) column++;
      const end = Math.min(column + spanOf(cell.attribs.colspan), MAX_COLUMNS);
      for (; column < end; column++) {
        line[column] = cell;
        hanging[column] = { cell, lastRow: rowIndex + spanOf(cell.attribs.rowspan) - 1 };
      }
    }
    return line;
  });
}

function isBold(cell: Element): boolean {
  const bold = findFirst(cell, ({ name }) => name === "b" || name === "strong");
  return cell.name === "th" || textOf(bold) === textOf(cell);
}

const isAllBold = (row: Element) => cellsOf(row).every(isBold);

/** Leaves out the headings within a table, such as an index's letters: a lone bold cell, in a column of plain ones. */
function withoutHeadings<Entry extends { line: (Element | undefined)[] }>(entries: Entry[]): Entry[] {
  const filledIn = ({ line }: Entry) => [...new Set(line)].filter((cell) => textOf(cell) !== "") as Element[];
  const full = entries.filter((entry) => filledIn(entry).length > 1);
  if (full.length * 2 <= entries.length) return entries;
  const plainColumns = new Map<number, boolean>();
  const isPlain = (column: number) => holdsForMost(full, ({ line }) => line[column] && !isBold(line[column]));
  return entries.filter((entry) => {
    const [cell, ...others] = filledIn(entry);
    if (!cell || others.length > 0 || !isBold(cell)) return true;
    const column = entry.line.indexOf(cell);
    if (!plainColumns.has(column)) plainColumns.set(column, isPlain(column));
    return !plainColumns.get(column);
  });
}

function isHeaderRow(row: Element, index: number, rows: readonly Element[]): boolean {
  if (sectionOf(row) === "thead") return true;
  const cells = cellsOf(row);
  const isBlankCorner = (cell: Element, column: number) => column === 0 && textOf(cell) === "";
  if (cells.every((cell, column) => cell.name === "th" || isBlankCorner(cell, column))) return true;
  const [, second] = rows;
  if (index > 0 || !second) return false;
  const isNamedHeader = ({ attribs }: Element) => /head/i.test(attribs.class ?? "");
  return (isAllBold(row) && !isAllBold(second)) || (isNamedHeader(row) && !isNamedHeader(second));
}

function readGrid(table: Element): TableGrid {
  const rows = childElements(table)
    .flatMap(childElements)
    .filter((row) => row.name === "tr" && sectionOf(row) !== "tfoot" && cellsOf(row).length > 0);
  const laidOut = layOut(rows);
  const lines = rows.map((row, index) => ({
    row,
    line: laidOut[index] ?? [],
    isHeader: isHeaderRow(row, index, rows),
  }));
  const hasSeveralCells = ({ line }: (typeof lines)[number]) => new Set(line).size > 1;
  const body = lines.filter(({ isHeader }) => !isHeader);
  // Among rows of several cells, one cell across the table is a caption or a rule.
  const isWide = holdsForMost(body, hasSeveralCells);
  const data = isWide ? withoutHeadings(body.filter(hasSeveralCells)) : body;
  const above = lines.slice(0, data[0] ? lines.indexOf(data[0]) : 0);
  const headerLines = above.filter((entry) => entry.isHeader && (!isWide || hasSeveralCells(entry)));
  const headers = (headerLines[0]?.line ?? []).map((_, column) =>
    [...new Set(headerLines.map(({ line }) => textOf(line[column])))].join(" ").trim(),
  );
  return { headers, cells: new Map(data.map(({ row, line }) => [row, line])) };
}

export function gridOf(table: Element): TableGrid {
  const grid = grids.get(table) ?? readGrid(table);
  grids.set(table, grid);
  return grid;
}

/** The headers of the row's table. None for a row of another kind. */
export function headersOver(row: Element | undefined): string[] {
  const table = row && tableOf(row);
  return table ? gridOf(table).headers : [];
}
