// Asks a host again for one page, only to learn whether it answers.
import { PageError } from "../../core/errors.ts";
import type { Reply } from "../../net/reply.ts";
import type { Throttle } from "../../net/throttle.ts";
import type { Fetcher } from "../visit/fetcher.ts";

/** A page that the host has served in this crawl. If that fails too, the fault is the host's and not one URL's. */
export interface Witness {
  url: string;
  latencyMs: number;
}

const MIN_PATIENCE_MS = 10_000;
/** A host that is merely busy may take this many times as long as it did before. */
const SLOWDOWN = 4;

/** Gives the reply's status, or nothing if the host could not be reached. @throws the signal's reason */
export async function askAgain(
  { url, latencyMs }: Witness,
  fetcher: Fetcher,
  throttle: Throttle,
  signal: AbortSignal,
): Promise<number | undefined> {
  const timeoutMs = Math.min(fetcher.net.timeoutMs, Math.max(MIN_PATIENCE_MS, latencyMs * SLOWDOWN));
  let reply: Reply;
  try {
    // A site that is crawled with the browser may turn the HTTP client away.
    reply = fetcher.usesBrowser
      ? (await fetcher.browse(url, { needsSelector: false, signal })).reply
      : await fetcher.client.get(url, { signal, timeoutMs, fresh: true, firstBytes: 1 });
  } catch (error) {
    if (error instanceof PageError) return undefined;
    throw error;
  }
  throttle.obeyRetryAfter(reply);
  return reply.status;
}
