// All the work on one page that needs no I/O. Plain data goes in and out, so that it can move to a thread.
import type { Attempt } from "../core/article.ts";
import { messageOf, PageError } from "../core/errors.ts";
import { ARTICLE_CALLBACK } from "../core/extractor-names.ts";
import { articleValues, type ItemValues } from "../core/item.ts";
import type { Outcome, Reason } from "../core/outcomes.ts";
import { withinPageTime } from "../core/time-limit.ts";
import { cleanUrl } from "../core/urls.ts";
import { runCallback } from "../extract/callback.ts";
import { type Rendered, runChain, whyNoArticle } from "../extract/chain.ts";
import { isListing } from "../extract/listing.ts";
import type { ModelAnswer } from "../extract/readerlm/answer.ts";
import { wallOf } from "../extract/walls/wall.ts";
import { decodeHtml } from "../html/decode.ts";
import { Page } from "../html/page.ts";
import { refreshTarget } from "../html/refresh.ts";
import type { Rendering } from "../render/tab.ts";
import { findLinks, type Link } from "../spider/links.ts";
import type { Route, Router } from "../spider/routing.ts";
import type { Spider } from "../spider/spider.ts";

export interface PageJob {
  url: string;
  body: Uint8Array;
  /** The Content-Type header's. */
  charset: string | null;
  route: Route;
  isStart: boolean;
  rendering?: Rendering | undefined;
  answer?: ModelAnswer | undefined;
  /** From the result that asked for the rendering or the answer. */
  attempts?: Attempt[] | undefined;
}

interface Verdict {
  outcome: Outcome;
  reason?: Reason | undefined;
  item?: ItemValues | undefined;
  attempts?: Attempt[] | undefined;
}

type IoRequest = ({ next: "render"; needsSelector: boolean } | { next: "ask"; prompt: string }) & {
  attempts?: Attempt[];
};

export type PageResult = IoRequest | { next: "redirect"; url: string } | ({ next: "store"; links: Link[] } & Verdict);

interface Views {
  fetched: Page;
  rendered: Rendered | undefined;
  /** What callbacks read: the rendered page, unless its wait failed. */
  settled: Page;
  mayRender: boolean;
}

const LISTING: Verdict = { outcome: "followed", reason: { code: "listing", message: "it is mainly a list of links" } };

function articleVerdict(job: PageJob, { fetched, rendered, settled }: Views, spider: Spider): Verdict | IoRequest {
  if (spider.exploresSite && isListing(settled)) return LISTING;
  const { article, attempts, need } = runChain(
    { fetched, rendered, attempts: job.attempts, answer: job.answer },
    spider.settings,
  );
  if (need)
    return need.kind === "answer"
      ? { next: "ask", prompt: need.prompt, attempts }
      : { next: "render", needsSelector: true, attempts };
  if (!article) return { outcome: "rejected", reason: whyNoArticle(attempts), attempts };
  return {
    outcome: "stored",
    item: articleValues(article, cleanUrl(job.url, spider.settings.IGNORE_QUERY_PARAMS)),
    attempts,
  };
}

function callbackVerdict(job: PageJob, views: Views, spider: Spider, name: string): Verdict | IoRequest {
  const callback = spider.callbacks[name];
  const url = cleanUrl(job.url, spider.settings.IGNORE_QUERY_PARAMS);
  const { item, everyFieldMatched = false } = (callback && runCallback(views.settled, url, name, callback)) ?? {};
  if (spider.exploresSite && !everyFieldMatched && isListing(views.settled)) return LISTING;
  // A wall's headline would pass for a product's name.
  const wall = !everyFieldMatched ? wallOf(views.settled, spider.settings) : undefined;
  if (item && (!wall || wall.code === "app_shell")) return { outcome: "stored", item };
  if (views.mayRender && wall?.code !== "bot_check") return { next: "render", needsSelector: true };
  const reason = views.rendered?.failure ?? wall ?? { code: "no_match", message: `no selector of ${name} matched` };
  return { outcome: "rejected", reason };
}

function process(job: PageJob, spider: Spider, router: Router): PageResult {
  const { url, route, rendering } = job;
  const fetched = new Page(decodeHtml(job.body, job.charset), url);
  const page = rendering?.html === undefined ? undefined : new Page(rendering.html, url);
  const movedTo = refreshTarget(page ?? fetched);
  if (movedTo) return { next: "redirect", url: movedTo };

  const mayRender = !rendering && spider.settings.EXTRACTOR_ORDER.includes("playwright");
  const links = route.follow ? findLinks(page ?? fetched, spider, router) : [];
  const leadsOn = route.follow && spider.rules.length > 0 && (job.isStart || route.callback === null);
  const isDeadEnd = leadsOn && !links.some((link) => link.route && link.url !== url);
  const wall = isDeadEnd ? wallOf(page ?? fetched, spider.settings) : undefined;
  // A page that is fetched for its links has failed, as far as the order goes, if it shows none without scripts.
  if (mayRender && wall?.code !== "bot_check" && (isDeadEnd || (leadsOn && spider.settings.INFINITE_SCROLL))) {
    return { next: "render", needsSelector: false };
  }
  if (route.callback === null) return { next: "store", outcome: "followed", reason: rendering?.failure ?? wall, links };

  const rendered = rendering && { page, failure: rendering.failure };
  const views = { fetched, rendered, settled: (!rendering?.failure && page) || fetched, mayRender };
  const verdict =
    route.callback === ARTICLE_CALLBACK
      ? articleVerdict(job, views, spider)
      : callbackVerdict(job, views, spider, route.callback);
  return "next" in verdict ? verdict : { next: "store", links, ...verdict };
}

/** Never throws: a page that breaks a limit, or the code, fails alone. */
export function processPage(job: PageJob, spider: Spider, router: Router): PageResult {
  try {
    return withinPageTime(() => process(job, spider, router));
  } catch (error) {
    const reason: Reason =
      error instanceof PageError ? error.reason : { code: "extractor_error", message: messageOf(error) };
    return { next: "store", outcome: "failed", reason, links: [] };
  }
}
