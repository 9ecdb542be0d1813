// Fetches a few pages one at a time, as politely as a crawl does, and records nothing but the pauses that hosts ask for.
import { PageError } from "../core/errors.ts";
import type { Log } from "../core/log.ts";
import { isSuccess, type Reply, redirectTarget, retryAfterMs, statusReason } from "../net/reply.ts";
import type { Throttle } from "../net/throttle.ts";
import type { Rendered } from "../render/tab.ts";
import { type Route, whyOutOfBounds } from "../spider/routing.ts";
import type { Spider } from "../spider/spider.ts";
import type { QueuedRequest, RequestResult } from "../store/frontier.ts";
import type { Fetcher } from "./fetcher.ts";
import { Gatekeeper } from "./gatekeeper.ts";
import { PauseKeeper, type PauseRecord } from "./pause-keeper.ts";
import type { PageReader } from "./read-page.ts";
import { isPausedTooLong } from "./scheduler.ts";
import { Visitor } from "./visitor.ts";
import { sleep, untilAborted } from "./waiting.ts";

export interface ProberOptions {
  spider: Spider;
  fetcher: Fetcher;
  readPage: PageReader;
  pauseRecord: PauseRecord;
  signal: AbortSignal;
  log: Log;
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

  constructor({ spider, fetcher, readPage, pauseRecord, signal, log }: ProberOptions) {
    this.#signal = signal;
    this.#spider = spider;
    this.#fetcher = fetcher;
    this.#pauses = new PauseKeeper(spider, pauseRecord, log);
    this.#gatekeeper = new Gatekeeper(spider, fetcher, log, this.#pauses);
    this.#visitor = new Visitor(spider, fetcher, log, this.#gatekeeper, readPage);
  }

  /** @throws PageError if the spider cannot do without a browser and there is none */
  start(): Promise<void> {
    return untilAborted(this.#fetcher.start(), this.#signal);
  }

  /** What a crawl would make of the URL, after its redirects and retries. */
  async visit(url: string, route: Route, depth: number): Promise<{ url: string; result: RequestResult }> {
    let request: QueuedRequest = {
      id: 0,
      urlId: 0,
      url,
      depth,
      attempts: 0,
      via: [],
      isStale: false,
      quiet: 0,
      ...route,
    };
    for (;;) {
      const throttle = await this.#whenReady(request.url);
      const turn = {
        request,
        host: new URL(request.url).host,
        throttle,
        sent: () => throttle.sent(Date.now()),
        release() {},
      };
      const step = await untilAborted(this.#visitor.visit(turn, this.#signal), this.#signal);
      await this.#pauses.keep(turn.host);
      if (step.next === "complete") return { url: request.url, result: step.result };
      if (step.next === "retry") throttle.holdUntil(step.notBefore);
      request =
        step.next === "retry"
          ? { ...request, attempts: request.attempts + 1 }
          : { ...request, ...step.route, url: step.target.url, via: [...request.via, 0] };
    }
  }

  /** The reply itself, after redirects. @throws PageError unless it is a 2xx */
  async read(start: string, kind: "page" | "rendered page" | "sitemap"): Promise<Rendered> {
    let url = new URL(start);
    for (let redirects = 0; redirects <= this.#spider.settings.REDIRECT_MAX_TIMES; redirects++) {
      const outOfBounds = whyOutOfBounds(this.#spider, url);
      if (outOfBounds) {
        const data = { redirectTo: url.href };
        throw new PageError(outOfBounds.code, `it leads to ${url.href}, on another site`, { data });
      }
      const reading = untilAborted(this.#readOnce(url.href, kind), this.#signal);
      const fetched = await reading.finally(() => this.#pauses.keep(url.host));
      const target = redirectTarget(fetched.reply);
      if (!target && !isSuccess(fetched.reply.status)) throw PageError.from(statusReason(fetched.reply.status));
      if (!target) return fetched;
      url = target;
    }
    throw new PageError("too_many_redirects", "it redirects too often");
  }

  /** Without asking for the page again. */
  render(reply: Reply): Promise<Rendered> {
    const signal = this.#signal;
    const options = { needsSelector: false, signal, guard: this.#gatekeeper.guard(signal) };
    return untilAborted(this.#fetcher.render(reply, options), signal);
  }

  async #readOnce(url: string, kind: Parameters<Prober["read"]>[1]): Promise<Rendered> {
    const throttle = await this.#whenReady(url);
    const barred = (await this.#gatekeeper.whyBarred(url, throttle, this.#signal))?.reason;
    if (barred) throw PageError.from(barred);
    const options = {
      needsSelector: false,
      signal: this.#signal,
      onSent: () => throttle.sent(Date.now()),
      guard: this.#gatekeeper.guard(this.#signal),
    };
    const fetched: Rendered =
      kind === "sitemap"
        ? { reply: await this.#fetcher.fetchSitemap(url, options) }
        : await (kind === "page" ? this.#fetcher.fetch(url, options) : this.#fetcher.browse(url, options));
    throttle.answered(fetched.reply.status, fetched.reply.latencyMs);
    throttle.pauseUntil(Date.now() + (retryAfterMs(fetched.reply, Date.now()) ?? 0));
    return fetched;
  }

  async #whenReady(url: string): Promise<Throttle> {
    const throttle = this.#pauses.throttleOf(new URL(url).host);
    this.requests++;
    if (!isPausedTooLong(throttle, Date.now())) await sleep(Math.max(0, throttle.readyAt - Date.now()), this.#signal);
    return throttle;
  }
}
