import type { Machine } from "../../crawl/fetcher.ts";
import { findProxy, unusedProxyNotice } from "../../net/proxy.ts";
import { usesProxy } from "../../spider/checks.ts";
import type { Spider } from "../../spider/spider.ts";
import { readLogin } from "./login-files.ts";
import type { Runtime } from "./runtime.ts";
import { type InProject, projectPath } from "./workspace.ts";

export const browserPath = (runtime: Runtime) => runtime.variable("SCRAPAI_BROWSER");

/** @throws ConfigError if the spider needs a proxy or a login that is not there */
export function machineFor(runtime: Runtime, { settings, startUrls }: Spider): Machine {
  const { variable } = runtime;
  const hasChosen = usesProxy(settings) || settings.PROXY_TYPE === "none";
  return {
    browserPath: browserPath(runtime),
    modelKey: variable("READERLM_API_KEY"),
    proxy: usesProxy(settings) ? findProxy(settings.PROXY_TYPE, variable) : undefined,
    notice: hasChosen ? undefined : unusedProxyNotice(startUrls, variable),
    login: settings.SESSION === undefined ? undefined : readLogin(settings.SESSION, runtime),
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
