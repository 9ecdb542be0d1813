import { pipeline, type Readable, type Transform } from "node:stream";
import { createBrotliDecompress, createUnzip } from "node:zlib";
import { PageError } from "../core/errors.ts";

export const ACCEPTED_ENCODINGS = "gzip, br";

const DECODERS = new Map<string, () => Transform>([
  ["gzip", createUnzip],
  ["x-gzip", createUnzip],
  ["deflate", createUnzip],
  ["br", createBrotliDecompress],
]);
const MAX_ENCODINGS = 3;

function decompressed(body: Readable, contentEncoding = ""): Readable {
  const names = contentEncoding.toLowerCase().split(/\s*,\s*/);
  if (names.length > MAX_ENCODINGS || names.includes("zstd")) {
    throw new PageError("bad_encoding", `Content-Encoding "${contentEncoding.slice(0, 80)}" is not supported`);
  }
  // Like browsers, pass over names that are no compression at all, such as "utf-8" and "none".
  return names.reduceRight((stream, name) => {
    const decoder = DECODERS.get(name)?.();
    // Errors reach the reader through the last stream.
    return decoder ? pipeline(stream, decoder, () => {}) : stream;
  }, body);
}

/** Reads and decompresses a body, and stops as soon as it passes `maxBytes`. */
export async function readBody(
  body: Readable,
  contentEncoding: string | undefined,
  maxBytes: number,
): Promise<{ bytes: Buffer; whole: boolean }> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of decompressed(body, contentEncoding)) {
    chunks.push(chunk);
    size += chunk.length;
    if (size > maxBytes) return { bytes: Buffer.concat(chunks, maxBytes), whole: false };
  }
  return { bytes: Buffer.concat(chunks, size), whole: true };
}
