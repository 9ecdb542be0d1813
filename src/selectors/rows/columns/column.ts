// A column as it is found: where each row has its value. Its name and type come later.
import type { Element } from "domhandler";
import { matchText } from "../../../html/match.ts";
import { collapse, isText, joinPieces } from "../../../html/tree.ts";

/** What is read from the elements that a selector matches. */
export type Reading = "text" | "own text" | "texts" | { attribute: string };

/** What a column is to its row, where that is known from the way in which it was found. */
export type ColumnRole = "title" | "price" | "regular_price" | "link" | "image";

export interface FoundColumn {
  /** CSS, or XPath if it starts with `./`. It counts from the row. */
  selector: string;
  reading: Reading;
  role?: ColumnRole | undefined;
  /** What the page calls it: a table's header, or a label such as "Length:". */
  heading?: string | undefined;
  /** For a link, the column that has its text. */
  linkOf?: FoundColumn | undefined;
  /** What each row has for it. */
  matches: Element[][];
}

export const textOf = (element: Element) => collapse(matchText(element));
export const ownTextOf = ({ children }: Element) => joinPieces(children.filter(isText).map(({ data }) => data));
export const isXPath = (selector: string) => selector.startsWith("./");

function valueIn(matches: readonly Element[], reading: Reading): string {
  if (typeof reading === "object")
    return matches.map(({ attribs }) => attribs[reading.attribute]).find((value) => value !== undefined) ?? "";
  return joinPieces(matches.map(reading === "own text" ? ownTextOf : matchText));
}

/** Each row's value before any processor, and "" where it has none. */
export const valuesOf = ({ matches, reading }: FoundColumn) => matches.map((found) => valueIn(found, reading));

/** The column's directive as a spider file has it, without processors. */
export function directiveOf({ selector, reading }: FoundColumn): Record<string, unknown> {
  const inXPath = isXPath(selector);
  const ending = (css: string, xpath: string) =>
    inXPath
      ? { xpath: selector.includes(" | ") ? `(${selector})${xpath}` : selector + xpath }
      : { css: selector.replace(/, (?=(?:[^"]*"[^"]*")*[^"]*$)|$/g, `${css}$&`) };
  if (typeof reading === "object") return ending(`::attr(${reading.attribute})`, `/@${reading.attribute}`);
  if (reading === "text") return { [inXPath ? "xpath" : "css"]: selector, to_text: true };
  return { ...ending("::text", "/text()"), [reading === "texts" ? "get_all" : "to_text"]: true };
}
