import type { Element } from "domhandler";
import { type Marks, withMarks } from "./block.ts";
import { classTest } from "./class-tests.ts";

const marking = (mark: Marks, tags: string[]) => tags.map((tag) => [tag, withMarks({}, mark)] as const);
const MARK_OF_TAG = new Map([
  ...marking({ strong: true }, ["b", "strong"]),
  ...marking({ emphasis: true }, ["i", "em"]),
  ...marking({ code: true }, ["code", "kbd", "samp", "tt"]),
]);

const STRUCK = withMarks({}, { struck: true });
const STRUCK_TAGS = new Set(["del", "s", "strike"]);
const STRUCK_STYLE = /text-decoration(?:-line)?\s*:[^;]*line-through/i;
/** A whole class, or the end of one. `hover:line-through` holds only under the mouse. */
const hasStruckClass = classTest(
  /(?:^|\s)(?:strike|(?:[\w-]+[_-])?(?:line-through|strike-?through|strikeout))(?:\s|$)/i,
);

export function isStruck(element: Element): boolean {
  const { style } = element.attribs;
  return STRUCK_TAGS.has(element.name) || (style !== undefined && STRUCK_STYLE.test(style)) || hasStruckClass(element);
}

/** The marks of the text in an element, links apart. The same object if the element adds none. */
export function marksInside(element: Element, outer: Marks): Marks {
  const mark = MARK_OF_TAG.get(element.name);
  const marks = mark ? withMarks(outer, mark) : outer;
  return isStruck(element) ? withMarks(marks, STRUCK) : marks;
}
