// Cuts an item's Markdown into pieces for a search index or a vector store.
import { createHash } from "node:crypto";
import { hashText, mix } from "../core/random.ts";
import { type Heading, type Passage, passagesOf } from "./markdown/passages.ts";
import { type Piece, piecesOf, textOf } from "./markdown/pieces.ts";
import { unitsOf } from "./markdown/units.ts";

export type Chunk = {
  /** From the item's id and the chunk's first paragraph, so that an edit elsewhere leaves it alone. */
  id: string;
  /** Of its text and headings. */
  hash: string;
  headings: string[];
  text: string;
};

interface Section {
  /** The headings above it, outermost first. */
  path: Heading[];
  passages: Passage[];
}

/** The text on either side of a possible cut that decides its rank. */
const CUT_CONTEXT_CHARS = 16;

const digest = (text: string) => createHash("sha256").update(text).digest("hex");

/** Of the cut before each unit. The lowest is taken first, and paragraphs part before the sentences within one do. */
function cutRanks(units: Piece[][]): number[] {
  return units.map((unit, index) => {
    const { text, gap } = unit[0] as Piece;
    const before = units[index - 1]?.at(-1)?.text.slice(-CUT_CONTEXT_CHARS);
    const context = hashText(`${before}${text.slice(0, CUT_CONTEXT_CHARS)}`);
    const rank = mix(context ^ (text.length < CUT_CONTEXT_CHARS ? mix(index) : 0)) >>> 0;
    const partsParagraphs = /\n.*\n/.test(gap);
    return partsParagraphs ? rank : 2 ** 32 + rank;
  });
}

/** Cuts where the text's own hash says, not by counting from the start, so that an edit moves only the cuts beside it. */
function packed(units: Piece[][], size: number): Piece[][] {
  const ends = [0];
  for (const unit of units) ends.push(unit.reduce((end, { text }) => end + text.length, ends.at(-1) as number));
  const ranks = cutRanks(units);
  const cut = (from: number, to: number): Piece[][] => {
    const mayFit = (ends[to] as number) - (ends[from] as number) <= size;
    if (to - from === 1 || mayFit) {
      const pieces = units.slice(from, to).flat();
      if (to - from === 1 || textOf(pieces).length <= size) return [pieces];
    }
    // Lines that repeat have one rank. Starting from the middle halves them, and keeps the recursion shallow.
    const middle = Math.floor((from + to) / 2);
    let best = middle;
    for (let at = from + 1; at < to; at++) {
      const lead = (ranks[best] as number) - (ranks[at] as number);
      if (lead > 0 || (lead === 0 && Math.abs(at - middle) < Math.abs(best - middle))) best = at;
    }
    return [...cut(from, best), ...cut(best, to)];
  };
  return units.length === 0 ? [] : cut(0, units.length);
}

function sectionsOf(markdown: string): Section[] {
  let section: Section = { path: [], passages: [] };
  const sections = [section];
  for (const passage of passagesOf(markdown)) {
    const { heading } = passage;
    if (heading) {
      section = { path: [...section.path.filter(({ level }) => level < heading.level), heading], passages: [] };
      sections.push(section);
    } else section.passages.push(passage);
  }
  return sections;
}

const headingLine = ({ level, text }: Heading): Passage => ({
  kind: "label",
  lines: [`${"#".repeat(level)} ${text}`],
  gap: "\n\n",
});

/** A section with only a heading or images makes no chunk. What it has opens the next one. */
function withText(sections: Section[]): Section[] {
  const kept: Section[] = [];
  let carried: (Heading | Passage)[] = [];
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
  const uses = new Map<string, number>();
  return withText(sectionsOf(markdown)).flatMap(({ path, passages }) => {
    const headings = path.map(({ text }) => text);
    const pieces = passages.flatMap((passage) => piecesOf(passage, size));
    return packed(unitsOf(pieces, size), size).map((own) => {
      const text = textOf(own);
      const opening = digest(own[0]?.text ?? "").slice(0, 12);
      const repeat = uses.get(opening) ?? 0;
      uses.set(opening, repeat + 1);
      return {
        id: `${itemId}-${opening}${repeat > 0 ? `-${repeat + 1}` : ""}`,
        hash: digest(JSON.stringify([headings, text])).slice(0, 32),
        headings,
        text,
      };
    });
  });
}

/** An item's Markdown, or its plain content if it has none. */
export function textToChunk({ content, markdown }: { content?: unknown; markdown?: unknown }): string {
  return typeof markdown === "string" && markdown !== "" ? markdown : String(content ?? "");
}
