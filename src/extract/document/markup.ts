// A page's own markup, without what is not shown, and with absolute addresses.
import { Element, Text } from "domhandler";
import { outerHtml } from "../../html/match.ts";
import type { Page } from "../../html/page.ts";
import { isElement, isText } from "../../html/tree.ts";
import type { SelectedParts } from "./selection.ts";

const UNSHOWN = new Set(["head", "meta", "script", "style", "noscript"]);
const ADDRESS_ATTRIBUTES = ["href", "src", "poster", "action", "data-src"];
/** An address, and perhaps its size. An address may hold commas, but cannot end in one. */
const SOURCE_SET_ENTRY = /([^\s,](?:\S*[^\s,])?)(\s[^,]*)?/g;
const INLINE_IMAGE = /^\s*data:image\//i;

function absoluteAttributes({ attribs }: Element, page: Page): Element["attribs"] {
  const absolute = (reference: string) => (INLINE_IMAGE.test(reference) ? "" : (page.resolve(reference) ?? reference));
  const copy = { ...attribs };
  for (const name of ADDRESS_ATTRIBUTES) if (attribs[name]) copy[name] = absolute(attribs[name]);
  if (attribs.srcset)
    copy.srcset = attribs.srcset.replace(SOURCE_SET_ENTRY, (_entry, address, size = "") => absolute(address) + size);
  return copy;
}

function copyOf(element: Element, page: Page, excluded: SelectedParts["excluded"]): Element[] {
  if (UNSHOWN.has(element.name) || excluded.has(element)) return [];
  const children = element.children.flatMap((child): (Element | Text)[] => {
    if (isElement(child)) return copyOf(child, page, excluded);
    return isText(child) ? [new Text(child.data)] : [];
  });
  const copy = new Element(element.name, absoluteAttributes(element, page), children);
  for (const [at, child] of children.entries()) {
    child.parent = copy;
    child.prev = children[at - 1] ?? null;
    child.next = children[at + 1] ?? null;
  }
  return [copy];
}

/** Copies of the selected elements. */
export function cleanCopies(page: Page, { roots, excluded }: SelectedParts): Element[] {
  return roots.flatMap((root) => copyOf(root, page, excluded));
}

export const writeMarkup = (elements: readonly Element[]) => elements.map(outerHtml).join("\n");
