// A page's visible text as a row of pieces, so that any part of the page is a span of that row.
import type { Element, ParentNode, Text } from "domhandler";
import { listOf } from "../../../core/lists.ts";
import type { Page } from "../../../html/page.ts";
import { collapse, isElement, isText } from "../../../html/tree.ts";
import { hidesContent, isUnread } from "../../../html/visibility.ts";
import { Namings } from "./namings.ts";
import { isMargin, isQuote, type NamedParts, opensEditNote } from "./parts.ts";
import { isMarkedAge, isStamp, stampAttributeOf } from "./stamps.ts";

/** The pieces from `start` up to but not including `end`. */
export interface Span {
  start: number;
  end: number;
}

/** Counts something in a span. */
export type Tally = (span: Span) => number;

/** An element, and the span of the pieces in it. Boxes and pieces are classes for the reason that `html/block.ts` gives. */
export class Box implements Span {
  start = 0;
  end = 0;
  element: Element;
  parent: Box | undefined;
  children = listOf<Box>();
  named: NamedParts;
  depth: number;
  /** The number for its tag with each of its classes, such as `div.post`. */
  kinds: readonly number[];
  /** The first of those, or else the number for its tag alone. */
  kind: number;
  /** The number for its kind and its parent's. */
  nearPlace: number;
  /** The number for its kind and those of the two boxes around it. The same part of each post has the same place. */
  place: number;
  /** The length of the text that is in none of its children. */
  ownChars = 0;
  /** The link that it is, or is in. */
  link: Box | undefined;
  inQuote: boolean;
  inCode: boolean;
  /** In a signature, a button or something else that the program adds to a post. */
  inTrimming = false;
  inMargin = false;

  constructor(element: Element, parent: Box | undefined, { pieces, namings }: Outline) {
    this.start = pieces.length;
    this.end = pieces.length;
    this.element = element;
    this.parent = parent;
    this.named = namings.partsOf(element);
    this.depth = (parent?.depth ?? 0) + 1;
    this.kinds = namings.kindsOf(element);
    this.kind = this.kinds[0] ?? namings.bareKindOf(element);
    this.nearPlace = namings.within(this.kind, parent?.kind);
    this.place = namings.within(this.kind, parent?.nearPlace);
    this.link = element.name === "a" && element.attribs.href !== undefined ? this : parent?.link;
    this.inQuote = parent?.inQuote || isQuote(element, this.named);
    this.inCode = parent?.inCode || element.name === "pre" || element.name === "code";
  }
}

/** A text node, or else a picture or a date in an attribute, which have no `node`. */
export class Piece {
  at: number;
  text: string;
  node: Text | undefined;
  box: Box;
  isStamp: boolean;

  constructor(at: number, { text, node, box, isStamp }: Omit<Piece, "at">) {
    this.at = at;
    this.text = text;
    this.node = node;
    this.box = box;
    this.isStamp = isStamp;
  }
}

export interface Outline {
  pieces: Piece[];
  /** In document order. */
  boxes: Box[];
  namings: Namings;
}

/** A wrapper may be named for the buttons or the advertisements that it has. It holds more pieces than they do. */
const MAX_TRIMMING_PIECES = 40;
const MAX_CONTROL_CHARS = 250;
const MAX_EDIT_NOTE_PIECES = 6;
const MAX_EDIT_LABEL_CHARS = 25;
const HIDING_CLASSES = ["hidden", "hide", "d-none"];

function isShown(element: Element): boolean {
  if (element.name === "meta") return true;
  if (element.name === "head" || HIDING_CLASSES.includes(element.attribs.class ?? "")) return false;
  return !isUnread(element) || (element.name === "noscript" && hidesContent(element));
}

function addPiece({ pieces }: Outline, piece: Omit<Piece, "at">): void {
  pieces.push(new Piece(pieces.length, piece));
}

function addChildren(outline: Outline, from: ParentNode, box: Box | undefined): void {
  for (const node of from.children) {
    if (isElement(node) && isShown(node)) addElement(outline, node, box);
    if (!box || !isText(node) || !/\S/.test(node.data)) continue;
    const text = collapse(node.data);
    const mayBeStamp = !box.inQuote && !box.inCode;
    box.ownChars += text.length;
    addPiece(outline, { text, node, box, isStamp: mayBeStamp && (isStamp(text) || isMarkedAge(text, box)) });
  }
}

function addElement(outline: Outline, element: Element, parent: Box | undefined): void {
  const box = new Box(element, parent, outline);
  outline.boxes.push(box);
  parent?.children.push(box);
  const stamp = box.inQuote || element.name === "img" ? undefined : stampAttributeOf(element);
  if (stamp) addPiece(outline, { text: stamp, node: undefined, box, isStamp: true });
  if (element.name === "img") addPiece(outline, { text: "", node: undefined, box, isStamp: false });
  addChildren(outline, element, box);
  box.end = outline.pieces.length;
}

/** A post's own wrapper may be named `edited` or `liked`, but no control holds a body or a paragraph. */
function boxesWithWriting({ boxes }: Outline): Set<Box> {
  const found = new Set<Box>();
  for (const box of boxes.toReversed()) {
    if (box.named.isBody || box.ownChars > MAX_CONTROL_CHARS) found.add(box);
    if (box.parent && found.has(box)) found.add(box.parent);
  }
  return found;
}

/** A line such as "Edited 5 March by Ann" that no class marks. */
function isEditNote({ start, end }: Box, { pieces }: Outline): boolean {
  if (end - start > MAX_EDIT_NOTE_PIECES || !opensEditNote(pieces[start]?.text ?? "")) return false;
  const own = pieces.slice(start, end);
  return (
    own.some(({ isStamp }) => isStamp) &&
    own.every(({ isStamp, text }) => isStamp || text.length <= MAX_EDIT_LABEL_CHARS)
  );
}

export function outlineOf(page: Page): Outline {
  const outline: Outline = { pieces: listOf(), boxes: listOf(), namings: new Namings() };
  addChildren(outline, page.document, undefined);
  const written = boxesWithWriting(outline);
  const isControl = (box: Box) => box.element.name === "button" || box.named.isControl || isEditNote(box, outline);
  const isAdded = (box: Box) => box.named.isSignature || (isControl(box) && !written.has(box));
  for (const box of outline.boxes) {
    const { element, named, parent } = box;
    const size = box.end - box.start;
    box.inTrimming = parent?.inTrimming || (!box.inCode && size <= MAX_TRIMMING_PIECES && isAdded(box));
    // The wrapper of a whole page may be named for its sidebar.
    box.inMargin = parent?.inMargin || (size < outline.pieces.length / 2 && isMargin(element, named));
  }
  return outline;
}

export const holds = (outer: Span, inner: Span) => outer.start <= inner.start && inner.end <= outer.end;

/** The box and those around it, innermost first, up to `count` of them. */
export function boxesAround(box: Box, count: number): Box[] {
  const around: Box[] = [];
  for (let next: Box | undefined = box; next && around.length < count; next = next.parent) around.push(next);
  return around;
}

/** The innermost of `boxesAround` that passes the test. */
export function findAround(box: Box, count: number, test: (box: Box) => boolean): Box | undefined {
  let next: Box | undefined = box;
  for (let step = 0; next && step < count; step++, next = next.parent) if (test(next)) return next;
  return undefined;
}

export function countsOf<Key>(keys: readonly Key[]): Map<Key, number> {
  const counts = new Map<Key, number>();
  for (const key of keys) counts.set(key, (counts.get(key) ?? 0) + 1);
  return counts;
}
