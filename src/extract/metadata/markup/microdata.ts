import type { Element } from "domhandler";
import { appendTo } from "../../../core/lists.ts";
import { visibleText } from "../../../html/blocks.ts";
import type { Page } from "../../../html/page.ts";
import { closest, collapse, parentElement } from "../../../html/tree.ts";
import { markedElements } from "./marked-elements.ts";

/** The schema.org types whose author and date are their own, and not the page's. */
export const OTHER_ITEM = /Comment|Review|ImageObject|Answer/;

function readProperties(page: Page): Map<string, Element[]> {
  const properties = new Map<string, Element[]>();
  for (const element of markedElements(page)) {
    if (element.attribs.itemprop === undefined) continue;
    const item = closest(parentElement(element), ({ attribs }) => attribs.itemtype !== undefined);
    if (OTHER_ITEM.test(item?.attribs.itemtype ?? "")) continue;
    for (const name of element.attribs.itemprop.toLowerCase().split(/\s+/)) appendTo(properties, name, element);
  }
  return properties;
}

/** The elements that have this `itemprop`, leaving out those of comments, reviews and images. */
export function itemProperties(page: Page, name: string): Element[] {
  return page.derive(readProperties).get(name.toLowerCase()) ?? [];
}

/** The value meant for machines where the element has one, else its text. */
export function elementValue(element: Element): string {
  return collapse(element.attribs.content ?? element.attribs.datetime ?? "") || visibleText(element);
}
