import { STATUS_CODES } from "node:http";
import robotsParserModule from "robots-parser";
import { PageError } from "../core/errors.ts";
import { MAX_ROBOTS_BYTES } from "../core/limits.ts";
import { hostOf } from "../core/urls.ts";
import type { NetOptions } from "./options.ts";
import { isSuccess, type Reply, redirectTarget } from "./reply.ts";

// The package is CommonJS, but declares an ES default export.
const robotsParser = robotsParserModule as unknown as typeof robotsParserModule.default;

/** RFC 9309: follow at least five redirects; after that the file may be taken as absent. */
const MAX_REDIRECTS = 5;

export interface Robots {
  /** The line that disallows the URL, or nothing if it is allowed. */
  disallowingLine(url: string): number | undefined;
  crawlDelayMs: number;
}

export const ALLOW_ALL: Robots = { disallowingLine: () => undefined, crawlDelayMs: 0 };

export function parseRobots(origin: string, text: string, userAgent: string): Robots {
  const rules = robotsParser(`${origin}/robots.txt`, text);
  const product = userAgent.split(/[\s/]/, 1)[0];
  const delay = rules.getCrawlDelay(product) ?? 0;
  return {
    disallowingLine: (url) =>
      rules.isAllowed(url, product) === false ? rules.getMatchingLineNumber(url, product) : undefined,
    crawlDelayMs: Number.isFinite(delay) ? Math.max(0, delay) * 1000 : 0,
  };
}

export function statusText(status: number): string {
  return `HTTP ${status} ${STATUS_CODES[status] ?? ""}`.trim();
}

/**
 * Reads an origin's robots.txt as RFC 9309 says: a 4xx allows everything, and a server or network error nothing.
 * @throws PageError when the file is unreachable
 */
export async function fetchRobots(
  origin: string,
  options: NetOptions,
  get: (url: string, firstBytes: number) => Promise<Reply>,
): Promise<Robots> {
  let url = `${origin}/robots.txt`;
  for (let redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
    const reply = await get(url, MAX_ROBOTS_BYTES);
    if (isSuccess(reply.status)) return parseRobots(origin, new TextDecoder().decode(reply.body), options.userAgent);
    // A 429 is about our rate and says nothing of the file.
    if (reply.status >= 500 || reply.status === 429) {
      throw new PageError("robots_unavailable", statusText(reply.status), { transient: true });
    }
    const target = redirectTarget(reply);
    if (!target) break;
    if (!options.isOwn(hostOf(target))) {
      throw new PageError("off_site", `it redirects to ${hostOf(target)}, which is outside allowed_domains`);
    }
    url = target.href;
  }
  return ALLOW_ALL;
}
