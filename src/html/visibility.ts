import type { Element } from "domhandler";
import { textPieces } from "./tree.ts";

const NEVER_TEXT = new Set(
  "script style template title meta link svg canvas object select textarea input datalist noframes noembed audio map rp rt".split(
    " ",
  ),
);

const HIDING_STYLE = /(?:^|;)\s*(?:display\s*:\s*none|visibility\s*:\s*hidden)/i;
const SCREEN_READER_CLASS =
  /(?:^|\s)(?:sr-only|visually-?hidden|screen-reader-text|u-visually-hidden|show-for-sr)(?:\s|$)/i;
/** The column of line numbers beside a listing. */
const GUTTER_CLASS = /(?:^|[\s_-])(?:gutter|linenos|linenodiv|line-?numbers?|blob-num|lntd|gl)(?:\s|$)/i;
const PERMALINK_SIGN = /^\s*(?:[¶#§]|🔗)\s*$/u;

/** Pages hide their whole body until a script has run, and hide folded sections. Hidden text this long is kept. */
const HIDDEN_CONTENT_CHARS = 1500;

function isPermalinkSign(element: Element): boolean {
  return element.attribs.href?.includes("#") === true && PERMALINK_SIGN.test(textPieces(element).join(""));
}

export function isMarkedHidden({ attribs }: Element): boolean {
  if (attribs.hidden !== undefined && attribs.hidden !== "until-found") return true;
  return attribs.style !== undefined && HIDING_STYLE.test(attribs.style);
}

const FOLD_CLASS = /accordion|tab-?(?:pane|content)|faq|collapsible/i;
/** React streams parts of a page in hidden elements with such ids, for a script to move into place. */
const STREAMED_ID = /^S:[\da-f]+$/;

/** A tab or a folded answer, which a click shows. */
function isFold({ attribs }: Element): boolean {
  const { role = "", id = "", class: classes = "" } = attribs;
  return role === "tabpanel" || role === "region" || FOLD_CLASS.test(classes) || STREAMED_ID.test(id);
}

function holdsLongText(element: Element): boolean {
  let chars = 0;
  for (const piece of textPieces(element)) chars += piece.trim().length;
  return chars >= HIDDEN_CONTENT_CHARS;
}

/** Whether nothing in this element is part of the text that a reader sees. */
export function isUnread(element: Element): boolean {
  const { name, attribs } = element;
  if (NEVER_TEXT.has(name)) return true;
  if (name === "html" || name === "body") return false;
  if (attribs.class !== undefined && GUTTER_CLASS.test(attribs.class) && /^[\s\d]+$/.test(textPieces(element).join("")))
    return true;
  if (name === "a" && isPermalinkSign(element)) return true;
  if (attribs.class !== undefined && SCREEN_READER_CLASS.test(attribs.class)) return true;
  return (name === "noscript" || (isMarkedHidden(element) && !isFold(element))) && !holdsLongText(element);
}
