// Cuts an item's Markdown into pieces for a search index or a vector store.
import { createHash } from "node:crypto";
import { hashText, mix } from "../core/random.ts";
import { type Passage, type PassageHeading, passagesOf } from "./markdown/passages.ts";
import { type Piece, piecesOf, textOf } from "./markdown/pieces.ts";
import { unitsOf } from "./markdown/units.ts";

export type Chunk = {
  /** Made from the item's id and the chunk's first paragraph, so that an edit elsewhere leaves it alone. */
  id: string;
  /** A hash of its text and headings, which tells whether it must be indexed again. */
  hash: string;
  headings: string[];
  text: string;
};

interface Section {
  /** The headings above it, outermost first. */
  path: PassageHeading[];
  passages: Passage[];
}

/** How much of the text on either side of a possible cut decides its rank. */
const CUT_CONTEXT_CHARS = 16;
/** Above every 32-bit hash, so that all cuts between paragraphs are taken before any inside one. */
const INSIDE_PARAGRAPH_RANK = 2 ** 32;
const ID_DIGITS = 12;
const HASH_DIGITS = 32;

const digest = (text: string, digits: number) => createHash("sha256").update(text).digest("hex").slice(0, digits);

/** The rank of the cut before each unit. The cut with the lowest rank is taken first. */
function cutRanks(units: Piece[][]): number[] {
  return units.map((unit, index) => {
    const { text, gap } = unit[0] as Piece;
    const before = units[index - 1]?.at(-1)?.text.slice(-CUT_CONTEXT_CHARS);
    const context = hashText(`${before}${text.slice(0, CUT_CONTEXT_CHARS)}`);
    // Short lines often repeat, so their position is mixed in to tell them apart.
    const position = text.length < CUT_CONTEXT_CHARS ? mix(index) : 0;
    const rank = mix(context ^ position) >>> 0;
    const partsParagraphs = /\n.*\n/.test(gap);
    return partsParagraphs ? rank : INSIDE_PARAGRAPH_RANK + rank;
  });
}

/** Lines that repeat have one rank. Preferring the middle among equals halves them, and keeps the recursion shallow. */
function bestCut(ranks: number[], from: number, to: number): number {
  const middle = Math.floor((from + to) / 2);
  let best = middle;
  for (let at = from + 1; at < to; at++) {
    const lead = (ranks[best] as number) - (ranks[at] as number);
    const isNearerMiddle = Math.abs(at - middle) < Math.abs(best - middle);
    if (lead > 0 || (lead === 0 && isNearerMiddle)) best = at;
  }
  return best;
}

/** Cuts where the text's own hash says, not by counting from the start, so that an edit moves only the cuts beside it. */
function packIntoChunks(units: Piece[][], size: number): Piece[][] {
  const charsBefore = [0];
  for (const unit of units)
    charsBefore.push(unit.reduce((chars, { text }) => chars + text.length, charsBefore.at(-1) as number));
  const ranks = cutRanks(units);
  const piecesIn = (from: number, to: number) => units.slice(from, to).flat();
  function fits(from: number, to: number): boolean {
    // The bare texts rule most ranges out, without the cost of writing them with their gaps and frames.
    const bareChars = (charsBefore[to] as number) - (charsBefore[from] as number);
    return bareChars <= size && textOf(piecesIn(from, to)).length <= size;
  }
  function pack(from: number, to: number): Piece[][] {
    if (to - from === 1 || fits(from, to)) return [piecesIn(from, to)];
    const cut = bestCut(ranks, from, to);
    return [...pack(from, cut), ...pack(cut, to)];
  }
  return units.length === 0 ? [] : pack(0, units.length);
}

function sectionsOf(markdown: string): Section[] {
  let section: Section = { path: [], passages: [] };
  const sections = [section];
  for (const passage of passagesOf(markdown)) {
    const { heading } = passage;
    if (heading) {
      section = { path: [...section.path.filter(({ level }) => level < heading.level), heading], passages: [] };
      sections.push(section);
    } else {
      section.passages.push(passage);
    }
  }
  return sections;
}

const headingLine = ({ level, text }: PassageHeading): Passage => ({
  kind: "label",
  lines: [`${"#".repeat(level)} ${text}`],
  gap: "\n\n",
});

/** A section with only a heading or images makes no chunk. What it has opens the next one. */
function joinTextlessSections(sections: Section[]): Section[] {
  const kept: Section[] = [];
  let carried: (PassageHeading | Passage)[] = [];
  for (const section of sections) {
    const { path, passages } = section;
    const heading = path.at(-1);
    const hasText = passages.some(({ kind }) => kind !== "images");
    if (!hasText && section !== sections.at(-1)) {
      for (const part of heading ? [heading, ...passages] : passages) carried.push(part);
      continue;
    }
    const opening = carried.flatMap((part) => {
      if ("kind" in part) return part;
      // A heading above this section is in its chunks' `headings` already.
      return path.includes(part) ? [] : headingLine(part);
    });
    // A heading at the very end heads nothing, and is a line of text like any other.
    if (!hasText && heading) opening.push({ kind: "prose", lines: [heading.text], gap: "\n\n" });
    kept.push({ path, passages: [...opening, ...passages] });
    carried = [];
  }
  return kept;
}

/** `size` is in characters, and no chunk's text is longer. */
export function chunksOf(markdown: string, itemId: number | string, size: number): Chunk[] {
  const timesUsed = new Map<string, number>();
  /** Chunks that open with the same text are numbered from the second on. */
  function idFor(opening: string): string {
    const id = `${itemId}-${digest(opening, ID_DIGITS)}`;
    const number = (timesUsed.get(id) ?? 0) + 1;
    timesUsed.set(id, number);
    return number === 1 ? id : `${id}-${number}`;
  }
  return joinTextlessSections(sectionsOf(markdown)).flatMap(({ path, passages }) => {
    const headings = path.map(({ text }) => text);
    const pieces = passages.flatMap((passage) => piecesOf(passage, size));
    return packIntoChunks(unitsOf(pieces, size), size).map((own) => {
      const text = textOf(own);
      const hash = digest(JSON.stringify([headings, text]), HASH_DIGITS);
      return { id: idFor(own[0]?.text ?? ""), hash, headings, text };
    });
  });
}

/** An item's Markdown, or its plain content if it has none. */
export function textToChunk({ content, markdown }: { content?: unknown; markdown?: unknown }): string {
  return typeof markdown === "string" && markdown !== "" ? markdown : String(content ?? "");
}
