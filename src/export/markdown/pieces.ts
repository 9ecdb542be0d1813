// Cuts passages into pieces that each fit a chunk.
import { describeImages, linksIn } from "./links.ts";
import { closesFence, isBlank, isOnlyImages, type Passage } from "./passages.ts";

/** What every chunk with a part of a code block or of a table repeats around it: the fences, or the header. */
interface Frame {
  open: string;
  close: string;
}

export interface Piece {
  text: string;
  /** What stood before it. */
  gap: string;
  /** A term or a heading, which belongs with what follows. */
  isLabel?: boolean;
  frame?: Frame;
}

const AFTER_LINE = /(?<=\n)/;
const AFTER_SENTENCE = /(?<=[.!?]\s)|(?<=[。！？])/u;
const AFTER_WORD = /(?<=\s)/;
const AROUND_LINK = /(?<=\))|(?<!!)(?=!?\[)/;
/** An accent stays with its letter. */
const BEFORE_LETTER = /(?=\P{M})/u;
const ANYWHERE = /(?:)/u;

/** Where text that is too long may be cut, best first. */
const CUTS = [
  { at: AFTER_LINE, sparesLinks: false },
  { at: AFTER_SENTENCE, sparesLinks: true },
  { at: AFTER_WORD, sparesLinks: true },
  { at: AROUND_LINK, sparesLinks: true },
  { at: AFTER_WORD, sparesLinks: false },
  { at: BEFORE_LETTER, sparesLinks: false },
  { at: ANYWHERE, sparesLinks: false },
];

/** Padding that is longer than any list's indentation. It is squeezed, since each space would become a piece. */
const LONG_SPACE = /[^\S\n]{80,}/g;

/** The most that one character counts for in a string's length. */
export const LONGEST_CHARACTER = 2;

/** Joins again the parts of `text` that a cut inside a link or an image made. */
function withWholeLinks(text: string, parts: string[]): string[] {
  const links = linksIn(text).reverse();
  const joined: string[] = [];
  let start = 0;
  for (const part of parts) {
    while ((links.at(-1)?.end ?? Infinity) <= start) links.pop();
    const startsInLink = (links.at(-1)?.start ?? Infinity) < start;
    joined.push(startsInLink ? joined.pop() + part : part);
    start += part.length;
  }
  return joined;
}

function cutText(text: string, size: number, level = 0): string[] {
  const cut = CUTS[level];
  if (text.length <= size || !cut) return [text];
  const mayCutLinks = !cut.sparesLinks && cut.at !== AFTER_LINE;
  // Half of an image's address is of no use to anyone, so its description takes its place.
  if (mayCutLinks && isOnlyImages(text)) return cutText(describeImages(text), size, level + 1);
  const parts = text.split(cut.at);
  return (cut.sparesLinks ? withWholeLinks(text, parts) : parts).flatMap((part) => cutText(part, size, level + 1));
}

/** The piece in parts whose text is at most `size` long. */
export function cutPiece(piece: Piece, size: number): Piece[] {
  return cutText(piece.text, size).map((text, index, { length }) => ({
    ...piece,
    text,
    gap: index === 0 ? piece.gap : "",
    isLabel: piece.isLabel === true && index === length - 1,
  }));
}

function prosePieces({ lines, gap, kind }: Passage, size: number): Piece[] {
  return cutPiece({ text: lines.join("\n").replace(LONG_SPACE, " "), gap, isLabel: kind === "label" }, size);
}

function codePieces(passage: Passage, size: number): Piece[] {
  const [opening = "", ...lines] = passage.lines;
  const isClosed = closesFence(lines.at(-1) ?? "", opening);
  const frame = { open: `${opening}\n`, close: isClosed ? `\n${lines.pop()}` : "" };
  const room = size - frame.open.length - frame.close.length;
  if (room < LONGEST_CHARACTER || lines.every(isBlank)) return prosePieces(passage, size);
  const code = lines.join("\n");
  if (code.length <= room) return [{ text: code, gap: passage.gap, frame }];
  const pieces: Piece[] = [];
  let blankLines = "\n";
  for (const text of lines) {
    if (text.trim() === "") {
      blankLines += `${text}\n`;
      continue;
    }
    const gap = pieces.length === 0 ? passage.gap : blankLines;
    for (const part of cutPiece({ text, gap, frame }, room)) pieces.push(part);
    blankLines = "\n";
  }
  return pieces;
}

/** A row that has no room for the header goes without it. */
function tablePieces(passage: Passage, size: number): Piece[] {
  const [names, rule, ...rows] = passage.lines;
  const frame = { open: `${names}\n${rule}\n`, close: "" };
  const hasRoom = (row: string | undefined) => row !== undefined && frame.open.length + row.length <= size;
  const body = rows.join("\n");
  if (body !== "" && hasRoom(body)) return [{ text: body, gap: passage.gap, frame }];
  const header = hasRoom(rows[0]) ? [] : prosePieces({ ...passage, lines: passage.lines.slice(0, 2) }, size);
  const pieces = rows.flatMap((text, index) => {
    const gap = index === 0 && header.length === 0 ? passage.gap : "\n";
    return hasRoom(text) ? { text, gap, frame } : cutPiece({ text, gap }, size);
  });
  return [...header.map((piece) => ({ ...piece, isLabel: true })), ...pieces];
}

export function piecesOf(passage: Passage, size: number): Piece[] {
  if (passage.kind === "code") return codePieces(passage, size);
  return passage.kind === "table" ? tablePieces(passage, size) : prosePieces(passage, size);
}

/** The Markdown of consecutive pieces, each run of them in its frame. */
export function textOf(pieces: readonly Piece[]): string {
  const written = pieces.map(({ text, gap, frame }, index) => {
    const open = frame === pieces[index - 1]?.frame ? "" : (frame?.open ?? "");
    const close = frame === pieces[index + 1]?.frame ? "" : (frame?.close ?? "");
    return (index === 0 ? "" : gap) + open + text + close;
  });
  return written.join("").trimEnd();
}
