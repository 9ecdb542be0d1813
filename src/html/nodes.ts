// The nodes of our trees. They are domhandler's to every library that reads them, but have only the fields that we use.
// Its own constructors set twice as many, through three classes, which costs more than the rest of making a node.
import { type ChildNode, Element, type ParentNode, Text } from "domhandler";
import { listOf } from "../core/lists.ts";
import type { ClassFacts } from "./class-tests.ts";

declare module "domhandler" {
  interface Element {
    /** The element's place in its document's `elements`. A copy that is in no document has -1. */
    number: number;
    /** The number after that of the last element inside this one. */
    end: number;
    /** What `classTest` has learned of the element's classes. */
    classFacts: ClassFacts | undefined;
  }
}

export type Attributes = Record<string, string>;

/**
 * V8 keeps an object with no prototype as a hash table. Plain objects would get a hidden class for each order of
 * attributes, and every place that reads one would have to learn thousands of those.
 */
export const noAttributes = (): Attributes => Object.create(null);

/** The elements that have no attribute share this, so nothing may be added to it. */
export const NO_ATTRIBUTES = noAttributes();

class LeanText {
  readonly type = "text";
  parent = null;
  prev = null;
  next = null;
  data = "";

  cloneNode(): Text {
    return newText(this.data);
  }
}

class LeanElement {
  type = "tag";
  parent = null;
  prev = null;
  next = null;
  name: string;
  attribs: Attributes;
  children = listOf<ChildNode>();
  namespace: string | undefined;
  number = -1;
  end = -1;
  classFacts = undefined;

  constructor(name: string, attribs: Attributes, namespace: string | undefined) {
    if (name === "script" || name === "style") this.type = name;
    this.name = name;
    this.attribs = attribs;
    this.namespace = namespace;
  }

  cloneNode(recursive = false): Element {
    const copy = newElement(this.name, Object.assign(noAttributes(), this.attribs), this.namespace);
    if (recursive) for (const child of this.children) appendChild(copy, child.cloneNode(true));
    return copy;
  }
}

Object.setPrototypeOf(LeanText.prototype, new Text(""));
Object.setPrototypeOf(LeanElement.prototype, new Element("", {}));

export function newElement(name: string, attribs: Attributes, namespace?: string): Element {
  return new LeanElement(name, attribs, namespace) as unknown as Element;
}

export function newText(data: string): Text {
  const text = new LeanText();
  text.data = data;
  return text as unknown as Text;
}

const lastChild = ({ children }: ParentNode) => (children.length > 0 ? children[children.length - 1] : undefined);

export function appendChild(parent: ParentNode, child: ChildNode): void {
  const last = lastChild(parent);
  child.parent = parent;
  if (last) {
    last.next = child;
    child.prev = last;
    parent.children.push(child);
  } else {
    // A first `push` would make room for 17, and many elements have one child.
    parent.children = listOf(child);
  }
}

/** Two texts never stand side by side, and `::text` counts on that. */
export function appendText(parent: ParentNode, data: string): void {
  const last = lastChild(parent);
  if (last?.type === "text") last.data += data;
  else appendChild(parent, newText(data));
}
