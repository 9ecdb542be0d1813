// From a capture's payload to its body. Some archives store that as it was sent. Others, such as Common Crawl's, store it
// decoded, and not all of those correct the headers. So a header counts only if the bytes bear it out.
import { Readable } from "node:stream";
import { codeOf, messageOf, PageError } from "../core/errors.ts";
import type { Reason } from "../core/outcomes.ts";
import { isBinary } from "../net/binary.ts";
import { readBody } from "../net/body.ts";
import { contentType } from "../net/reply.ts";
import type { Capture } from "./captures.ts";

const PARTIAL_CONTENT = 206;
const CHUNK_SIZE_LINE = /^(?:\r?\n)?([\da-f]{1,12})[ \t]*(?:;[^\n]*)?\r?\n/i;
const MAX_CHUNK_LINE_BYTES = 256;
/** Only so short a text can be shorter than its compressed form. */
const INCOMPRESSIBLE_BYTES = 256;

const truncated = (message: string): Reason => ({ code: "truncated", message });

/** Nothing if the payload is not in chunks. @throws PageError */
function unchunked(payload: Buffer): Buffer | undefined {
  const chunks: Buffer[] = [];
  for (let at = 0; ; ) {
    const [line, digits = ""] = CHUNK_SIZE_LINE.exec(payload.toString("latin1", at, at + MAX_CHUNK_LINE_BYTES)) ?? [];
    if (line === undefined && at === 0) return undefined;
    if (line === undefined) throw PageError.from(truncated("its chunks break off"));
    const size = Number.parseInt(digits, 16);
    if (size === 0) return Buffer.concat(chunks);
    at += line.length + size;
    chunks.push(payload.subarray(at - size, at));
  }
}

function isWholeRange(range = ""): boolean {
  const [, last, size] = /^bytes 0-(\d+)\/(\d+)$/.exec(range) ?? [];
  return Number(last) + 1 === Number(size);
}

/** Common Crawl keeps the site's own headers under other names. */
function announcedLength(headers: Capture["headers"]): number {
  if ("transfer-encoding" in headers) return 0;
  return Math.max(Number(headers["content-length"]) || 0, Number(headers["x-crawler-content-length"]) || 0);
}

const namesEncoding = (headers: Capture["headers"]) =>
  "content-encoding" in headers || "x-crawler-content-encoding" in headers;

/** Why the body cannot be whole, as far as that shows without decoding it. */
export function whyNoBody({ status, headers, payload, fault }: Capture): Reason | undefined {
  if (fault) return fault;
  if (status === PARTIAL_CONTENT && !isWholeRange(headers["content-range"]))
    return truncated("the reply is only a range of it (HTTP 206)");
  const announced = announcedLength(headers);
  if (announced <= payload.length) return undefined;
  const isDecoded = announced < INCOMPRESSIBLE_BYTES && namesEncoding(headers) && /^\s*[<[{]/.test(String(payload));
  return isDecoded ? undefined : truncated(`the archive has ${payload.length} of its ${announced} bytes`);
}

function decodingFailure(error: unknown): PageError {
  if (error instanceof PageError) return error;
  if (codeOf(error) === "Z_BUF_ERROR") return PageError.from(truncated("its compressed data breaks off"));
  return new PageError("bad_encoding", `it could not be decompressed: ${messageOf(error)}`);
}

/** The headers by which `readBody` goes. It forgives unfinished compression only if HTTP has marked the body's end. */
function codingOf({ headers, payload }: Capture, wasChunked: boolean): Capture["headers"] {
  const hasMarkedEnd = wasChunked || Number(headers["content-length"]) === payload.length;
  return {
    "content-encoding": headers["content-encoding"] ?? "",
    ...(hasMarkedEnd && { "content-length": String(payload.length) }),
  };
}

/** @throws PageError if the body is not whole, or is over `maxBytes` once it is decoded */
export async function bodyOf(capture: Capture, maxBytes: number): Promise<Buffer> {
  const fault = whyNoBody(capture);
  if (fault) throw PageError.from(fault);
  const { headers, payload } = capture;
  const joined = /chunked/i.test(headers["transfer-encoding"] ?? "") ? unchunked(payload) : undefined;
  const stored = joined ?? payload;
  const read = (coding: Capture["headers"]) => readBody(Readable.from([stored]), coding, maxBytes);
  const { bytes, whole } = await read(codingOf(capture, joined !== undefined)).catch((error) => {
    const isDecoded = codeOf(error) !== "Z_BUF_ERROR" && !isBinary(stored, contentType(headers).charset);
    if (isDecoded) return read({});
    throw decodingFailure(error);
  });
  if (!whole) throw new PageError("too_large", `it is over ${maxBytes} bytes`);
  return bytes;
}
