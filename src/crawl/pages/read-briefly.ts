// Reads pages in a thread that others are waiting for.
import { loadingBetweenTries } from "../../core/lazy.ts";
import { TIMED_OUT, withinTime } from "../../core/time-limit.ts";
import type { Router } from "../../spider/routing.ts";
import type { Spider } from "../../spider/spider.ts";
import type { PageTask } from "./page-result.ts";
import { type ReadPage, readPage, unlimited } from "./read-page.ts";

/** Other pages must not be kept waiting for longer, nor must Ctrl-C. */
const BRIEF_MS = 1000;
const MOMENT_MS = 20;

/**
 * Reads the first of the pages, as many as fit in a moment. They share one time limit, since setting one takes as long as
 * reading a small page. A page that passes it gives `undefined`.
 */
export function readBriefly(tasks: readonly PageTask[], spider: Spider, router: Router): (ReadPage | undefined)[] {
  return loadingBetweenTries(() => readWithinLimit(tasks, spider, router));
}

/** Other work on one page, under the same limit. It gives `undefined` if it passes that. */
export function briefly<T>(work: () => T): T | undefined {
  const result = loadingBetweenTries(() => withinTime(BRIEF_MS, work));
  return result === TIMED_OUT ? undefined : result;
}

function readWithinLimit(tasks: readonly PageTask[], spider: Spider, router: Router): (ReadPage | undefined)[] {
  const pages: ReadPage[] = [];
  const until = performance.now() + MOMENT_MS;
  const last = withinTime(BRIEF_MS, () => {
    for (const task of tasks) {
      const page = readPage(task, spider, router, unlimited);
      // Within Node's own code the time limit shows as an ordinary error, which an extractor may have taken for its own.
      // So a page that took long counts only if the limit was not reached.
      if (performance.now() > until) return [page];
      pages.push(page);
    }
    return [];
  });
  return [...pages, ...(last === TIMED_OUT ? [undefined] : last)];
}
