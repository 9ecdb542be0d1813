import { PageError } from "../core/errors.ts";
import { MAX_ROBOTS_BYTES } from "../core/limits.ts";
import { hostOf } from "../core/urls.ts";
import type { NetOptions } from "./options.ts";
import { isSuccess, type Reply, redirectTarget, statusText } from "./reply.ts";
import { parseRobots, type Robots } from "./robots-rules.ts";

/** RFC 9309: follow at least five redirects; after that the file may be taken as absent. */
const MAX_REDIRECTS = 5;

const ALLOW_ALL: Robots = { disallowingLine: () => undefined, crawlDelayMs: 0 };

/** A rule that the size limit has cut short would cover more than it was meant to. */
function wholeLines(body: Uint8Array): Buffer {
  const bytes = Buffer.from(body);
  if (bytes.length < MAX_ROBOTS_BYTES) return bytes;
  return bytes.subarray(0, Math.max(bytes.lastIndexOf("\n"), bytes.lastIndexOf("\r"), 0));
}

/**
 * Reads an origin's robots.txt as RFC 9309 says: a 4xx allows everything, and a server or network error nothing.
 * Redirects are followed to any host, and the rules that are found there hold for the origin.
 * @throws PageError when the file is unreachable
 */
export async function fetchRobots(
  origin: string,
  options: NetOptions,
  get: (url: string, firstBytes: number) => Promise<Reply>,
): Promise<Robots> {
  let url = new URL("/robots.txt", origin);
  try {
    for (let redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
      const reply = await get(url.href, MAX_ROBOTS_BYTES);
      if (isSuccess(reply.status)) return parseRobots(wholeLines(reply.body), options.userAgent);
      // A 429 is about our rate and says nothing of the file.
      if (reply.status >= 500 || reply.status === 429) {
        const { status } = reply;
        throw new PageError("robots_unavailable", statusText(status), { transient: true, data: { status } });
      }
      const target = redirectTarget(reply);
      if (!target) break;
      url = target;
    }
    return ALLOW_ALL;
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
