// Finds the elements of a page that may hold a known value.
import type { Element, ParentNode } from "domhandler";
import { harmonicMean } from "../eval/text-scores.ts";
import { matchText } from "../html/match.ts";
import { closest, isElement, isText, parentElement } from "../html/tree.ts";
import { pairsOf, tokensOf } from "./likeness.ts";

const UNREAD = /^(?:script|style|template|noscript|svg|select)$/;
const MAX_SMALL_CHARS = 600;
const MAX_CONTAINERS = 6;
const LATER_DATE = /updat|modif|revised|edited|lastmod/i;
const FIRST_DATE = /publish|posted|created/i;

/** The elements with little text, in document order. */
export function smallElements(root: ParentNode): Element[] {
  const small: Element[] = [];
  const charsIn = (node: ParentNode): number => {
    const place = isElement(node) ? small.push(node) - 1 : -1;
    let chars = 0;
    for (const child of node.children)
      chars += isText(child)
        ? child.data.trim().length
        : isElement(child) && !UNREAD.test(child.name)
          ? charsIn(child)
          : 0;
    if (place >= 0 && chars > MAX_SMALL_CHARS) delete small[place];
    return chars;
  };
  charsIn(root);
  return small.filter(Boolean);
}

export function menusLast(elements: Element[]): Element[] {
  const isInMenu = (element: Element) =>
    Number(closest(element, ({ name }) => name === "nav" || name === "aside") !== undefined);
  return elements.sort((a, b) => isInMenu(a) - isInMenu(b));
}

/** The few elements whose text is most like a long one. */
export function containersOf(root: ParentNode, wanted: string): Element[] {
  const pairs = new Set(pairsOf(tokensOf(wanted)));
  const measured: { element: Element; shared: number; total: number }[] = [];
  const visit = (node: ParentNode) => {
    const sums = { shared: 0, total: 0 };
    for (const child of node.children) {
      const own = isText(child) ? pairsOf(tokensOf(child.data)) : [];
      const inner =
        isElement(child) && !UNREAD.test(child.name)
          ? visit(child)
          : { shared: own.filter((pair) => pairs.has(pair)).length, total: own.length };
      sums.shared += inner.shared;
      sums.total += inner.total;
    }
    if (isElement(node) && sums.shared > 0) measured.push({ element: node, ...sums });
    return sums;
  };
  const most = Math.min(visit(root).shared, tokensOf(wanted).length);
  const fit = ({ shared, total }: (typeof measured)[number]) =>
    harmonicMean(shared / total, Math.min(1, shared / most));
  return measured
    .filter(({ element }) => !/^(?:html|body)$/.test(element.name))
    .sort((a, b) => fit(b) - fit(a))
    .slice(0, MAX_CONTAINERS)
    .map(({ element }) => element);
}

/** Until an article is corrected its two dates are equal, so only their names tell them apart. */
export function isDateOfUpdate(element: Element): boolean {
  const parent = parentElement(element);
  const nearby = parent && matchText(parent).length < 80 ? [parent.attribs.class, matchText(parent)] : [];
  const own = [...Object.values(element.attribs), matchText(element)].join(" ");
  const said = LATER_DATE.test(own) || FIRST_DATE.test(own) ? own : nearby.join(" ");
  return LATER_DATE.test(said) && !FIRST_DATE.test(said);
}
