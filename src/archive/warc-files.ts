// The WARC files that an archive consists of: itself, or those in a WACZ, which is a ZIP file.
import { type FileHandle, open } from "node:fs/promises";
import { createInflateRaw } from "node:zlib";
import { codeOf, messageOf } from "../core/errors.ts";
import type { InputFile } from "./inputs.ts";
import { ByteSource, openScratchFile, readFailure, type Stretch, scratchFailure } from "./warc/byte-source.ts";
import { GZIP_MAGIC, type Place } from "./warc/pieces.ts";
import { type DamagedStretch, readRecords, START, type WarcRecord } from "./warc/read-records.ts";

export interface WarcFile extends Stretch {
  /** Of the file that holds it. */
  path: string;
  /** Its size once it is unzipped, if a ZIP file has compressed it. WACZ advises against that. */
  unzippedSize?: number;
  /** Why it is read as well as may be, and not as it was meant to be. */
  problem?: string;
}

const ZIP_MAGIC = "PK\x03\x04";
const STORED = 0;
const WARC_NAME = /\.warc(?:\.gz)?$/i;
/** macOS adds a file of this name for each one that it zips. */
const APPLE_DOUBLE = /(?:^|\/)\._[^/]*$/;
/** Pages shrink to a tenth at best, and a bomb to a thousandth. */
const MAX_UNZIP_RATIO = 200;

const openFile = (path: string) => open(path).catch((error) => Promise.reject(readFailure(path, error)));

async function isZip({ path, size }: InputFile): Promise<boolean> {
  const file = await openFile(path);
  const source = new ByteSource(file, { label: path, start: 0, size: Math.min(size, ZIP_MAGIC.length) });
  return String(await source.from(0).finally(() => file.close())) === ZIP_MAGIC;
}

/** The names in a ZIP file are only ever shown. */
async function zippedFiles(path: string): Promise<WarcFile[]> {
  const { default: yauzl } = await import("yauzl");
  const zip = await yauzl.openPromise(path, {
    lazyEntries: true,
    autoClose: false,
    decodeStrings: false,
    validateEntrySizes: false,
  });
  try {
    const files: WarcFile[] = [];
    for await (const entry of zip.eachEntry()) {
      const name = String(entry.fileNameRaw);
      if (!WARC_NAME.test(name) || APPLE_DOUBLE.test(name)) continue;
      const { fileDataStart } = await zip.readLocalFileHeaderPromise(entry, { minimal: true });
      const unzipping = entry.compressionMethod === STORED ? {} : { unzippedSize: entry.uncompressedSize };
      files.push({ path, label: `${path} (${name})`, start: fileDataStart, size: entry.compressedSize, ...unzipping });
    }
    return files;
  } finally {
    zip.close();
  }
}

/** A ZIP file's list of contents is at its end. One that has lost it is searched for records as any damaged file is. */
export async function warcFilesOf(input: InputFile): Promise<WarcFile[]> {
  const { path, size } = input;
  const whole = { path, label: path, start: 0, size };
  if (!(await isZip(input))) return [whole];
  try {
    const files = await zippedFiles(path);
    return files.length > 0 ? files : [{ ...whole, size: 0, problem: "this ZIP file holds no WARC file" }];
  } catch (error) {
    const cause = messageOf(error).split(".")[0];
    return [{ ...whole, problem: `the ZIP file's list of contents cannot be read (${cause})` }];
  }
}

/** Gives the size of what it wrote. Data that is damaged is unzipped as far as it goes. */
async function unzip(zipped: FileHandle, { start, size }: WarcFile, scratch: FileHandle): Promise<number> {
  const inflater = createInflateRaw();
  const compressed = zipped.createReadStream({ start, end: start + size, autoClose: false });
  compressed.on("error", (error) => inflater.destroy(error)).pipe(inflater);
  let written = 0;
  try {
    for await (const bytes of inflater as AsyncIterable<Buffer>) {
      if (written > size * MAX_UNZIP_RATIO) break;
      await scratch.writeFile(bytes).catch((error) => Promise.reject(scratchFailure(error)));
      written += bytes.length;
    }
  } catch (error) {
    if (!codeOf(error)?.startsWith("Z_")) throw error;
  } finally {
    compressed.destroy();
  }
  return written;
}

/** If its very start is damaged, a file goes by its name, or else by which kind of start comes first in it. */
async function isGzipped(source: ByteSource, { label }: WarcFile): Promise<boolean> {
  const start = await source.from(0);
  const memberAt = start.indexOf(GZIP_MAGIC);
  const recordAt = start.indexOf("WARC/1.");
  if (memberAt === 0 || recordAt === 0) return memberAt === 0;
  const named = /\.(warc|gz)\)?$/i.exec(label)?.[1];
  if (named) return named.toLowerCase() === "gz";
  return memberAt >= 0 && (recordAt < 0 || memberAt < recordAt);
}

const damageAt = (place: Place, problem: string): DamagedStretch => ({ place, problem, goesOnAt: undefined });

/** `from` must be a record's place. */
export async function* recordsOf(warc: WarcFile, from = START): AsyncGenerator<WarcRecord | DamagedStretch> {
  const { path, label, problem, unzippedSize } = warc;
  if (problem !== undefined && from.offset === 0) yield damageAt(START, problem);
  const file = await openFile(path);
  let scratch: FileHandle | undefined;
  try {
    let source = new ByteSource(file, warc);
    if (unzippedSize !== undefined) {
      scratch = await openScratchFile();
      source = new ByteSource(scratch, { label, start: 0, size: await unzip(file, warc, scratch) });
    }
    let isEmpty = problem === undefined;
    for await (const record of readRecords(source, await isGzipped(source, warc), from)) {
      isEmpty = false;
      yield record;
    }
    if (source.size < (unzippedSize ?? 0))
      yield damageAt({ offset: source.size, inMember: 0 }, "it cannot be unzipped any further");
    else if (isEmpty) yield damageAt(START, "the file is empty");
  } finally {
    await Promise.all([file.close(), scratch?.close()]);
  }
}
