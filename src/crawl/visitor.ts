// Takes one request from its turn to the step that the frontier must record.

import { PageError, ScrapaiError } from "../core/errors.ts";
import type { Log } from "../core/log.ts";
import type { Reason } from "../core/outcomes.ts";
import { pdfItem, pdfLinkItem } from "../extract/pdf.ts";
import { robotsWishes } from "../extract/robots-tags.ts";
import { contentType, isHtml, isPdf, isSuccess, type Reply, redirectTarget, whyNotHtml } from "../net/reply.ts";
import type { Rendered } from "../render/tab.ts";
import { itemUrl } from "../spider/identity.ts";
import { type Route, Router } from "../spider/routing.ts";
import type { Spider } from "../spider/spider.ts";
import type { Step } from "../store/frontier.ts";
import { makeCalls } from "./ajax-calls.ts";
import { listingResult, sitemapResult } from "./discovered.ts";
import type { Fetcher } from "./fetcher.ts";
import { currentRoute, type Gatekeeper } from "./gatekeeper.ts";
import type { Contact } from "./host-watch.ts";
import { fetchLaterPages } from "./later-pages.ts";
import type { PageReader } from "./read-page.ts";
import type { Turn } from "./scheduler.ts";
import { complete, errorStatusStep, redirectStep, replyFacts, retryOrFail } from "./steps.ts";
import type { Resumption } from "./verdict.ts";

interface Visit {
  turn: Turn;
  route: Route;
  signal: AbortSignal;
  contact: Contact;
}

const NOT_MODIFIED: Reason = { code: "not_modified", message: "the server says that it has not changed" };

export class Visitor {
  readonly #spider: Spider;
  readonly #router: Router;
  readonly #fetcher: Fetcher;
  readonly #gatekeeper: Gatekeeper;
  readonly #log: Log;
  readonly #readPage: PageReader;

  constructor(spider: Spider, fetcher: Fetcher, log: Log, gatekeeper: Gatekeeper, readPage: PageReader) {
    this.#readPage = readPage;
    this.#spider = spider;
    this.#router = new Router(spider);
    this.#fetcher = fetcher;
    this.#gatekeeper = gatekeeper;
    this.#log = log;
  }

  /** Fills in `contact`. @throws the signal's reason, or a ScrapaiError that must end the crawl */
  async visit(turn: Turn, signal: AbortSignal, contact: Contact = { wasSent: false }): Promise<Step> {
    const { request } = turn;
    const { route, refusal } = currentRoute(this.#spider, this.#router, request);
    if (refusal) return complete({ outcome: "skipped", reason: refusal });
    if (route.extra?.kind === "pdf_link")
      return complete({
        outcome: "stored",
        item: pdfLinkItem(this.#itemUrl(request.url), route.extra.foundOn ?? null),
      });
    const barred = await this.#gatekeeper.whyBarred(request.url, turn.throttle, signal);
    if (barred) return complete(barred);
    const visit = { turn, route, signal, contact };
    contact.wasSent = true;
    try {
      if (route.extra?.kind === "sitemap") return await this.#visitSitemap(visit);
      return await (route.extra?.listing ? this.#visitListing(visit, route.extra.listing) : this.#visitPage(visit));
    } catch (error) {
      if (!(error instanceof PageError)) throw error;
      if (error.transient) return retryOrFail(this.#spider, request, error.reason);
      return complete({
        outcome: error.code === "private_address" ? "skipped" : "failed",
        reason: error.reason,
        tryNextRun: error.code === "no_browser",
      });
    }
  }

  async #visitSitemap(visit: Visit): Promise<Step> {
    const { request, throttle } = visit.turn;
    const options = { signal: visit.signal, onSent: () => throttle.sent(Date.now()), ...this.#manner(visit) };
    const reply = await this.#fetcher.fetchSitemap(request.url, options);
    this.#noteReply(reply, visit);
    return this.#stepWithoutBody(reply, visit) ?? complete(sitemapResult(reply, this.#spider, this.#router));
  }

  async #visitListing(visit: Visit, { index, pagesRead }: { index: number; pagesRead: number }): Promise<Step> {
    const { turn, signal } = visit;
    const listing = this.#spider.settings.PAGINATED_LISTINGS[index] as Spider["settings"]["PAGINATED_LISTINGS"][number];
    const pagination = { listing, links: new Set<string>(), pagesRead, delayMs: turn.throttle.demandedDelayMs };
    const { reply, rendering } = await this.#fetcher.browse(turn.request.url, {
      needsSelector: false,
      signal,
      onSent: turn.sent,
      pagination,
      guard: this.#gatekeeper.guard(signal),
    });
    visit.contact.reply = reply;
    const unread = pagination.links.size === 0 && this.#stepWithoutBody(reply, visit);
    if (unread) return unread;
    const result = listingResult(reply, pagination, index, redirectTarget(reply), this.#spider, this.#router);
    return complete({ ...result, reason: rendering?.failure ?? result.reason });
  }

  async #visitPage(visit: Visit): Promise<Step> {
    const { turn, route, signal, contact } = visit;
    // A tab takes a while to open, and only a delay that was asked for is worth holding the host for that long.
    if (this.#fetcher.usesBrowser && !turn.throttle.isStrict) turn.sent();
    const options = {
      needsSelector: route.callback !== null,
      signal,
      onSent: turn.sent,
      onCached() {
        contact.wasSent = false;
        turn.release();
      },
      form: route.extra?.form,
      guard: this.#gatekeeper.guard(signal),
      ...this.#manner(visit),
    };
    const fetched = await this.#fetcher.fetch(turn.request.url, options);
    this.#noteReply(fetched.reply, visit);
    return this.#read(fetched, visit);
  }

  #noteReply(reply: Reply, { turn, contact }: Visit): void {
    turn.throttle.answered(reply.status, reply.latencyMs);
    if (contact.wasSent) contact.reply = reply;
  }

  #manner({ turn: { request, throttle }, route }: Visit) {
    return {
      headers: route.extra?.form === undefined ? request.conditions : undefined,
      fresh: route.extra?.revisit,
      isTimed: throttle.isStrict,
    };
  }

  #stepWithoutBody(reply: Reply, { turn, route }: Visit): Step | undefined {
    if (reply.status === 304 && turn.request.conditions)
      return complete({ outcome: "followed", reason: NOT_MODIFIED, reply: replyFacts(reply) });
    const target = redirectTarget(reply);
    if (target) return redirectStep(this.#spider, this.#router, turn.request, route, reply, target);
    return isSuccess(reply.status) ? undefined : errorStatusStep(this.#spider, turn, reply);
  }

  async #readOther(reply: Reply, { route }: Visit): Promise<Step> {
    const facts = { reply: replyFacts(reply) };
    if (this.#spider.settings.PDF_MODE === "extract" && isPdf(reply)) {
      const { noindex } = robotsWishes(reply.headers["x-robots-tag"], [], this.#spider.settings);
      if (noindex) return complete({ outcome: "skipped", reason: noindex, ...facts });
      const item = await pdfItem(this.#itemUrl(reply.url), route.extra?.foundOn ?? null, reply.body);
      if (item.content) return complete({ outcome: "stored", item, ...facts });
      return complete({
        outcome: "rejected",
        reason: { code: "no_content", message: "the PDF has no text, and there is no OCR" },
        ...facts,
      });
    }
    const { type = "" } = contentType(reply.headers);
    const hint = /xml|feed/.test(type) && !type.includes("html") ? "; for a sitemap or a feed, set USE_SITEMAP" : "";
    const reason: Reason = { code: "not_html", message: whyNotHtml(reply) + hint };
    return complete({ outcome: "rejected", reason, ...facts });
  }

  async #read({ reply, rendering }: Rendered, visit: Visit, resume: Resumption = {}): Promise<Step> {
    const { turn, route, signal } = visit;
    const { settings } = this.#spider;
    const unread = this.#stepWithoutBody(reply, visit);
    if (unread) return unread;
    if (isPdf(reply) || !isHtml(reply)) return this.#readOther(reply, visit);
    const { url, body } = reply;
    const { charset } = contentType(reply.headers);
    // The browser gives no rendering of an empty page, and asking again would never end.
    const job = {
      url,
      body,
      charset,
      robotsTag: reply.headers["x-robots-tag"],
      route,
      isStart: turn.request.depth === 0,
      ...resume,
      rendering: body.length === 0 ? { html: "" } : rendering,
    };
    const page = await this.#readPage({ job, reply: replyFacts(reply), depth: turn.request.depth });
    const again = (more: typeof resume) =>
      this.#read({ reply, ...(rendering && { rendering }) }, visit, { ...resume, ...more });
    const guard = this.#gatekeeper.guard(signal);
    switch (page.next) {
      case "redirect":
        return redirectStep(this.#spider, this.#router, turn.request, route, reply, new URL(page.url));
      case "render": {
        const rendered = await this.#fetcher.render(reply, { needsSelector: page.needsSelector, signal, guard });
        return this.#read({ rendering: {}, ...rendered }, visit, {
          attempts: page.attempts,
          laterPages: resume.laterPages,
        });
      }
      case "ask":
        return again({ attempts: page.attempts, answer: await this.#fetcher.ask(page.prompt, signal) });
      case "read on":
        return again({
          laterPages: await fetchLaterPages(url, page.url, {
            spider: this.#spider,
            fetcher: this.#fetcher,
            signal,
            log: this.#log,
            ...guard,
          }),
        });
      case "call": {
        return again({
          replies: await makeCalls(page.calls, {
            client: this.#fetcher.client,
            pageUrl: url,
            defaultCharset: this.#spider.settings.DEFAULT_CHARSET,
            signal,
            log: this.#log,
            admit: guard.admit,
          }),
        });
      }
      case "stop":
        throw new ScrapaiError(
          "session_expired",
          `${url} shows SESSION_EXPIRED_SIGNAL, so the login has expired. Renew it with "scrapai session login ${settings.SESSION ?? "NAME"} URL", and run the crawl again.`,
        );
    }
    return page;
  }

  #itemUrl(url: string): string {
    return itemUrl(url, this.#spider.settings);
  }
}
