// How much each element of a page shows, and of what. One pass measures them all.
import type { Element } from "domhandler";
import type { Page } from "../../html/page.ts";
import { isElement, isText } from "../../html/tree.ts";

/** Each figure covers the element and all that is below it. */
export interface ElementMeasure {
  chars: number;
  linkChars: number;
  /** The text nodes that are not blank. */
  texts: number;
  links: number;
  images: number;
  headings: number;
  prices: number;
  /** Checkboxes and radio buttons, of which filters are made. */
  choices: number;
}

export type MeasureOf = (element: Element) => ElementMeasure;

const NOTHING: ElementMeasure = {
  chars: 0,
  linkChars: 0,
  texts: 0,
  links: 0,
  images: 0,
  headings: 0,
  prices: 0,
  choices: 0,
};
const FIGURES = Object.keys(NOTHING) as (keyof ElementMeasure)[];
const SILENT_TAGS = new Set("head script style template svg select textarea iframe".split(" "));
export const CURRENCY = /\p{Sc}|\b(?:USD|EUR|GBP|CHF|PLN|SEK|kr)\b|zł|Kč/u;
const MAX_PRICE_CHARS = 40;

/** Whether nothing in the element is shown as text. */
export const isSilent = ({ name }: Element) => SILENT_TAGS.has(name);
export const isHeading = ({ name }: Element) => /^h[1-6]$/.test(name);
const hasCurrency = (text: string) => text.length <= MAX_PRICE_CHARS && CURRENCY.test(text);

export function isLink({ name, attribs }: Element): boolean {
  return name === "a" && attribs.href !== undefined && !/^\s*(?:#?\s*$|javascript:)/i.test(attribs.href);
}

function ownMeasure(element: Element): ElementMeasure {
  const texts = element.children.flatMap((child) => (isText(child) && child.data.trim()) || []);
  return {
    chars: texts.reduce((sum, text) => sum + text.length, 0),
    linkChars: 0,
    texts: texts.length,
    links: Number(isLink(element)),
    images: Number(element.name === "img"),
    headings: Number(isHeading(element)),
    prices: Number(texts.some(hasCurrency)),
    choices: Number(element.name === "input" && /^(?:checkbox|radio)$/i.test(element.attribs.type ?? "")),
  };
}

function measurePage(page: Page): MeasureOf {
  const measures = new Map<Element, ElementMeasure>();
  const measureOf = (element: Element) => measures.get(element) ?? NOTHING;
  function visit(element: Element): void {
    if (isSilent(element)) return;
    const measure = ownMeasure(element);
    for (const child of childElements(element)) {
      visit(child);
      const below = measureOf(child);
      for (const figure of FIGURES) measure[figure] += below[figure];
    }
    if (element.name === "a") measure.linkChars = measure.chars;
    measures.set(element, measure);
  }
  page.document.children.filter(isElement).forEach(visit);
  return measureOf;
}

export const childElements = (element: Element) => element.children.filter(isElement);
export const measuresOf = (page: Page) => page.derive(measurePage);

export function nextElement(element: Element): Element | undefined {
  let after = element.next;
  while (after && !isElement(after)) after = after.next;
  return after ?? undefined;
}

/** At most `most` entries, spread evenly over the list. */
export function spreadOver<T>(list: readonly T[], most: number): T[] {
  if (list.length <= most) return [...list];
  return Array.from({ length: most }, (_, index) => list[Math.round((index * (list.length - 1)) / (most - 1))] as T);
}
