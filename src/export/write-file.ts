import { createWriteStream } from "node:fs";
import { mkdir, realpath, rename, rm, stat } from "node:fs/promises";
import { dirname } from "node:path";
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

/** The file appears whole or not at all, and a failure leaves an older one as it was. */
export async function writeWholeFile(
  path: string,
  chunks: AsyncIterable<string> | Iterable<string | Uint8Array>,
): Promise<void> {
  const existing = await stat(path).catch(() => undefined);
  // A device or a pipe cannot be replaced, only written to.
  const inPlace = existing !== undefined && !existing.isFile();
  const target = existing?.isFile() ? await realpath(path) : path;
  const draft = inPlace ? target : `${target}.${process.pid}.part`;
  try {
    await mkdir(dirname(target), { recursive: true });
    await pipeline(chunks, createWriteStream(draft, { mode: existing?.mode }));
    if (!inPlace) await rename(draft, target);
  } catch (error) {
    if (!inPlace) await rm(draft, { force: true }).catch(() => {});
    throw writeFailure(path, error);
  }
}
