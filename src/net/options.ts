import { constants } from "node:buffer";
import { type HeaderHook, headerHookOf } from "../spider/request-hooks.ts";
import type { Spider } from "../spider/spider.ts";
import type { IsNamed } from "./addresses.ts";
import type { CacheOptions } from "./cache.ts";
import type { HostPaces } from "./host-paces.ts";
import type { Login } from "./login.ts";
import type { ProxyServer } from "./proxy.ts";
import { Throttles } from "./throttle.ts";

/** What the spider's settings name, and the machine provides. */
export interface Access {
  paces: HostPaces;
  proxy?: ProxyServer | undefined;
  login?: Login | undefined;
  cacheFolder?: string | undefined;
}

/** How to talk to servers, for the HTTP client and the browser alike. */
export interface NetOptions extends Pick<Access, "proxy" | "login"> {
  throttles: Throttles;
  cache: CacheOptions | undefined;
  userAgent: string;
  /** Names are in lower case. They go only to hosts that `isOwn` accepts. */
  headers: Record<string, string>;
  /** The plugins' `onRequest`, if any has one. */
  editHeaders: HeaderHook | undefined;
  cookies: boolean;
  timeoutMs: number;
  maxBytes: number;
  isNamed: IsNamed;
  isOwn(host: string): boolean;
}

export function netOptions(spider: Spider, { paces, proxy, login, cacheFolder }: Access): NetOptions {
  const { settings, scope } = spider;
  const ignoredStatuses = [...settings.HTTPCACHE_IGNORE_HTTP_CODES, ...settings.RETRY_HTTP_CODES, 304];
  return {
    throttles: new Throttles(settings, paces),
    proxy,
    login,
    cache:
      settings.HTTPCACHE_ENABLED && cacheFolder
        ? { folder: cacheFolder, maxAgeMs: settings.HTTPCACHE_EXPIRATION_SECS * 1000, ignoredStatuses }
        : undefined,
    userAgent: settings.USER_AGENT,
    headers: Object.fromEntries(
      Object.entries(settings.DEFAULT_REQUEST_HEADERS).map(([name, value]) => [name.toLowerCase(), value]),
    ),
    editHeaders: headerHookOf(spider),
    cookies: settings.COOKIES_ENABLED,
    timeoutMs: settings.DOWNLOAD_TIMEOUT * 1000,
    // "No limit" still ends where a page could no longer be one string.
    maxBytes: Math.min(settings.DOWNLOAD_MAXSIZE || Number.POSITIVE_INFINITY, constants.MAX_STRING_LENGTH),
    isNamed: (host) => scope.names(host),
    isOwn: (host) => scope.allows(host),
  };
}
