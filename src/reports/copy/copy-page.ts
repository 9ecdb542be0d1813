// Makes a page's copy, which a browser can show without running or loading anything. It is one thread's task.
import { gzipSync } from "node:zlib";
import { PageError } from "../../core/errors.ts";
import type { ItemValues } from "../../core/item.ts";
import { withinPageTime } from "../../core/time-limit.ts";
import { pageOfSnapshot } from "../../crawl/pages/numbered-elements.ts";
import { callbackFor, replayWithHooks } from "../../crawl/pages/replay.ts";
import type { Page } from "../../html/page.ts";
import { Router } from "../../spider/routing.ts";
import type { Spider } from "../../spider/spider.ts";
import type { FetchedSnapshot } from "../../store/copies.ts";
import { type FetchFile, PageFiles } from "./files.ts";
import { marksOf } from "./marks.ts";
import { notesOnFiles, notesOnMarks } from "./notes.ts";
import { writeCopy } from "./write-copy.ts";

export interface MarkingJob {
  /** The rule that took the page, and the callback that reads it if no rule names one today. */
  rule: number | null;
  callback: string | undefined;
  /** Without it, what the spider gives today is marked. */
  stored: ItemValues | undefined;
}

export interface CopyJob {
  spider: Spider;
  snapshot: FetchedSnapshot;
  marking: MarkingJob | undefined;
}

/** A browser is slow to lay out more, and the copy is for looking at. */
const MAX_ELEMENTS = 200_000;
/** Most of a copy is images, which hardly shrink. */
const GZIP_LEVEL = 1;
const JSON_START = /^\s*(?:\{\s*["}]|\[\s*[[{"\]\d])/;

async function mark(page: Page, { spider, snapshot }: CopyJob, { rule, callback, stored }: MarkingJob) {
  const router = new Router(spider);
  const chosen = callbackFor(snapshot.url, rule, callback, spider, router);
  const today =
    typeof chosen === "string" ? await replayWithHooks({ ...snapshot, id: 0 }, chosen, spider, router) : chosen;
  const marks = withinPageTime(() => marksOf(page, spider, "code" in today ? undefined : today, stored));
  return { marks, notes: notesOnMarks(marks, today, stored) };
}

/** @throws PageError */
function checkPage(page: Page): void {
  if (JSON_START.test(page.html)) throw new PageError("not_html", `${page.url} is JSON, so there is no page to show.`);
  if (withinPageTime(() => page.elements.length) <= MAX_ELEMENTS) return;
  const limit = MAX_ELEMENTS.toLocaleString("en");
  throw new PageError("too_large", `${page.url} has over ${limit} elements, which is too many to show.`);
}

/** `document` is the copy's HTML, gzipped. @throws PageError */
export async function copyPage(job: CopyJob, services: { fetchFile: FetchFile }) {
  const page = pageOfSnapshot(job.snapshot, job.spider.settings);
  checkPage(page);
  const marked = job.marking && (await mark(page, job, job.marking));
  const files = new PageFiles(page, (url, kind) => services.fetchFile(url, kind));
  await files.fetch();
  const html = withinPageTime(() => writeCopy(page, files, marked?.marks));
  const { sheetCount, pictureCount } = files;
  return {
    document: gzipSync(html, { level: GZIP_LEVEL }),
    sheets: { total: sheetCount.total, missing: sheetCount.missing },
    marks: marked && { counts: marked.marks.counts, exact: marked.marks.isExact },
    notes: [...(marked?.notes ?? []), ...notesOnFiles(sheetCount, pictureCount)],
  };
}
