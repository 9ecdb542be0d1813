// What the elements around a piece of text make of it.
import type { Element } from "domhandler";
import { type Marks, type Nesting, NO_MARKS, withMarks } from "./block.ts";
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

function nestedIn(kind: Nesting["kind"], outer: TextContext): TextContext {
  return { ...outer, nesting: { kind, number: undefined, outer: outer.nesting } };
}

function insideLink({ attribs: { href } }: Element, outer: TextContext): TextContext {
  if (href === undefined) return outer;
  // A heading that links to itself or to the table of contents is no link to a reader.
  const isHeadingAnchor = outer.headingLevel > 0 && href.startsWith("#");
  return isHeadingAnchor ? outer : { ...outer, marks: withMarks(outer.marks, { href }) };
}

const firstNumberOf = ({ attribs: { start = "" } }: Element) => (/^\d{1,8}$/.test(start) ? Number(start) : 1);

function insideTable(table: Element, outer: TextContext): TextContext {
  const dataTable = isDataTable(table) ? table : undefined;
  return { ...outer, dataTable, inTableOfTerms: !dataTable && isTableOfTerms(table) };
}

function insideCell(cell: Element, outer: TextContext): TextContext {
  const row = outer.inTableOfTerms ? parentElement(cell) : undefined;
  if (!row) return outer;
  return nestedIn(cellsOf(row)[0] === cell ? "term" : "description", outer);
}

export function contextInside(element: Element, around: TextContext): TextContext {
  const { name } = element;
  const marks = marksInside(element, around.marks);
  const outer = marks === around.marks ? around : { ...around, marks };
  switch (name) {
    case "a":
      return insideLink(element, outer);
    case "ol":
      return { ...outer, counter: { next: firstNumberOf(element) } };
    case "ul":
    case "menu":
      return { ...outer, counter: undefined };
    case "li":
      return {
        ...outer,
        nesting: { kind: "item", number: outer.counter && outer.counter.next++, outer: outer.nesting },
      };
    case "blockquote":
      return nestedIn("quote", outer);
    case "dl":
      return { ...outer, describesTerms: findFirst(element, (inner) => inner.name === "dd") !== undefined };
    case "dt":
      return outer.describesTerms ? nestedIn("term", outer) : outer;
    case "dd":
      return nestedIn("description", outer);
    case "table":
      return insideTable(element, outer);
    case "td":
    case "th":
      return insideCell(element, outer);
    case "p":
      // An unclosed heading would otherwise swallow the text after it.
      return outer.headingLevel ? { ...outer, headingLevel: 0 } : outer;
    case "h1":
    case "h2":
    case "h3":
    case "h4":
    case "h5":
    case "h6":
      return { ...outer, headingLevel: Number(name[1]) };
    default:
      return outer;
  }
}
