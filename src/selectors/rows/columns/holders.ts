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
const BLOCK_TAG = /^(?:div|p|ul|ol|dl|table|td|section|article|h[1-6])$/;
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
  return shortText(element, MAX_SHORT_CHARS) !== undefined && isBarePrice(textOf(element));
}

/** Whether it is a value of its own within a text, and no mere emphasis. */
const standsOut = ({ name, attribs }: Element) =>
  name === "a" || name === "time" || attribs.class !== undefined || attribs.itemprop !== undefined;

/** In document order. One may lie within another, as an author's link does in a byline. */
export function holdersIn(row: Element): Element[] {
  const holders: Element[] = [];
  function visit(element: Element): void {
    const isLabel = element !== row && asLabel(element) !== undefined;
    if (holders.length >= MAX_HOLDERS || isSilent(element) || CONTROL_TAG.test(element.name) || isLabel) return;
    const children = childElements(element);
    if (isOneValue(element)) {
      // Of a price's wrappers the innermost is taken, since the outer ones hold two prices in a sale.
      const inner = isHeading(element) ? undefined : children.find((child) => textOf(child) === textOf(element));
      if (inner && element.name !== "time") visit(inner);
      else if (textOf(element) !== "") holders.push(element);
      return;
    }
    const hasOwnText = hasWords(ownTextOf(element));
    if (hasOwnText) holders.push(element);
    const isRunningText = hasOwnText && element !== row && !holdsBlocks(element);
    for (const child of isRunningText ? children.filter(standsOut) : children) visit(child);
  }
  visit(row);
  return holders;
}
