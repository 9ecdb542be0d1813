// One try to hand a message to its receiver.
import type { IncomingMessage } from "node:http";
import { VERSION } from "../../core/package-files.ts";
import { discardBody, readBody } from "../body.ts";
import type { Connections } from "../connections.ts";
import { networkFailure } from "../failures.ts";
import { readHeaders } from "../headers.ts";
import { isSuccess, type Reply, retryAfterMs, statusText } from "../reply.ts";
import { type SignedParts, signatureHeaders } from "./signature.ts";

const REPLY_TIMEOUT_MS = 10_000;
/** The start of a refusal's body often says what the receiver disliked. */
const QUOTED_BYTES = 200;

export interface WebhookMessage extends SignedParts {
  url: string;
  /** Their names are in lower case. */
  headers: Record<string, string>;
}

export interface PostResult {
  /** Null if no reply came. */
  status: number | null;
  /** Null if the receiver took the message. It holds neither the URL's path nor the reply's text, so it may be logged. */
  error: string | null;
  /** The start of a refusal's body. */
  reply: string | null;
  ms: number;
  retryAfterMs?: number | undefined;
}

type Answer = Omit<PostResult, "ms">;

async function refusalIn(response: IncomingMessage, status: number): Promise<Answer> {
  const { headers } = readHeaders(response.rawHeaders);
  const start = await readBody(response, headers, QUOTED_BYTES).catch(() => undefined);
  response.destroy();
  const isRedirect = status >= 300 && status < 400;
  return {
    status,
    error: statusText(status) + (isRedirect ? ": a webhook follows no redirect" : ""),
    reply: start?.bytes.toString() || null,
    retryAfterMs: retryAfterMs({ status, headers } as Reply, Date.now()),
  };
}

async function exchange(connections: Connections, message: WebhookMessage, signal: AbortSignal): Promise<Answer> {
  const headers = {
    "user-agent": `scrapai/${VERSION}`,
    ...message.headers,
    "content-type": "application/json",
    ...signatureHeaders(message),
  };
  const response = await connections.send(new URL(message.url), {
    method: "POST",
    headers,
    body: message.body,
    signal,
  });
  const status = response.statusCode ?? 0;
  if (!isSuccess(status)) return refusalIn(response, status);
  discardBody(response);
  return { status, error: null, reply: null };
}

/** Whatever the receiver or the network does is a result. @throws the signal's reason */
export async function post(
  connections: Connections,
  message: WebhookMessage,
  signal: AbortSignal,
): Promise<PostResult> {
  signal.throwIfAborted();
  const startedAt = performance.now();
  // Not AbortSignal.any, which on Node 20 leaks a little into the long-lived signal with each call.
  const thisTry = new AbortController();
  const stop = () => thisTry.abort();
  const deadline = setTimeout(stop, REPLY_TIMEOUT_MS);
  signal.addEventListener("abort", stop);
  const withoutReply = (cause: unknown): Answer => {
    signal.throwIfAborted();
    const tooLate = `no reply within ${REPLY_TIMEOUT_MS / 1000} s`;
    return { status: null, error: thisTry.signal.aborted ? tooLate : networkFailure(cause).message, reply: null };
  };
  try {
    const answer = await exchange(connections, message, thisTry.signal).catch(withoutReply);
    return { ...answer, ms: Math.round(performance.now() - startedAt) };
  } finally {
    clearTimeout(deadline);
    signal.removeEventListener("abort", stop);
  }
}
