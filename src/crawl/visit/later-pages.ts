// Fetches the later pages of an article that `NEXT_PAGE_SELECTOR` leads through.

import { PageError } from "../../core/errors.ts";
import type { Reason } from "../../core/outcomes.ts";
import { Page } from "../../html/page.ts";
import { contentType, isHtml, isSuccess, redirectTarget, statusText } from "../../net/reply.ts";
import type { Guard } from "../../render/guard.ts";
import { pageKey } from "../../spider/identity.ts";
import { whyOutOfBounds } from "../../spider/routing.ts";
import type { Spider } from "../../spider/spider.ts";
import type { PagePool } from "../threads/page-pool.ts";
import type { Fetcher } from "./fetcher.ts";
import { refuseIfNotSitesFault } from "./steps.ts";

export interface LaterPage {
  url: string;
  html: string;
}

interface LaterPagesOptions {
  spider: Spider;
  fetcher: Fetcher;
  pages: PagePool;
  guard: Guard;
  signal: AbortSignal;
  /** Called if the article has to do without some of its pages. */
  onGap(gap: Reason): void;
}

/** Each page may be reached through a redirect. */
const REQUESTS_PER_PAGE = 2;

/** Gives the page, or the URL that it redirects to. @throws PageError */
async function fetchOne(url: string, { spider, fetcher, guard, signal }: LaterPagesOptions): Promise<Page | URL> {
  const { settings } = spider;
  const refusal = whyOutOfBounds(spider, new URL(url));
  if (refusal) throw PageError.from(refusal);
  await guard(url);
  const { reply, rendering } = await fetcher.fetch(url, { needsSelector: true, signal, guard });
  const target = redirectTarget(reply);
  if (target) return target;
  const { status, headers, body } = reply;
  if (!isSuccess(status) || !isHtml(reply)) {
    const transient = settings.RETRY_HTTP_CODES.includes(status);
    const message = `its later page ${url} gave ${statusText(status)}`;
    throw new PageError("http_status", message, { transient, data: { status } });
  }
  const fetched = Page.decode({ url, body, charset: contentType(headers).charset }, settings.DEFAULT_CHARSET);
  return rendering?.html === undefined ? fetched : new Page(rendering.html, url, fetched.encoding);
}

/** @throws PageError for a fault that may pass, or is not the site's, so that the article is tried again whole rather than stored in part */
export async function fetchLaterPages(first: string, second: string, options: LaterPagesOptions): Promise<LaterPage[]> {
  const { spider, pages, signal, onGap } = options;
  const { settings } = spider;
  const maxPages = settings.MAX_ARTICLE_PAGES;
  const laterPages: LaterPage[] = [];
  const seen = new Set([pageKey(first, settings)]);
  let url: string | undefined = second;
  try {
    while (url !== undefined && !seen.has(pageKey(url, settings))) {
      const isTooLong = 1 + laterPages.length >= maxPages || seen.size > maxPages * REQUESTS_PER_PAGE;
      if (isTooLong) throw new PageError("too_large", `it is past MAX_ARTICLE_PAGES, ${maxPages}`);
      seen.add(pageKey(url, settings));
      const fetched = await fetchOne(url, options);
      if (fetched instanceof URL) {
        url = fetched.href;
        continue;
      }
      laterPages.push({ url, html: fetched.html });
      url = await pages.run("nextPageUrl", fetched, spider, signal);
    }
  } catch (error) {
    if (!(error instanceof PageError) || error.transient) throw error;
    refuseIfNotSitesFault(error, url ?? second);
    onGap({ ...error.reason, message: `${first} is stored without ${url} and any pages after it: ${error.message}` });
  }
  return laterPages;
}
