// The pieces of a WARC file as one run of bytes, in which a reader can look ahead before it takes any.
import type { ByteSource } from "./byte-source.ts";
import { type Break, gzipPieces, type Piece, type Place, plainPieces } from "./pieces.ts";

const SEARCHED_BYTES = 64 * 1024;

export class PieceBuffer {
  /** The bytes at hand. */
  length = 0;
  /** The break that follows them. Nothing beyond it is read until `skipTo` passes it. */
  break: Break | undefined;
  readonly #coming: AsyncGenerator<Piece | Break>;
  readonly #isGzipped: boolean;
  readonly #pieces: Piece[] = [];
  /** Of the first piece. */
  #taken = 0;

  static async at({ offset, inMember }: Place, source: ByteSource, isGzipped: boolean): Promise<PieceBuffer> {
    const buffer = new PieceBuffer((isGzipped ? gzipPieces : plainPieces)(source, offset), isGzipped);
    await buffer.skip(inMember);
    return buffer;
  }

  private constructor(coming: AsyncGenerator<Piece | Break>, isGzipped: boolean) {
    this.#coming = coming;
    this.#isGzipped = isGzipped;
  }

  /** Of the first byte at hand, or else of the break. Nothing at the end of the file. */
  get place(): Place | undefined {
    const first = this.#pieces[0] ?? this.break;
    if (!first) return undefined;
    const { offset, inMember } = first;
    return this.#isGzipped ? { offset, inMember: inMember + this.#taken } : { offset: offset + this.#taken, inMember };
  }

  /** Whether so many bytes could be brought to hand, before a break or the end. */
  async fill(count: number): Promise<boolean> {
    while (this.length < count && !this.break) {
      const { done, value } = await this.#coming.next();
      if (done) break;
      if ("problem" in value) {
        this.break = value;
      } else {
        this.#pieces.push(value);
        this.length += value.bytes.length;
      }
    }
    return this.length >= count;
  }

  /** Those of the bytes in this range that are at hand. */
  peek(from: number, count: number): Buffer {
    const parts: Buffer[] = [];
    let start = this.#taken + from;
    for (const { bytes } of this.#pieces) {
      if (start + count <= 0) break;
      if (start < bytes.length) parts.push(bytes.subarray(Math.max(0, start), start + count));
      start -= bytes.length;
    }
    return parts.length === 1 ? (parts[0] as Buffer) : Buffer.concat(parts);
  }

  /** What is known of the checksum of the piece in which so many bytes end. */
  checksumAt(count: number): Piece["checksum"] {
    let left = this.#taken + Math.min(count, this.length);
    for (const { bytes, checksum } of this.#pieces) {
      left -= bytes.length;
      if (left <= 0) return checksum;
    }
    return undefined;
  }

  /** Takes so many bytes, or as many as there are before a break or the end. Returns whether it took them all. */
  async skip(count: number): Promise<boolean> {
    let left = count;
    while (left > 0 && (await this.fill(1))) {
      const { bytes } = this.#pieces[0] as Piece;
      const step = Math.min(left, bytes.length - this.#taken);
      left -= step;
      this.length -= step;
      this.#taken += step;
      if (this.#taken < bytes.length) continue;
      this.#pieces.shift();
      this.#taken = 0;
    }
    return left === 0;
  }

  /** Takes everything before the next place of this text, or else the rest of the file. Breaks are passed. */
  async skipTo(text: string): Promise<void> {
    for (;;) {
      if (await this.fill(text.length)) {
        const searched = this.peek(0, SEARCHED_BYTES);
        const index = searched.indexOf(text);
        await this.skip(index >= 0 ? index : searched.length - text.length + 1);
        if (index >= 0) return;
      } else {
        await this.skip(this.length);
        if (!this.break) return;
        this.break = undefined;
      }
    }
  }

  async close(): Promise<void> {
    await this.#coming.return(undefined);
  }
}
