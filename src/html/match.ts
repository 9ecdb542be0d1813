import { render } from "dom-serializer";
import type { AnyNode, Element } from "domhandler";
import { joinPieces, textPieces } from "./tree.ts";

/** What a selector finds: an element, or a piece of text such as a text node or an attribute's value. */
export type Match = Element | string;

/** A match, with its element or text node. An attribute's value has its element, and a value that XPath computed has none. */
export interface Located {
  match: Match;
  node: AnyNode | undefined;
}

export function outerHtml(match: Match): string {
  return typeof match === "string" ? match : render(match, { encodeEntities: "utf8", emptyAttrs: true });
}

export function matchText(match: Match): string {
  return typeof match === "string" ? match.trim() : joinPieces(textPieces(match));
}

/** The selector itself is wrong, whatever the page. */
export class SelectorError extends Error {
  readonly fix: string | undefined;

  constructor(message: string, fix?: string) {
    super(message);
    this.fix = fix;
  }
}

/** Each step that may pass through a `tbody` doubles the forms to try, so only this many are varied. */
export const MAX_OPTIONAL_TBODIES = 5;
