import { type html, Token } from "parse5";
import type { Attributes } from "../nodes.ts";
import type { Name } from "./source.ts";

/** parse5's token for a tag, with the attributes in the form that the element will have. */
export class Tag implements Token.TagToken {
  readonly type: Token.TagToken["type"];
  tagName: string;
  tagID: html.TAG_ID;
  selfClosing = false;
  ackSelfClosing = false;
  readonly location = null;
  readonly attribs: Attributes;
  /** Of the attributes' names and values, in characters. */
  attributesSize = 0;
  #attrs: Token.Attribute[] | undefined;

  constructor(type: Token.TagToken["type"], { text, tagID }: Name, attribs: Attributes) {
    this.type = type;
    this.tagName = text;
    this.tagID = tagID;
    this.attribs = attribs;
  }

  /** parse5 asks for this list of few tags. */
  get attrs(): Token.Attribute[] {
    this.#attrs ??= Object.keys(this.attribs).map((name) => ({ name, value: this.attribs[name] as string }));
    return this.#attrs;
  }
}

export const { START_TAG, END_TAG } = Token.TokenType;
