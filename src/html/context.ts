// What the elements around a piece of text make of it.
import type { Element } from "domhandler";
import type { Marks, Nesting } from "./block.ts";
import { marksInside } from "./marks.ts";
import { cellsOf, isDataTable, isTableOfTerms } from "./tables.ts";
import { findFirst, parentElement } from "./tree.ts";

export interface Context {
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

export const OUTERMOST: Context = {
  marks: {},
  nesting: undefined,
  headingLevel: 0,
  counter: undefined,
  describesTerms: false,
  dataTable: undefined,
  inTableOfTerms: false,
  inCell: false,
};

function nestedIn(kind: Nesting["kind"], outer: Context): Context {
  return { ...outer, nesting: { kind, outer: outer.nesting } };
}

export function contextInside(element: Element, around: Context): Context {
  const { name, attribs } = element;
  const marks = marksInside(element, around.marks);
  const outer = marks === around.marks ? around : { ...around, marks };
  switch (name) {
    case "a":
      // A heading that links to itself or to the table of contents is no link to a reader.
      return attribs.href === undefined || (outer.headingLevel > 0 && attribs.href.startsWith("#"))
        ? outer
        : { ...outer, marks: { ...outer.marks, href: attribs.href } };
    case "ol":
      return { ...outer, counter: { next: /^\d{1,8}$/.test(attribs.start ?? "") ? Number(attribs.start) : 1 } };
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
    case "table": {
      const dataTable = isDataTable(element) ? element : undefined;
      return { ...outer, dataTable, inTableOfTerms: !dataTable && isTableOfTerms(element) };
    }
    case "td":
    case "th": {
      const row = outer.inTableOfTerms ? parentElement(element) : undefined;
      return row ? nestedIn(cellsOf(row)[0] === element ? "term" : "description", outer) : outer;
    }
    case "p":
      // An unclosed heading would otherwise swallow the text after it.
      return outer.headingLevel ? { ...outer, headingLevel: 0 } : outer;
    default:
      return /^h[1-6]$/.test(name) ? { ...outer, headingLevel: Number(name[1]) } : outer;
  }
}
