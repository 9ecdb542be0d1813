import type { Element } from "domhandler";
import { flowsAsText, isLine } from "./listings.ts";
import { BASE_CHARS, scriptTagOf, scriptText } from "./scripts.ts";
import { collapse, findFirst, isElement, isText, parentElement, textPieces } from "./tree.ts";
import { isUnread } from "./visibility.ts";

const LINE_NUMBER_CLASS = /(?:^|[\s_-])(?:line-?nos?|line-?number|line-numbers-rows|gutter|lnt)(?:\s|$)/i;
const LANGUAGE_CLASS = /(?:^|\s)(?:language|lang|highlight-source|highlight)-([\w+#-]+)/i;
const TABLE_FRAME = new Set(["table", "tbody", "tr"]);
const NO_LANGUAGE = new Set(["default", "none", "text", "plaintext"]);

function isLineNumber({ name, attribs, children }: Element): boolean {
  // A style sheet draws the number in such a cell, which is empty.
  if (name === "td" && /numbers?\b/.test(attribs.class ?? "")) return true;
  const [only] = children;
  const isNumber = children.length === 1 && only !== undefined && isText(only) && /^[\s\d]+$/.test(only.data);
  return (
    isNumber &&
    (attribs["aria-hidden"] === "true" || LINE_NUMBER_CLASS.test(attribs.class ?? "") || attribs.class === "ln")
  );
}

/** A listing's text with its line breaks, whether they are newlines, `<br>` or one element for each line. */
export function codeText(listing: Element): string {
  const flows = flowsAsText(listing);
  let text = "";
  let lastPiece = "";
  // A line element breaks the line by style alone, unless the source has a newline there too.
  let lineEnded = false;
  const write = (piece: string) => {
    text += lineEnded && !piece.startsWith("\n") ? `\n${piece}` : piece;
    lineEnded = false;
    lastPiece = piece;
  };
  const isAtLineStart = () => lineEnded || lastPiece === "" || lastPiece.endsWith("\n");
  const writeText = (data: string) => {
    if (!flows) return write(data);
    const collapsed = data.replace(/[ \t\n]+/g, " ");
    const piece = isAtLineStart() || lastPiece.endsWith(" ") ? collapsed.replace(/^ /, "") : collapsed;
    if (piece !== "") write(piece);
  };
  const visit = (parent: Element) => {
    for (const child of parent.children) {
      // The white space between a table's rows and cells is never shown.
      if (isText(child) && (flows || !TABLE_FRAME.has(parent.name))) writeText(child.data);
      if (!isElement(child) || child.name === "button" || isUnread(child) || isLineNumber(child)) continue;
      if (child.name === "br") write("\n");
      const breaksLine = child.name === "div" || child.name === "tr" || isLine(child);
      if (breaksLine && lineEnded) write("");
      const script = scriptTagOf(child);
      if (script) write(scriptText(child, script, collapse(textPieces(child).join("")), lastPiece.slice(-BASE_CHARS)));
      else visit(child);
      if (breaksLine && !lastPiece.endsWith("\n") && text !== "") lineEnded = true;
    }
  };
  visit(listing);
  const spaced = text.replaceAll("\u00a0", " ");
  const lines = flows ? spaced.replaceAll(" \n", "\n") : spaced;
  return lines.replace(/^\n+/, "").trimEnd();
}

export function codeLanguage(pre: Element): string {
  const parent = parentElement(pre);
  for (const element of [findFirst(pre, ({ name }) => name === "code"), pre, parent, parent && parentElement(parent)]) {
    const attribs = element?.attribs ?? {};
    const named = LANGUAGE_CLASS.exec(attribs.class ?? "")?.[1] ?? attribs["data-language"] ?? attribs["data-lang"];
    if (named && /^[\w+#-]+$/.test(named)) return NO_LANGUAGE.has(named) ? "" : named.toLowerCase();
  }
  return "";
}
