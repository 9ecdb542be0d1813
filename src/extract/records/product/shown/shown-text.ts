// A page's text as one string, with the elements around each part of it. A page's blocks would not do here: a price is
// told by the inline elements around it, may be split over several blocks, and is often spelled out for screen readers.
import type { Element, ParentNode } from "domhandler";
import { listOf } from "../../../../core/lists.ts";
import { BLOCK_TAGS } from "../../../../html/blocks.ts";
import type { Page } from "../../../../html/page.ts";
import { isElement, isText } from "../../../../html/tree.ts";

/** Stands where two elements' texts touch without a space. Line breaks stand between blocks. */
export const SEAM = "\t";

/** An element, and the part of the text that it holds. It is a class for the reason that `html/block.ts` gives. */
export class Box {
  readonly element: Element;
  readonly parent: Box | undefined;
  readonly start: number;
  end: number;
  hasImage: boolean;
  /** Whether it is or holds a link to another page. */
  hasLink: boolean;

  constructor(element: Element, parent: Box | undefined, start: number) {
    this.element = element;
    this.parent = parent;
    this.start = start;
    this.end = start;
    this.hasImage = element.name === "img";
    this.hasLink = isLink(element);
  }
}

export interface ShownText {
  readonly text: string;
  /** In the page's order. */
  readonly boxes: readonly Box[];
  /** Where each text node begins, and the box that it is in. */
  readonly runStarts: readonly number[];
  readonly runBoxes: readonly Box[];
}

const UNSHOWN_TAGS = new Set("head script style template svg select textarea noscript iframe datalist".split(" "));
const BLANKS = /[\s\u200b-\u200f\u202a-\u202e]+/g;
const NOT_BLANK = /[^\s\u200b-\u200f\u202a-\u202e]/;
const UNEVEN_BLANKS = /[^\S ]|[\u200b-\u200f\u202a-\u202e]| {2}/;
const LINK_TO_NOWHERE = /^\s*(?:#|javascript:|$)|\.(?:jpe?g|png|webp)\b/i;
/** From the weakest to the strongest. */
const GAPS = ["", SEAM, " ", "\n"];
const GAP = { none: 0, seam: 1, space: 2, line: 3 };

export const isLink = ({ name, attribs }: Element) => name === "a" && !LINK_TO_NOWHERE.test(attribs.href ?? "");

class ShownTextReader implements ShownText {
  text = "";
  readonly boxes = listOf<Box>();
  readonly runStarts: number[] = [];
  readonly runBoxes = listOf<Box>();
  /** Which of `GAPS` will part the next text from the last. */
  #gap = GAP.none;

  read(node: ParentNode, box: Box | undefined): void {
    for (const child of node.children) {
      if (isText(child) && box) this.#addText(child.data, box);
      else if (isElement(child) && !UNSHOWN_TAGS.has(child.name)) this.#addElement(child, box);
    }
  }

  #widenGap(gap: number): void {
    if (gap > this.#gap) this.#gap = gap;
  }

  #addText(data: string, box: Box): void {
    if (!NOT_BLANK.test(data)) {
      if (data !== "") this.#widenGap(GAP.space);
      return;
    }
    const spaced = UNEVEN_BLANKS.test(data) ? data.replace(BLANKS, " ") : data;
    if (spaced.startsWith(" ")) this.#widenGap(GAP.space);
    this.text += GAPS[this.#gap];
    this.runStarts.push(this.text.length);
    this.runBoxes.push(box);
    this.text += spaced.trim();
    this.#gap = spaced.endsWith(" ") ? GAP.space : GAP.none;
  }

  #addElement(element: Element, parent: Box | undefined): void {
    const gap = BLOCK_TAGS.has(element.name) || element.name === "br" ? GAP.line : GAP.seam;
    const box = new Box(element, parent, this.text.length);
    this.boxes.push(box);
    this.#widenGap(gap);
    this.read(element, box);
    this.#widenGap(gap);
    box.end = this.text.length;
    if (!parent) return;
    parent.hasImage ||= box.hasImage;
    parent.hasLink ||= box.hasLink;
  }
}

function readShownText(page: Page): ShownText {
  const reader = new ShownTextReader();
  reader.read(page.document, undefined);
  return reader;
}

export const shownTextOf = (page: Page) => page.derive(readShownText);

/** The innermost box around the character at `offset`. The text must not be empty. */
export function boxAt({ runStarts, runBoxes }: ShownText, offset: number): Box {
  let low = 0;
  let high = runStarts.length - 1;
  while (low < high) {
    const middle = (low + high + 1) >> 1;
    if ((runStarts[middle] as number) <= offset) low = middle;
    else high = middle - 1;
  }
  return runBoxes[low] as Box;
}

export const sizeOf = ({ start, end }: Box) => end - start;

/** A part of the text as a reader sees it on one line. */
export const onOneLine = (text: string) => text.replaceAll(SEAM, "").replaceAll("\n", " ").trim();

export const textOf = ({ text }: ShownText, { start, end }: Box) => onOneLine(text.slice(start, end));

/** A box and those around it, from the inside, for as long as they pass the test. */
export function boxesAround(innermost: Box, test: (box: Box) => boolean): Box[] {
  const boxes: Box[] = [];
  for (let box: Box | undefined = innermost; box && test(box); box = box.parent) boxes.push(box);
  return boxes;
}

const NAMING_ATTRIBUTE = /^(?:class|id|data-(?:test|qa|auto|cy|hook|role|price-type|component|selenium|.*strike))/;
const MAX_NAMES_CHARS = 400;
const namesOfElements = new WeakMap<Element, string>();

/** What the page's authors call an element, in small letters. `oldPrice` and `old_price` both give `old-price`. */
export function namesOf(element: Element): string {
  let names = namesOfElements.get(element);
  if (names === undefined) {
    let written = element.name;
    for (const name in element.attribs) {
      const value = element.attribs[name];
      if (NAMING_ATTRIBUTE.test(name)) written += ` ${value === "true" ? name : value}`;
    }
    names = written
      .slice(0, MAX_NAMES_CHARS)
      .replace(/(?<=[a-z])(?=[A-Z])|[_-]+/g, "-")
      .toLowerCase();
    namesOfElements.set(element, names);
  }
  return names;
}
