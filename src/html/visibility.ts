import type { ChildNode, Element } from "domhandler";
import { classTest } from "./class-tests.ts";
import { isControl } from "./controls.ts";
import { isListing } from "./listings.ts";
import { closest, findFirst, isElement, textPieces } from "./tree.ts";

const NEVER_TEXT = new Set(
  "script style template title meta link svg canvas object select textarea input datalist noframes noembed audio map rp rt".split(
    " ",
  ),
);

const HIDING_STYLE = /(?:^|;)\s*(?:display\s*:\s*none|visibility\s*:\s*hidden)/i;
const isForScreenReaders = classTest(
  /(?:^|\s)(?:sr-only|visually-?hidden|screen-reader-text|u-visually-hidden|show-for-sr)(?:\s|$)/i,
);
/** The column of line numbers beside a listing. */
const hasGutterClass = classTest(/(?:^|[\s_-])(?:gutter|linenos|linenodiv|line-?numbers?|blob-num|lntd|gl)(?:\s|$)/i);
/** Doxygen puts these in a listing, and shows one when the mouse is over a name. */
const TOOLTIP_CLASS = "ttc";

/** Pages hide their whole body until a script has run, and hide folded sections. Hidden text this long is kept. */
const HIDDEN_CONTENT_CHARS = 1500;
/** A page that shows less than this shows next to nothing, so shorter hidden text may be its content. */
export const BLANK_PAGE_CHARS = 200;
/** A Chinese, Japanese or Korean sign says as much as this many letters. */
const WIDE_SIGN_CHARS = 2.5;
const WIDE_SIGN = /[\u3040-\u9fff\uac00-\ud7af]/g;

/** A cell that counts the lines of the listing in the next cell, whatever its class. */
function countsLines(cell: Element): boolean {
  const next = cell.next && !isElement(cell.next) ? cell.next.next : cell.next;
  const isPre = (node: ChildNode) => isElement(node) && node.name === "pre";
  if (!next || !isElement(next) || !cell.children.some(isPre) || !findFirst(next, isPre)) return false;
  // A program's input beside its output looks alike, but is one of several rows, such as under a header.
  const table = closest(cell, ({ name }) => name === "table");
  if (!table || findFirst(table, (row) => row.name === "tr" && row !== cell.parent)) return false;
  const numbers = textPieces(cell).join("").trim().split("\n").map(Number);
  return numbers.every((number, at) => number === at + 1);
}

function isGutter(element: Element): boolean {
  if (element.name === "td" && countsLines(element)) return true;
  return hasGutterClass(element) && /^[\s\d]+$/.test(textPieces(element).join(""));
}

export function isMarkedHidden({ attribs }: Element): boolean {
  if (attribs.hidden !== undefined && attribs.hidden !== "until-found") return true;
  return attribs.style !== undefined && HIDING_STYLE.test(attribs.style);
}

const FOLD_CLASS = /accordion|tab-?(?:pane|content)|faq|collapsible|spoiler/i;
/** Menus have these names too, so such a box is a fold only if it holds a listing. */
const CODE_FOLD_CLASS = /(?:^|[\s_-])tabs?(?:$|[\s_-])|toggle|collapse|example/i;
/** React streams parts of a page in hidden elements with such ids, for a script to move into place. */
const STREAMED_ID = /^S:[\da-f]+$/;

/** A tab or a folded answer, which a click shows. */
function isFold(element: Element): boolean {
  const { role = "", id = "", class: classes = "" } = element.attribs;
  if (CODE_FOLD_CLASS.test(classes) && findFirst(element, isListing)) return true;
  return role === "tabpanel" || role === "region" || FOLD_CLASS.test(classes) || STREAMED_ID.test(id);
}

function charsIn(element: Element): number {
  let chars = 0;
  for (const piece of textPieces(element)) {
    const wideSigns = piece.match(WIDE_SIGN)?.length ?? 0;
    chars += piece.trim().length + wideSigns * (WIDE_SIGN_CHARS - 1);
  }
  return chars;
}

/**
 * Whether a hidden element holds the page's own content, to judge by its tags. A `noscript` that only asks for
 * scripts often has a headline too.
 */
export function hidesContent(element: Element): boolean {
  const isNoscript = element.name === "noscript";
  if (NEVER_TEXT.has(element.name) || !(isNoscript || isMarkedHidden(element))) return false;
  const marksContent = ({ name, attribs }: Element) =>
    name === "article" || name === "main" || "itemprop" in attribs || (name === "h1" && !isNoscript);
  return (
    (marksContent(element) || findFirst(element, marksContent) !== undefined) && charsIn(element) >= BLANK_PAGE_CHARS
  );
}

/** Whether nothing in this element is part of the text that a reader sees. */
export function isUnread(element: Element): boolean {
  const { name, attribs } = element;
  if (NEVER_TEXT.has(name)) return isMarkedHidden(element) || !isListing(element);
  if (name === "html" || name === "body") return false;
  if (isGutter(element) || isControl(element)) return true;
  if (attribs.role === "tooltip" || attribs.class === TOOLTIP_CLASS) return true;
  if (isForScreenReaders(element)) return true;
  return (
    (name === "noscript" || (isMarkedHidden(element) && !isFold(element))) && charsIn(element) < HIDDEN_CONTENT_CHARS
  );
}
