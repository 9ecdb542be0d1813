// Binds terms, headings and images to the text beside them. A unit is a run of pieces that no chunk's end parts.
import { describeImages } from "./links.ts";
import { isOnlyImages } from "./passages.ts";
import { cutPiece, LONGEST_CHARACTER, type Piece, textOf } from "./pieces.ts";

/** Text is not cut inside its first word to make room, unless that word is longer than this share of a chunk. */
const LONG_WORD_SHARE = 0.25;

const hasNoText = ({ text, frame }: Piece) => !frame && (text.trim() === "" || isOnlyImages(text));

class Binder {
  readonly #units: Piece[][] = [];
  /** The labels and images that wait for some text. Together they always fit a chunk. */
  #waiting: Piece[] = [];
  /** The pieces still to bind, the next one last. */
  readonly #unread: Piece[];
  readonly #size: number;

  constructor(pieces: readonly Piece[], size: number) {
    this.#unread = pieces.toReversed();
    this.#size = size;
  }

  bind(): Piece[][] {
    while (this.#unread.length > 0 || this.#waiting.length > 0) {
      const next = this.#unread.at(-1);
      if (next && this.#fits([...this.#waiting, next])) this.#take();
      else this.#makeRoomFor(next);
    }
    return this.#units;
  }

  /** Tries the remedies in turn, the gentlest first. There is no next piece at the end of the text. */
  #makeRoomFor(next: Piece | undefined): void {
    if (this.#giveImageBack()) return;
    if (next && this.#cutToFit(next)) return;
    this.#release();
  }

  #fits(pieces: Piece[]): boolean {
    return pieces.length === 1 || textOf(pieces).length <= this.#size;
  }

  #take(): void {
    const piece = this.#unread.pop() as Piece;
    this.#waiting.push(piece);
    if (!piece.isLabel && !hasNoText(piece)) this.#units.push(this.#waiting.splice(0));
  }

  /** An image goes with the text after it, which may be its caption, and else with the text before it. */
  #giveImageBack(): boolean {
    const [first] = this.#waiting;
    const previous = this.#units.at(-1);
    if (!first || !previous || !hasNoText(first) || !this.#fits([...previous, first])) return false;
    previous.push(first);
    this.#waiting.shift();
    return true;
  }

  /** Cuts the next piece so that its start fits beside those that wait. */
  #cutToFit(next: Piece): boolean {
    if (next.isLabel || hasNoText(next)) return false;
    // A line of code or a row is worth more whole than an image is.
    if (next.frame && this.#waiting.some(hasNoText)) return false;
    // A stand-in for the text keeps the gap before it from being trimmed.
    const standIn = "x";
    const room = this.#size - textOf([...this.#waiting, { ...next, text: standIn }]).length + standIn.length;
    const firstWord = /^\s*\S+\s?/.exec(next.text)?.[0] ?? "";
    const needed = Math.max(LONGEST_CHARACTER, Math.min(firstWord.length, this.#size * LONG_WORD_SHARE));
    if (room < needed) return false;
    const [start] = cutPiece(next, room) as [Piece];
    // `cutPiece` turns an image that has no room into its description, which may be empty. That is no start of the text.
    if (start.text === "" || !next.text.startsWith(start.text)) return false;
    const isLineEnd = start.text.endsWith("\n");
    const text = isLineEnd ? start.text.slice(0, -1) : start.text;
    const rest = { ...next, text: next.text.slice(start.text.length), gap: isLineEnd ? "\n" : "" };
    this.#unread.splice(-1, 1, rest, { ...start, text });
    return true;
  }

  /** Lets go of the first pieces that wait, because no text can join them all. */
  #release(): void {
    const firstImage = this.#waiting.findIndex(hasNoText);
    if (firstImage === 0) this.#describeImage();
    else if (firstImage > 0) this.#units.push(this.#waiting.splice(0, firstImage + 1));
    else this.#releaseLabels();
  }

  #releaseLabels(): void {
    const next = this.#unread.at(-1);
    if (next && hasNoText(next)) this.#describe(this.#unread.pop() as Piece);
    else this.#units.push(this.#waiting.splice(0, next ? 1 : Infinity));
  }

  #describeImage(): void {
    const [image, ...others] = this.#waiting.splice(0);
    for (const piece of others.reverse()) this.#unread.push(piece);
    this.#describe(image as Piece);
  }

  /** An image that no text has room for is read again as its alternative text, or left out if it has none. */
  #describe(image: Piece): void {
    const text = describeImages(image.text);
    if (/\p{L}/u.test(text)) {
      this.#unread.push({ ...image, text });
      return;
    }
    const next = this.#unread.pop();
    if (next) this.#unread.push({ ...next, gap: next.gap || image.gap || " " });
  }
}

export function unitsOf(pieces: readonly Piece[], size: number): Piece[][] {
  return new Binder(pieces, size).bind();
}
