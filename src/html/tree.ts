import type { AnyNode, ChildNode, Element, ParentNode, Text } from "domhandler";

export function isElement(node: AnyNode): node is Element {
  return (node as Element).attribs !== undefined;
}

export function isText(node: AnyNode): node is Text {
  return node.type === "text";
}

/** Following `next` from here is quicker than an iterator over `children`, until V8 has optimised the loop. */
export function firstChild({ children }: ParentNode): ChildNode | null {
  return children.length > 0 ? (children[0] as ChildNode) : null;
}

export function parentElement(node: AnyNode): Element | undefined {
  return node.parent && isElement(node.parent) ? node.parent : undefined;
}

/** The element itself or its nearest ancestor that passes the test. */
export function closest(element: Element | undefined, test: (element: Element) => boolean): Element | undefined {
  let current = element;
  while (current && !test(current)) current = parentElement(current);
  return current;
}

export function contains(ancestor: Element, element: Element): boolean {
  return closest(element, (candidate) => candidate === ancestor) !== undefined;
}

/** Every element below `root`, in document order. */
export function descendants(root: ParentNode, found: Element[] = []): Element[] {
  for (const child of root.children) {
    if (!isElement(child)) continue;
    found.push(child);
    descendants(child, found);
  }
  return found;
}

export function findFirst(root: ParentNode, test: (element: Element) => boolean): Element | undefined {
  for (const child of root.children) {
    if (!isElement(child)) continue;
    const found = test(child) ? child : findFirst(child, test);
    if (found) return found;
  }
  return undefined;
}

const CODE_CONTAINERS = new Set(["script", "style", "template"]);

/** The text nodes below `root`, leaving out nested scripts and styles. */
export function textPieces(root: ParentNode, pieces: string[] = []): string[] {
  for (const child of root.children) {
    if (isText(child)) pieces.push(child.data);
    else if (isElement(child) && !CODE_CONTAINERS.has(child.name)) textPieces(child, pieces);
  }
  return pieces;
}

/** An element's text, or nothing if it has more than `limit` characters besides indentation, or more nodes. Reads no further. */
export function shortText(element: Element, limit: number): string | undefined {
  let text = "";
  let chars = 0;
  let nodes = 0;
  const fits = (node: AnyNode): boolean => {
    if (++nodes > limit) return false;
    if (isElement(node)) return CODE_CONTAINERS.has(node.name) || node.name === "svg" || node.children.every(fits);
    if (!isText(node)) return true;
    text += node.data;
    chars += node.data.trim().length;
    return chars <= limit;
  };
  return fits(element) ? text : undefined;
}

/** The text that a node begins with. */
export function firstText(node: AnyNode | null | undefined): string {
  if (node && isElement(node)) return firstText(node.children[0]);
  return node && isText(node) ? node.data : "";
}

/** ScrapAI's reading of an element: its pieces of text, trimmed and joined by a space. */
export function joinPieces(pieces: readonly string[]): string {
  return pieces
    .map((piece) => piece.trim())
    .filter(Boolean)
    .join(" ");
}

/** White space that is not one plain space. */
export const GAP = /\s{2,}|[^\S ]/g;

export function collapse(text: string): string {
  return text.replace(GAP, " ").trim();
}

export function classesOf(element: Element): string[] {
  return element.attribs.class?.split(/\s+/).filter(Boolean) ?? [];
}
