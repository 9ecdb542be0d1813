// Which elements are code listings. Most are a `pre`; the others are set as code by their style sheet.
import type { Element } from "domhandler";
import { classTest } from "./class-tests.ts";
import { findFirst, isElement, isText, parentElement } from "./tree.ts";

const PREFORMATTED_TAGS = new Set(["pre", "xmp", "listing", "plaintext"]);
const PREFORMATTED_STYLE = /white-space\s*:\s*pre\s*(?:[;!]|$)/i;
const MONOSPACE_STYLE = /font-family\s*:[^;]*(?:mono|courier|consolas|menlo)/i;
const isNamedForCode = classTest(
  /(?:^|[\s_-])(?:code|codeblock|fragment|hljs|sourcecode|cm-content|brush:|language-\w+)(?:\s|$)/i,
);
export const isLine = classTest(/(?:^|[\s_-])(?:line|ln)(?:\s|$)/i);
/** The cell of a table with a row for each line, as in a gist. */
const LINE_CELL_CLASS = /(?:^|\s)(?:blob-code|hljs-ln-code|code-?line|line-?content)(?:\s|$)/i;
/** Doxygen lines up a function's parameters with a table. */
const SIGNATURE_CLASS = "memname";

const hasCodeClass = (element: Element | undefined) => element !== undefined && isNamedForCode(element);
const isPre = ({ name }: Element) => name === "pre";

function hasSeveralLines(element: Element): boolean {
  return element.children.some((child) => isText(child) && child.data.trim().includes("\n"));
}

/** Poems come in lines too, so the box or its parent must also be named for code. */
function isBoxOfLines(box: Element): boolean {
  const first = box.children.find(isElement);
  return first?.name === "div" && isLine(first) && (hasCodeClass(box) || hasCodeClass(parentElement(box)));
}

function isStyledAsCode(box: Element): boolean {
  const { style } = box.attribs;
  if (style === undefined || !PREFORMATTED_STYLE.test(style)) return false;
  return MONOSPACE_STYLE.test(style) || hasCodeClass(box) || hasSeveralLines(box);
}

function fillsItsBox(code: Element): boolean {
  const box = parentElement(code);
  if (box?.name !== "p" && box?.name !== "div" && box?.name !== "blockquote") return false;
  return box.children.every((child) => child === code || (isText(child) && child.data.trim() === ""));
}

/** Whether only `<br>` and rows end a listing's lines, and the white space of its source means nothing. */
export function flowsAsText(listing: Element): boolean {
  if (listing.name === "table") return listing.attribs.class === SIGNATURE_CLASS;
  return listing.name === "code" && findFirst(listing, ({ name }) => name === "br") !== undefined;
}

function isTableOfLines(table: Element): boolean {
  const lastCell = findFirst(table, ({ name }) => name === "tr")?.children.findLast(isElement);
  return LINE_CELL_CLASS.test(lastCell?.attribs.class ?? "");
}

export function isListing(element: Element): boolean {
  switch (element.name) {
    case "div":
      return (isBoxOfLines(element) || isStyledAsCode(element)) && !findFirst(element, isPre);
    case "code":
      if (!fillsItsBox(element)) return false;
      return flowsAsText(element) || isStyledAsCode(element) || (hasCodeClass(element) && hasSeveralLines(element));
    case "table":
      return flowsAsText(element) || isTableOfLines(element);
    case "textarea":
      // Older highlighters, and editors that run an example, take their code from a text area.
      return (hasCodeClass(element) || element.attribs.name === "code") && hasSeveralLines(element);
    default:
      return PREFORMATTED_TAGS.has(element.name);
  }
}
