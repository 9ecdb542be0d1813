// Writes a file or a folder under a scratch name, and then renames it, so that nobody ever reads half of one.
// write-file-atomic cannot do this for us. It takes no stream and no folder, renames a file that a full disk has cut
// short, replaces a pipe instead of writing to it, and its signal handlers can end a program that embeds scrapai.
import { createWriteStream, existsSync, writeFileSync } from "node:fs";
import { mkdir, mkdtemp, readdir, realpath, rename, rm, stat } from "node:fs/promises";
import { basename, dirname, join, resolve } from "node:path";
import { pipeline } from "node:stream/promises";
import { codeOf, ScrapaiError } from "../core/errors.ts";

const FILE_FAULTS: Record<string, string> = {
  ENOSPC: "the disk is full. Free some space",
  EISDIR: "it is a folder. Name a file",
  EACCES: "permission denied. Choose another place",
  EROFS: "the disk is read-only. Choose another place",
  ENOTDIR: "a part of the path is a file. Choose another place",
  ENOTEMPTY: "the folder is not empty. Name a new one",
  EEXIST: "a part of the path is a file. Choose another place",
};

/** Turns a system error into one that names the path and the fix. Any other error is given back as it is. */
export function writeFailure(path: string, error: unknown): unknown {
  const code = codeOf(error);
  if (error instanceof ScrapaiError || code === undefined) return error;
  return new ScrapaiError("write_failed", `${path}: cannot be written: ${FILE_FAULTS[code] ?? code}.`, {
    cause: error,
  });
}

type FileContent = AsyncIterable<string | Uint8Array> | Iterable<string | Uint8Array>;

export async function makeFolder(path: string): Promise<void> {
  await mkdir(path, { recursive: true }).catch((error) => Promise.reject(writeFailure(path, error)));
}

/** Has `write` make a file or a folder in a scratch folder beside `path`, and then gives it that name. */
async function throughDraft(path: string, write: (draft: string) => Promise<void>): Promise<void> {
  await mkdir(dirname(path), { recursive: true });
  const scratch = await mkdtemp(join(dirname(path), ".scrapai-"));
  try {
    const draft = join(scratch, "draft");
    await write(draft);
    await rename(draft, path);
  } finally {
    await rm(scratch, { recursive: true, force: true }).catch(() => {});
  }
}

/** The file appears whole or not at all, and a failure leaves an older one as it was. */
export async function writeWholeFile(
  path: string,
  content: FileContent,
  { mode }: { mode?: number } = {},
): Promise<void> {
  const existing = await stat(path).catch(() => undefined);
  const writeTo = (file: string) => pipeline(content, createWriteStream(file, { mode: mode ?? existing?.mode }));
  try {
    // A device or a pipe cannot be replaced, only written to.
    if (existing && !existing.isFile()) await writeTo(path);
    else await throughDraft(existing ? await realpath(path) : path, writeTo);
  } catch (error) {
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
  await throughDraft(resolve(path), async (draft) => {
    await mkdir(draft);
    for await (const { name, text } of files) writeFileSync(join(draft, name), text);
  }).catch((error) => Promise.reject(writeFailure(path, error)));
}

/**
 * Has `write` fill the first free one of `STEM.EXT`, `STEM_2.EXT` and so on, and gives its path.
 * A hidden folder holds the name meanwhile, since only one of several writers can create it.
 */
export async function writeUnderFreeName(
  stem: string,
  extension: string,
  write: (path: string) => Promise<void>,
): Promise<string> {
  await makeFolder(dirname(stem));
  for (let number = 1; ; number++) {
    const path = `${stem}${number === 1 ? "" : `_${number}`}${extension}`;
    const hold = join(dirname(path), `.${basename(path)}.held`);
    try {
      await mkdir(hold);
    } catch (error) {
      if (codeOf(error) === "EEXIST") continue;
      throw writeFailure(path, error);
    }
    try {
      if (existsSync(path)) continue;
      await write(path);
      return path;
    } finally {
      await rm(hold, { recursive: true, force: true });
    }
  }
}
