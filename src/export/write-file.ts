import { createWriteStream, writeFileSync } from "node:fs";
import { mkdir, readdir, realpath, rename, rm, stat, truncate } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import { pipeline } from "node:stream/promises";
import { codeOf, ScrapaiError } from "../core/errors.ts";

const FILE_FAULTS: Record<string, string> = {
  ENOSPC: "the disk is full. Free some space",
  EISDIR: "it is a folder. Name a file",
  EACCES: "permission denied. Choose another place",
  EROFS: "the disk is read-only. Choose another place",
  ENOTDIR: "a part of the path is a file. Choose another place",
  EEXIST: "a part of the path is a file. Choose another place",
};

export function writeFailure(path: string, error: unknown): unknown {
  const code = codeOf(error);
  if (error instanceof ScrapaiError || code === undefined) return error;
  return new ScrapaiError("write_failed", `${path}: cannot be written: ${FILE_FAULTS[code] ?? code}.`, {
    cause: error,
  });
}

type Chunks = AsyncIterable<string | Uint8Array> | Iterable<string | Uint8Array>;

export async function makeFolder(path: string): Promise<void> {
  await mkdir(path, { recursive: true }).catch((error) => Promise.reject(writeFailure(path, error)));
}

/** The file appears whole or not at all, and a failure leaves an older one as it was. */
export async function writeWholeFile(path: string, chunks: Chunks, { mode }: { mode?: number } = {}): Promise<void> {
  const existing = await stat(path).catch(() => undefined);
  // A device or a pipe cannot be replaced, only written to.
  const inPlace = existing !== undefined && !existing.isFile();
  const target = existing?.isFile() ? await realpath(path) : path;
  const draft = inPlace ? target : `${target}.${process.pid}.part`;
  try {
    await mkdir(dirname(target), { recursive: true });
    await pipeline(chunks, createWriteStream(draft, { mode: mode ?? existing?.mode }));
    if (!inPlace) await rename(draft, target);
  } catch (error) {
    if (!inPlace) await rm(draft, { force: true }).catch(() => {});
    throw writeFailure(path, error);
  }
}

/** A failure leaves the file as it was. */
export async function appendWhole(path: string, chunks: Chunks): Promise<void> {
  await makeFolder(dirname(path));
  const before = await stat(path).catch(() => undefined);
  try {
    await pipeline(chunks, createWriteStream(path, { flags: "a" }));
  } catch (error) {
    await (before ? truncate(path, before.size) : rm(path)).catch(() => {});
    throw writeFailure(path, error);
  }
}

/** The folder appears whole or not at all. One that holds anything is never replaced. */
export async function writeWholeFolder(
  path: string,
  files: AsyncIterable<{ name: string; text: string }>,
): Promise<void> {
  if ((await readdir(path).catch(() => [])).length > 0)
    throw new ScrapaiError("write_failed", `${path}: the folder is not empty. Name a new one.`);
  const draft = `${resolve(path)}.${process.pid}.part`;
  try {
    await mkdir(draft, { recursive: true });
    for await (const { name, text } of files) writeFileSync(join(draft, name), text);
    await rename(draft, resolve(path));
  } catch (error) {
    await rm(draft, { recursive: true, force: true }).catch(() => {});
    throw writeFailure(path, error);
  }
}
