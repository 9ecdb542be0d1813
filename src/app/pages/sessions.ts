import { rmSync, statSync } from "node:fs";
import { PageError, ScrapaiError } from "../../core/errors.ts";
import type { Log } from "../../core/log.ts";
import type { Login } from "../../net/login.ts";
import { netOptions } from "../../net/options.ts";
import { buildSpider } from "../../spider/spider.ts";
import { httpUrl } from "../../spider/values.ts";
import { checked } from "../runtime/check.ts";
import { existingLoginPath, loginNames, loginPath, readLogin, writeLogin } from "../runtime/login-files.ts";
import { machineFor, proxySettings } from "../runtime/machine.ts";
import type { InProject } from "../runtime/workspace.ts";

export interface SessionOptions extends InProject {
  proxyType?: string | undefined;
}

/** What may be shown of a login: never a cookie's name or value. */
export interface SessionRow {
  name: string;
  path: string;
  saved_at: string;
  hosts: string[];
  /** Those that have not expired. */
  cookies: number;
}

const liveCookies = ({ cookies }: Login) =>
  cookies.filter(({ expires }) => expires <= 0 || expires * 1000 > Date.now());

function rowOf(name: string, options: InProject): SessionRow {
  const [path, login] = [existingLoginPath(name, options.runtime), readLogin(name, options.runtime)];
  const hosts = [
    ...login.cookies.map(({ domain }) => domain.replace(/^\./, "")),
    ...login.origins.map(({ origin }) => URL.parse(origin)?.hostname ?? origin),
  ];
  return {
    name,
    path,
    saved_at: statSync(path).mtime.toISOString(),
    hosts: [...new Set(hosts)].sort(),
    cookies: liveCookies(login).length,
  };
}

export const listSessions = (options: InProject) => loginNames(options.runtime).map((name) => rowOf(name, options));

export function removeSession(name: string, options: InProject): void {
  rmSync(existingLoginPath(name, options.runtime));
}

export async function logIn(
  name: string,
  address: string,
  options: SessionOptions & { headless?: boolean },
  whenDone: () => Promise<void>,
  log: Log,
): Promise<SessionRow> {
  const url = checked(httpUrl, address, "URL");
  // A bad name must be refused before the user has typed a password.
  loginPath(name, options.runtime);
  const spider = buildSpider({ settings: proxySettings(options.proxyType) }, { startUrls: [url] });
  const machine = machineFor(options.runtime, spider);
  const { loginByHand } = await import("../../render/login-window.ts");
  const login = await loginByHand(
    { url, browserPath: machine.browserPath, headless: options.headless ?? false, whenDone },
    netOptions(spider, machine),
    log,
  );
  if (login.cookies.length + login.origins.length === 0)
    throw new ScrapaiError("not_logged_in", "the site set no cookie and stored nothing, so there is no login to save.");
  await writeLogin(name, login, options.runtime);
  return rowOf(name, options);
}

async function whyLoggedOut(
  name: string,
  url: string,
  options: SessionOptions & { signal?: string },
  log: Log,
): Promise<string | undefined> {
  const [{ fetchPage, withFetcher }, { showsExpiry }, { wallOf }, { Page }] = await Promise.all([
    import("../runtime/fetch-page.ts"),
    import("../../crawl/process-page.ts"),
    import("../../extract/walls/wall.ts"),
    import("../../html/page.ts"),
  ]);
  const spider = buildSpider(
    { settings: { ...proxySettings(options.proxyType), SESSION: name, BROWSER_ENABLED: true } },
    { startUrls: [url] },
  );
  try {
    const { page, rendering } = await withFetcher(options.runtime, spider, log, (fetcher) =>
      fetchPage(fetcher, spider, url),
    );
    const shown = new Page(rendering?.html ?? page.html, page.url);
    if (showsExpiry(shown, options.signal)) return `${page.url} shows "${options.signal}"`;
    const wall = wallOf(shown, spider.settings);
    return wall?.code === "login_wall" || wall?.code === "paywall" ? `${page.url}: ${wall.message}` : undefined;
  } catch (error) {
    if (error instanceof PageError && /: HTTP 40[13]\b/.test(error.message)) return error.message;
    throw error;
  }
}

/** Without an address, it can only look at the cookies' dates. @throws ScrapaiError if the login no longer works */
export async function checkSession(
  name: string,
  address: string | undefined,
  options: SessionOptions & { signal?: string },
  log: Log,
): Promise<SessionRow> {
  const row = rowOf(name, options);
  const hasExpired = row.cookies === 0 && readLogin(name, options.runtime).origins.length === 0;
  const why = hasExpired
    ? "its cookies have expired"
    : address && (await whyLoggedOut(name, checked(httpUrl, address, "URL"), options, log));
  if (why)
    throw new ScrapaiError(
      "session_expired",
      `the login "${name}" no longer works: ${why}. Renew it with "scrapai session login ${name} URL".`,
    );
  return row;
}
