// The elements around an element.
import type { Element, ParentNode } from "domhandler";
import { isElement, parentElement } from "../html/tree.ts";

/** The nearest first, and at most `most` of them. With a `root`, none that lies above it. */
export function ancestorsOf(element: Element, most: number, root?: ParentNode): Element[] {
  const parent = element === root ? undefined : parentElement(element);
  return parent && most > 0 ? [parent, ...ancestorsOf(parent, most - 1, root)] : [];
}

export function previousElement(element: Element): Element | undefined {
  let before = element.prev;
  while (before && !isElement(before)) before = before.prev;
  return before ?? undefined;
}
