// A recipe's text as the lines that a reader sees, where a layout has cut them into several blocks or put several in one.
import type { Element } from "domhandler";
import { type Block, inlinesOf, inlineText } from "../../../html/block.ts";
import { classesOf, closest, collapse, parentElement } from "../../../html/tree.ts";
import { INGREDIENTS_LABEL, ONLY_AMOUNT } from "./phrases.ts";

export interface Line {
  text: string;
  /** The first that it has text of. */
  block: Block;
  /** The list item, row or paragraph that holds it. */
  holder: Element;
}

const BULLET = /^(?:[▢□☐•·●▪◦*✓✔]\s*|[-–]\s+)/;
/** An amount, a unit, a food and a remark. */
const MAX_CELLS = 4;
/** A list item with more blocks is a layout's box. */
const MAX_BLOCKS_OF_ITEM = 6;
export const MAX_LABEL_CHARS = 60;
const MAX_WORDS_OF_BARE_LABEL = 3;

function textsOf(block: Block): string[] {
  if (block.element.name === "button") return [];
  if (block.kind === "row") return [collapse(block.cells.map(({ text }) => text).join(" "))];
  return block.text.split("\n");
}

function joinedAt(lines: readonly Line[], holder: Element): Line {
  return { text: lines.map(({ text }) => text).join(" "), block: (lines[0] as Line).block, holder };
}

/** Consecutive lines that have the same holder, by `holderOf`. */
function groupsOf(lines: readonly Line[], holderOf: (line: Line) => Element | undefined) {
  const groups: { holder: Element | undefined; members: Line[] }[] = [];
  for (const line of lines) {
    const holder = holderOf(line);
    const last = groups.at(-1);
    if (holder && last?.holder === holder) last.members.push(line);
    else groups.push({ holder, members: [line] });
  }
  return groups;
}

function withItemsJoined(lines: readonly Line[]): Line[] {
  const itemOf = ({ block }: Line) =>
    block.nesting?.kind === "item" ? closest(block.element, ({ name }) => name === "li") : undefined;
  return groupsOf(lines, itemOf).flatMap(({ holder, members }) =>
    holder && members.length <= MAX_BLOCKS_OF_ITEM ? joinedAt(members, holder) : members,
  );
}

/** A grid puts an ingredient's amount and its food in boxes of their own, side by side in one more. */
function withCellsJoined(lines: readonly Line[]): Line[] {
  const counts = new Map<Element, number>();
  for (const { holder } of lines)
    for (let outer: Element | undefined = holder; outer; outer = parentElement(outer))
      counts.set(outer, (counts.get(outer) ?? 0) + 1);
  const rows = new Set<Element>();
  for (const { text, holder } of lines) {
    const row = ONLY_AMOUNT.test(text) ? closest(holder, (outer) => counts.get(outer) !== 1) : undefined;
    if (row && (counts.get(row) ?? 0) <= MAX_CELLS) rows.add(row);
  }
  // The rows beside those may have units that are not known.
  const grids = new Map(Array.from(rows, (row) => [row.parent, row.attribs.class]));
  const isRow = (box: Element) =>
    rows.has(box) ||
    (box.attribs.class !== undefined &&
      grids.get(box.parent) === box.attribs.class &&
      (counts.get(box) ?? 0) <= MAX_CELLS);
  const rowOf = (line: Line) => closest(line.holder, isRow);
  return groupsOf(lines, rowOf).flatMap(({ holder, members }) => (holder ? joinedAt(members, holder) : members));
}

export function linesOf(blocks: readonly Block[]): Line[] {
  const lines = blocks.flatMap((block) =>
    textsOf(block).map((text) => ({ text: text.replace(BULLET, ""), block, holder: block.element })),
  );
  return withCellsJoined(withItemsJoined(lines.filter(({ text }) => text !== "")));
}

const boldLines = new WeakMap<Block, Set<string>>();

/** Each line of the block, cut down to its bold text. A paragraph may have thousands of lines, so it is read once. */
function boldLinesOf(block: Block): Set<string> {
  let lines = boldLines.get(block);
  if (!lines) {
    const bold = inlinesOf(block).filter(
      (inline) => inline.kind !== "text" || inline.marks.strong || inline.text === " ",
    );
    lines = new Set(inlineText(bold).split("\n"));
    boldLines.set(block, lines);
  }
  return lines;
}

/** A heading, or a line in bold that stands for one. */
export const isHeading = ({ block, text }: Line) => block.kind === "heading" || boldLinesOf(block).has(text);

/** Whether the line is a title that begins with one of `label`'s words, and no sentence that does. */
export function isLabel(line: Line, label: RegExp): boolean {
  const { text } = line;
  if (text.length > MAX_LABEL_CHARS || !label.test(text.toLowerCase())) return false;
  // "Ingredients for 4 people" is a title, and "Preparation 10 min" is not.
  if (/\d/.test(text)) return label === INGREDIENTS_LABEL || isHeading(line);
  return text.split(" ").length <= MAX_WORDS_OF_BARE_LABEL || isHeading(line) || text.endsWith(":");
}

/** Lines of one list have the same kind of holder in the same kind of box. */
export function shapeOf({ holder, block }: Line): string {
  if (holder.name === "li") return `li in ${parentElement(holder)?.name}`;
  if (block.kind === "row") return "row";
  const box = closest(holder, ({ name }) => /^(?:p|div|h\d|td|dd|dt|section)$/.test(name)) ?? holder;
  return box.name === "p" ? "p" : `${box.name}.${(classesOf(box)[0] ?? "").replace(/\d+/g, "")}`;
}
