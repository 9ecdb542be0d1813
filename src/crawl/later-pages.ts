import { PageError } from "../core/errors.ts";
import type { Log } from "../core/log.ts";
import { withinPageTime } from "../core/time-limit.ts";
import { nextPageUrl } from "../extract/later-pages.ts";
import { Page } from "../html/page.ts";
import { contentType, isHtml, isSuccess, redirectTarget, statusText } from "../net/reply.ts";
import type { Guard } from "../render/tab.ts";
import { pageKey } from "../spider/identity.ts";
import { whyOutOfBounds } from "../spider/routing.ts";
import type { Spider } from "../spider/spider.ts";
import type { Fetcher } from "./fetcher.ts";

export interface LaterPage {
  url: string;
  html: string;
}

interface Context extends Guard {
  spider: Spider;
  fetcher: Fetcher;
  signal: AbortSignal;
  log: Log;
}

/** @throws PageError for a fault that may pass, so that the article is tried again whole rather than stored in part */
export async function fetchLaterPages(
  first: string,
  second: string,
  { spider, fetcher, signal, log, ...guard }: Context,
): Promise<LaterPage[]> {
  const { settings } = spider;
  const pages: LaterPage[] = [];
  const seen = new Set([pageKey(first, settings)]);
  let url: string | undefined = second;
  try {
    while (url !== undefined && !seen.has(pageKey(url, settings))) {
      if (pages.length + 1 >= settings.MAX_ARTICLE_PAGES || seen.size > settings.MAX_ARTICLE_PAGES * 2)
        throw new PageError("too_large", `it is past MAX_ARTICLE_PAGES, ${settings.MAX_ARTICLE_PAGES}`);
      seen.add(pageKey(url, settings));
      const refusal = whyOutOfBounds(spider, new URL(url));
      if (refusal) throw PageError.from(refusal);
      await guard.admit(url);
      const { reply, rendering } = await fetcher.fetch(url, { needsSelector: true, signal, guard });
      const target = redirectTarget(reply)?.href;
      if (target === undefined && !(isSuccess(reply.status) && isHtml(reply))) {
        throw new PageError("http_status", `its later page ${url} gave ${statusText(reply.status)}`, {
          transient: settings.RETRY_HTTP_CODES.includes(reply.status),
          data: { status: reply.status },
        });
      }
      const { charset } = contentType(reply.headers);
      const fetched = Page.decode({ url, body: reply.body, charset }, settings.DEFAULT_CHARSET);
      const page: Page = rendering?.html === undefined ? fetched : new Page(rendering.html, url, fetched.encoding);
      if (target === undefined) pages.push({ url, html: page.html });
      url = target ?? withinPageTime(() => nextPageUrl(page, settings));
    }
  } catch (error) {
    if (!(error instanceof PageError) || error.transient) throw error;
    log("warning", `${first} is stored without ${url} and any pages after it: ${error.message}`);
  }
  return pages;
}
