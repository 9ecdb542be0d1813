import type { Machine } from "../../crawl/fetcher.ts";
import { findProxy, unusedProxyNotice } from "../../net/proxy.ts";
import { usesProxy } from "../../spider/checks.ts";
import type { Spider } from "../../spider/spider.ts";
import { environment } from "./environment.ts";
import { readLogin } from "./login-files.ts";
import { projectPath, type WorkspaceOptions } from "./workspace.ts";

export const browserPath = () => environment("SCRAPAI_BROWSER");

/** @throws ConfigError if the spider needs a proxy or a login that is not there */
export function machineFor({ settings, startUrls }: Spider, options: WorkspaceOptions = {}): Machine {
  const hasChosen = usesProxy(settings) || settings.PROXY_TYPE === "none";
  return {
    browserPath: browserPath(),
    modelKey: environment("READERLM_API_KEY"),
    proxy: usesProxy(settings) ? findProxy(settings.PROXY_TYPE, environment) : undefined,
    notice: hasChosen ? undefined : unusedProxyNotice(startUrls, environment),
    login: settings.SESSION === undefined ? undefined : readLogin(settings.SESSION, options),
  };
}

/** A crawl also has its spider's HTTP cache, unless it is to fetch everything afresh. */
export function cacheFolderFor(
  name: string,
  options: WorkspaceOptions,
  refresh: boolean | undefined,
): string | undefined {
  return refresh ? undefined : projectPath(options, name, "httpcache");
}

/** For commands that fetch one page: there is no block to wait for, so a proxy that is named is used. */
export function proxySettings(proxyType: string | undefined) {
  return {
    PROXY_TYPE: proxyType,
    PROXY_FROM_START: proxyType !== undefined && proxyType.trim().toLowerCase() !== "auto",
  };
}
