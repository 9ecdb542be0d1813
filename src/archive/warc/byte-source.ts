// A stretch of a file that is read a block at a time, from any place.
import { randomUUID } from "node:crypto";
import { type FileHandle, open, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { codeOf, messageOf, ScrapaiError } from "../../core/errors.ts";

const BLOCK_BYTES = 256 * 1024;

export function readFailure(path: string, error: unknown): ScrapaiError {
  return new ScrapaiError("read_failed", `${path}: cannot be read (${codeOf(error) ?? messageOf(error)}).`, {
    cause: error,
  });
}

export function scratchFailure(error: unknown): ScrapaiError {
  const problem = `${tmpdir()}: a scratch file cannot be written (${codeOf(error) ?? messageOf(error)}).`;
  return new ScrapaiError("write_failed", `${problem} Free some space, or name another folder in TMPDIR.`);
}

/** A file without a name, which the system removes when it is closed or the process dies. */
export async function openScratchFile(): Promise<FileHandle> {
  const path = join(tmpdir(), `scrapai-${randomUUID()}`);
  const file = await open(path, "wx+", 0o600).catch((error) => Promise.reject(scratchFailure(error)));
  await rm(path);
  return file;
}

export interface Stretch {
  /** For errors. */
  label: string;
  start: number;
  size: number;
}

export class ByteSource {
  readonly size: number;
  readonly #file: FileHandle;
  readonly #stretch: Stretch;
  #block = { at: 0, bytes: Buffer.alloc(0) };

  constructor(file: FileHandle, stretch: Stretch) {
    this.#file = file;
    this.#stretch = stretch;
    this.size = stretch.size;
  }

  /** Some bytes from this place on. They are fewer than `atLeast` only at the end. */
  async from(at: number, atLeast = 1): Promise<Buffer> {
    const cached = this.#block;
    if (at >= cached.at && at + atLeast <= cached.at + cached.bytes.length)
      return cached.bytes.subarray(at - cached.at);
    const { label, start } = this.#stretch;
    const room = Buffer.allocUnsafe(Math.max(0, Math.min(BLOCK_BYTES, this.size - at)));
    const { bytesRead } = await this.#file
      .read(room, 0, room.length, start + at)
      .catch((error) => Promise.reject(readFailure(label, error)));
    const bytes = room.subarray(0, bytesRead);
    this.#block = { at, bytes };
    return bytes;
  }

  /** The next place of these bytes, or else the size. */
  async find(wanted: Buffer, from: number): Promise<number> {
    for (let at = from; ; ) {
      const bytes = await this.from(at, wanted.length);
      if (bytes.length < wanted.length) return this.size;
      const index = bytes.indexOf(wanted);
      if (index >= 0) return at + index;
      at += bytes.length - wanted.length + 1;
    }
  }
}
