// A fetched page's whole share of the CPU, as one step that may run in any thread.
import { withinPageTime } from "../../core/time-limit.ts";
import type { Router } from "../../spider/routing.ts";
import type { Spider } from "../../spider/spider.ts";
import type { RequestResult } from "../../store/frontier.ts";
import { type PageTask, storedResult } from "./page-result.ts";
import { type PageResult, processPage } from "./process-page.ts";

export type ReadPage = Exclude<PageResult, { next: "store" }> | { next: "complete"; result: RequestResult };

/** Never rejects. */
export type PageReader = (task: PageTask) => ReadPage | Promise<ReadPage>;

export const unlimited = <T>(work: () => T) => work();

export function readPage(task: PageTask, spider: Spider, router: Router, limited = withinPageTime): ReadPage {
  const page = processPage(task.job, spider, router, limited);
  return page.next === "store" ? { next: "complete", result: storedResult(page, task, spider) } : page;
}
