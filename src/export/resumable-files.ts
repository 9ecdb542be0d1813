// Files of lines that grow together, with a checkpoint that says how much of each counts. After a crash they are cut back to it.
import { createHash } from "node:crypto";
import { type FileHandle, open, readFile, rename, writeFile } from "node:fs/promises";
import { writeFailure } from "./write-file.ts";

const TAIL_BYTES = 1024;

/** A file's size at a checkpoint, and a hash of its last bytes then, by which it is known again. */
export interface FileMark {
  size: number;
  tail: string;
}

async function tailOf(file: FileHandle, size: number): Promise<string> {
  const tail = Buffer.alloc(Math.min(size, TAIL_BYTES));
  const { bytesRead } = await file.read(tail, 0, tail.length, size - tail.length);
  return createHash("sha256").update(tail.subarray(0, bytesRead)).digest("base64url");
}

/** Whether the file still begins with what it held at the mark. */
export async function stillHolds(path: string, { size, tail }: FileMark): Promise<boolean> {
  if (size === 0) return true;
  const file = await open(path).catch(() => undefined);
  return file !== undefined && (await tailOf(file, size).finally(() => file.close())) === tail;
}

export class GrowingFile {
  /** The characters that have been added since the last `save`. */
  unsaved = 0;
  readonly #path: string;
  readonly #file: FileHandle;
  #lines: string[] = [];

  /** It keeps only the first `size` bytes. */
  static async open(path: string, size: number): Promise<GrowingFile> {
    try {
      const file = await open(path, "a+");
      await file.truncate(size);
      return new GrowingFile(path, file);
    } catch (error) {
      throw writeFailure(path, error);
    }
  }

  private constructor(path: string, file: FileHandle) {
    this.#path = path;
    this.#file = file;
  }

  add(line: string): void {
    this.#lines.push(line, "\n");
    this.unsaved += line.length;
  }

  /** Writes the lines, and waits for the disk. */
  async save(): Promise<FileMark> {
    const text = this.#lines.join("");
    this.#lines = [];
    this.unsaved = 0;
    try {
      if (text !== "") await this.#file.appendFile(text).then(() => this.#file.datasync());
      const { size } = await this.#file.stat();
      return { size, tail: await tailOf(this.#file, size) };
    } catch (error) {
      throw writeFailure(this.#path, error);
    }
  }

  close(): Promise<void> {
    return this.#file.close();
  }
}

/** The file is the old one or the new one, even after a power cut. One process at a time. */
export async function replaceJson(path: string, value: unknown): Promise<void> {
  const draft = `${path}.new`;
  try {
    await writeFile(draft, JSON.stringify(value), { flush: true });
    await rename(draft, path);
  } catch (error) {
    throw writeFailure(path, error);
  }
}

/** Nothing if the file is missing or is not JSON. */
export function readJson(path: string): Promise<unknown> {
  return readFile(path, "utf8")
    .then(JSON.parse)
    .catch(() => undefined);
}
