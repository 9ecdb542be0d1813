// Writes what each post's author wrote.
import type { ChildNode, Element } from "domhandler";
import { readBlocks } from "../../../html/blocks.ts";
import { isElement } from "../../../html/tree.ts";
import { writeText } from "../../write/text.ts";
import { bylineInBody } from "./byline.ts";
import type { PostPlace } from "./frames.ts";
import { type Box, countsOf, type Outline, type Piece } from "./outline.ts";

/** With fewer posts, a link that most of them end with may be chance. */
const MIN_POSTS_FOR_BUTTONS = 3;

/** The page's own tree must never change. */
function copyWithout(element: Element, removed: ReadonlySet<ChildNode>): Element {
  const copy = element.cloneNode();
  copy.children = element.children
    .filter((child) => !removed.has(child))
    .map((child) => (isElement(child) ? copyWithout(child, removed) : child.cloneNode()));
  for (const [at, child] of copy.children.entries()) {
    child.parent = copy;
    child.prev = copy.children[at - 1] ?? null;
    child.next = copy.children[at + 1] ?? null;
  }
  return copy;
}

/** Its trimmings, and the replies that its element holds after the text. */
function foreignElements(box: Box, body: Box): ChildNode[] {
  return box.children.flatMap((child) =>
    child.inTrimming || (child.start >= body.end && child.end > child.start)
      ? child.element
      : foreignElements(child, body),
  );
}

const buttonKey = ({ box, text }: Piece) => `${box.place}\n${text}`;

/** The links that close a body, and the marks between them. */
function closingLinks({ body }: PostPlace, { pieces }: Outline): Piece[] {
  const inside = pieces.slice(body.start, body.end);
  const isWritten = ({ box, text }: Piece) => !box.link && !box.inTrimming && /[\p{L}\p{N}]/u.test(text);
  return inside.slice(inside.findLastIndex(isWritten) + 1);
}

/** Links such as "Reply" that most posts end with. */
function buttonsOf(posts: readonly PostPlace[], outline: Outline): Piece[][] {
  const closings = posts.map((post) => closingLinks(post, outline));
  const counts = countsOf(closings.flatMap((pieces) => [...new Set(pieces.map(buttonKey))]));
  const needed = Math.max(MIN_POSTS_FOR_BUTTONS, posts.length / 2);
  const isButton = (piece: Piece) => piece.box.link !== undefined && (counts.get(buttonKey(piece)) ?? 0) >= needed;
  return closings.map((pieces) => (pieces.some(isButton) ? pieces.slice(pieces.findIndex(isButton)) : []));
}

export function textsOf(posts: readonly PostPlace[], outline: Outline): string[] {
  const buttons = buttonsOf(posts, outline);
  return posts.map((post, at) => {
    const pieces = [...bylineInBody(post, outline), ...(buttons[at] ?? [])];
    const removed = new Set([...foreignElements(post.body, post.body), ...pieces.flatMap(({ node }) => node ?? [])]);
    return writeText(readBlocks(copyWithout(post.body.element, removed)));
  });
}
