// A file that grows by whole lines, and can be cut back to what it was.
import { createWriteStream, existsSync, statSync } from "node:fs";
import { open, rm, truncate } from "node:fs/promises";
import { dirname } from "node:path";
import { pipeline } from "node:stream/promises";
import { makeFolder, writeFailure } from "./write-file.ts";

const BLOCK_BYTES = 64 * 1024;

const sizeOf = (path: string) => (existsSync(path) ? statSync(path).size : 0);

/** The file's size without a last line that was cut short. 0 if there is no file. */
export async function sizeOfWholeLines(path: string): Promise<number> {
  const size = sizeOf(path);
  if (size === 0) return 0;
  try {
    const file = await open(path);
    try {
      for (let end = size; end > 0; end -= BLOCK_BYTES) {
        const start = Math.max(0, end - BLOCK_BYTES);
        const { buffer } = await file.read(Buffer.alloc(end - start), { position: start });
        const lineEnd = buffer.lastIndexOf("\n");
        if (lineEnd >= 0) return start + lineEnd + 1;
      }
      return 0;
    } finally {
      await file.close();
    }
  } catch (error) {
    throw writeFailure(path, error);
  }
}

/** Cuts the file to `size` bytes, or removes it if that is 0. A file that is gone or shorter is left alone. */
export async function cutBack(path: string, size: number): Promise<void> {
  const cut = async () => {
    if (!existsSync(path) || !statSync(path).isFile()) return;
    if (size === 0) await rm(path);
    else if (sizeOf(path) > size) await truncate(path, size);
  };
  await cut().catch((error) => Promise.reject(writeFailure(path, error)));
}

/** Puts the lines after the file's first `size` bytes, and waits for the disk. A failure leaves only those bytes. */
export async function appendLines(path: string, size: number, lines: AsyncIterable<string>): Promise<void> {
  await makeFolder(dirname(path));
  await cutBack(path, size);
  try {
    await pipeline(lines, createWriteStream(path, { flags: "a", flush: true }));
  } catch (error) {
    await cutBack(path, size).catch(() => {});
    throw writeFailure(path, error);
  }
}
