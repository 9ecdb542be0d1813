// What the elements around a piece of text make of it.
import type { Element } from "domhandler";
import { linkedTo, type Marks, type Nesting, NO_MARKS } from "./block.ts";
import { marksInside } from "./marks.ts";
import { cellsOf, isDataTable, isTableOfTerms } from "./tables.ts";
import { findFirst, parentElement } from "./tree.ts";

export interface TextContext {
  marks: Marks;
  nesting: Nesting | undefined;
  headingLevel: number;
  /** The next item's number, in an ordered list. */
  counter: { next: number } | undefined;
  /** A `dl` with no description, such as a table of contents, has no terms. */
  describesTerms: boolean;
  dataTable: Element | undefined;
  /** A table of terms whose cells hold too much for rows, such as listings, is read as a definition list. */
  inTableOfTerms: boolean;
  /** A cell is one run of text, whatever blocks it holds. */
  inCell: boolean;
}

export const OUTERMOST: TextContext = {
  marks: NO_MARKS,
  nesting: undefined,
  headingLevel: 0,
  counter: undefined,
  describesTerms: false,
  dataTable: undefined,
  inTableOfTerms: false,
  inCell: false,
};

/** A spread would give copies of copies other hidden classes, and each new one undoes V8's optimised code. */
function changed<Key extends keyof TextContext>(outer: TextContext, key: Key, value: TextContext[Key]): TextContext {
  const { marks, nesting, headingLevel, counter, describesTerms, dataTable, inTableOfTerms, inCell } = outer;
  const inner: TextContext = {
    marks,
    nesting,
    headingLevel,
    counter,
    describesTerms,
    dataTable,
    inTableOfTerms,
    inCell,
  };
  inner[key] = value;
  return inner;
}

function nestedIn(kind: Nesting["kind"], outer: TextContext, number?: number): TextContext {
  return changed(outer, "nesting", { kind, number, outer: outer.nesting });
}

function insideLink({ attribs: { href } }: Element, outer: TextContext): TextContext {
  if (href === undefined) return outer;
  // A heading that links to itself or to the table of contents is no link to a reader.
  const isHeadingAnchor = outer.headingLevel > 0 && href.startsWith("#");
  return isHeadingAnchor ? outer : changed(outer, "marks", linkedTo(href, outer.marks));
}

const firstNumberOf = ({ attribs: { start = "" } }: Element) => (/^\d{1,8}$/.test(start) ? Number(start) : 1);
const hasDescription = (list: Element) => findFirst(list, ({ name }) => name === "dd") !== undefined;

function insideTable(table: Element, outer: TextContext): TextContext {
  const dataTable = isDataTable(table) ? table : undefined;
  return changed(changed(outer, "dataTable", dataTable), "inTableOfTerms", !dataTable && isTableOfTerms(table));
}

function insideCell(cell: Element, outer: TextContext): TextContext {
  const row = outer.inTableOfTerms ? parentElement(cell) : undefined;
  if (!row) return outer;
  return nestedIn(cellsOf(row)[0] === cell ? "term" : "description", outer);
}

type Rule = (element: Element, outer: TextContext) => TextContext;

const insideBullets: Rule = (_list, outer) => changed(outer, "counter", undefined);
const insideHeading: Rule = ({ name }, outer) => changed(outer, "headingLevel", Number(name[1]));

const RULE_OF_TAG = new Map<string, Rule>([
  ["a", insideLink],
  ["ol", (list, outer) => changed(outer, "counter", { next: firstNumberOf(list) })],
  ["ul", insideBullets],
  ["menu", insideBullets],
  ["li", (_item, outer) => nestedIn("item", outer, outer.counter && outer.counter.next++)],
  ["blockquote", (_quote, outer) => nestedIn("quote", outer)],
  ["dl", (list, outer) => changed(outer, "describesTerms", hasDescription(list))],
  ["dt", (_term, outer) => (outer.describesTerms ? nestedIn("term", outer) : outer)],
  ["dd", (_description, outer) => nestedIn("description", outer)],
  ["table", insideTable],
  ["td", insideCell],
  ["th", insideCell],
  // An unclosed heading would otherwise swallow the text after it.
  ["p", (_paragraph, outer) => (outer.headingLevel ? changed(outer, "headingLevel", 0) : outer)],
  ...["h1", "h2", "h3", "h4", "h5", "h6"].map((tag) => [tag, insideHeading] as const),
]);

export function contextInside(element: Element, around: TextContext): TextContext {
  const marks = marksInside(element, around.marks);
  const outer = marks === around.marks ? around : changed(around, "marks", marks);
  return RULE_OF_TAG.get(element.name)?.(element, outer) ?? outer;
}

/** For the cells of a data table's row. */
export const contextInRow = (row: Element, outer: TextContext) => changed(contextInside(row, outer), "inCell", true);
