// Remembers where records lie, so that they can be read again. One that cannot be reached quickly is copied to a scratch file.
import type { FileHandle } from "node:fs/promises";
import { ScrapaiError } from "../core/errors.ts";
import { ByteSource, openScratchFile, scratchFailure } from "./warc/byte-source.ts";
import type { Place } from "./warc/pieces.ts";
import { readRecords, type WarcRecord } from "./warc/read-records.ts";
import { asGzipMember, recordBytes } from "./warc/write-record.ts";
import { recordsOf, type WarcFile } from "./warc-files.ts";

/** Reaching a record deeper in its gzip member means decompressing too much else. */
const MAX_IN_MEMBER_BYTES = 256 * 1024;

/** Without a file, it is in the scratch file. */
export interface Shelved extends Place {
  warc: WarcFile | undefined;
}

export class Shelf {
  #scratch: FileHandle | undefined;
  #scratchSize = 0;

  /** One call at a time. */
  async put(record: WarcRecord, warc: WarcFile): Promise<Shelved> {
    const { place, fields, block, isOversized } = record;
    if (warc.unzippedSize === undefined && place.inMember <= MAX_IN_MEMBER_BYTES) return { ...place, warc };
    const copied = { ...Object.fromEntries(fields), ...(isOversized && { "warc-truncated": "length" }) };
    const member = await asGzipMember(recordBytes(copied, block));
    const offset = this.#scratchSize;
    this.#scratch ??= await openScratchFile();
    await this.#scratch.writeFile(member).catch((error) => Promise.reject(scratchFailure(error)));
    this.#scratchSize += member.length;
    return { offset, inMember: 0, warc: undefined };
  }

  /** @throws ScrapaiError if the file has changed */
  async get({ warc, ...place }: Shelved): Promise<WarcRecord> {
    const label = warc?.label ?? "a scratch file";
    const scratch = () => new ByteSource(this.#scratch as FileHandle, { label, start: 0, size: this.#scratchSize });
    for await (const record of warc ? recordsOf(warc, place) : readRecords(scratch(), true, place)) {
      if ("problem" in record) break;
      return record;
    }
    throw new ScrapaiError("read_failed", `${label}: it has changed while it was being read.`);
  }

  async close(): Promise<void> {
    await this.#scratch?.close();
  }
}
