import { constants } from "node:buffer";
import type { Spider } from "../spider/spider.ts";
import type { IsNamed } from "./addresses.ts";

/** How to talk to servers, for the HTTP client and the browser alike. */
export interface NetOptions {
  userAgent: string;
  /** Names are in lower case. They go only to hosts that `isOwn` accepts. */
  headers: Record<string, string>;
  cookies: boolean;
  timeoutMs: number;
  maxBytes: number;
  isNamed: IsNamed;
  isOwn(host: string): boolean;
}

export function netOptions({ settings, scope }: Spider): NetOptions {
  return {
    userAgent: settings.USER_AGENT,
    headers: Object.fromEntries(
      Object.entries(settings.DEFAULT_REQUEST_HEADERS).map(([name, value]) => [name.toLowerCase(), value]),
    ),
    cookies: settings.COOKIES_ENABLED,
    timeoutMs: settings.DOWNLOAD_TIMEOUT * 1000,
    // "No limit" still ends where a page could no longer be one string.
    maxBytes: Math.min(settings.DOWNLOAD_MAXSIZE || Number.POSITIVE_INFINITY, constants.MAX_STRING_LENGTH),
    isNamed: (host) => scope.names(host),
    isOwn: (host) => scope.allows(host),
  };
}
