import { PageError } from "../core/errors.ts";
import { MAX_ROBOTS_BYTES } from "../core/limits.ts";
import { hostOf } from "../core/urls.ts";
import { isSuccess, type Reply, redirectTarget, statusText } from "./reply.ts";

/** RFC 9309: follow at least five redirects; after that the file may be taken as absent. */
const MAX_REDIRECTS = 5;

/** A 429 is about our rate and says nothing of the file. */
export const isUnavailable = (status: number) => status >= 500 || status === 429;

/** A rule that the size limit has cut short would cover more than it was meant to. */
function wholeLines(body: Uint8Array): Buffer {
  const bytes = Buffer.from(body);
  if (bytes.length < MAX_ROBOTS_BYTES) return bytes;
  return bytes.subarray(0, Math.max(bytes.lastIndexOf("\n"), bytes.lastIndexOf("\r"), 0));
}

/**
 * Gets an origin's robots.txt as RFC 9309 says: a 4xx is an empty file, which allows everything, and a server or network
 * error allows nothing.
 * Redirects are followed to any host, and the rules that are found there hold for the origin.
 * @throws PageError when the file is unreachable
 */
export async function fetchRobots(
  origin: string,
  get: (url: string, firstBytes: number) => Promise<Reply>,
): Promise<Buffer> {
  let url = new URL("/robots.txt", origin);
  try {
    for (let redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
      const reply = await get(url.href, MAX_ROBOTS_BYTES);
      if (isSuccess(reply.status)) return wholeLines(reply.body);
      if (isUnavailable(reply.status)) {
        const { status } = reply;
        throw new PageError("robots_unavailable", statusText(status), { transient: true, data: { status } });
      }
      const target = redirectTarget(reply);
      if (!target) break;
      url = target;
    }
    return Buffer.alloc(0);
  } catch (error) {
    if (!(error instanceof PageError) || hostOf(url) === hostOf(new URL(origin))) throw error;
    // Another host's fault must not pass for the site's own.
    const { message, transient, reason } = error;
    throw new PageError("robots_unavailable", `it redirects to ${url.host}: ${message}`, {
      transient,
      data: reason.data,
    });
  }
}
