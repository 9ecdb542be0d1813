// Word scores are blind to a table that has become one long line. This asks whether such things keep their shape.
import { essence } from "../extract/words.ts";
import type { Block } from "../html/block.ts";
import { alignBlocks } from "./align.ts";

export const STRUCTURES = ["tables", "lists", "code"] as const;
export type Structure = (typeof STRUCTURES)[number];

export type StructureScores = Record<Structure, { kept: number; labelled: number }>;

const MIN_LABELLED_SHARE = 0.8;
const KEY_CHARS = 30;

const keyOf = (markdown: string) => essence(markdown.replace(/!\[[^\]]*\]\([^)]*\)|\]\([^)]*\)/g, ""));

function structureOf(block: Block): Structure | undefined {
  if (block.kind === "row") return "tables";
  if (block.kind === "code") return "code";
  return block.nesting?.kind === "item" && block.kind === "paragraph" ? "lists" : undefined;
}

/** The page's table rows, list items and listings that its label has. */
export function labelledStructures(blocks: readonly Block[], labelText: string): Block[] {
  const begun = new Set<unknown>();
  const { shares } = alignBlocks(blocks, labelText);
  return blocks.filter((block, at) => {
    const structure = structureOf(block);
    // Only an item's first block stands on the line with its marker.
    const continuesItem = structure === "lists" && begun.has(block.nesting);
    begun.add(block.nesting);
    return structure !== undefined && !continuesItem && (shares[at] as number) >= MIN_LABELLED_SHARE;
  });
}

/** A row must keep its cells apart, an item its own line and marker, and a listing its lines and indentation. */
export function scoreStructures(labelled: readonly Block[], markdown: string): StructureScores {
  const lines = markdown.split("\n").map((line) => line.replace(/^(?:\s*>)+/, ""));
  const cells = new Set(
    lines.filter((line) => /\||\t/.test(line)).flatMap((line) => line.split(/(?<!\\)\||\t/).map(keyOf)),
  );
  const items = new Set(
    lines
      .flatMap((line) => /^\s*(?:(?:[-*+•]|\d+[.)])\s+)+(.*)/.exec(line)?.slice(1) ?? [])
      .map((text) => keyOf(text).slice(0, KEY_CHARS)),
  );
  const indents = new Map<string, Set<number>>();
  for (const line of lines)
    indents.set(line.trim(), (indents.get(line.trim()) ?? new Set<number>()).add(line.search(/\S/)));
  const keepsShape = (block: Block) => {
    if (block.kind === "row") return block.cells.every(({ text }) => text === "" || cells.has(essence(text)));
    if (block.kind !== "code") return items.has(essence(block.text.split("\n")[0] ?? "").slice(0, KEY_CHARS));
    const code = block.text.split("\n").filter((line) => line.trim() !== "");
    const [first = ""] = code;
    const margins = [...(indents.get(first.trim()) ?? [])].map((indent) => indent - first.search(/\S/));
    return margins.some((margin) => code.every((line) => indents.get(line.trim())?.has(line.search(/\S/) + margin)));
  };
  const scores = { tables: { kept: 0, labelled: 0 }, lists: { kept: 0, labelled: 0 }, code: { kept: 0, labelled: 0 } };
  for (const block of labelled) {
    const score = scores[structureOf(block) as Structure];
    score.labelled++;
    score.kept += Number(keepsShape(block));
  }
  return scores;
}
