// Takes one request from its turn to the step that the frontier must record: check it, fetch it, read the reply,
// and give its item to the plugins.
import { PageError } from "../../core/errors.ts";
import { pdfLinkItem } from "../../extract/pdf.ts";
import { type Reply, redirectTarget } from "../../net/reply.ts";
import { callbackNamed, readsJson } from "../../spider/callbacks.ts";
import { itemUrl } from "../../spider/identity.ts";
import { type Route, Router } from "../../spider/routing.ts";
import type { Spider } from "../../spider/spider.ts";
import type { Step } from "../../store/frontier.ts";
import { currentRoute } from "../pages/current-route.ts";
import { listingResult } from "../pages/discovered.ts";
import { afterItemHooks } from "../pages/item-hooks.ts";
import { PagingWatch } from "./paging-watch.ts";
import { type ReadingTools, readFetchedPage } from "./reading-loop.ts";
import { complete, failureStep, stepWithoutBody, type Visit } from "./steps.ts";
import type { Contact, Turn, VisitEnd } from "./turn.ts";

type Listing = Spider["settings"]["PAGINATED_LISTINGS"][number];

/** How to ask for the page, given what earlier crawls know of it. A POST is never conditional. */
function freshnessOf({ turn, route }: Visit) {
  return {
    headers: route.extra?.form === undefined ? turn.request.conditions : undefined,
    fresh: route.extra?.revisit,
  };
}

function noteReply(reply: Reply, { throttle }: Turn, contact: Contact): void {
  throttle.answered(reply.status, reply.latencyMs);
  if (contact.wasSent) contact.reply = reply;
}

export class Visitor {
  readonly #tools: ReadingTools;
  readonly #router: Router;
  readonly #paging: PagingWatch;

  constructor(tools: ReadingTools) {
    this.#tools = tools;
    this.#router = new Router(tools.spider);
    this.#paging = new PagingWatch(tools.spider, tools.log);
  }

  /** @throws the signal's reason, or a ScrapaiError that must end the crawl */
  async visit(turn: Turn): Promise<VisitEnd> {
    const contact: Contact = { wasSent: false };
    const step = await this.#stepFor(turn, contact);
    if (step.next !== "complete") return { step, contact };
    this.#paging.note(turn.request, step.result);
    const { spider, signal } = this.#tools;
    return { step: complete(await afterItemHooks(step.result, spider, signal)), contact };
  }

  async #stepFor(turn: Turn, contact: Contact): Promise<Step> {
    const { spider, gatekeeper } = this.#tools;
    const { request } = turn;
    const { route, refusal } = currentRoute(spider, this.#router, request);
    if (refusal) return complete({ outcome: "skipped", reason: refusal });
    if (route.extra?.kind === "pdf_link") return this.#pdfLinkStep(request.url, route);
    const barred = await gatekeeper.whyBarred(request.url);
    if (barred) return complete(barred);

    const visit = { spider, router: this.#router, turn, route };
    contact.wasSent = true;
    try {
      if (route.extra?.kind === "sitemap") return await this.#visitSitemap(visit, contact);
      if (route.extra?.listing) return await this.#visitListing(visit, contact, route.extra.listing);
      return await this.#visitPage(visit, contact);
    } catch (error) {
      if (error instanceof PageError) return failureStep(visit, error);
      throw error;
    }
  }

  /** The link itself is the item, so nothing is fetched. */
  #pdfLinkStep(url: string, { extra }: Route): Step {
    const item = pdfLinkItem(itemUrl(url, this.#tools.spider.settings), extra?.foundOn ?? null);
    return complete({ outcome: "stored", item });
  }

  async #visitPage(visit: Visit, contact: Contact): Promise<Step> {
    const { spider, fetcher, gatekeeper, signal } = this.#tools;
    const { turn, route } = visit;
    const wantsJson = readsJson(callbackNamed(route.callback, spider));
    // A tab takes a while to open, and only a delay that was asked for is worth holding the host for that long.
    if (fetcher.usesBrowser && !wantsJson && !turn.throttle.isStrict) {
      turn.throttle.startDelay(Date.now());
      turn.onSent();
    }
    const options = {
      needsSelector: route.callback !== null,
      form: route.extra?.form,
      guard: gatekeeper.guard,
      signal,
      onSent: turn.onSent,
      onCached() {
        contact.wasSent = false;
        turn.onCached();
      },
      ...freshnessOf(visit),
    };
    const { url } = turn.request;
    const fetched = wantsJson ? { reply: await fetcher.fetchJson(url, options) } : await fetcher.fetch(url, options);
    noteReply(fetched.reply, turn, contact);
    return readFetchedPage(fetched, visit, this.#tools);
  }

  /** It keeps the host to itself, so that a sitemap's pages are queued before the next sitemap is fetched. */
  async #visitSitemap(visit: Visit, contact: Contact): Promise<Step> {
    const { spider, fetcher, pages, signal } = this.#tools;
    const reply = await fetcher.fetchSitemap(visit.turn.request.url, { signal, ...freshnessOf(visit) });
    noteReply(reply, visit.turn, contact);
    return stepWithoutBody(visit, reply) ?? complete(await pages.run("sitemap", reply, spider, signal));
  }

  /** Clicks through one of `PAGINATED_LISTINGS` in the browser. */
  async #visitListing(visit: Visit, contact: Contact, place: { index: number; pagesRead: number }): Promise<Step> {
    const { spider, fetcher, gatekeeper, signal } = this.#tools;
    const { request, throttle, onSent } = visit.turn;
    const pagination = {
      listing: spider.settings.PAGINATED_LISTINGS[place.index] as Listing,
      links: new Set<string>(),
      pagesRead: place.pagesRead,
      delayMs: throttle.demandedDelayMs,
    };
    const options = { needsSelector: false, pagination, guard: gatekeeper.guard, signal, onSent };
    const { reply, rendering } = await fetcher.browse(request.url, options);
    contact.reply = reply;
    const unread = pagination.links.size === 0 && stepWithoutBody(visit, reply);
    if (unread) return unread;
    const result = listingResult(reply, pagination, place.index, redirectTarget(reply), spider, this.#router);
    return complete({ ...result, reason: rendering?.failure ?? result.reason });
  }
}
