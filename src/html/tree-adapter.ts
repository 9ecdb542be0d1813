// How parse5 makes the nodes of our tree.
import { type Document, Element, type ParentNode } from "domhandler";
import { html, type Token, type TreeAdapter } from "parse5";
import { adapter, type Htmlparser2TreeAdapterMap } from "parse5-htmlparser2-tree-adapter";
import { PageError } from "../core/errors.ts";
import { MAX_PAGE_ELEMENTS } from "../core/limits.ts";

export type Nodes = Htmlparser2TreeAdapterMap;

/** Names stay in lower case and keep their prefix in SVG too (`viewbox`, `xlink:href`), as Scrapy's selectors expect. */
function attributesOf(attributes: Token.Attribute[], isForeign: boolean): Record<string, string> {
  const byName: Record<string, string> = {};
  for (const { name, prefix, value } of attributes) {
    if (isForeign) byName[prefix ? `${prefix}:${name}` : name.toLowerCase()] = value;
    else byName[name] = value;
  }
  return byName;
}

const BASE: TreeAdapter<Nodes> = {
  ...adapter,
  setDocumentType() {},
  // What a template holds are its children, where selectors can find them.
  setTemplateContent() {},
  getTemplateContent: (template) => template as ParentNode as Document,
  adoptAttributes(element, attributes) {
    for (const { name, value } of attributes) if (!Object.hasOwn(element.attribs, name)) element.attribs[name] = value;
  },
};

/** Misnested formatting tags make a browser copy elements, so a small page could grow into a huge tree. */
const GROWTH = { free: 10_000, reopenUpTo: 2, failAt: 8 };

/** Makes one page's elements, and holds their number and size to the limits. */
export class ElementMaker {
  readonly adapter: TreeAdapter<Nodes>;
  /** The `noscript` elements so far, whose content is still text. */
  readonly noscripts: Element[] = [];
  readonly #sourceSize: number;
  #elements = 0;
  /** Of the elements and their attributes, in characters. Without copies it stays below the source's. */
  #size = 0;

  constructor(source: string) {
    this.#sourceSize = source.length + GROWTH.free;
    this.adapter = { ...BASE, createElement: (name, namespace, attributes) => this.#make(name, namespace, attributes) };
  }

  /** Whether there is room to open unclosed formatting elements again in the next paragraph. */
  get mayReopen(): boolean {
    return this.#size < this.#sourceSize * GROWTH.reopenUpTo;
  }

  #make(name: string, namespace: html.NS, attributes: Token.Attribute[]): Element {
    if (++this.#elements > MAX_PAGE_ELEMENTS)
      throw new PageError("too_large", `the page has more than ${MAX_PAGE_ELEMENTS} elements`);
    this.#size += name.length + "<>".length;
    for (const attribute of attributes) this.#size += attribute.name.length + attribute.value.length;
    if (this.#size > this.#sourceSize * GROWTH.failAt)
      throw new PageError("too_nested", "the page's formatting tags are misnested past the limit");
    const element = new Element(name, attributesOf(attributes, namespace !== html.NS.HTML));
    element.namespace = namespace;
    if (name === "noscript" && namespace === html.NS.HTML) this.noscripts.push(element);
    return element;
  }
}
