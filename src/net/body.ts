import type { IncomingMessage } from "node:http";
import { pipeline, type Readable, type Transform } from "node:stream";
import { constants, createBrotliDecompress, createUnzip, type ZlibOptions } from "node:zlib";
import InflateAuto from "inflate-auto";
import { PageError } from "../core/errors.ts";
import type { Reply } from "./reply.ts";

export const ACCEPTED_ENCODINGS = "gzip, br";

const DECODERS = new Map<string, (options: ZlibOptions) => Transform>([
  ["gzip", createUnzip],
  ["x-gzip", createUnzip],
  ["deflate", () => new InflateAuto()],
  ["br", () => createBrotliDecompress()],
]);
const MAX_ENCODINGS = 3;

/** An unwanted body this small is read, which keeps the connection open for the next request. */
const DRAINED_BYTES = 64 * 1024;
const DRAINING_MS = 1000;

/** Whether HTTP itself shows a body that breaks off. Otherwise the body just ends when the connection does. */
function hasMarkedEnd(headers: Reply["headers"]): boolean {
  const coding = headers["transfer-encoding"];
  return coding === undefined ? "content-length" in headers : /chunked$/i.test(coding);
}

function decompressed(body: Readable, headers: Reply["headers"]): Readable {
  const contentEncoding = headers["content-length"] === "0" ? "" : (headers["content-encoding"] ?? "");
  const names = contentEncoding.toLowerCase().split(/\s*,\s*/);
  // Some servers never finish their gzip stream. That is forgiven only when it cannot hide a lost connection.
  const finishFlush = hasMarkedEnd(headers) ? constants.Z_SYNC_FLUSH : constants.Z_FINISH;
  if (names.length > MAX_ENCODINGS || names.includes("zstd")) {
    throw new PageError("bad_encoding", `Content-Encoding "${contentEncoding.slice(0, 80)}" is not supported`);
  }
  // Like browsers, pass over names that are no compression at all, such as "utf-8" and "none".
  return names.reduceRight((stream, name) => {
    const decoder = DECODERS.get(name)?.({ finishFlush });
    // Errors reach the reader through the last stream.
    return decoder ? pipeline(stream, decoder, () => {}) : stream;
  }, body);
}

/** Reads and decompresses a body, and stops as soon as it passes `maxBytes`. */
export async function readBody(
  body: Readable,
  headers: Reply["headers"],
  maxBytes: number,
): Promise<{ bytes: Buffer; whole: boolean }> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of decompressed(body, headers)) {
    chunks.push(chunk);
    size += chunk.length;
    if (size > maxBytes) return { bytes: Buffer.concat(chunks, maxBytes), whole: false };
  }
  return { bytes: Buffer.concat(chunks, size), whole: true };
}

/** In the background and briefly, so that an error page that never ends holds nothing up. */
export function discardBody(body: IncomingMessage): void {
  const deadline = setTimeout(() => body.destroy(), DRAINING_MS).unref();
  let size = 0;
  body.once("close", () => clearTimeout(deadline));
  body.on("data", (chunk: Buffer) => {
    size += chunk.length;
    if (size > DRAINED_BYTES) body.destroy();
  });
}
