import { listOf } from "../../core/lists.ts";
import type { Block, Cell, Inline, Nesting } from "../../html/block.ts";
import { groupRows, layOut, type RowBlock } from "./grid.ts";
import { fenceFor, type Resolve, writeInlines } from "./markdown-inline.ts";
import { followsClosely } from "./text.ts";

/** A cell longer than this is written once, not in each place that it spans. */
const MAX_REPEATED_CELL_CHARS = 200;

export function escapeLineStart(line: string): string {
  if (!/^[#>+=|:\d-]/.test(line)) return line;
  return line.replace(/^(?:[#>+=|-]|:(?=-))/, "\\$&").replace(/^(\d+)([.)])(?=\s|$)/, "$1\\$2");
}

/** Markdown has neither spans nor a second header row: spanning cells are repeated, and header rows are merged. */
function tableLines(rows: RowBlock[], resolve: Resolve): string[] {
  const written = new Map<Cell, string>();
  const write = (cell: Cell | undefined) => {
    if (!cell) return "";
    const earlier = written.get(cell);
    if (earlier !== undefined) return earlier.length > MAX_REPEATED_CELL_CHARS ? "" : earlier;
    const text = writeInlines(cell.inlines, resolve).join(" ").replaceAll("|", "\\|");
    written.set(cell, text);
    return text;
  };
  const grid = layOut(rows);
  const firstBodyRow = rows.findIndex((row) => row.cells.some((cell) => !cell.header && cell.text !== ""));
  const head = grid.splice(0, firstBodyRow < 0 ? 1 : firstBodyRow);
  const width = [...head, ...grid].reduce((widest, line) => Math.max(widest, line.length), 0);
  const titles = Array.from({ length: width }, (_, column) =>
    [...new Set(head.map((line) => line[column]))].map(write).filter(Boolean).join(" / "),
  );
  const body = grid.map((line) => Array.from(line, write)).filter((cells) => cells.some(Boolean));
  if (body.length === 0 && !titles.some(Boolean)) return [];
  return [titles, titles.map(() => "---"), ...body].map((cells) => `| ${cells.join(" | ")} |`);
}

/** Markdown has no definition lists. A term is a bold paragraph, and its description follows it. */
function termLines(inlines: readonly Inline[], resolve: Resolve): string[] {
  const unstressed = inlines.map((inline) =>
    inline.kind === "text" ? { ...inline, marks: { ...inline.marks, strong: false, emphasis: false } } : inline,
  );
  return writeInlines(unstressed, resolve).map((line) => `**${line}**`);
}

function blockLines(block: Exclude<Block, RowBlock>, resolve: Resolve): string[] {
  switch (block.kind) {
    case "heading":
      return [`${"#".repeat(block.level)} ${writeInlines(block.inlines, resolve).join(" ").replace(/#$/, "\\#")}`];
    case "paragraph": {
      const isTerm = block.nesting?.kind === "term" && block.text !== "";
      const lines = isTerm ? termLines(block.inlines, resolve) : writeInlines(block.inlines, resolve);
      return lines.map((line, index) => escapeLineStart(line) + (index < lines.length - 1 ? "  " : ""));
    }
    case "code": {
      const fence = fenceFor(block.text, 3);
      return [fence + block.language, ...block.text.split("\n"), fence];
    }
    case "video":
      return listOf();
  }
}

export function outermostFirst(nesting: Nesting | undefined): Nesting[] {
  const levels = listOf<Nesting>();
  for (let level = nesting; level; level = level.outer) levels.push(level);
  return levels.reverse();
}

function markerOf({ kind, number }: Nesting): string {
  if (kind === "quote") return "> ";
  return number === undefined ? "- " : `${number}. `;
}

/** The markers before a line. A list item has its marker only once, so `begun` gains each level that is written. */
function takePrefix(levels: Nesting[], begun: Set<Nesting>): string {
  let prefix = "";
  for (const level of levels) {
    const marker = markerOf(level);
    const continuesItem = level.kind === "item" && begun.has(level);
    prefix += continuesItem ? " ".repeat(marker.length) : marker;
    begun.add(level);
  }
  return prefix;
}

function prefixed(line: string, levels: Nesting[], begun: Set<Nesting>): string {
  const prefix = takePrefix(levels, begun);
  return line === "" ? prefix.trimEnd() : prefix + line;
}

export function writeMarkdown(blocks: readonly Block[], resolve: Resolve): string {
  const output = listOf<string>();
  const begun = new Set<Nesting>();
  let previous: Block | undefined;
  for (const group of groupRows(blocks)) {
    const block = Array.isArray(group) ? (group[0] as RowBlock) : group;
    const lines = Array.isArray(group) ? tableLines(group, resolve) : blockLines(group, resolve);
    if (lines.length === 0) continue;
    const levels = outermostFirst(block.nesting).filter(({ kind }) => kind === "item" || kind === "quote");
    const continuesItem = block.nesting !== undefined && begun.has(block.nesting);
    const needsBlankLine = previous !== undefined && (continuesItem || !followsClosely(previous, block));
    if (needsBlankLine) {
      const openLevels = levels.filter((level) => begun.has(level));
      output.push(prefixed("", openLevels, begun));
    }
    for (const line of lines) output.push(prefixed(line, levels, begun));
    previous = block;
  }
  return output.join("\n");
}
