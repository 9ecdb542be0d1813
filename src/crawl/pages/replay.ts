// Puts a kept page through a spider again, with no request.
import { ARTICLE_CALLBACK } from "../../core/extractor-names.ts";
import type { Reason } from "../../core/outcomes.ts";
import type { Router } from "../../spider/routing.ts";
import type { NumberedRule, Spider } from "../../spider/spider.ts";
import { type KeptSnapshot, type Snapshot, unpackSnapshot } from "../../store/snapshot.ts";
import { hasItemHooks, runItemHooks, runRowHooks } from "./item-hooks.ts";
import { type PageJob, processPage } from "./process-page.ts";
import type { IoRequest, PageVerdict, Resumption } from "./verdict-kinds.ts";

export interface Replayed extends PageVerdict {
  /** A step of the chain needed the network or a browser, and was taken to have failed. */
  wasCutShort: boolean;
  /** The rows that a plugin's `onItem` dropped. */
  droppedKeys?: string[] | undefined;
}

const NOT_RENDERED: Reason = { code: "render_failed", message: "no rendering of the page was kept" };
const NOT_ASKED: Reason = { code: "model_unavailable", message: "no model is asked about a kept page" };

export const isCallback = (name: string | undefined, { callbacks }: Spider): name is string =>
  name === ARTICLE_CALLBACK || Object.hasOwn(callbacks, name ?? "");

/**
 * The callback that today's spider gives a page, or the reason that it gives none. `rule` is the number of the rule that
 * took the page when it was fetched, and `earlier` the callback that it had then.
 */
export function callbackFor(
  url: string,
  rule: number | null,
  earlier: string | undefined,
  spider: Spider,
  router: Router,
): string | Reason {
  if (spider.rules.length === 0) return spider.defaultCallback;
  // Where the link stood on its page is no longer known, so only the rule that took it may be one with regions.
  const couldTakeIt = ({ index, callback, restrict_css, restrict_xpaths }: NumberedRule) =>
    callback !== undefined && (index === rule || restrict_css.length + restrict_xpaths.length === 0);
  const { route, refusal } = router.routeLink(url, couldTakeIt);
  const callback = route?.callback ?? router.routeLink(url, ({ index }) => index === rule).route?.callback;
  if (callback) return callback;
  if (refusal?.code === "denied") return refusal;
  // A redirect's target, or a sitemap's entry, need not match any rule with a callback.
  return isCallback(earlier, spider) ? earlier : { code: "no_rule", message: "no rule with a callback accepts it" };
}

/** What a kept page's item had from other requests. Its later pages may be from a time when the spider still joined them. */
export function keptResumption(extras: Snapshot["extras"], { settings }: Spider): Resumption {
  return { replies: extras?.replies, laterPages: settings.NEXT_PAGE_SELECTOR ? extras?.laterPages : undefined };
}

function jobOf(kept: KeptSnapshot, callback: string, spider: Spider): PageJob {
  const { url, body, charset, renderedHtml, extras } = unpackSnapshot(kept);
  const route = {
    rule: null,
    callback: isCallback(extras?.callback, spider) ? extras.callback : callback,
    follow: false,
    extra: { row: extras?.row, feed: extras?.feed },
  };
  const rendering = renderedHtml === undefined ? undefined : { html: renderedHtml };
  return {
    url,
    body,
    charset,
    route,
    isStart: false,
    fetchedAt: extras?.fetchedAt ?? Date.parse(kept.createdAt),
    ...keptResumption(extras, spider),
    rendering,
  };
}

/** What stands in for each kind of I/O. */
const WITHOUT_IO: Record<IoRequest["next"], Partial<PageJob>> = {
  render: { rendering: { failure: NOT_RENDERED } },
  ask: { answer: { failure: NOT_ASKED } },
  call: { replies: {} },
  "read on": { laterPages: [] },
};

/** The job to go on with, when what a page has asked for cannot be fetched. */
export function withoutIo(job: PageJob, { next, attempts }: IoRequest): PageJob {
  return { ...job, attempts, ...WITHOUT_IO[next] };
}

/** What the extractors and the fields give. `replayWithHooks` gives what would be stored. */
export function replay(kept: KeptSnapshot, callback: string, spider: Spider, router: Router): Replayed {
  let job = jobOf(kept, callback, spider);
  for (let wasCutShort = false; ; wasCutShort = true) {
    const result = processPage(job, spider, router);
    if (result.next === "store") return { ...result, wasCutShort };
    if (result.next === "redirect" || result.next === "stop") {
      const code = result.next === "stop" ? "login_wall" : "no_content";
      const message = "the kept page is not the one that was asked for";
      return { outcome: "rejected", reason: { code, message }, wasCutShort };
    }
    job = withoutIo(job, result);
  }
}

/** `replay`, and then the plugins' `onItem`, as in a crawl. @throws only the signal's reason */
export async function replayWithHooks(
  kept: KeptSnapshot,
  callback: string,
  spider: Spider,
  router: Router,
  signal?: AbortSignal,
): Promise<Replayed> {
  const replayed = replay(kept, callback, spider, router);
  if (replayed.rowItems && hasItemHooks(spider))
    return { ...replayed, ...(await runRowHooks(replayed, spider, signal)) };
  return replayed.item ? { ...replayed, ...(await runItemHooks(replayed.item, spider, signal)) } : replayed;
}
