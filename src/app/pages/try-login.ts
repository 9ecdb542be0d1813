import { PageError } from "../../core/errors.ts";
import { showsExpiry } from "../../crawl/pages/process-page.ts";
import { wallOf } from "../../extract/walls/wall.ts";
import { Page } from "../../html/page.ts";
import { buildSpider } from "../../spider/spider.ts";
import { fetchPage, withFetcher } from "../runtime/fetch-page.ts";
import { proxySettings } from "../runtime/machine.ts";
import type { Runtime } from "../runtime/runtime.ts";
import type { Context } from "../runtime/use-case.ts";

interface LoginTrial {
  name: string;
  url: string;
  loggedOutText?: string | undefined;
  proxyType?: string | undefined;
}

const UNAUTHORIZED = 401;
const FORBIDDEN = 403;

const refusesVisitor = ({ reason: { data } }: PageError) => data?.status === UNAUTHORIZED || data?.status === FORBIDDEN;

/** Opens the page with the saved login. Gives nothing if the site still takes it. */
export async function whyLoggedOut(
  runtime: Runtime,
  { name, url, loggedOutText, proxyType }: LoginTrial,
  { log, signal }: Context,
): Promise<string | undefined> {
  const settings = { ...proxySettings(proxyType), SESSION: name, BROWSER_ENABLED: true };
  const spider = buildSpider({ settings }, { startUrls: [url], plugins: runtime.plugins });
  try {
    const { page, rendering } = await withFetcher(runtime, spider, log, (fetcher) =>
      fetchPage(fetcher, spider, url, { runtime, signal }),
    );
    const shown = new Page(rendering?.html ?? page.html, page.url);
    if (showsExpiry(shown, loggedOutText)) return `${page.url} shows "${loggedOutText}"`;
    const wall = wallOf(shown, spider.settings);
    return wall?.code === "login_wall" || wall?.code === "paywall" ? `${page.url}: ${wall.message}` : undefined;
  } catch (error) {
    if (error instanceof PageError && refusesVisitor(error)) return error.message;
    throw error;
  }
}
