// Cuts an item's Markdown into pieces for a search index or a vector store.
import { createHash } from "node:crypto";
import type { JsonObject } from "../core/article.ts";
import { hashText, mix } from "../core/random.ts";

export type Chunk = {
  /** From the item's id and the chunk's first paragraph, so that an edit elsewhere leaves it alone. */
  id: string;
  /** Of its text and headings. */
  hash: string;
  headings: string[];
  text: string;
};

/** What is never cut. `gap` stood before it; a table's row has the `header` that a chunk starting with it needs. */
interface Piece {
  text: string;
  gap: string;
  header?: string;
}

const FENCE = /^[\s>]*(?:(?:[-*+]|\d+[.)])\s+)*(`{3,}|~{3,}|\$\$\s*$)(?!.*`)/;
const HEADING = /^(#{1,6})\s+(.*)/;
const TABLE_RULE = /^[\s>]*\|?(?:\s*:?-+:?\s*\|)+/;
/** Where a paragraph that is too long may be cut, best first: lines, sentences, words, characters. */
const FINER_CUTS = [/(?<=\n)/, /(?<=[.!?]\s)|(?<=[。！？])/u, /(?<=\s)/, /(?=\P{M})/u];

/** The text on either side of a possible cut that decides its rank. */
const CUT_CONTEXT_CHARS = 16;

const digest = (text: string) => createHash("sha256").update(text).digest("hex");

/** Paragraphs, with each code block whole in one, whatever blank lines it holds. */
function paragraphsOf(markdown: string): { text: string; hasCode: boolean }[] {
  const paragraphs = [{ lines: [] as string[], hasCode: false }];
  let fence: string | undefined;
  for (const line of markdown.split("\n")) {
    const current = paragraphs.at(-1) as (typeof paragraphs)[number];
    if (fence === undefined && line.trim() === "") paragraphs.push({ lines: [], hasCode: false });
    else current.lines.push(line);
    const bare = line.replace(/^[\s>]*/, "").trim();
    if (fence === undefined) fence = FENCE.exec(line)?.[1]?.trim();
    else if (bare.startsWith(fence) && bare.replaceAll(fence[0] as string, "") === "") fence = undefined;
    current.hasCode ||= fence !== undefined;
  }
  return paragraphs
    .filter(({ lines }) => lines.length > 0)
    .map(({ lines, hasCode }) => ({ text: lines.join("\n"), hasCode }));
}

function cutFiner(text: string, size: number, level = 0): string[] {
  const cut = FINER_CUTS[level];
  return text.length <= size || !cut ? [text] : text.split(cut).flatMap((part) => cutFiner(part, size, level + 1));
}

function piecesOf({ text, hasCode }: { text: string; hasCode: boolean }, size: number): Piece[] {
  if (text.length <= size || hasCode) return [{ text, gap: "\n\n" }];
  const [names = "", rule = "", first = "", ...rows] = text.split("\n");
  const header = `${names}\n${rule}\n`;
  if (TABLE_RULE.test(rule))
    return [
      { text: (header + first).trimEnd(), gap: "\n\n" },
      ...rows.map((row) => ({ text: row, gap: "\n", header })),
    ];
  return cutFiner(text, size).map((part, index) => ({ text: part, gap: index === 0 ? "\n\n" : "" }));
}

const textOf = (pieces: Piece[]) =>
  (pieces[0]?.header ?? "") +
  pieces
    .map(({ text, gap }, index) => (index > 0 ? gap : "") + text)
    .join("")
    .trimEnd();

/** Cuts where the text's own hash says, not by counting from the start, so that an edit moves only the cuts beside it. */
function packed(pieces: Piece[], size: number): Piece[][] {
  const ends = [0];
  for (const { text, gap } of pieces) ends.push((ends.at(-1) as number) + text.length + gap.length);
  // Paragraphs part before the sentences within one do.
  const ranks = pieces.map(
    ({ text, gap }, index) =>
      (gap === "\n\n" ? 0 : 2 ** 32) +
      (mix(
        hashText(`${pieces[index - 1]?.text.slice(-CUT_CONTEXT_CHARS)}${text.slice(0, CUT_CONTEXT_CHARS)}`) ^
          (text.length < CUT_CONTEXT_CHARS ? mix(index) : 0),
      ) >>>
        0),
  );
  const cut = (from: number, to: number): Piece[][] => {
    const first = pieces[from] as Piece;
    if (
      to - from === 1 ||
      (ends[to] as number) - (ends[from] as number) - first.gap.length + (first.header?.length ?? 0) <= size
    )
      return [pieces.slice(from, to)];
    let best = from + 1;
    for (let at = best; at < to; at++) if ((ranks[at] as number) < (ranks[best] as number)) best = at;
    return [...cut(from, best), ...cut(best, to)];
  };
  return pieces.length === 0 ? [] : cut(0, pieces.length).filter((own) => textOf(own) !== "");
}

/** `size` is in characters. Only a code block or a table's row can make a chunk longer. */
export function chunksOf(markdown: string, itemId: number, size: number): Chunk[] {
  const sections = [{ headings: [] as { level: number; text: string }[], pieces: [] as Piece[] }];
  for (const paragraph of paragraphsOf(markdown)) {
    const { headings, pieces } = sections.at(-1) as (typeof sections)[number];
    const [, marks, text = ""] = (!paragraph.text.includes("\n") && HEADING.exec(paragraph.text)) || [];
    if (marks)
      sections.push({
        headings: [...headings.filter(({ level }) => level < marks.length), { level: marks.length, text }],
        pieces: [],
      });
    else for (const piece of piecesOf(paragraph, size)) pieces.push(piece);
  }
  const uses = new Map<string, number>();
  return sections.flatMap(({ headings: path, pieces }, index) => {
    const headings = path.map(({ text }) => text);
    // A heading with nothing under it, not even another heading, would otherwise be lost.
    const isBare = pieces.length === 0 && path.length > 0 && (sections[index + 1]?.headings.length ?? 0) <= path.length;
    return (isBare ? [[{ text: headings.at(-1) as string, gap: "" }]] : packed(pieces, size)).map((own) => {
      const [text, opening] = [textOf(own), digest(own[0]?.text ?? "").slice(0, 12)];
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

/** An export row without its text, and that text's chunks. */
export function withoutText(
  { content, markdown, ...rest }: JsonObject,
  size: number,
): { row: JsonObject; chunks: Chunk[] } {
  return {
    row: rest,
    chunks: chunksOf(
      typeof markdown === "string" && markdown !== "" ? markdown : String(content ?? ""),
      Number(rest.id),
      size,
    ),
  };
}
