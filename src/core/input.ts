// Reads what the user names: a file, or a stream.
import { closeSync, openSync, readdirSync, readSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { ConfigError, codeOf } from "./errors.ts";
import { nearest } from "./nearest.ts";

const CHUNK_BYTES = 256 * 1024;

function tooLarge(file: string, maxBytes: number): ConfigError {
  return new ConfigError({
    file,
    problem: `it is over the limit of ${maxBytes / 2 ** 20} MiB`,
    fix: "Check that it is the right file.",
  });
}

export function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder).sort();
  } catch {
    return [];
  }
}

export function unreadable(file: string, code: string): ConfigError {
  if (code === "EISDIR") return new ConfigError({ file, problem: "this is a folder", fix: "Name a file in it." });
  if (code === "EACCES") return new ConfigError({ file, problem: "permission denied", fix: "Make it readable." });
  if (code !== "ENOENT" && code !== "ENOTDIR") return new ConfigError({ file, problem: `cannot be read (${code})` });
  const guess = nearest(basename(file), namesIn(dirname(file)));
  return new ConfigError({
    file,
    problem: "no such file",
    fix: guess ? `Did you mean "${join(dirname(file), guess)}"?` : "Check the path.",
  });
}

/** In pieces, since a pipe or a device has no size to check first. */
export function readInputFile(file: string, maxBytes: number): Buffer {
  let descriptor: number | undefined;
  try {
    descriptor = openSync(file, "r");
    const chunks: Buffer[] = [];
    for (let size = 0; size <= maxBytes; ) {
      const chunk = Buffer.allocUnsafe(CHUNK_BYTES);
      const read = readSync(descriptor, chunk);
      if (read === 0) return Buffer.concat(chunks, size);
      chunks.push(chunk.subarray(0, read));
      size += read;
    }
    throw tooLarge(file, maxBytes);
  } catch (error) {
    throw error instanceof ConfigError ? error : unreadable(file, codeOf(error) ?? "unknown");
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}

/** `label` names the stream in the error. */
export async function readInputStream(stream: AsyncIterable<Buffer>, label: string, maxBytes: number): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of stream) {
    chunks.push(chunk);
    size += chunk.length;
    if (size > maxBytes) throw tooLarge(label, maxBytes);
  }
  return Buffer.concat(chunks, size);
}
