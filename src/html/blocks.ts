import type { ChildNode, Element, ParentNode, Text } from "domhandler";
import { listOf } from "../core/lists.ts";
import {
  type Block,
  type BlockContent,
  type Cell,
  type Inline,
  inlineText,
  linkedTo,
  NO_MARKS,
  newBlock,
  newInline,
  textInline,
  withMarks,
} from "./block.ts";
import { codeLanguage, codeText } from "./code.ts";
import { contextInRow, contextInside, OUTERMOST, type TextContext } from "./context.ts";
import { withoutControlBrackets } from "./controls.ts";
import { isSetApart } from "./gaps.ts";
import { isListing } from "./listings.ts";
import { type Formula, formulaOf, splitRawTex } from "./math.ts";
import { imageAddress, videoOf } from "./media.ts";
import { BASE_CHARS, type ScriptTag, scriptTagOf, scriptText } from "./scripts.ts";
import { cellsOf, spanOf } from "./tables.ts";
import { collapse, findFirst, firstChild, GAP, isElement, isText, parentElement } from "./tree.ts";
import { BLANK_PAGE_CHARS, hidesContent, isUnread } from "./visibility.ts";

export const BLOCK_TAGS = new Set(
  `address article aside blockquote body button caption center dd details dialog dir div dl dt fieldset figcaption figure
   footer form h1 h2 h3 h4 h5 h6 header hgroup hr html legend li main menu nav noscript ol p pre section summary table
   tbody td tfoot th thead tr ul`.split(/\s+/),
);

const SPECIAL_TAGS = new Set(["br", "img", "video", "iframe", "embed", "tr"]);

// biome-ignore lint/suspicious/noControlCharactersInRegex: control characters are what it removes
const INVISIBLE = /[\0-\x08\x0e-\x1f\x7f-\x9f\u00ad\u200b\ufeff]/g;
const NEEDS_CLEANING = new RegExp(`${INVISIBLE.source}|${GAP.source}`);

/** A price's sign, its amount and its decimal point can each be an element. */
const BASE_INLINES = 4;

const isTextInline = (inline: Inline) => inline.kind === "text";

/** Each block's text nodes, and the elements of its formulas. A listing has none, since its element is all of it. */
export type Sources = Map<Block, ChildNode[]>;

class BlockReader {
  readonly blocks = listOf<Block>();
  #inlines = listOf<Inline>();
  #linkChars = 0;
  readonly #path = listOf<Element>();
  /** The innermost element around all of the current block so far, and its depth in `#path`. */
  #owner: Element | undefined;
  #ownerDepth = 0;
  #shallowestSinceText = 0;

  readonly #showsHiddenContent: boolean;

  /** Few readers want to know which nodes each block is from, so they are noted only if this is given. */
  readonly #sources: Sources | undefined;
  readonly #nodes: ChildNode[] | undefined;

  constructor({
    showsHiddenContent = false,
    sources,
  }: { showsHiddenContent?: boolean; sources?: Sources | undefined } = {}) {
    this.#showsHiddenContent = showsHiddenContent;
    this.#sources = sources;
    this.#nodes = sources && [];
  }

  read(root: ParentNode): Block[] {
    if (isElement(root)) this.#readElement(root, OUTERMOST);
    else this.#readChildren(root, OUTERMOST);
    this.#endBlock(OUTERMOST);
    return this.blocks;
  }

  #readChildren(parent: ParentNode, context: TextContext): void {
    for (let child = firstChild(parent); child; child = child.next) {
      if (isText(child)) this.#readText(child, context);
      else if (isElement(child)) this.#readChild(child, context);
    }
  }

  #readText(text: Text, context: TextContext): void {
    const data = context.headingLevel ? withoutControlBrackets(text) : text.data;
    this.#addText(data, context);
    if (data !== "" && this.#inlines.length > 0) this.#nodes?.push(text);
  }

  #readChild(child: Element, context: TextContext): void {
    if (!context.marks.code && isSetApart(child, this.#inlines.at(-1))) this.#addText(" ", context);
    const formula = formulaOf(child);
    if (!formula && this.#isRead(child)) this.#readElement(child, context);
    else this.#addStandIn(child, formula);
  }

  #isRead(element: Element): boolean {
    return !isUnread(element) || (this.#showsHiddenContent && hidesContent(element));
  }

  /** What takes the place of an element whose own text is not read, if anything does. */
  #addStandIn(element: Element, formula: Formula | undefined): void {
    if (formula?.tex) {
      this.#nodes?.push(element);
      this.#addVisible(newInline({ kind: "math", ...formula }));
    } else if (element.name === "noscript") this.#addFallbackImage(element);
    else if (element.name === "object") this.#addImage(element);
  }

  #readElement(element: Element, outer: TextContext): void {
    const isCode = !outer.inCell && isListing(element);
    const isBlock = isCode || BLOCK_TAGS.has(element.name);
    if (isBlock) this.#endBlock(outer);
    this.#path.push(element);
    // Keeping the rare kinds out of this method keeps V8 from optimising it anew at the first of each.
    const mayBeSpecial = isCode || SPECIAL_TAGS.has(element.name) || scriptTagOf(element) !== undefined;
    if (!(mayBeSpecial && this.#readSpecial(element, isCode, outer))) {
      const inner = contextInside(element, outer);
      this.#readChildren(element, inner);
      if (isBlock) this.#endBlock(inner);
    }
    this.#path.pop();
    this.#shallowestSinceText = Math.min(this.#shallowestSinceText, this.#path.length);
  }

  /** Gives false for an element that is only the sum of its children after all. */
  #readSpecial(element: Element, isCode: boolean, outer: TextContext): boolean {
    const { name } = element;
    const script = scriptTagOf(element);
    if (name === "br") this.#addBreak(outer);
    else if (name === "img") this.#addImage(element);
    else if (name === "video" || name === "iframe" || name === "embed") this.#addVideo(element, outer);
    else if (isCode) this.#addCode(element, outer);
    else if (script) this.#addScript(element, script, outer);
    else if (name === "tr" && outer.dataTable && !outer.inCell) this.#addRow(element, outer.dataTable, outer);
    else return false;
    return true;
  }

  #addText(data: string, { marks }: TextContext): void {
    if (!/\S/.test(data)) {
      if (this.#inlines.length > 0) this.#inlines.push(textInline(" ", marks));
      return;
    }
    const text = NEEDS_CLEANING.test(data) ? data.replace(INVISIBLE, "").replace(GAP, " ") : data;
    if (marks.href !== undefined) this.#linkChars += text.length;
    const pieces = splitRawTex(text, marks);
    if (pieces) for (const piece of pieces) this.#addVisible(piece);
    else this.#addVisible(textInline(text, marks));
  }

  #addVisible(inline: Inline): void {
    const depth = this.#owner ? Math.min(this.#ownerDepth, this.#shallowestSinceText) : this.#path.length;
    this.#owner = this.#path[depth - 1];
    this.#ownerDepth = depth;
    this.#shallowestSinceText = this.#path.length;
    this.#inlines.push(inline);
  }

  /** Reads a superscript or a subscript, then puts its plain form in the place of its text. */
  #addScript(element: Element, tag: ScriptTag, context: TextContext): void {
    const inlines = this.#inlines;
    const start = inlines.length;
    this.#readChildren(element, contextInside(element, context));
    const own = inlines.slice(start);
    const holdsOnlyText = inlines === this.#inlines && own.every(isTextInline);
    if (!holdsOnlyText) return;
    const written = own.map(({ text }) => text).join("");
    const text = collapse(written);
    if (text === "") return;
    const before = inlines
      .slice(Math.max(0, start - BASE_INLINES), start)
      .map((inline) => (isTextInline(inline) ? inline.text : inlineText([inline]) || " "))
      .join("");
    const plain = scriptText(element, tag, text, before.slice(-BASE_CHARS));
    if (plain === text) return;
    const links = new Set(own.flatMap(({ marks }) => marks.href ?? []));
    const href = links.size === 1 ? [...links][0] : undefined;
    inlines.length = start;
    inlines.push(textInline(plain, withMarks(linkedTo(href, context.marks), { script: { tag, text } })));
    if (written.endsWith(" ")) this.#addText(" ", context);
  }

  #addBreak(context: TextContext): void {
    const last = this.#inlines.findLast((inline) => inline.kind !== "text" || inline.text !== " ");
    // Two breaks in a row are how older pages and forums end a paragraph.
    if (context.inCell || last?.kind === "break") this.#endBlock(context);
    else if (last) this.#inlines.push(newInline({ kind: "break" }));
  }

  #addImage(image: Element): void {
    const src = imageAddress(image);
    if (src !== undefined) this.#addVisible(newInline({ kind: "image", src, alt: collapse(image.attribs.alt ?? "") }));
  }

  /** A lazy loader's placeholder often has no address, and the picture is only in the `noscript` beside it. */
  #addFallbackImage(noscript: Element): void {
    const image = findFirst(noscript, ({ name }) => name === "img");
    const isShown = (other: Element) => other.name === "img" && other !== image && imageAddress(other) !== undefined;
    const holder = parentElement(noscript);
    if (image?.attribs.alt && holder && holder.children.length < 10 && !findFirst(holder, isShown))
      this.#addImage(image);
  }

  #addVideo(element: Element, context: TextContext): void {
    const video = videoOf(element);
    if (!video) return;
    this.#endBlock(context);
    this.#push({ kind: "video", ...video }, element, "", context);
  }

  #addCode(listing: Element, context: TextContext): void {
    const text = codeText(listing).replace(INVISIBLE, "");
    if (text.trim() !== "") this.#push({ kind: "code", language: codeLanguage(listing) }, listing, text, context);
  }

  #addRow(row: Element, table: Element, context: TextContext): void {
    const inRow = contextInRow(row, context);
    const cells = cellsOf(row).map((cell): Cell => {
      if (!isUnread(cell)) this.#readElement(cell, inRow);
      const inlines = this.#inlines;
      this.#inlines = listOf();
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

  #endBlock(context: TextContext): void {
    const inlines = this.#inlines;
    if (inlines.length === 0) return;
    if (context.inCell) {
      inlines.push(textInline(" ", NO_MARKS));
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
    this.#inlines = listOf();
    this.#linkChars = 0;
    this.#owner = undefined;
    this.#nodes?.splice(0);
  }

  #push(content: BlockContent, element: Element, text: string, { nesting }: TextContext): void {
    const block = newBlock(content, { element, text, linkChars: text ? this.#linkChars : 0, nesting });
    this.blocks.push(block);
    this.#sources?.set(block, this.#nodes?.splice(0) ?? []);
  }
}

/** Cuts the visible text below `root` into blocks, in reading order. */
export function readBlocks(root: ParentNode): Block[] {
  return new BlockReader().read(root);
}

/** A whole page's blocks. One that shows next to nothing may hide its content until a script has run. */
export function readPageBlocks(document: ParentNode, sources?: Sources): Block[] {
  const shown = new BlockReader({ sources }).read(document);
  const shownChars = shown.reduce((chars, { text }) => chars + text.length, 0);
  return shownChars < BLANK_PAGE_CHARS ? new BlockReader({ showsHiddenContent: true, sources }).read(document) : shown;
}

/** An element's text as a reader sees it, on one line. */
export function visibleText(element: Element): string {
  return collapse(
    readBlocks(element)
      .map((block) => block.text)
      .join(" "),
  );
}
