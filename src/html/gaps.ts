import type { Element } from "domhandler";
import type { Inline } from "./block.ts";
import { isStruck } from "./marks.ts";
import { firstText, isElement } from "./tree.ts";

const LABEL_TAGS = new Set(["span", "a", "time", "label", "small", "strong", "b", "em"]);

/**
 * Whether only a style sheet parts this element from the one before it, as with a kicker and its headline or a row of
 * tags. Markup inside a word, such as a drop cap, does not set a small letter against a capital.
 */
export function isSetApart(element: Element, last: Inline | undefined): boolean {
  const { prev } = element;
  if (last?.kind !== "text" || !prev || !isElement(prev)) return false;
  const replacesStruckText = last.marks.struck === true && isStruck(prev) && !isStruck(element);
  if (replacesStruckText) return /^[\p{L}\p{N}\p{Sc}]/u.test(firstText(element));
  if (!LABEL_TAGS.has(prev.name) || !LABEL_TAGS.has(element.name)) return false;
  const seam = last.text.slice(-1) + firstText(element).slice(0, 1);
  if (prev.name === "a" && element.name === "a" && prev.attribs.href !== element.attribs.href)
    return /^[\p{L}\p{N}]{2}$/u.test(seam);
  return /^(?:[\p{Ll}\d:!?]\p{Lu}|\p{Ll}\d)$/u.test(seam);
}
