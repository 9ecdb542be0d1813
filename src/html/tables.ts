import type { Element } from "domhandler";
import { findFirst, isElement, textPieces } from "./tree.ts";

const PAGE_STRUCTURE = new Set(["table", "h1", "h2", "h3", "pre", "form", "article", "blockquote"]);
const MAX_UNHEADED_CELL_CHARS = 600;
/** The HTML standard's own cap on `colspan`. */
const MAX_SPAN = 1000;

const isCell = (element: Element) => element.name === "td" || element.name === "th";

export function cellsOf(row: Element): Element[] {
  return row.children.filter(isElement).filter(isCell);
}

export function spanOf(cell: Element, attribute: "colspan" | "rowspan"): number {
  return Math.min(MAX_SPAN, Math.max(1, Number.parseInt(cell.attribs[attribute] ?? "", 10) || 1));
}

/** Whether a table holds rows of data, rather than laying out a page. */
export function isDataTable(table: Element): boolean {
  if (table.attribs.role === "presentation" || findFirst(table, ({ name }) => PAGE_STRUCTURE.has(name))) return false;
  if (!findFirst(table, (row) => row.name === "tr" && cellsOf(row).length > 1)) return false;
  if (findFirst(table, ({ name }) => name === "th")) return true;
  return !findFirst(table, (cell) => isCell(cell) && textPieces(cell).join("").trim().length > MAX_UNHEADED_CELL_CHARS);
}
