// Gives one capture's item as a crawl would, for `extract-all`, which has no frontier.
import { bodyOf } from "../../archive/body.ts";
import type { Capture } from "../../archive/captures.ts";
import { PageError } from "../../core/errors.ts";
import { ARTICLE_CALLBACK } from "../../core/extractor-names.ts";
import type { ItemValues } from "../../core/item.ts";
import { MAX_PAGE_BYTES } from "../../core/limits.ts";
import type { Outcome, Reason } from "../../core/outcomes.ts";
import {
  contentType,
  isHtml,
  isSuccess,
  mayBeHtml,
  redirectTarget,
  statusReason,
  whyNotHtml,
} from "../../net/reply.ts";
import type { Spider } from "../../spider/spider.ts";
import { afterItemHooks } from "../pages/item-hooks.ts";
import type { PageJob } from "../pages/process-page.ts";
import type { PageReader } from "../pages/read-page.ts";
import { withoutIo } from "../pages/replay.ts";

export interface NoItem {
  outcome: Exclude<Outcome, "stored">;
  reason: Reason;
}

export type CaptureResult = { item: ItemValues } | NoItem;

const ROUTE = { rule: null, callback: ARTICLE_CALLBACK, follow: false };
const MAX_QUOTED_URL_CHARS = 200;
const NO_REASON: Reason = { code: "no_content", message: "it gave no item" };

function redirectTo(url: string): NoItem {
  return {
    outcome: "skipped",
    reason: { code: "redirect", message: `it redirects to ${url.slice(0, MAX_QUOTED_URL_CHARS)}` },
  };
}

const notHtml = (capture: Capture): NoItem => ({
  outcome: "skipped",
  reason: { code: "not_html", message: whyNotHtml(capture) },
});

/** @throws PageError */
function whyNoPage(capture: Capture): NoItem | undefined {
  const target = redirectTarget(capture);
  if (target) return redirectTo(target.href);
  if (!isSuccess(capture.status)) return { outcome: "skipped", reason: statusReason(capture.status) };
  return mayBeHtml(capture.headers) ? undefined : notHtml(capture);
}

/** The work that the capture needs, or why it needs none. */
export async function jobOf(capture: Capture): Promise<PageJob | NoItem> {
  const { url, headers, fetchedAt, context } = capture;
  try {
    const noPage = whyNoPage(capture);
    if (noPage) return noPage;
    const body = await bodyOf(capture, MAX_PAGE_BYTES);
    if (!isHtml({ headers, body })) return notHtml(capture);
    const html = context?.renderedHtml;
    return {
      url,
      body,
      charset: contentType(headers).charset,
      route: ROUTE,
      isStart: false,
      fetchedAt,
      laterPages: context?.extras?.laterPages,
      isFile: url.startsWith("file:"),
      rendering: html === undefined ? undefined : { html },
    };
  } catch (error) {
    if (error instanceof PageError) return { outcome: "failed", reason: error.reason };
    throw error;
  }
}

export interface JobTools {
  spider: Spider;
  readPage: PageReader;
  signal: AbortSignal;
}

/** @throws only the signal's reason */
export async function resultOf(first: PageJob, { spider, readPage, signal }: JobTools): Promise<CaptureResult> {
  const reply = { status: 200, etag: undefined, lastModified: undefined };
  for (let job = first; ; ) {
    const page = await readPage({ job, reply, depth: 0, needsNoDigest: true });
    // After an abort every page fails, which says nothing of it.
    signal.throwIfAborted();
    if (page.next === "redirect") return redirectTo(page.url);
    if (page.next === "stop") return { outcome: "rejected", reason: NO_REASON };
    if (page.next === "complete") {
      const { item, outcome, reason = NO_REASON } = await afterItemHooks(page.result, spider, signal);
      if (item) return { item };
      return { outcome: outcome === "failed" ? outcome : "rejected", reason };
    }
    job = withoutIo(job, page);
  }
}
