import type { Element } from "domhandler";
import type { Marks } from "./block.ts";

const MARK_OF_TAG = new Map<string, keyof Marks>([
  ["b", "strong"],
  ["strong", "strong"],
  ["i", "emphasis"],
  ["em", "emphasis"],
  ["code", "code"],
  ["kbd", "code"],
  ["samp", "code"],
  ["tt", "code"],
]);

const STRUCK_TAGS = new Set(["del", "s", "strike"]);
const STRUCK_STYLE = /text-decoration(?:-line)?\s*:[^;]*line-through/i;
/** A whole class, or the end of one. `hover:line-through` holds only under the mouse. */
const STRUCK_CLASS = /(?:^|\s)(?:strike|(?:[\w-]+[_-])?(?:line-through|strike-?through|strikeout))(?:\s|$)/i;

export function isStruck({ name, attribs }: Element): boolean {
  if (STRUCK_TAGS.has(name)) return true;
  if (attribs.style !== undefined && STRUCK_STYLE.test(attribs.style)) return true;
  const classes = attribs.class ?? "";
  // Most elements have classes, and looking for a word is much quicker than the pattern.
  return (classes.includes("strike") || classes.includes("through")) && STRUCK_CLASS.test(classes);
}

/** The marks of the text in an element, links apart. The same object if the element adds none. */
export function marksInside(element: Element, outer: Marks): Marks {
  const mark = MARK_OF_TAG.get(element.name);
  const marks = mark ? { ...outer, [mark]: true } : outer;
  return isStruck(element) ? { ...marks, struck: true } : marks;
}
