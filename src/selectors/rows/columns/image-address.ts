// Where an image has its address. A lazy loader keeps it in an attribute of its own, and a placeholder in `src`.
import type { Element } from "domhandler";
import { tally } from "../../counting.ts";
import { type FoundColumn, isXPath } from "./column.ts";
import { xpathOf } from "./xpath-of.ts";

const ATTRIBUTES = ["data-src", "data-lazy-src", "data-original", "data-lazy", "src", "data-srcset", "srcset"];

const isAddress = (value = "") => !/^\s*(?:$|data:|about:|blob:)/i.test(value);

export const addressAttributeOf = ({ attribs }: Element) => ATTRIBUTES.find((name) => isAddress(attribs[name]));

/** The attributes that have the addresses of a column's images, in the order in which they are to be tried. */
export function addressAttributesOf({ matches }: FoundColumn): string[] {
  const used = tally(matches.map(([image]) => image && addressAttributeOf(image)));
  return ATTRIBUTES.filter((name) => used.has(name));
}

export function imageAddressesOf({ matches }: FoundColumn): string[] {
  return matches.map(([image]) => image?.attribs[addressAttributeOf(image) ?? ""] ?? "");
}

/** The first images of a list are often loaded at once and the others lazily, so one column may need two attributes. */
export function imageSelectorOf(column: FoundColumn): { css: string } | { xpath: string } {
  const { selector } = column;
  const attributes = addressAttributesOf(column);
  const [only = "src"] = attributes;
  if (attributes.length <= 1 && !isXPath(selector) && !selector.includes(", "))
    return { css: `${selector}::attr(${only})` };
  const image = `(${isXPath(selector) ? selector : xpathOf(selector, ".")})[1]`;
  const usable = (name: string) => `@${name}[normalize-space() and not(starts-with(., "data:"))]`;
  const branches = attributes.map((name, index) => {
    const unlessBetter = attributes.slice(0, index).map((better) => `[not(${usable(better)})]`);
    return `${image}${unlessBetter.join("")}/${usable(name)}`;
  });
  return { xpath: branches.join(" | ") };
}
