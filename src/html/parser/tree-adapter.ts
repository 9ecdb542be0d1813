// How parse5 makes and moves the nodes of our tree.
import type { Document, Element, ParentNode } from "domhandler";
import { html, type Token, type TreeAdapter } from "parse5";
import { adapter, type Htmlparser2TreeAdapterMap } from "parse5-htmlparser2-tree-adapter";
import { PageError } from "../../core/errors.ts";
import { MAX_PAGE_ELEMENTS } from "../../core/limits.ts";
import {
  type Attributes,
  appendChild,
  appendText,
  NO_ATTRIBUTES,
  newElement,
  newText,
  noAttributes,
} from "../nodes.ts";
import { isText } from "../tree.ts";

export type Nodes = Htmlparser2TreeAdapterMap;

const HTML = html.NS.HTML;

export function withAttributes(attribs: Attributes, added: readonly Token.Attribute[]): Attributes {
  for (const { name, value } of added) attribs[name] ??= value;
  return attribs;
}

export const TREE_ADAPTER: TreeAdapter<Nodes> = {
  ...adapter,
  appendChild,
  insertText: appendText,
  insertTextBefore(parent, text, next) {
    if (next.prev && isText(next.prev)) next.prev.data += text;
    else adapter.insertBefore(parent, newText(text), next);
  },
  // What a template holds are its children, where selectors can find them.
  setTemplateContent() {},
  getTemplateContent: (template) => template as ParentNode as Document,
  adoptAttributes(element, attributes) {
    const own = element.attribs === NO_ATTRIBUTES ? noAttributes() : element.attribs;
    element.attribs = withAttributes(own, attributes);
  },
};

/** Misnested formatting tags make a browser copy elements, so a small page could grow into a huge tree. */
const GROWTH = { free: 10_000, reopenUpTo: 2, failAt: 8 };

/** Makes one page's elements, and holds their number and size to the limits. */
export class ElementMaker {
  /** The `noscript` elements so far, whose content is still text. */
  readonly noscripts: Element[] = [];
  readonly #sourceSize: number;
  #elements = 0;
  /** Of the elements and their attributes, in characters. Without copies it stays below the source's. */
  #size = 0;

  constructor(sourceSize: number) {
    this.#sourceSize = sourceSize + GROWTH.free;
  }

  /** Whether there is room to open unclosed formatting elements again in the next paragraph. */
  get mayReopen(): boolean {
    return this.#size < this.#sourceSize * GROWTH.reopenUpTo;
  }

  make(name: string, namespace: html.NS, attribs: Attributes, attributesSize: number): Element {
    if (++this.#elements > MAX_PAGE_ELEMENTS)
      throw new PageError("too_large", `the page has more than ${MAX_PAGE_ELEMENTS} elements`);
    this.#size += name.length + "<>".length + attributesSize;
    if (this.#size > this.#sourceSize * GROWTH.failAt)
      throw new PageError("too_nested", "the page's formatting tags are misnested past the limit");
    const element = newElement(name, attribs, namespace);
    if (name === "noscript" && namespace === HTML) this.noscripts.push(element);
    return element;
  }
}
