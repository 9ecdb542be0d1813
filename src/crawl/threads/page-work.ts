// Everything that the pool can do with a page. Each is synchronous, and takes and gives plain data, so any thread can do it.
import { withinPageTime } from "../../core/time-limit.ts";
import { bestLinks, listedLinks } from "../../extract/document/listed-links.ts";
import { type DocumentJob, readDocument } from "../../extract/document/read-document.ts";
import { nextPageUrl } from "../../extract/later-pages.ts";
import { extractOnce, type PageText, pageOf } from "../../extract/one-page.ts";
import { refreshTarget } from "../../html/refresh.ts";
import type { Router } from "../../spider/routing.ts";
import type { Spider } from "../../spider/spider.ts";
import { sitemapResult } from "../pages/discovered.ts";
import type { PageTask } from "../pages/page-result.ts";
import { briefly, readBriefly } from "../pages/read-briefly.ts";
import { readPage, unlimited } from "../pages/read-page.ts";

const WORK = {
  /** A crawl's page, within the time that a page may take. */
  read: (task: PageTask, spider: Spider, router: Router) => readPage(task, spider, router),
  /** The same in a thread that other pages wait for. It gives `undefined` if the page needs longer. */
  readBriefly: (task: PageTask, spider: Spider, router: Router) => readBriefly([task], spider, router)[0],
  /** The same for a page so small that setting a time limit would cost more than reading it. */
  readSmall: (task: PageTask, spider: Spider, router: Router) => readPage(task, spider, router, unlimited),
  extract: extractOnce,
  document: (job: DocumentJob, { settings }: Spider) => withinPageTime(() => readDocument(job, settings)),
  /** The same in a thread that other pages wait for. It gives `undefined` if the page needs longer. */
  documentBriefly: (job: DocumentJob, { settings }: Spider) => briefly(() => readDocument(job, settings)),
  bestLinks,
  listedLinks,
  sitemap: sitemapResult,
  nextPageUrl: (page: PageText, spider: Spider) =>
    withinPageTime(() => nextPageUrl(pageOf(page, spider), spider.settings)),
  refreshTarget: (page: PageText, spider: Spider) => withinPageTime(() => refreshTarget(pageOf(page, spider))),
};

export type WorkName = keyof typeof WORK;
export type WorkInput<Name extends WorkName> = Parameters<(typeof WORK)[Name]>[0];
export type WorkOutput<Name extends WorkName> = ReturnType<(typeof WORK)[Name]>;

export function doWork<Name extends WorkName>(
  name: Name,
  input: WorkInput<Name>,
  spider: Spider,
  router: Router,
): WorkOutput<Name> {
  return WORK[name](input as never, spider, router) as WorkOutput<Name>;
}
