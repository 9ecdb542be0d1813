// The requests of one scrape or map. They have cookies of their own, and keep to robots.txt and each host's pace.
import { PageError, ScrapaiError } from "../../core/errors.ts";
import { Fetcher } from "../../crawl/visit/fetcher.ts";
import type { GetOptions } from "../../net/client.ts";
import { lengthInWords } from "../../net/pause-words.ts";
import { type Reply, redirectTarget } from "../../net/reply.ts";
import type { Throttle } from "../../net/throttle.ts";
import { untilAborted } from "../../net/waiting.ts";
import type { Rendered, RenderJob } from "../../render/tab.ts";
import { hashRouteOf } from "../../spider/identity.ts";
import type { Spider } from "../../spider/spider.ts";
import { machineFor } from "../runtime/machine.ts";
import type { Errand } from "./errand.ts";
import { type ReachedSites, SITES, type Site } from "./sites.ts";
import { WARM_BROWSER } from "./warm-browser.ts";

export type BodyOptions = Pick<GetOptions, "alsoTypes" | "readsErrorPage" | "maxBytes">;
export type Screen = Pick<RenderJob, "viewport" | "screenshotScreens">;

/** A fragment is kept only if it names a page of an application. As in a browser, it outlasts a redirect. */
function withRoute(target: string, earlier = ""): URL {
  const url = new URL(target);
  url.hash = hashRouteOf(url.hash || earlier);
  return url;
}

function waitOf({ host, pausedUntil, crawlDelayMs }: Throttle): string {
  if (pausedUntil > Date.now()) return `waiting out the pause that ${host} has asked for`;
  if (crawlDelayMs > 0) return `waiting for a turn at ${host}, whose Crawl-delay is ${crawlDelayMs / 1000} s`;
  return `waiting for a turn at ${host}, which other work is using`;
}

export class Requests {
  /** Called before a redirect is followed. It may throw, and the target is then not asked for. */
  checkRedirect: ((target: URL) => void) | undefined;
  readonly #errand: Errand;
  readonly #sites: ReachedSites;
  readonly #spider: Spider;
  readonly #fetcher: Fetcher;

  constructor(errand: Errand, url: string, settings: Partial<Spider["settings"]>) {
    const { runtime, log } = errand;
    // The errand's timeout comes first, and says more.
    const DOWNLOAD_TIMEOUT = (errand.deadline - Date.now()) / 1000 + 1;
    this.#errand = errand;
    this.#sites = runtime.use(SITES).reachedBy(runtime.caller);
    this.#spider = this.#sites.spiderAt(url, { DOWNLOAD_TIMEOUT, ...settings });
    this.#fetcher = new Fetcher(this.#spider, machineFor(runtime, this.#spider), log);
  }

  /**
   * Follows redirects, and gives what `read` makes of the last reply. `read` may give a URL to go on to.
   * @throws PageError, ScrapaiError `too_slow`, or the signal's reason
   */
  async follow<T>(start: string, body: BodyOptions, read: (reply: Reply) => Promise<T | URL>): Promise<T> {
    const most = this.#spider.settings.REDIRECT_MAX_TIMES;
    let url = withRoute(start);
    for (let redirects = 0; redirects <= most; redirects++) {
      const reply = await this.#get(url, body);
      const result = redirectTarget(reply) ?? (await read(reply));
      if (!(result instanceof URL)) return result;
      url = withRoute(result.href, url.hash);
      this.checkRedirect?.(url);
    }
    throw new PageError("too_many_redirects", `it redirects more than ${most} times in a row`);
  }

  /** Shows a reply in the browser, without asking for it again. @throws only the signal's reason */
  async render(reply: Reply, screen: Screen): Promise<Rendered> {
    const { runtime, log, signal } = this.#errand;
    this.#errand.activity = "rendering the page";
    runtime.use(WARM_BROWSER).keep(machineFor(runtime, this.#spider), log);
    const guard = async (url: string) => void (await this.#clearedSite(new URL(url)));
    try {
      return await this.#fetcher.render(reply, { needsSelector: false, guard, signal, ...screen });
    } catch (error) {
      if (error instanceof PageError) return { reply, rendering: { failure: error.reason } };
      throw error;
    }
  }

  close(): Promise<void> {
    return this.#fetcher.close();
  }

  /** @throws PageError if robots.txt forbids the URL or cannot be read */
  async #clearedSite(url: URL): Promise<Site> {
    const { log, signal } = this.#errand;
    const site = this.#sites.of(url.origin, log);
    const barred = await untilAborted(site.gatekeeper.whyBarred(url.href), signal);
    if (!barred) return site;
    // A crawl leaves a failing site alone for a while, but whoever asks for a scrape again means a new try.
    site.gatekeeper.forgetRobotsFailure(url.href);
    throw PageError.from(barred.reason);
  }

  /** There is no use in waiting for a turn that comes after the timeout. */
  #refuseLateTurn({ host, pausedUntil, crawlDelayMs, pace }: Throttle): void {
    const turnAt = Math.max(pausedUntil, pace.lastRequest.sentAt + crawlDelayMs);
    if (turnAt <= this.#errand.deadline) return;
    const cause = turnAt === pausedUntil ? "has asked for a pause" : "asks for a Crawl-delay";
    const wait = lengthInWords(turnAt - Date.now());
    throw new ScrapaiError("too_slow", `${host} ${cause}, and the wait of ${wait} would pass the timeout.`);
  }

  async #get(url: URL, body: BodyOptions): Promise<Reply> {
    const errand = this.#errand;
    const throttle = this.#fetcher.net.throttles.of(url.host);
    errand.activity = `reading ${url.origin}/robots.txt`;
    await errand.runtime.use(SITES).followPauses(errand.log);
    this.#refuseLateTurn(throttle);
    const site = await this.#clearedSite(url);
    // The runtime forgets an idle host's pace sooner than the site forgets its robots.txt.
    throttle.crawlDelayMs = site.pauses.throttleOf(url.host).crawlDelayMs;
    this.#refuseLateTurn(throttle);
    this.#fetcher.client.borrowConnections(site.fetcher.client);
    const reply = await this.#send(url, throttle, body).catch((error) => {
      // A server may close a kept connection just as it is used.
      if (error instanceof PageError && error.code === "network") return this.#send(url, throttle, body);
      throw error;
    });
    throttle.obeyRetryAfter(reply);
    await site.pauses.keep(throttle);
    return reply;
  }

  #send(url: URL, throttle: Throttle, body: BodyOptions): Promise<Reply> {
    const errand = this.#errand;
    errand.activity = waitOf(throttle);
    const onSent = () => {
      errand.activity = `fetching ${url.href}`;
    };
    return this.#fetcher.client.get(url.href, { ...body, signal: errand.signal, onSent });
  }
}

export async function withRequests<T>(
  errand: Errand,
  url: string,
  settings: Partial<Spider["settings"]>,
  work: (requests: Requests) => Promise<T>,
): Promise<T> {
  const requests = new Requests(errand, url, settings);
  try {
    return await work(requests);
  } finally {
    await requests.close();
  }
}

/** A page's reason does not name the page. */
export const naming = (url: string, { reason }: PageError) =>
  PageError.from({ ...reason, message: `${url}: ${reason.message}` });
