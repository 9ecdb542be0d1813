// Finds the columns of a table's rows: one for each cell, and one for each cell's link or picture.
import type { Element } from "domhandler";
import { findFirst, parentElement } from "../../../html/tree.ts";
import { countOf, holdsForMost } from "../../counting.ts";
import { childElements } from "../measures.ts";
import { gridOf, headersOver, tableOf } from "../table-grid.ts";
import { type FoundColumn, isXPath, textOf } from "./column.ts";
import { matchesInRows } from "./part-selectors.ts";

export interface TableColumns {
  columns: FoundColumn[];
  /** The headers of those for which no selector gives the right cell in every row. */
  unreadable: string[];
}

type Cells = readonly (Element | undefined)[];

const lineOf = (row: Element) => gridOf(tableOf(row) as Element).cells.get(row) ?? childElements(row);

function placeOf(cell: Element): { place: number; among: number } {
  const siblings = childElements(parentElement(cell) as Element);
  return { place: siblings.indexOf(cell) + 1, among: siblings.length };
}

function selectorByPlace(rows: readonly Element[], cells: Cells): string | undefined {
  const first = cells.find((cell) => cell !== undefined) as Element;
  const { place, among } = placeOf(first);
  const steps = [`:nth-child(${place})`, `:nth-last-child(${among - place + 1})`];
  return steps
    .flatMap((step) => [first.name + step, `:root > ${step}`])
    .find((css) => matchesInRows(css, rows).every((found, index) => found.length <= 1 && found[0] === cells[index]));
}

/**
 * With spans, a cell's place depends on how many cells its row has, and a row may have its cell in a row above.
 * Undefined if two rows with as many cells differ in that.
 */
function selectorAcrossSpans(rows: readonly Element[], cells: Cells): string | undefined {
  const placeByCount = new Map<number, number | "above" | "none">();
  for (const [index, row] of rows.entries()) {
    const cell = cells[index];
    const elsewhere = cell ? "above" : "none";
    const place = cell?.parent === row ? placeOf(cell).place : elsewhere;
    const count = childElements(row).length;
    if ((placeByCount.get(count) ?? place) !== place) return undefined;
    placeByCount.set(count, place);
  }
  const entries = [...placeByCount];
  const places = entries.filter(([, place]) => typeof place === "number");
  const cell = `*[${places.map(([count, place]) => `last()=${count} and position()=${place}`).join(" or ")}]`;
  const below = entries.filter(([, place]) => place === "above").map(([count]) => `count(*)=${count}`);
  if (below.length === 0) return `./${cell}`;
  return `./${cell} | self::*[${below.join(" or ")}]/preceding-sibling::tr[${cell}][1]/${cell}`;
}

function within(selector: string, tag: string): string {
  if (!isXPath(selector)) return `${selector} ${tag}`;
  return selector.replace(/ \| |$/g, `//${tag}$&`);
}

function columnsOfCells(selector: string, heading: string, cells: Cells): FoundColumn[] {
  const partsOf = (test: (part: Element) => boolean) =>
    cells.map((cell) => [(cell && findFirst(cell, test)) ?? []].flat());
  const links = partsOf(({ name, attribs }) => name === "a" && attribs.href !== undefined);
  const images = partsOf(({ name }) => name === "img");
  const filled = countOf(cells, (cell) => cell && textOf(cell));
  const text: FoundColumn = { selector, reading: "text", heading, matches: cells.map((cell) => (cell ? [cell] : [])) };
  // A footnote's mark leads nowhere, and a link in a sentence is not the cell's own.
  const ownLinks = countOf([...links.entries()], ([index, [link]]) => {
    const leadsAway = link !== undefined && !/^\s*(?:#|javascript:|$)/i.test(link.attribs.href ?? "");
    return leadsAway && textOf(link).length * 2 >= textOf(cells[index] as Element).length;
  });
  const link: FoundColumn = {
    selector: within(selector, "a"),
    reading: { attribute: "href" },
    role: "link",
    matches: links,
  };
  const image: FoundColumn = {
    selector: within(selector, "img"),
    reading: { attribute: "src" },
    role: "image",
    matches: images,
  };
  return [
    // A column that is empty here may be filled on a later page.
    ...(filled > 0 || (heading !== "" && !holdsForMost(images, ({ length }) => length)) ? [text] : []),
    ...(ownLinks > 0 && ownLinks * 4 >= filled ? [{ ...link, linkOf: text }] : []),
    ...(holdsForMost(images, ({ length }) => length) ? [{ ...image, heading: filled > 0 ? undefined : heading }] : []),
  ];
}

export function tableColumnsOf(rows: readonly Element[]): TableColumns {
  const headers = headersOver(rows[0]);
  const lines = rows.map(lineOf);
  const width = lines.reduce((widest, { length }) => Math.max(widest, length), 0);
  const found: TableColumns = { columns: [], unreadable: [] };
  for (let column = 0; column < width; column++) {
    // A cell that spans columns belongs to the first of them.
    const cells = lines.map((line) => (line[column] === line[column - 1] ? undefined : line[column]));
    if (!cells.some(Boolean)) continue;
    const heading = headers[column] ?? "";
    const selector = selectorByPlace(rows, cells) ?? selectorAcrossSpans(rows, cells);
    if (selector === undefined) found.unreadable.push(heading || `column ${column + 1}`);
    else found.columns.push(...columnsOfCells(selector, heading, cells));
  }
  return found;
}
