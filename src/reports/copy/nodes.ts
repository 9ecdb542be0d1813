// From a page's blocks back to the nodes of its tree.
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
