// A page's visible text as a row of pieces, so that any part of the page is a span of that row.
import type { Element, ParentNode, Text } from "domhandler";
import type { Page } from "../../../html/page.ts";
import { classesOf, collapse, isElement, isText } from "../../../html/tree.ts";
import { hidesContent, isUnread } from "../../../html/visibility.ts";
import { isControl, isMargin, isQuote, isSignature, namesBody, namingOf, opensEditNote } from "./parts.ts";
import { isMarkedAge, isStamp, stampAttributeOf } from "./stamps.ts";

/** The pieces from `start` up to but not including `end`. */
export interface Span {
  start: number;
  end: number;
}

/** Counts something in a span. */
export type Tally = (span: Span) => number;

/** An element, and the span of the pieces in it. */
export interface Box extends Span {
  element: Element;
  parent: Box | undefined;
  children: Box[];
  naming: string;
  depth: number;
  /** Its tag and first class, such as `div.post`. */
  kind: string;
  /** Its kind and those of the two boxes around it. The same part of each post has the same place. */
  place: string;
  /** The length of the text that is in none of its children. */
  ownChars: number;
  /** The link that it is, or is in. */
  link: Box | undefined;
  inQuote: boolean;
  inCode: boolean;
  /** In a signature, a button or something else that the program adds to a post. */
  inTrimming: boolean;
  inMargin: boolean;
}

/** A text node, or else a picture or a date in an attribute, which have no `node`. */
export interface Piece {
  at: number;
  text: string;
  node: Text | undefined;
  box: Box;
  isStamp: boolean;
}

export interface Outline {
  pieces: Piece[];
  /** In document order. */
  boxes: Box[];
}

/** A wrapper may be named for the buttons or the advertisements that it has. It holds more pieces than they do. */
const MAX_TRIMMING_PIECES = 40;
const MAX_CONTROL_CHARS = 250;
const MAX_EDIT_NOTE_PIECES = 6;
const MAX_EDIT_LABEL_CHARS = 25;
const HIDING_CLASS = /^(?:hidden|hide|d-none)$/;

/** Numbers tell one post from the next, as in `post-12` and `bg2`. */
export const withoutNumbers = (name: string) => name.replace(/\d+/g, "");

function isShown(element: Element): boolean {
  if (element.name === "meta") return true;
  if (element.name === "head" || HIDING_CLASS.test(element.attribs.class ?? "")) return false;
  return !isUnread(element) || (element.name === "noscript" && hidesContent(element));
}

function boxOf(element: Element, parent: Box | undefined, start: number): Box {
  const naming = namingOf(element);
  const kind = `${element.name}.${withoutNumbers(classesOf(element)[0] ?? "")}`;
  const box: Box = {
    element,
    parent,
    children: [],
    depth: (parent?.depth ?? 0) + 1,
    start,
    end: start,
    naming,
    kind,
    place: `${kind} ${parent?.kind} ${parent?.parent?.kind}`,
    ownChars: 0,
    link: parent?.link,
    inQuote: parent?.inQuote || isQuote(element, naming),
    inCode: parent?.inCode || element.name === "pre" || element.name === "code",
    inTrimming: false,
    inMargin: false,
  };
  if (element.name === "a" && element.attribs.href !== undefined) box.link = box;
  return box;
}

function addPiece({ pieces }: Outline, piece: Omit<Piece, "at">): void {
  pieces.push({ at: pieces.length, ...piece });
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
  const box = boxOf(element, parent, outline.pieces.length);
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
    if (namesBody(box.naming) || box.ownChars > MAX_CONTROL_CHARS) found.add(box);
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
  const outline: Outline = { pieces: [], boxes: [] };
  addChildren(outline, page.document, undefined);
  const written = boxesWithWriting(outline);
  for (const box of outline.boxes) {
    const { element, naming, parent } = box;
    const size = box.end - box.start;
    const isAdded =
      isSignature(naming) || (!written.has(box) && (isControl(element, naming) || isEditNote(box, outline)));
    box.inTrimming = parent?.inTrimming || (isAdded && !box.inCode && size <= MAX_TRIMMING_PIECES);
    // The wrapper of a whole page may be named for its sidebar.
    box.inMargin = parent?.inMargin || (size < outline.pieces.length / 2 && isMargin(element, naming));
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

export function countsOf(keys: readonly string[]): Map<string, number> {
  const counts = new Map<string, number>();
  for (const key of keys) counts.set(key, (counts.get(key) ?? 0) + 1);
  return counts;
}
