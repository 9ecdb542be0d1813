// Finds the elements of a card that each hold one value, and what labels them.
import type { Element } from "domhandler";
import { findFirst, shortText } from "../../../html/tree.ts";
import { previousElement } from "../../relatives.ts";
import { childElements, isHeading, isSilent } from "../measures.ts";
import { ownTextOf, textOf } from "./column.ts";
import { isBarePrice } from "./prices.ts";

const MAX_HOLDERS = 80;
const MAX_SHORT_CHARS = 60;
const CONTROL_TAG = /^(?:button|label|option|noscript)$/;
const ASIDE_CLASS = /(?:^|\s)(?:button|sr-only|visually-?hidden|screen-reader-text|material-icons)(?:\s|$)/;
const BLOCK_TAG = /^(?:div|p|ul|ol|dl|table|td|section|article|h[1-6])$/;
const SPLIT_NUMBER = /^\d+ ?[.,] ?\d+$/;
const LABEL = /^(\p{L}[\p{L}\p{M} ./#'-]{0,28}?)\s?[:：](?:\s|$)/u;

const hasWords = (text: string) => /[\p{L}\p{N}]/u.test(text);
export const holdsBlocks = (element: Element) => findFirst(element, ({ name }) => BLOCK_TAG.test(name)) !== undefined;

/** The "Length" of `Length: 5 miles`. */
export const labelAtStartOf = (text: string) => LABEL.exec(text)?.[1];

/** The label's words, if the element is nothing but a label for what follows it. */
function asLabel(element: Element): string | undefined {
  if (shortText(element, MAX_SHORT_CHARS) === undefined) return undefined;
  const text = textOf(element);
  if (element.name === "dt" || element.name === "th") return text.replace(/\s?[:：]$/, "") || undefined;
  return /[:：]$/.test(text) ? labelAtStartOf(text) : undefined;
}

/** The label that stands just before the element. */
export function labelBefore(element: Element): { label: Element; text: string } | undefined {
  const label = previousElement(element);
  const text = label && asLabel(label);
  return label && text ? { label, text } : undefined;
}

/** A price is often set in pieces, such as its currency, its whole part and its cents. */
function isOneValue(element: Element): boolean {
  if (isHeading(element) || element.name === "time") return true;
  if (shortText(element, MAX_SHORT_CHARS) === undefined) return false;
  const hasOwnCurrency = /^\W*\p{Sc}\W*$/u.test(ownTextOf(element));
  return hasOwnCurrency || isBarePrice(textOf(element)) || SPLIT_NUMBER.test(textOf(element));
}

/** Whether it is a value of its own within a text, and no mere emphasis. */
const standsOut = ({ name, attribs }: Element) =>
  name === "a" || name === "time" || attribs.class !== undefined || attribs.itemprop !== undefined;

/** A control, a label or words for screen readers. Those may be a price's only plain spelling. */
function isNoValue(element: Element): boolean {
  if (isSilent(element) || CONTROL_TAG.test(element.name) || asLabel(element) !== undefined) return true;
  return ASIDE_CLASS.test(element.attribs.class ?? "") && !holdsBlocks(element) && !isOneValue(element);
}

/** Of a price's wrappers the innermost is taken, since the outer ones hold two prices in a sale. */
function innermostOf(value: Element): Element {
  if (isHeading(value) || value.name === "time") return value;
  const inner = childElements(value).find((child) => textOf(child) === textOf(value));
  return inner ? innermostOf(inner) : value;
}

/** The children that may hold values of their own. In a paragraph of prose, a link is only a part of the text. */
function partsOf(element: Element, isRow: boolean): Element[] {
  const children = childElements(element).filter((child) => !isNoValue(child));
  const isRunningText = !isRow && hasWords(ownTextOf(element)) && !holdsBlocks(element);
  if (!isRunningText) return children;
  const isProse = ownTextOf(element).length > MAX_SHORT_CHARS;
  return children.filter((child) => standsOut(child) && !(isProse && child.name === "a"));
}

/** In document order. One may lie within another, as an author's link does in a byline. */
export function holdersIn(row: Element): Element[] {
  const holders: Element[] = [];
  function visit(element: Element): void {
    if (holders.length >= MAX_HOLDERS) return;
    if (isOneValue(element)) {
      if (textOf(element) !== "") holders.push(innermostOf(element));
      return;
    }
    if (hasWords(ownTextOf(element))) holders.push(element);
    partsOf(element, element === row).forEach(visit);
  }
  visit(row);
  return holders;
}
