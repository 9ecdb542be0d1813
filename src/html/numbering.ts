import type { Document, Element, ParentNode } from "domhandler";
import { listOf } from "../core/lists.ts";
import { appendChild, appendText } from "./nodes.ts";
import { firstChild, isElement, isText } from "./tree.ts";

/** Like browsers, attach what lies deeper to the last level. Recursion over the tree is then always safe. */
const MAX_TREE_DEPTH = 512;

export interface NumberedTree {
  readonly document: Document;
  /** In document order, each at its `number`. */
  readonly elements: readonly Element[];
}

/** Makes children of all the elements below `parent`, in their order. Each keeps the text that it begins with. */
function flatten(parent: ParentNode): void {
  const pending = parent.children.toReversed();
  parent.children = [];
  for (let node = pending.pop(); node; node = pending.pop()) {
    if (isText(node)) appendText(parent, node.data);
    if (!isElement(node)) continue;
    node.prev = null;
    node.next = null;
    appendChild(parent, node);
    const [first] = node.children;
    const kept = first && isText(first) ? 1 : 0;
    for (const child of node.children.splice(kept).reverse()) pending.push(child);
    if (first && kept) first.next = null;
  }
}

function numberChildren(parent: ParentNode, depth: number, elements: Element[]): void {
  if (depth === MAX_TREE_DEPTH) flatten(parent);
  for (let child = firstChild(parent); child; child = child.next) {
    if (!isElement(child)) continue;
    child.number = elements.length;
    elements.push(child);
    if (child.children.length > 0) numberChildren(child, depth + 1, elements);
    child.end = elements.length;
  }
}

/** Finishes a new tree in one walk, which limits its depth and numbers its elements. */
export function numbered(document: Document): NumberedTree {
  const elements = listOf<Element>();
  numberChildren(document, 0, elements);
  return { document, elements };
}
