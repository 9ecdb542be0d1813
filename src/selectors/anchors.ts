// Finds the elements of a page that may hold a known value. Such an element is an anchor: selectors are made from it.
import type { AnyNode, Element, ParentNode } from "domhandler";
import { harmonicMean } from "../eval/text-scores.ts";
import { matchText } from "../html/match.ts";
import { closest, isElement, isText, parentElement } from "../html/tree.ts";
import { countOf } from "./counting.ts";
import { pairsOf, tokensOf } from "./likeness.ts";

const UNREAD_TAG = /^(?:script|style|template|noscript|svg|select)$/;
const MAX_SMALL_CHARS = 600;
const MAX_CONTAINERS = 6;
/** A date's parent says what the date is only if it holds little else. */
const MAX_DATE_LINE_CHARS = 80;
const UPDATE_WORDS = /updat|modif|revised|edited|lastmod/i;
const PUBLICATION_WORDS = /publish|posted|created/i;

const isReadElement = (node: AnyNode): node is Element => isElement(node) && !UNREAD_TAG.test(node.name);

/** The elements with little text, in document order. The root is among them if it is one. */
export function smallElements(root: ParentNode): Element[] {
  const small = new Set<Element>();
  function charsIn(node: ParentNode): number {
    // An element is added before its children, to keep the order, and taken out again if it proves large.
    if (isElement(node)) small.add(node);
    let chars = 0;
    for (const child of node.children) {
      if (isText(child)) chars += child.data.trim().length;
      else if (isReadElement(child)) chars += charsIn(child);
    }
    if (isElement(node) && chars > MAX_SMALL_CHARS) small.delete(node);
    return chars;
  }
  charsIn(root);
  return [...small];
}

export function menusLast(elements: Element[]): Element[] {
  const isInMenu = (element: Element) =>
    closest(element, ({ name }) => name === "nav" || name === "aside") !== undefined;
  return [...elements.filter((element) => !isInMenu(element)), ...elements.filter(isInMenu)];
}

/** How many pairs of words a node has, and how many of those are in the wanted text. */
interface PairCount {
  shared: number;
  total: number;
}

/** The few elements whose text is most like a long one, the best first. */
export function containersOf(root: ParentNode, wanted: string): Element[] {
  const wantedWords = tokensOf(wanted);
  const wantedPairs = new Set(pairsOf(wantedWords));
  const counted: (PairCount & { element: Element })[] = [];
  function countInText(text: string): PairCount {
    const pairs = pairsOf(tokensOf(text));
    return { shared: countOf(pairs, (pair) => wantedPairs.has(pair)), total: pairs.length };
  }
  function countWithin(node: ParentNode): PairCount {
    const sum = { shared: 0, total: 0 };
    for (const child of node.children) {
      const inner = isReadElement(child) ? countWithin(child) : countInText(isText(child) ? child.data : "");
      sum.shared += inner.shared;
      sum.total += inner.total;
    }
    if (isElement(node) && sum.shared > 0) counted.push({ element: node, ...sum });
    return sum;
  }
  const attainable = Math.min(countWithin(root).shared, wantedWords.length);
  const f1Of = ({ shared, total }: PairCount) => harmonicMean(shared / total, Math.min(1, shared / attainable));
  return counted
    .filter(({ element }) => element.name !== "html" && element.name !== "body")
    .sort((a, b) => f1Of(b) - f1Of(a))
    .slice(0, MAX_CONTAINERS)
    .map(({ element }) => element);
}

/** Until an article is corrected its two dates are equal, so only the words in and around them tell them apart. */
export function isDateOfUpdate(element: Element): boolean {
  const own = [...Object.values(element.attribs), matchText(element)].join(" ");
  if (PUBLICATION_WORDS.test(own)) return false;
  if (UPDATE_WORDS.test(own)) return true;
  const parent = parentElement(element);
  if (!parent || matchText(parent).length >= MAX_DATE_LINE_CHARS) return false;
  const around = [parent.attribs.class, matchText(parent)].join(" ");
  return UPDATE_WORDS.test(around) && !PUBLICATION_WORDS.test(around);
}
