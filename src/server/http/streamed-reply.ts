// Sends a body that is made while it is read, and whose making may fail after the status has gone out.
import { messageOf } from "../../app/index.ts";
import type { HttpContext, Serving } from "../parts.ts";

/** A reader that takes nothing for this long loses its connection, so that it cannot hold the work for ever. */
const MAX_STALL_MS = 120_000;
/** Small parts are joined up to this size, since each write to the socket has its cost. */
const CHUNK_BYTES = 64 * 1024;

type Part = string | Uint8Array;

async function* inChunks(parts: AsyncIterable<Part>): AsyncGenerator<Uint8Array> {
  let held: Uint8Array[] = [];
  let bytes = 0;
  for await (const part of parts) {
    const encoded = typeof part === "string" ? Buffer.from(part) : part;
    held.push(encoded);
    bytes += encoded.length;
    if (bytes < CHUNK_BYTES) continue;
    yield Buffer.concat(held);
    held = [];
    bytes = 0;
  }
  if (bytes > 0) yield Buffer.concat(held);
}

/** Fires when the reply has been sent, or its reader has left. */
export function replyClosed({ env: { outgoing } }: HttpContext): AbortSignal {
  if (outgoing.closed) return AbortSignal.abort();
  const closed = new AbortController();
  outgoing.once("close", () => closed.abort());
  return closed.signal;
}

/** The parts are made only as fast as the reader takes them. If they fail, the connection is reset. */
export function streamedReply(
  http: HttpContext,
  { log }: Pick<Serving, "log">,
  parts: AsyncIterable<Part>,
  headers: Record<string, string>,
): Response {
  const closed = replyClosed(http);
  const chunks = inChunks(parts);
  let stall: NodeJS.Timeout | undefined;
  closed.addEventListener("abort", () => clearTimeout(stall));

  /** Over HTTP/1.0, which some proxies speak, a connection that merely closes would mark the body's proper end. */
  function breakOff(cause: string): void {
    if (closed.aborted) return;
    log("error", `A reply was broken off: ${cause}`, { request_id: http.get("requestId") });
    http.env.incoming.socket.resetAndDestroy();
  }

  async function pull(body: ReadableStreamDefaultController<Uint8Array>): Promise<void> {
    clearTimeout(stall);
    try {
      const next = await chunks.next();
      if (closed.aborted) return;
      if (next.done) return body.close();
      body.enqueue(next.value);
      stall = setTimeout(breakOff, MAX_STALL_MS, "its reader took nothing for too long.");
    } catch (error) {
      // The body is neither closed nor failed, since the adapter would write an error to the console itself.
      breakOff(messageOf(error));
    }
  }
  return http.body(new ReadableStream({ pull }, { highWaterMark: 0 }), 200, headers);
}
