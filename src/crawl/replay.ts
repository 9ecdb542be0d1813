// Puts a kept page through a spider again, with no request.
import { asFetchedAt } from "../core/clock.ts";
import { ARTICLE_CALLBACK } from "../core/extractor-names.ts";
import type { Reason } from "../core/outcomes.ts";
import type { Router } from "../spider/routing.ts";
import type { Spider } from "../spider/spider.ts";
import { type KeptSnapshot, unpackSnapshot } from "../store/snapshot.ts";
import { type PageJob, processPage } from "./process-page.ts";
import type { Verdict } from "./verdict.ts";

export interface Replayed extends Verdict {
  /** A step of the chain needed the network or a browser, and was taken to have failed. */
  wasCutShort: boolean;
}

const NOT_RENDERED: Reason = { code: "render_failed", message: "no rendering of the page was kept" };
const NOT_ASKED: Reason = { code: "model_unavailable", message: "no model is asked about a kept page" };

export const isCallback = (name: string | undefined, { callbacks }: Spider): name is string =>
  name === ARTICLE_CALLBACK || Object.hasOwn(callbacks, name ?? "");

/** The callback that today's spider gives a page, which the rule numbered `rule` took when it was fetched. */
export function callbackFor(
  url: string,
  rule: number | null,
  earlier: string | undefined,
  spider: Spider,
  router: Router,
): string | Reason {
  if (spider.rules.length === 0) return spider.defaultCallback;
  const same = router.routeLink(url, ({ index }) => index === rule).route;
  const { route, refusal } = router.routeLink(
    url,
    (candidate) =>
      candidate.callback !== undefined &&
      (candidate.index === rule || candidate.restrict_css.length + candidate.restrict_xpaths.length === 0),
  );
  // A redirect's target, or a sitemap's entry, need not match any rule with a callback.
  const callback =
    route?.callback ??
    same?.callback ??
    (refusal?.code !== "denied" && isCallback(earlier, spider) ? earlier : undefined);
  return (
    callback ??
    (refusal?.code === "denied" ? refusal : { code: "no_rule", message: "no rule with a callback accepts it" })
  );
}

export function replay(kept: KeptSnapshot, callback: string, spider: Spider, router: Router): Replayed {
  const { url, body, charset, renderedHtml, extras } = unpackSnapshot(kept);
  const route = {
    rule: null,
    callback: isCallback(extras?.callback, spider) ? extras.callback : callback,
    follow: false,
    extra: { row: extras?.row, feed: extras?.feed },
  };
  let job: PageJob = {
    url,
    body,
    charset,
    route,
    isStart: false,
    replies: extras?.replies,
    laterPages: extras?.laterPages,
    rendering: renderedHtml === undefined ? undefined : { html: renderedHtml },
  };
  for (let wasCutShort = false; ; wasCutShort = true) {
    const result = asFetchedAt(new Date(kept.createdAt), () => processPage(job, spider, router));
    if (result.next === "store") return { ...result, wasCutShort };
    if (result.next === "redirect" || result.next === "stop")
      return {
        outcome: "rejected",
        reason: {
          code: result.next === "stop" ? "login_wall" : "no_content",
          message: "the kept page is not the one that was asked for",
        },
        wasCutShort,
      };
    job = {
      ...job,
      attempts: result.attempts,
      ...{
        render: { rendering: { failure: NOT_RENDERED } },
        ask: { answer: { failure: NOT_ASKED } },
        call: { replies: {} },
        "read on": { laterPages: [] },
      }[result.next],
    };
  }
}
