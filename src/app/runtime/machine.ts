// What a runtime provides for a spider's requests: hosts' pace, the browser, the proxy and the login.
import { basename } from "node:path";
import type { CallerRights } from "../../core/caller.ts";
import type { Machine } from "../../crawl/visit/fetcher.ts";
import { findProxy, unusedProxyNotice } from "../../net/proxy.ts";
import type { BrowserSetup } from "../../render/find-browser.ts";
import { SharedBrowser } from "../../render/shared-browser.ts";
import { usesProxy } from "../../spider/checks.ts";
import { buildSpider, type Spider } from "../../spider/spider.ts";
import { HOST_PACES } from "./host-paces.ts";
import { readLogin } from "./login-files.ts";
import type { Resource, Runtime } from "./runtime.ts";
import { type InProject, projectPath } from "./workspace.ts";

const SHARED_BROWSER: Resource<SharedBrowser> = { open: () => new SharedBrowser() };
/** A notice holds for every spider, so a runtime that runs many gives it once. */
const GIVEN_NOTICES: Resource<Set<string>> = { open: () => new Set() };

export function browserSetup(runtime: Runtime): BrowserSetup {
  const configured = runtime.variable("SCRAPAI_BROWSER");
  const isPath = configured !== undefined && basename(configured) !== configured;
  const browserPath = isPath ? runtime.path(configured) : configured;
  return { browserPath, env: runtime.env, hidesPaths: runtime.caller !== undefined };
}

function takeNotice(runtime: Runtime, { settings, startUrls }: Spider): string | undefined {
  const hasChosen = usesProxy(settings) || settings.PROXY_TYPE === "none";
  const notice = hasChosen ? undefined : unusedProxyNotice(startUrls, runtime.variable);
  const given = runtime.use(GIVEN_NOTICES);
  if (notice === undefined || given.has(notice)) return undefined;
  given.add(notice);
  return notice;
}

/**
 * A runtime that serves callers takes every spider for a caller's, unless it was built as the operator's.
 * @throws ConfigError if it has a setting that a caller may not set
 */
function callerOf(runtime: Runtime, spider: Spider): CallerRights | undefined {
  const { caller, plugins } = runtime;
  const [definition, options] = spider.recipe;
  if (!caller || spider.caller || options.isOperators) return spider.caller;
  return buildSpider(definition, { ...options, plugins, caller }).caller;
}

/** @throws ConfigError if the spider needs a proxy or a login that is not there, or that it has no right to */
export function machineFor(runtime: Runtime, spider: Spider): Machine {
  const { variable } = runtime;
  const { settings } = spider;
  const shared = {
    ...browserSetup(runtime),
    sharedBrowser: runtime.use(SHARED_BROWSER),
    paces: runtime.use(HOST_PACES),
  };
  const caller = callerOf(runtime, spider);
  if (caller) return { ...shared, caller, modelKey: undefined, takeNotice: () => undefined };
  return {
    ...shared,
    modelKey: variable("READERLM_API_KEY"),
    proxy: usesProxy(settings) ? findProxy(settings.PROXY_TYPE, variable) : undefined,
    login: settings.SESSION === undefined ? undefined : readLogin(settings.SESSION, runtime),
    takeNotice: () => takeNotice(runtime, spider),
  };
}

/** A crawl also has its spider's HTTP cache, unless it is to fetch everything afresh. */
export function cacheFolderFor(name: string, options: InProject, refresh: boolean | undefined): string | undefined {
  return refresh ? undefined : projectPath(options, name, "httpcache");
}

/** For commands that fetch one page: there is no block to wait for, so a proxy that is named is used. */
export function proxySettings(proxyType: string | undefined) {
  return {
    PROXY_TYPE: proxyType,
    PROXY_FROM_START: proxyType !== undefined && proxyType.trim().toLowerCase() !== "auto",
  };
}
