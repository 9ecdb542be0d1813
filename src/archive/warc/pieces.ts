// A WARC file's bytes without their gzip, in pieces that know where they came from.
// Node's gunzip tells neither where a member begins nor how to go on after a bad one, so the members are framed here (RFC 1952).
import { constants, crc32, createInflateRaw, type InflateRaw } from "node:zlib";
import { codeOf } from "../../core/errors.ts";
import type { ByteSource } from "./byte-source.ts";

export interface Place {
  /** In the file. If that is gzipped, it is where a member begins. */
  offset: number;
  /** In that member, once it is decompressed. 0 in a plain file. */
  inMember: number;
}

export interface Piece extends Place {
  bytes: Buffer;
  /** What its member's checksum says. That is known only for a member's last piece. */
  checksum: "right" | "wrong" | undefined;
}

/** Bytes are missing here. */
export interface Break extends Place {
  problem: string;
}

export const NO_RECORD = "no WARC record begins there";
export const BREAKS_OFF = "the record breaks off";

export const GZIP_MAGIC = Buffer.from([0x1f, 0x8b, 0x08]);
const HEADER_BYTES = 10;
const TRAILER_BYTES = 8;
const FLAGS_AT = 3;
const HAS = { headerChecksum: 2, extra: 4, name: 8, comment: 16 };
const END_OF_TEXT = Buffer.from([0]);
const PIECE_BYTES = 64 * 1024;

export async function* plainPieces(source: ByteSource, from: number): AsyncGenerator<Piece> {
  for (let offset = from; ; ) {
    const bytes = await source.from(offset);
    if (bytes.length === 0) return;
    yield { offset, inMember: 0, bytes, checksum: undefined };
    offset += bytes.length;
  }
}

/** Where the member's compressed data begins. Nothing if there is no member at this place. */
async function dataStartOf(source: ByteSource, offset: number): Promise<number | undefined> {
  const header = await source.from(offset, HEADER_BYTES + 2);
  if (!header.subarray(0, GZIP_MAGIC.length).equals(GZIP_MAGIC)) return undefined;
  if (header.length < HEADER_BYTES + 2) return source.size;
  const flags = header.readUint8(FLAGS_AT);
  let at = offset + HEADER_BYTES;
  if (flags & HAS.extra) at += 2 + header.readUint16LE(HEADER_BYTES);
  for (const text of [HAS.name, HAS.comment]) if (flags & text) at = (await source.find(END_OF_TEXT, at)) + 1;
  return flags & HAS.headerChecksum ? at + 2 : at;
}

/** Writes until the inflater leaves some bytes untaken, which it does at the end of its data. */
async function feed(inflater: InflateRaw, source: ByteSource, start: number): Promise<void> {
  for (let fed = 0; inflater.bytesWritten === fed && !inflater.destroyed; ) {
    const bytes = await source.from(start + fed);
    if (bytes.length === 0) return void inflater.end();
    await new Promise((resolve) => inflater.write(bytes, resolve));
    fed += bytes.length;
  }
}

interface Ending {
  verdict: Piece["checksum"];
  problem?: string;
}

function endingOf(trailer: Buffer, checksum: number, size: number): Ending {
  if (trailer.length < TRAILER_BYTES) return { verdict: undefined, problem: BREAKS_OFF };
  const isRight = trailer.readUint32LE(0) === checksum && trailer.readUint32LE(4) === size % 2 ** 32;
  return isRight ? { verdict: "right" } : { verdict: "wrong", problem: "the gzip checksum is wrong" };
}

/** Returns where the member ends, or what is wrong with it. */
async function* memberPieces(source: ByteSource, offset: number): AsyncGenerator<Piece, number | Break> {
  const start = await dataStartOf(source, offset);
  if (start === undefined) return { offset, inMember: 0, problem: NO_RECORD };
  // With this flush, data that breaks off is given as far as it goes.
  const inflater = createInflateRaw({ chunkSize: PIECE_BYTES, finishFlush: constants.Z_SYNC_FLUSH });
  feed(inflater, source, start).catch((error) => inflater.destroy(error));
  // The last piece waits for the checksum, so that a record is not complete before its member is known to be good.
  let held: Piece | undefined;
  let size = 0;
  let checksum = 0;
  let ending: Ending | undefined;
  try {
    for await (const bytes of inflater as AsyncIterable<Buffer>) {
      if (held) yield held;
      held = { offset, inMember: size, bytes, checksum: undefined };
      size += bytes.length;
      checksum = crc32(bytes, checksum);
    }
  } catch (error) {
    if (!codeOf(error)?.startsWith("Z_")) throw error;
    ending = { verdict: "wrong", problem: "the gzip data is damaged" };
  }
  const trailerAt = start + inflater.bytesWritten;
  ending ??= endingOf(await source.from(trailerAt, TRAILER_BYTES), checksum, size);
  const { verdict, problem } = ending;
  if (held) yield { ...held, checksum: verdict };
  return problem === undefined ? trailerAt + TRAILER_BYTES : { offset, inMember: size, problem };
}

/** After a bad member it goes on at whatever looks like the next one. */
export async function* gzipPieces(source: ByteSource, from: number): AsyncGenerator<Piece | Break> {
  for (let offset = from; offset < source.size; ) {
    const end = yield* memberPieces(source, offset);
    if (typeof end !== "number") yield end;
    offset = typeof end === "number" ? end : await source.find(GZIP_MAGIC, offset + 1);
  }
}
