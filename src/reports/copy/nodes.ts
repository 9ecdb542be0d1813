// From a page's blocks, and from the page without its `REMOVE_SELECTORS`, back to the nodes of its tree.
import type { AnyNode, Element, ParentNode, Text } from "domhandler";
import { readPageBlocks, type Sources } from "../../html/blocks.ts";
import { isShownInListing } from "../../html/code.ts";
import type { Page } from "../../html/page.ts";
import { isElement, isText } from "../../html/tree.ts";

const isNoCode = ({ name }: Element) => name !== "script" && name !== "style" && name !== "template";

export function textNodesIn(root: ParentNode, isEntered = isNoCode, found: Text[] = []): Text[] {
  for (const child of root.children) {
    if (isText(child)) found.push(child);
    else if (isElement(child) && isEntered(child)) textNodesIn(child, isEntered, found);
  }
  return found;
}

function readNodesOfBlocks({ document }: Page): AnyNode[][] {
  const sources: Sources = new Map();
  return readPageBlocks(document, sources).map((block) =>
    block.kind === "code" ? textNodesIn(block.element, isShownInListing) : (sources.get(block) ?? []),
  );
}

/** One list for each of `page.blocks`. */
export const nodesOfBlocks = (page: Page) => page.derive(readNodesOfBlocks);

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
