// Whether elements are built alike. An element's shape is the set of tags and classes at and near its top.
import type { Element } from "domhandler";
import { classesOf } from "../../html/tree.ts";
import { countOf, tally } from "../counting.ts";
import { isSilent, spreadOver } from "./measures.ts";

export type RowShape = ReadonlySet<string>;

const MAX_SHAPE_ELEMENTS = 40;
const MAX_SAMPLED_SHAPES = 30;
/** These mark up words within a text, and say nothing of how a row is built. */
const WORD_TAGS = new Set("br wbr em i b strong code sup sub source".split(" "));
const shapes = new WeakMap<Element, RowShape>();

/** The tag and the first class. Numbers are left out, since `post-17` and `post-18` are one kind of thing. */
export function kindOf(element: Element): string {
  const [first = ""] = classesOf(element);
  return `${element.name}.${first.replace(/\d+/g, "")}`;
}

function readShape(row: Element): RowShape {
  const queue = [row];
  for (const element of queue) {
    for (const child of element.children) {
      if (queue.length >= MAX_SHAPE_ELEMENTS) break;
      if ("attribs" in child && !isSilent(child) && !WORD_TAGS.has(child.name)) queue.push(child);
    }
  }
  return new Set([`>${kindOf(row)}`, ...queue.slice(1).flatMap((element) => [element.name, kindOf(element)])]);
}

export function shapeOf(element: Element): RowShape {
  const shape = shapes.get(element) ?? readShape(element);
  shapes.set(element, shape);
  return shape;
}

/** What more than half of the elements have. */
export function commonShape(elements: readonly Element[]): RowShape {
  const sample = spreadOver(elements, MAX_SAMPLED_SHAPES);
  const counts = tally(sample.flatMap((element) => [...shapeOf(element)]));
  return new Set([...counts].filter(([, count]) => count * 2 > sample.length).map(([part]) => part));
}

/** From 0 to 1. */
export function likenessOf(one: RowShape, other: RowShape): number {
  const shared = countOf([...one], (part) => other.has(part));
  return (2 * shared) / (one.size + other.size || 1);
}
