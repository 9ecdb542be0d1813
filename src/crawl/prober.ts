// Fetches a few pages one at a time, as politely as a crawl does, and records nothing but the pauses that hosts ask for.
import { PageError } from "../core/errors.ts";
import type { Log } from "../core/log.ts";
import { isSuccess, type Reply, redirectTarget, statusReason } from "../net/reply.ts";
import type { Throttle } from "../net/throttle.ts";
import { untilAborted } from "../net/waiting.ts";
import type { Rendered } from "../render/tab.ts";
import { type Route, whyOutOfBounds } from "../spider/routing.ts";
import type { Spider } from "../spider/spider.ts";
import type { QueuedRequest, RequestResult } from "../store/frontier.ts";
import type { PagePool } from "./threads/page-pool.ts";
import type { Fetcher } from "./visit/fetcher.ts";
import { Gatekeeper } from "./visit/gatekeeper.ts";
import { PauseKeeper, type StorePause } from "./visit/pause-keeper.ts";
import { Visitor } from "./visit/visitor.ts";

export interface ProberOptions {
  spider: Spider;
  fetcher: Fetcher;
  pages: PagePool;
  storePause: StorePause;
  signal: AbortSignal;
  log: Log;
}

type ReadingKind = "page" | "rendered page" | "sitemap" | "json";

/** A prober's requests have no rows in the database. */
const NO_ID = 0;
/** No other request of the prober waits for a turn's end. */
const NOBODY_WAITS = { onSent() {}, onCached() {} };

function firstRequest(url: string, route: Route, depth: number): QueuedRequest {
  return { id: NO_ID, urlId: NO_ID, url, depth, attempts: 0, via: [], isStale: false, quiet: 0, ...route };
}

/**
 * Its methods take and give plain data, so that they can be called from another thread. Each rejects with the signal's
 * reason as soon as that fires.
 */
export class Prober {
  /** Pages and sitemaps asked for so far. */
  requests = 0;
  readonly #spider: Spider;
  readonly #fetcher: Fetcher;
  readonly #gatekeeper: Gatekeeper;
  readonly #visitor: Visitor;
  readonly #pauses: PauseKeeper;
  readonly #signal: AbortSignal;

  constructor({ spider, fetcher, pages, storePause, signal, log }: ProberOptions) {
    this.#spider = spider;
    this.#fetcher = fetcher;
    this.#signal = signal;
    this.#pauses = new PauseKeeper(fetcher.net.throttles, storePause, log);
    this.#gatekeeper = new Gatekeeper({ spider, fetcher, pauses: this.#pauses, signal, log });
    // It asks for one page at a time, so it has no backlog.
    const readPage = pages.readerFor(spider, () => 0, signal);
    this.#visitor = new Visitor({ spider, fetcher, gatekeeper: this.#gatekeeper, pages, readPage, signal, log });
  }

  /** Starts the browser if the spider cannot do without one. @throws PageError if there is none */
  start(): Promise<void> {
    return untilAborted(this.#fetcher.start(), this.#signal);
  }

  /** What a crawl would make of the URL, after its redirects and retries. */
  async visit(url: string, route: Route, depth: number): Promise<{ url: string; result: RequestResult }> {
    let request = firstRequest(url, route, depth);
    for (;;) {
      const throttle = await this.#whenReady(request.url);
      const { step } = await untilAborted(this.#visitor.visit({ request, throttle, ...NOBODY_WAITS }), this.#signal);
      await this.#pauses.keep(throttle);
      if (step.next === "complete") return { url: request.url, result: step.result };
      if (step.next === "retry") {
        throttle.holdUntil(step.notBefore);
        request = { ...request, attempts: request.attempts + 1 };
      } else {
        request = { ...request, ...step.route, url: step.target.url, via: [...request.via, NO_ID] };
      }
    }
  }

  /** The reply itself, after redirects. @throws PageError unless it is a 2xx */
  async read(start: string, kind: ReadingKind): Promise<Rendered> {
    let url = new URL(start);
    for (let redirects = 0; redirects <= this.#spider.settings.REDIRECT_MAX_TIMES; redirects++) {
      const outOfBounds = whyOutOfBounds(this.#spider, url);
      if (outOfBounds) {
        const data = { redirectTo: url.href };
        throw new PageError(outOfBounds.code, `it leads to ${url.href}, on another site`, { data });
      }
      const throttle = await this.#whenReady(url.href);
      const reading = untilAborted(this.#readOnce(url.href, kind, throttle), this.#signal);
      const fetched = await reading.finally(() => this.#pauses.keep(throttle));
      if (isSuccess(fetched.reply.status)) return fetched;
      const target = redirectTarget(fetched.reply);
      if (!target) throw PageError.from(statusReason(fetched.reply.status));
      url = target;
    }
    throw new PageError("too_many_redirects", "it redirects too often");
  }

  /** Renders a reply without asking for the page again. */
  render(reply: Reply): Promise<Rendered> {
    return untilAborted(this.#fetcher.render(reply, this.#fetchOptions), this.#signal);
  }

  get #fetchOptions() {
    return { needsSelector: false, guard: this.#gatekeeper.guard, signal: this.#signal };
  }

  async #readOnce(url: string, kind: ReadingKind, throttle: Throttle): Promise<Rendered> {
    await this.#gatekeeper.guard(url);
    const fetched = await this.#fetch(url, kind);
    throttle.answered(fetched.reply.status, fetched.reply.latencyMs);
    throttle.obeyRetryAfter(fetched.reply);
    return fetched;
  }

  async #fetch(url: string, kind: ReadingKind): Promise<Rendered> {
    if (kind === "sitemap") return { reply: await this.#fetcher.fetchSitemap(url, { signal: this.#signal }) };
    if (kind === "json") return { reply: await this.#fetcher.fetchJson(url, { signal: this.#signal }) };
    if (kind === "rendered page") return this.#fetcher.browse(url, this.#fetchOptions);
    return this.#fetcher.fetch(url, this.#fetchOptions);
  }

  /** Waits as a crawl's scheduler would. */
  async #whenReady(url: string): Promise<Throttle> {
    const throttle = this.#pauses.throttleOf(new URL(url).host);
    this.requests++;
    await throttle.whenReady(this.#signal);
    return throttle;
  }
}
