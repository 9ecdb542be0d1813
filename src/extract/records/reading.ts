// A page's record as `extract` and a crawl give it: never for a wall, and never at the cost of the article.
import { messageOf } from "../../core/errors.ts";
import type { PageRecord } from "../../core/records.ts";
import { TIMED_OUT, withinTime } from "../../core/time-limit.ts";
import type { Page } from "../../html/page.ts";
import { without } from "../../html/without.ts";
import type { Settings } from "../../spider/settings.ts";
import { wallOf } from "../walls/wall.ts";
import { recordOf } from "./record.ts";

/** Well within a page's own limit, whose end would take the article with it. */
const MAX_RECORD_WORK_MS = 10_000;
/** Setting that limit starts a thread, which costs as much as looking for a usual page's record. */
const MIN_SIZE_FOR_LIMIT = 1_000_000;

export type RecordReading = {
  record: PageRecord | null;
  /** Why `record` is null although the page may have one. */
  record_error?: string;
};

function recordUnlessWall(whole: Page, settings: Settings): PageRecord | null {
  const page = without(whole, settings.REMOVE_SELECTORS);
  // An application's shell may still carry its data.
  const isWall = (wallOf(page, settings)?.code ?? "app_shell") !== "app_shell";
  return isWall ? null : recordOf(page);
}

/** A thread goes on over its pages. Many forums repeat the opening post on each. */
function recordOfPages(first: Page, later: readonly Page[], settings: Settings): PageRecord | null {
  const record = recordUnlessWall(first, settings);
  if (record?.type !== "thread") return record;
  const threads = later.map((page) => recordUnlessWall(page, settings)).filter((next) => next?.type === "thread");
  const seen = new Set(record.posts.map((post) => JSON.stringify(post)));
  const added = threads.flatMap(({ posts }) => {
    const unseen = posts.filter((post) => !seen.has(JSON.stringify(post)));
    for (const post of unseen) seen.add(JSON.stringify(post));
    return unseen;
  });
  return { ...record, posts: record.posts.concat(added), has_more: (threads.at(-1) ?? record).has_more };
}

export function readingOfRecord(page: Page, settings: Settings, later: readonly Page[] = []): RecordReading {
  try {
    const read = () => recordOfPages(page, later, settings);
    const size = later.reduce((sum, next) => sum + next.size, page.size);
    const record = size < MIN_SIZE_FOR_LIMIT ? read() : withinTime(MAX_RECORD_WORK_MS, read);
    if (record !== TIMED_OUT) return { record };
    return { record: null, record_error: `reading the record took over ${MAX_RECORD_WORK_MS / 1000} s` };
  } catch (error) {
    return { record: null, record_error: messageOf(error) };
  }
}
