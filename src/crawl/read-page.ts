// A fetched page's whole share of the CPU, as one step that may run in any thread.
import { TIMED_OUT, withinPageTime, withinTime } from "../core/time-limit.ts";
import type { Router } from "../spider/routing.ts";
import type { Spider } from "../spider/spider.ts";
import type { RequestResult } from "../store/frontier.ts";
import { type PageTask, storedResult } from "./page-result.ts";
import { type PageResult, processPage } from "./process-page.ts";

export type ReadPage = Exclude<PageResult, { next: "store" }> | { next: "complete"; result: RequestResult };

/** Never rejects. */
export type PageReader = (task: PageTask) => ReadPage | Promise<ReadPage>;

export const unlimited = <T>(work: () => T) => work();

/** The thread that fetches and stores must not be kept waiting for longer, nor must Ctrl-C. */
const BRIEF_MS = 1000;
const MOMENT_MS = 20;

export function readPage(task: PageTask, spider: Spider, router: Router, limited = withinPageTime): ReadPage {
  const page = processPage(task.job, spider, router, limited);
  return page.next === "store" ? { next: "complete", result: storedResult(page, task, spider) } : page;
}

/**
 * Reads the first of the pages, as many as fit in a moment. They share one time limit, since setting one takes as long as
 * reading a small page. A page that passes it gives `undefined`.
 */
export function readSome(tasks: readonly PageTask[], spider: Spider, router: Router): (ReadPage | undefined)[] {
  const pages: ReadPage[] = [];
  const until = performance.now() + MOMENT_MS;
  const end = withinTime(BRIEF_MS, () => {
    for (const task of tasks) {
      pages.push(readPage(task, spider, router, unlimited));
      if (performance.now() > until) return;
    }
  });
  return end === TIMED_OUT ? [...pages, undefined] : pages;
}
