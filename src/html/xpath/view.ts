import type { AnyNode, Element, ParentNode } from "domhandler";
import { isElement, isText } from "../tree.ts";

export const ELEMENT = 1;
export const ATTRIBUTE = 2;
const TEXT = 3;
const DOCUMENT = 9;
const PRECEDING = 2;
const FOLLOWING = 4;

/** The part of the W3C DOM that the `xpath` package reads, laid over our tree without parsing again. */
export class NodeView {
  parentNode: NodeView | null = null;
  ownerElement: NodeView | null = null;
  ownerDocument: NodeView | null = null;
  firstChild: NodeView | null = null;
  nextSibling: NodeView | null = null;
  previousSibling: NodeView | null = null;
  attributes: (NodeView[] & { item(index: number): NodeView | undefined }) | null = null;
  element: Element | undefined;
  /** The element or the text that it stands for. */
  source: AnyNode | undefined;
  readonly nodeType: number;
  readonly nodeName: string;
  readonly nodeValue: string | null;
  /** Position in document order. */
  readonly order: number;
  /** The position of the last node within it, or its own. */
  lastOrder: number;

  constructor(nodeType: number, nodeName: string, nodeValue: string | null, order: number) {
    this.nodeType = nodeType;
    this.nodeName = nodeName;
    this.nodeValue = nodeValue;
    this.order = order;
    this.lastOrder = order;
  }

  get name(): string {
    return this.nodeName;
  }

  get localName(): string {
    return this.nodeName;
  }

  getAttribute(name: string): string | null {
    return this.element?.attribs[name] ?? null;
  }

  getAttributeNS(_namespace: string, name: string): string | null {
    return this.getAttribute(name);
  }

  compareDocumentPosition(other: NodeView): number {
    return other.order < this.order ? PRECEDING : FOLLOWING;
  }
}

const views = new WeakMap<ParentNode, Map<ParentNode, NodeView>>();

export function viewOf(node: ParentNode): NodeView {
  let document = node;
  while (document.parent) document = document.parent;
  if (!views.has(document)) views.set(document, viewsOf(document));
  return views.get(document)?.get(node) as NodeView;
}

function viewsOf(document: ParentNode): Map<ParentNode, NodeView> {
  let order = 0;
  const root = new NodeView(DOCUMENT, "#document", null, order++);
  const byNode = new Map([[document, root]]);
  const create = (type: number, name: string, value: string | null) =>
    Object.assign(new NodeView(type, name, value, order++), { ownerDocument: root });

  const wrapElement = (element: Element) => {
    const view = create(ELEMENT, element.name, null);
    const attributes = Object.entries(element.attribs).map(([name, value]) =>
      Object.assign(create(ATTRIBUTE, name, value), { ownerElement: view }),
    );
    view.element = element;
    byNode.set(element, view);
    view.attributes = Object.assign(attributes, { item: (index: number) => attributes[index] });
    addChildren(view, element.children);
    view.lastOrder = order - 1;
    return view;
  };
  const addChildren = (parent: NodeView, children: AnyNode[]) => {
    let previous: NodeView | null = null;
    for (const child of children) {
      const view = isElement(child) ? wrapElement(child) : create(TEXT, "#text", isText(child) ? child.data : "");
      view.source = child;
      view.parentNode = parent;
      view.previousSibling = previous;
      if (previous) previous.nextSibling = view;
      else parent.firstChild = view;
      previous = view;
    }
  };
  addChildren(root, document.children);
  return byNode;
}
