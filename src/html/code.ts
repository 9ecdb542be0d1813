import type { Element } from "domhandler";
import { findFirst, isElement, isText, parentElement } from "./tree.ts";
import { isUnread } from "./visibility.ts";

const LINE_NUMBER_CLASS = /(?:^|[\s_-])(?:line-?nos?|line-?number|line-numbers-rows|gutter|lnt)(?:\s|$)/i;
const LINE_CLASS = /(?:^|[\s_-])(?:line|ln)(?:\s|$)/i;
const LANGUAGE_CLASS = /(?:^|\s)(?:language|lang|highlight-source|highlight)-([\w+#-]+)/i;
const NO_LANGUAGE = new Set(["default", "none", "text", "plaintext"]);

function isLineNumber({ attribs, children }: Element): boolean {
  const [only] = children;
  const isNumber = children.length === 1 && only !== undefined && isText(only) && /^[\s\d]+$/.test(only.data);
  return (
    isNumber &&
    (attribs["aria-hidden"] === "true" || LINE_NUMBER_CLASS.test(attribs.class ?? "") || attribs.class === "ln")
  );
}

/** A listing's text with its line breaks, whether they are newlines, `<br>` or one element for each line. */
export function codeText(pre: Element): string {
  let text = "";
  // A line element breaks the line by style alone, unless the source has a newline there too.
  let lineEnded = false;
  const write = (piece: string) => {
    text += lineEnded && !piece.startsWith("\n") ? `\n${piece}` : piece;
    lineEnded = false;
    endsInNewline = piece.endsWith("\n");
  };
  let endsInNewline = true;
  const visit = (parent: Element) => {
    for (const child of parent.children) {
      if (isText(child)) write(child.data);
      if (!isElement(child) || child.name === "button" || isUnread(child) || isLineNumber(child)) continue;
      if (child.name === "br") write("\n");
      const isLine = child.name === "div" || LINE_CLASS.test(child.attribs.class ?? "");
      if (isLine && lineEnded) write("");
      visit(child);
      if (isLine && !endsInNewline) lineEnded = true;
    }
  };
  visit(pre);
  return text.replace(/^\n+/, "").trimEnd();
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
