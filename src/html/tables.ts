import type { Element } from "domhandler";
import { isListing } from "./listings.ts";
import { findFirst, isElement, parentElement, textPieces } from "./tree.ts";

const PAGE_STRUCTURE = new Set(["table", "h1", "h2", "h3", "form", "article", "blockquote"]);
const MAX_UNHEADED_CELL_CHARS = 600;
const NOTE_CLASS = /(?:^|\s)(?:admonition\w*|note|tip|important|caution|warning)(?:\s|$)/i;
/** The HTML standard's own cap on `colspan`. */
const MAX_SPAN = 1000;

const isCell = (element: Element) => element.name === "td" || element.name === "th";

export function cellsOf(row: Element): Element[] {
  return row.children.filter(isElement).filter(isCell);
}

export function spanOf(cell: Element, attribute: "colspan" | "rowspan"): number {
  return Math.min(MAX_SPAN, Math.max(1, Number.parseInt(cell.attribs[attribute] ?? "", 10) || 1));
}

function rowsOf(table: Element): Element[] {
  return table.children
    .filter(isElement)
    .flatMap((child) => (child.name === "tr" ? child : child.children.filter(isElement)))
    .filter(({ name }) => name === "tr");
}

/** DocBook and AsciiDoc set a note beside its icon or label with a table. */
function framesNote(table: Element): boolean {
  if (![table, parentElement(table)].some((box) => NOTE_CLASS.test(box?.attribs.class ?? ""))) return false;
  const [first = [], second = [], ...others] = rowsOf(table).map(cellsOf);
  return first.length === 2 && second.length <= 1 && others.length === 0;
}

/** Whether a table names things in its first column and describes them in its second. */
export function isTableOfTerms(table: Element): boolean {
  const rows = rowsOf(table).map(cellsOf);
  const isHeaded = rows.length > 2 && rows[0]?.every(({ name }) => name === "th") === true;
  const isDocBookList = table.attribs.class?.includes("variablelist") === true;
  return (isHeaded || isDocBookList) && rows.every((cells) => cells.length === 2);
}

/** Whether a table holds rows of data, rather than laying out a page. */
export function isDataTable(table: Element): boolean {
  if (table.attribs.role === "presentation" || framesNote(table)) return false;
  if (findFirst(table, (inner) => PAGE_STRUCTURE.has(inner.name) || isListing(inner))) return false;
  if (!findFirst(table, (row) => row.name === "tr" && cellsOf(row).length > 1)) return false;
  if (findFirst(table, ({ name }) => name === "th")) return true;
  return !findFirst(table, (cell) => isCell(cell) && textPieces(cell).join("").trim().length > MAX_UNHEADED_CELL_CHARS);
}
