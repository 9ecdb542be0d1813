// Reads the records of one WARC file (ISO 28500). Where it is damaged, reading goes on at the next good record.
import type { ByteSource } from "./byte-source.ts";
import { matchesDigest } from "./digests.ts";
import { fieldsIn, headerSizeIn, MAX_HEADER_BYTES } from "./header-lines.ts";
import { PieceBuffer } from "./piece-buffer.ts";
import { BREAKS_OFF, NO_RECORD, type Place } from "./pieces.ts";

/** A larger block is not held in memory. A sitemap may have 50 MB. */
export const MAX_BLOCK_BYTES = 64 * 1024 * 1024;

export interface WarcRecord {
  place: Place;
  type: string;
  /** Names are in lower case. */
  fields: ReadonlyMap<string, string>;
  block: Buffer;
  /** The block is over the limit, and this is only its start. */
  isOversized: boolean;
}

/** A stretch of the file in which there is no good record. */
export interface DamagedStretch {
  place: Place;
  problem: string;
  /** The next good record's place. */
  goesOnAt: Place | undefined;
}

type Header = { size: number; fields: WarcRecord["fields"]; blockSize: number };
type Content = Pick<WarcRecord, "block" | "isOversized">;
/** What is wrong with a record, in words. */
type Problem = string;

export const START: Place = { offset: 0, inMember: 0 };

const MARK = "WARC/";
const VERSION_LINE = /^WARC\/\d\.\d+\r?\n/;
const SECOND_VERSION_LINE = /.WARC\/1\.[01]\r\n/s;
const ANY_VERSION_LINE = /WARC\/\d\.\d+\r?\n/;
const VERSION_LINE_BYTES = 12;
const ENDING = "\r\n\r\n";
/** Enough to see past a few empty lines to the next record's mark. */
const LOOKED_AHEAD_BYTES = 32;
/** What a bad record claims as its block is read again. Past so much of that, a file's lengths are no longer trusted. */
const MAX_REREAD_BYTES = 2 * MAX_BLOCK_BYTES;
const WRONG_LENGTH = "the record does not end where its Content-Length says";

const textAt = (input: PieceBuffer, from: number, count: number) => input.peek(from, count).toString("latin1");
const whyShort = (input: PieceBuffer): Problem => input.break?.problem ?? BREAKS_OFF;

async function readHeader(input: PieceBuffer): Promise<Header | Problem> {
  const hasLine = await input.fill(VERSION_LINE_BYTES);
  const start = textAt(input, 0, VERSION_LINE_BYTES);
  if (!hasLine && (start.startsWith(MARK) || MARK.startsWith(start))) return whyShort(input);
  if (!VERSION_LINE.test(start)) return NO_RECORD;
  for (let searched = 1024; ; searched *= 2) {
    let size = headerSizeIn(input.peek(0, searched));
    // More is read only if it is needed, since that may mean decompressing the next record.
    const isFilled = size !== undefined || (await input.fill(searched));
    size ??= headerSizeIn(input.peek(0, searched));
    if (size !== undefined) return parseHeader(input.peek(0, size));
    if (!isFilled) return whyShort(input);
    if (searched >= MAX_HEADER_BYTES) return "the record's header has no end";
  }
}

function parseHeader(bytes: Buffer): Header | Problem {
  const text = bytes.toString();
  // A file that was cut off within a header, and then added to.
  if (SECOND_VERSION_LINE.test(text)) return BREAKS_OFF;
  const fields = new Map(fieldsIn(text));
  const length = fields.get("content-length") ?? "";
  if (!/^\d{1,15}$/.test(length)) return "the record has no valid Content-Length";
  if (!fields.has("warc-type")) return "the record has no WARC-Type";
  return { size: bytes.length, fields, blockSize: Number(length) };
}

/** Whether only empty lines lie between this place and the next record, or the end. */
async function isBoundary(input: PieceBuffer, at: number): Promise<boolean> {
  await input.fill(at + LOOKED_AHEAD_BYTES);
  const next = textAt(input, at, LOOKED_AHEAD_BYTES).replace(/^[\r\n]+/, "");
  return next.startsWith(MARK) || MARK.startsWith(next);
}

/** For a block that no checksum vouches for. One that broke off would have taken in the start of what was written next. */
async function seemsWhole(input: PieceBuffer, block: Buffer, end: number): Promise<boolean> {
  if (await isBoundary(input, end)) return true;
  return textAt(input, end, ENDING.length) === ENDING && !block.includes(`${MARK}1.`);
}

/** Whether another record seems to begin within the block. It reads little beyond the first that does. */
async function runsIntoNext(input: PieceBuffer, { size, blockSize }: Header): Promise<boolean> {
  const limit = Math.min(blockSize, MAX_BLOCK_BYTES);
  for (let searched = 1024; ; searched *= 2) {
    const count = Math.min(searched, limit);
    const isFilled = await input.fill(size + count);
    if (ANY_VERSION_LINE.test(textAt(input, size, count))) return true;
    if (!isFilled || count === limit) return false;
  }
}

/** It takes the record only if that is good. */
async function readBlock(input: PieceBuffer, { size, fields, blockSize }: Header): Promise<Content | Problem> {
  const end = size + blockSize;
  await input.fill(end + ENDING.length);
  if (input.length < end) return whyShort(input);
  const block = input.peek(size, blockSize);
  const checksum = input.checksumAt(end + ENDING.length);
  const isVouchedFor = checksum === "right" && textAt(input, end, ENDING.length) === ENDING;
  // wget gives a revisit the digest of an empty block.
  const digest = fields.get("warc-type") === "revisit" ? undefined : fields.get("warc-block-digest");
  const matches = isVouchedFor || matchesDigest(block, digest);
  if (!matches) {
    if (checksum === "wrong") {
      await input.fill(input.length + 1);
      return whyShort(input);
    }
    if (!(await seemsWhole(input, block, end))) return WRONG_LENGTH;
    if (matches === false) return "the record does not match its WARC-Block-Digest";
  }
  await input.skip(end);
  return { block, isOversized: false };
}

/** Keeps only as much as may be HTTP's header. It takes the record even if that is bad. */
async function passOverBlock(input: PieceBuffer, { size, blockSize }: Header): Promise<Content | Problem> {
  await input.fill(size + MAX_HEADER_BYTES);
  const block = input.peek(size, MAX_HEADER_BYTES);
  if (!(await input.skip(size + blockSize))) return whyShort(input);
  return (await seemsWhole(input, Buffer.alloc(0), 0)) ? { block, isOversized: true } : WRONG_LENGTH;
}

async function skipEmptyLines(input: PieceBuffer): Promise<void> {
  while (await input.fill(1)) {
    const count = /^[\r\n]*/.exec(textAt(input, 0, LOOKED_AHEAD_BYTES))?.[0].length;
    if (!count) return;
    await input.skip(count);
  }
}

/** `from` must be a record's place. */
export async function* readRecords(
  source: ByteSource,
  isGzipped: boolean,
  from = START,
): AsyncGenerator<WarcRecord | DamagedStretch> {
  let input = await PieceBuffer.at(from, source, isGzipped);
  let damage: Omit<DamagedStretch, "goesOnAt"> | undefined;
  let rereadBytes = 0;

  async function readRecord(place: Place): Promise<WarcRecord | Problem> {
    const header = await readHeader(input);
    if (typeof header === "string") return header;
    if (rereadBytes > MAX_REREAD_BYTES && (await runsIntoNext(input, header))) return WRONG_LENGTH;
    const isOversized = header.blockSize > MAX_BLOCK_BYTES;
    const content = await (isOversized ? passOverBlock : readBlock)(input, header);
    const { fields } = header;
    if (typeof content !== "string")
      return { place, type: fields.get("warc-type")?.toLowerCase() ?? "", fields, ...content };
    rereadBytes += Math.min(header.blockSize, MAX_BLOCK_BYTES);
    // Its length may be what is wrong, and then good records were passed over with it.
    if (isOversized) {
      await input.close();
      input = await PieceBuffer.at(place, source, isGzipped);
    }
    return content;
  }

  try {
    for (;;) {
      await skipEmptyLines(input);
      const { place } = input;
      if (!place) break;
      const record = await readRecord(place);
      if (typeof record === "string") {
        damage ??= { place, problem: record };
        await input.skip(1);
        await input.skipTo(MARK);
      } else {
        if (damage) yield { ...damage, goesOnAt: place };
        damage = undefined;
        yield record;
      }
    }
    if (damage) yield { ...damage, goesOnAt: undefined };
  } finally {
    await input.close();
  }
}
