// Fetches a few pages one at a time, as politely as a crawl does, and records nothing but the pauses that hosts ask for.
import { setTimeout as sleep } from "node:timers/promises";
import { PageError } from "../core/errors.ts";
import { MAX_TIMER_MS } from "../core/limits.ts";
import type { Log } from "../core/log.ts";
import { isSuccess, type Reply, redirectTarget, retryAfterMs } from "../net/reply.ts";
import { statusText } from "../net/robots.ts";
import type { Throttle } from "../net/throttle.ts";
import type { Rendered } from "../render/tab.ts";
import { type Route, whyOutOfBounds } from "../spider/routing.ts";
import type { Spider } from "../spider/spider.ts";
import type { QueuedRequest, RequestResult } from "../store/frontier.ts";
import type { Fetcher } from "./fetcher.ts";
import { Gatekeeper } from "./gatekeeper.ts";
import { NO_PAUSE_RECORD, PauseKeeper, type PauseRecord } from "./pause-keeper.ts";
import { isPausedTooLong } from "./scheduler.ts";
import { Visitor } from "./visitor.ts";

export class Prober {
  /** Pages and sitemaps asked for so far. */
  requests = 0;
  readonly #spider: Spider;
  readonly #fetcher: Fetcher;
  readonly #gatekeeper: Gatekeeper;
  readonly #visitor: Visitor;
  readonly #pauses: PauseKeeper;
  readonly #signal = new AbortController().signal;

  constructor(spider: Spider, fetcher: Fetcher, log: Log, record: PauseRecord = NO_PAUSE_RECORD) {
    this.#spider = spider;
    this.#fetcher = fetcher;
    this.#pauses = new PauseKeeper(spider, record, log);
    this.#gatekeeper = new Gatekeeper(spider, fetcher, log, this.#pauses);
    this.#visitor = new Visitor(spider, fetcher, log, this.#gatekeeper);
  }

  /** @throws PageError if the spider cannot do without a browser and there is none */
  start(): Promise<void> {
    return this.#fetcher.start();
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
      const step = await this.#visitor.visit(turn, this.#signal);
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
      if (outOfBounds) throw new PageError(outOfBounds.code, `it leads to ${url.href}, on another site`);
      const fetched = await this.#readOnce(url.href, kind).finally(() => this.#pauses.keep(url.host));
      const target = redirectTarget(fetched.reply);
      if (!target && !isSuccess(fetched.reply.status))
        throw new PageError("http_status", statusText(fetched.reply.status));
      if (!target) return fetched;
      url = target;
    }
    throw new PageError("too_many_redirects", "it redirects too often");
  }

  /** Without asking for the page again. */
  render(reply: Reply): Promise<Rendered> {
    return this.#fetcher.render(reply, { needsSelector: false, guard: this.#gatekeeper.guard(this.#signal) });
  }

  async #readOnce(url: string, kind: Parameters<Prober["read"]>[1]): Promise<Rendered> {
    const throttle = await this.#whenReady(url);
    const barred = (await this.#gatekeeper.whyBarred(url, throttle, this.#signal))?.reason;
    if (barred) throw new PageError(barred.code, barred.message);
    const options = {
      needsSelector: false,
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
    if (!isPausedTooLong(throttle, Date.now()))
      await sleep(Math.min(Math.max(0, throttle.readyAt - Date.now()), MAX_TIMER_MS));
    return throttle;
  }
}
