import type { Element } from "domhandler";
import { listOf } from "../core/lists.ts";
import type { ScriptTag } from "./scripts.ts";

export interface Marks {
  readonly strong?: boolean;
  readonly emphasis?: boolean;
  readonly code?: boolean;
  readonly struck?: boolean;
  /** A superscript or subscript. The inline's own text is its plain form, such as "⁶"; `text` is the page's "6". */
  readonly script?: { readonly tag: ScriptTag; readonly text: string };
  /** As written in the page. */
  readonly href?: string;
}

export type Inline =
  | { kind: "text"; text: string; marks: Marks }
  | { kind: "break" }
  | { kind: "image"; src: string; alt: string }
  | { kind: "math"; tex: string; display: boolean };

/** The list items, quotations, terms and terms' descriptions around a block, innermost first. */
export interface Nesting {
  readonly kind: "item" | "quote" | "term" | "description";
  /** An item's number, in an ordered list. */
  readonly number?: number;
  readonly outer: Nesting | undefined;
}

export interface Cell {
  inlines: Inline[];
  text: string;
  header: boolean;
  columns: number;
  rows: number;
}

interface BlockBase {
  /** The innermost element that holds all of the block's text. */
  readonly element: Element;
  /** Empty for a block of images or a video. */
  readonly text: string;
  readonly linkChars: number;
  readonly nesting: Nesting | undefined;
}

export type BlockContent =
  | { readonly kind: "paragraph"; readonly inlines: readonly Inline[] }
  | { readonly kind: "heading"; readonly inlines: readonly Inline[]; readonly level: number }
  | { readonly kind: "code"; readonly language: string }
  | { readonly kind: "row"; readonly table: Element; readonly cells: readonly Cell[] }
  | { readonly kind: "video"; readonly src: string; readonly type: string };

/** What a browser shows as one paragraph, heading, code listing or table row. */
export type Block = BlockBase & BlockContent;

// Whatever its kind, each block, inline and set of marks is made with the same fields in the same order. Code that V8
// has optimised for paragraphs is then not thrown away at a page's first table.
// A block is made by a class, not a literal. Once most objects of a literal have outlived a collection, V8 makes the next
// ones in its old generation. There a block would outlast its page, and keep the whole tree alive.

type AnyOf<Union> = { [Key in Union extends unknown ? keyof Union : never]?: unknown };

class AnyBlock {
  declare readonly kind: unknown;
  declare readonly element: Element;
  declare readonly text: string;
  declare readonly linkChars: number;
  declare readonly nesting: Nesting | undefined;
  declare readonly inlines: unknown;
  declare readonly level: unknown;
  declare readonly language: unknown;
  declare readonly table: unknown;
  declare readonly cells: unknown;
  declare readonly src: unknown;
  declare readonly type: unknown;

  constructor(content: AnyOf<BlockContent>, base: BlockBase) {
    this.kind = content.kind;
    this.element = base.element;
    this.text = base.text;
    this.linkChars = base.linkChars;
    this.nesting = base.nesting;
    this.inlines = content.inlines;
    this.level = content.level;
    this.language = content.language;
    this.table = content.table;
    this.cells = content.cells;
    this.src = content.src;
    this.type = content.type;
  }
}

export const newBlock = (content: BlockContent, base: BlockBase) => new AnyBlock(content, base) as Block;

export function newInline(inline: Exclude<Inline, { kind: "text" }>): Inline {
  const { kind, text, marks, src, alt, tex, display }: AnyOf<Inline> = inline;
  return { kind, text, marks, src, alt, tex, display } as Inline;
}

export function textInline(text: string, marks: Marks): Inline {
  return { kind: "text", text, marks, src: undefined, alt: undefined, tex: undefined, display: undefined } as Inline;
}

export function linkedTo(href: string | undefined, { strong, emphasis, code, struck, script }: Marks): Marks {
  return { strong, emphasis, code, struck, script, href };
}

export function withMarks(outer: Marks, added: Marks): Marks {
  return {
    strong: added.strong ?? outer.strong,
    emphasis: added.emphasis ?? outer.emphasis,
    code: added.code ?? outer.code,
    struck: added.struck ?? outer.struck,
    script: added.script ?? outer.script,
    href: added.href ?? outer.href,
  };
}

export const NO_MARKS = withMarks({}, {});

export function linkShare(block: Block): number {
  return block.text.length === 0 ? 0 : Math.min(1, block.linkChars / block.text.length);
}

export function inlinesOf(block: Block): readonly Inline[] {
  if (block.kind === "row") return block.cells.flatMap((cell) => cell.inlines);
  return block.kind === "paragraph" || block.kind === "heading" ? block.inlines : listOf();
}

export function inlineText(inlines: readonly Inline[]): string {
  let text = "";
  for (const inline of inlines) {
    if (inline.kind === "text") text += inline.text;
    else if (inline.kind === "break") text += "\n";
    else if (inline.kind === "math") text += inline.tex;
  }
  if (!text.includes("\n")) return (text.includes("  ") ? text.replace(/ {2,}/g, " ") : text).trim();
  return text.replace(/ {2,}| ?\n ?/g, (gap) => (gap.includes("\n") ? "\n" : " ")).trim();
}
