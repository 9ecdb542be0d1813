import { constants } from "node:buffer";
import type { CallerRights } from "../core/caller.ts";
import { type HeaderHook, headerHookOf } from "../spider/request-hooks.ts";
import type { Spider } from "../spider/spider.ts";
import { type AddressPolicy, operatorsPolicy } from "./addresses.ts";
import type { CacheOptions } from "./cache.ts";
import { callersPolicy } from "./caller-addresses.ts";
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
  /** Holds the requests to these rights, whoever the spider was built for. */
  caller?: CallerRights | undefined;
}

/** How to talk to servers, for the HTTP client and the browser alike. */
export interface NetOptions extends Pick<Access, "proxy" | "login" | "caller"> {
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
  addresses: AddressPolicy;
  isOwn(host: string): boolean;
}

export function netOptions(spider: Spider, access: Access): NetOptions {
  const { paces, proxy, login, cacheFolder, caller = spider.caller } = access;
  const { settings, scope } = spider;
  const ignoredStatuses = [...settings.HTTPCACHE_IGNORE_HTTP_CODES, ...settings.RETRY_HTTP_CODES, 304];
  return {
    throttles: new Throttles(settings, paces),
    proxy,
    login,
    caller,
    cache:
      settings.HTTPCACHE_ENABLED && cacheFolder
        ? { folder: cacheFolder, maxAgeMs: settings.HTTPCACHE_EXPIRATION_SECS * 1000, ignoredStatuses }
        : undefined,
    userAgent: settings.USER_AGENT,
    headers: Object.fromEntries(
      Object.entries(settings.DEFAULT_REQUEST_HEADERS).map(([name, value]) => [name.toLowerCase(), value]),
    ),
    // A hook adds the operator's credentials for the spider's hosts, which a caller would choose.
    editHeaders: caller ? undefined : headerHookOf(spider),
    cookies: settings.COOKIES_ENABLED,
    timeoutMs: settings.DOWNLOAD_TIMEOUT * 1000,
    // "No limit" still ends where a page could no longer be one string.
    maxBytes: Math.min(settings.DOWNLOAD_MAXSIZE || Number.POSITIVE_INFINITY, constants.MAX_STRING_LENGTH),
    addresses: caller ? callersPolicy(caller) : operatorsPolicy((host) => scope.names(host)),
    isOwn: (host) => scope.allows(host),
  };
}
