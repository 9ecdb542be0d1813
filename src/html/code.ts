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

export const isShownInListing = (element: Element) =>
  element.name !== "button" && !isUnread(element) && !isLineNumber(element);

class ListingReader {
  /** Whether the listing's white space collapses, as that of ordinary text does. */
  readonly #flows: boolean;
  #text = "";
  #lastPiece = "";
  /** A line's element has ended. It breaks the line by style alone, unless the source has a newline there too. */
  #lineEnded = false;

  constructor(flows: boolean) {
    this.#flows = flows;
  }

  read(listing: Element): string {
    this.#readChildren(listing);
    const spaced = this.#text.replaceAll("\u00a0", " ");
    const lines = this.#flows ? spaced.replaceAll(" \n", "\n") : spaced;
    return lines.replace(/^\n+/, "").trimEnd();
  }

  #readChildren(parent: Element): void {
    // The white space between a table's rows and cells is never shown.
    const showsText = this.#flows || !TABLE_FRAME.has(parent.name);
    for (const child of parent.children) {
      if (isText(child) && showsText) this.#writeText(child.data);
      else if (isElement(child) && isShownInListing(child)) this.#readElement(child);
    }
  }

  #readElement(element: Element): void {
    if (element.name === "br") this.#write("\n");
    const breaksLine = element.name === "div" || element.name === "tr" || isLine(element);
    if (breaksLine && this.#lineEnded) this.#write("");
    const script = scriptTagOf(element);
    if (script) {
      const text = collapse(textPieces(element).join(""));
      this.#write(scriptText(element, script, text, this.#lastPiece.slice(-BASE_CHARS)));
    } else {
      this.#readChildren(element);
    }
    if (breaksLine && !this.#lastPiece.endsWith("\n") && this.#text !== "") this.#lineEnded = true;
  }

  #writeText(data: string): void {
    const piece = this.#flows ? this.#collapsed(data) : data;
    if (piece !== "" || !this.#flows) this.#write(piece);
  }

  #collapsed(data: string): string {
    const collapsed = data.replace(/[ \t\n]+/g, " ");
    const isAtLineStart = this.#lineEnded || this.#lastPiece === "" || this.#lastPiece.endsWith("\n");
    return isAtLineStart || this.#lastPiece.endsWith(" ") ? collapsed.replace(/^ /, "") : collapsed;
  }

  #write(piece: string): void {
    this.#text += this.#lineEnded && !piece.startsWith("\n") ? `\n${piece}` : piece;
    this.#lineEnded = false;
    this.#lastPiece = piece;
  }
}

/** A listing's text with its line breaks, whether they are newlines, `<br>` or one element for each line. */
export function codeText(listing: Element): string {
  return new ListingReader(flowsAsText(listing)).read(listing);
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
