// The addresses and the attributes in a page.
import type { Element } from "domhandler";
import { startOf } from "../../core/well-formed.ts";
import { isInert } from "../../html/inert.ts";
import { imageAddress } from "../../html/media.ts";
import type { Page } from "../../html/page.ts";
import { collapse, descendants, findFirst, textPieces } from "../../html/tree.ts";
import type { AttributeQuery, DocumentLink } from "./document.ts";
import { elementsMatching } from "./selection.ts";

const MAX_LINK_TEXT_CHARS = 200;
const ADDRESS_ATTRIBUTE_OF = new Map(Object.entries({ a: "href", area: "href", frame: "src" }));

export const elementsFrom = (roots: readonly Element[]) => roots.flatMap((root) => descendants(root, [root]));

function linkText(link: Element): string {
  const { attribs } = link;
  const text = collapse(textPieces(link).join(" "));
  const label = () => attribs.title ?? attribs.alt ?? findFirst(link, ({ name }) => name === "img")?.attribs.alt;
  return startOf(text || collapse(label() ?? ""), MAX_LINK_TEXT_CHARS);
}

/** Each web or mail address once, in the page's order. Links to the page's own sections are left out. */
export function linksAmong(elements: readonly Element[], page: Page): DocumentLink[] {
  const texts = new Map<string, string>();
  for (const element of elements) {
    const attribute = ADDRESS_ATTRIBUTE_OF.get(element.name);
    const reference = attribute && element.attribs[attribute]?.trim();
    if (!reference || /^#(?![/!])/.test(reference) || isInert(element)) continue;
    const url = /^mailto:/i.test(reference) ? reference : page.resolve(reference);
    if (url !== undefined && !texts.get(url)) texts.set(url, linkText(element));
  }
  return Array.from(texts, ([url, text]) => ({ url, text }));
}

export function imagesAmong(elements: readonly Element[], page: Page): string[] {
  const images = elements.filter((element) => element.name === "img" && !isInert(element));
  return [...new Set(images.flatMap((image) => page.resolve(imageAddress(image)) ?? []))];
}

/** As they are written. An attribute may be named without its `data-`. */
export function attributeValues(page: Page, { selector, attribute }: AttributeQuery): string[] {
  const names = [attribute.toLowerCase(), `data-${attribute.toLowerCase()}`];
  return elementsMatching(page, selector).flatMap(({ attribs }) => {
    const name = names.find((candidate) => Object.hasOwn(attribs, candidate));
    return name === undefined ? [] : (attribs[name] ?? []);
  });
}
