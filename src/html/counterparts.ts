// Between a page and the same page `without` some of its elements.
import type { AnyNode, ParentNode } from "domhandler";
import { isElement, isText } from "./tree.ts";

/**
 * Each node of `whole` that is left in `trimmed`, with its node there. An element shares its attributes with its copy, and
 * the texts on both sides of a removed element have become one.
 */
export function counterparts(whole: ParentNode, trimmed: ParentNode, pairs = new Map<AnyNode, AnyNode>()) {
  let at = -1;
  for (const child of whole.children) {
    const [last, next] = [trimmed.children[at], trimmed.children[at + 1]];
    if (isText(child)) {
      if (!last || !isText(last)) at++;
      pairs.set(child, trimmed.children[at] as AnyNode);
    } else if (isElement(child) && next && isElement(next) && next.attribs === child.attribs) {
      at++;
      counterparts(child, next, pairs.set(child, next));
    }
  }
  return pairs;
}
