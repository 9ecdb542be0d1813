import type { Element, ParentNode } from "domhandler";
import {
  type Block,
  type BlockContent,
  type Cell,
  type Inline,
  inlineText,
  type Marks,
  type Nesting,
} from "./block.ts";
import { codeLanguage, codeText } from "./code.ts";
import { isSetApart } from "./gaps.ts";
import { formulaOf, splitRawTex } from "./math.ts";
import { imageAddress, videoOf } from "./media.ts";
import { cellsOf, isDataTable, spanOf } from "./tables.ts";
import { collapse, findFirst, isElement, isText, parentElement } from "./tree.ts";
import { isUnread } from "./visibility.ts";

const BLOCK_TAGS = new Set(
  `address article aside blockquote body button caption center dd details dialog dir div dl dt fieldset figcaption figure
   footer form h1 h2 h3 h4 h5 h6 header hgroup hr html legend li main menu nav noscript ol p pre section summary table
   tbody td tfoot th thead tr ul`.split(/\s+/),
);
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

// biome-ignore lint/suspicious/noControlCharactersInRegex: control characters are what it removes
const INVISIBLE = /[\0-\x08\x0e-\x1f\x7f-\x9f\u00ad\u200b\ufeff]/g;
const NEEDS_COLLAPSING = /[^\S ]| {2}/;

interface Context {
  marks: Marks;
  nesting: Nesting | undefined;
  headingLevel: number;
  /** The next item's number, in an ordered list. */
  counter: { next: number } | undefined;
  dataTable: Element | undefined;
  /** A cell is one run of text, whatever blocks it holds. */
  inCell: boolean;
}

class BlockReader {
  readonly blocks: Block[] = [];
  #inlines: Inline[] = [];
  #linkChars = 0;
  readonly #path: Element[] = [];
  /** The innermost element around all of the current block so far, and its depth in `#path`. */
  #owner: Element | undefined;
  #ownerDepth = 0;
  #shallowestSinceText = 0;

  read(root: ParentNode): Block[] {
    const context: Context = {
      marks: {},
      nesting: undefined,
      headingLevel: 0,
      counter: undefined,
      dataTable: undefined,
      inCell: false,
    };
    if (isElement(root)) this.#readElement(root, context);
    else this.#readChildren(root, context);
    this.#endBlock(context);
    return this.blocks;
  }

  #readChildren(parent: ParentNode, context: Context): void {
    for (const child of parent.children) {
      if (isText(child)) this.#addText(child.data, context);
      else if (isElement(child)) {
        if (!context.marks.code && isSetApart(child, this.#inlines.at(-1))) this.#addText(" ", context);
        const formula = formulaOf(child);
        if (formula?.tex) this.#addVisible({ kind: "math", ...formula });
        else if (!formula && !isUnread(child)) this.#readElement(child, context);
        else if (child.name === "noscript") this.#addFallbackImage(child);
      }
    }
  }

  #readElement(element: Element, outer: Context): void {
    const { name } = element;
    const isBlock = BLOCK_TAGS.has(name);
    if (isBlock) this.#endBlock(outer);
    this.#path.push(element);
    if (name === "br") this.#addBreak(outer);
    else if (name === "img") this.#addImage(element);
    else if (name === "video" || name === "iframe" || name === "embed") this.#addVideo(element, outer);
    else if (name === "pre" && !outer.inCell) this.#addCode(element, outer);
    else if (name === "tr" && outer.dataTable && !outer.inCell) this.#addRow(element, outer.dataTable, outer);
    else {
      const inner = contextInside(element, outer);
      this.#readChildren(element, inner);
      if (isBlock) this.#endBlock(inner);
    }
    this.#path.pop();
    this.#shallowestSinceText = Math.min(this.#shallowestSinceText, this.#path.length);
  }

  #addText(data: string, { marks }: Context): void {
    if (!/\S/.test(data)) {
      if (this.#inlines.length > 0) this.#inlines.push({ kind: "text", text: " ", marks });
      return;
    }
    const visible = data.replace(INVISIBLE, "");
    const text = NEEDS_COLLAPSING.test(visible) ? visible.replace(/\s+/g, " ") : visible;
    if (marks.href !== undefined) this.#linkChars += text.length;
    const inline = { kind: "text", text, marks } as const;
    const pieces = splitRawTex(inline);
    if (pieces) for (const piece of pieces) this.#addVisible(piece);
    else this.#addVisible(inline);
  }

  #addVisible(inline: Inline): void {
    const depth = this.#owner ? Math.min(this.#ownerDepth, this.#shallowestSinceText) : this.#path.length;
    this.#owner = this.#path[depth - 1];
    this.#ownerDepth = depth;
    this.#shallowestSinceText = this.#path.length;
    this.#inlines.push(inline);
  }

  #addBreak(context: Context): void {
    const last = this.#inlines.findLast((inline) => inline.kind !== "text" || inline.text !== " ");
    // Two breaks in a row are how older pages and forums end a paragraph.
    if (context.inCell || last?.kind === "break") this.#endBlock(context);
    else if (last) this.#inlines.push({ kind: "break" });
  }

  #addImage(image: Element): void {
    const src = imageAddress(image);
    if (src !== undefined) this.#addVisible({ kind: "image", src, alt: collapse(image.attribs.alt ?? "") });
  }

  /** A lazy loader's placeholder often has no address, and the picture is only in the `noscript` beside it. */
  #addFallbackImage(noscript: Element): void {
    const image = findFirst(noscript, ({ name }) => name === "img");
    const isShown = (other: Element) => other.name === "img" && other !== image && imageAddress(other) !== undefined;
    const holder = parentElement(noscript);
    if (image?.attribs.alt && holder && holder.children.length < 10 && !findFirst(holder, isShown))
      this.#addImage(image);
  }

  #addVideo(element: Element, context: Context): void {
    const video = videoOf(element);
    if (!video) return;
    this.#endBlock(context);
    this.#push({ kind: "video", ...video }, element, "", context);
  }

  #addCode(pre: Element, context: Context): void {
    const text = codeText(pre).replace(INVISIBLE, "");
    if (text.trim() !== "") this.#push({ kind: "code", language: codeLanguage(pre) }, pre, text, context);
  }

  #addRow(row: Element, table: Element, context: Context): void {
    const cells = cellsOf(row).map((cell): Cell => {
      if (!isUnread(cell)) this.#readElement(cell, { ...context, inCell: true });
      const inlines = this.#inlines;
      this.#inlines = [];
      const header = cell.name === "th" || parentElement(row)?.name === "thead";
      return {
        inlines,
        text: inlineText(inlines),
        header,
        columns: spanOf(cell, "colspan"),
        rows: spanOf(cell, "rowspan"),
      };
    });
    const text = cells.some((cell) => cell.text !== "") ? cells.map((cell) => cell.text).join(" | ") : "";
    this.#push({ kind: "row", table, cells }, row, text.trim(), context);
    this.#startBlock();
  }

  #endBlock(context: Context): void {
    const inlines = this.#inlines;
    if (inlines.length === 0) return;
    if (context.inCell) {
      inlines.push({ kind: "text", text: " ", marks: {} });
      return;
    }
    const text = inlineText(inlines);
    if (this.#owner && (text !== "" || inlines.some(({ kind }) => kind === "image"))) {
      const level = text === "" ? 0 : context.headingLevel;
      this.#push(
        level ? { kind: "heading", level, inlines } : { kind: "paragraph", inlines },
        this.#owner,
        text,
        context,
      );
    }
    this.#startBlock();
  }

  #startBlock(): void {
    this.#inlines = [];
    this.#linkChars = 0;
    this.#owner = undefined;
  }

  #push(content: BlockContent, element: Element, text: string, { nesting }: Context): void {
    this.blocks.push(Object.assign(content, { element, text, linkChars: text ? this.#linkChars : 0, nesting }));
  }
}

function contextInside(element: Element, outer: Context): Context {
  const { name, attribs } = element;
  const mark = MARK_OF_TAG.get(name);
  if (mark) return { ...outer, marks: { ...outer.marks, [mark]: true } };
  switch (name) {
    case "a":
      // A heading that links to itself or to the table of contents is no link to a reader.
      return attribs.href === undefined || (outer.headingLevel > 0 && attribs.href.startsWith("#"))
        ? outer
        : { ...outer, marks: { ...outer.marks, href: attribs.href } };
    case "ol":
      return { ...outer, counter: { next: /^\d{1,8}$/.test(attribs.start ?? "") ? Number(attribs.start) : 1 } };
    case "ul":
    case "menu":
      return { ...outer, counter: undefined };
    case "li":
      return {
        ...outer,
        nesting: { kind: "item", number: outer.counter && outer.counter.next++, outer: outer.nesting },
      };
    case "blockquote":
      return { ...outer, nesting: { kind: "quote", outer: outer.nesting } };
    case "table":
      return { ...outer, dataTable: isDataTable(element) ? element : undefined };
    case "p":
      // An unclosed heading would otherwise swallow the text after it.
      return outer.headingLevel ? { ...outer, headingLevel: 0 } : outer;
    default:
      return /^h[1-6]$/.test(name) ? { ...outer, headingLevel: Number(name[1]) } : outer;
  }
}

/** Cuts the visible text below `root` into blocks, in reading order. */
export function readBlocks(root: ParentNode): Block[] {
  return new BlockReader().read(root);
}

/** An element's text as a reader sees it, on one line. */
export function visibleText(element: Element): string {
  return collapse(
    readBlocks(element)
      .map((block) => block.text)
      .join(" "),
  );
}
