// Decides which of a set's waiting URLs are scraped when, so that a slow or paused host holds up no other.
import type { ScrapeUrl, StoredScrapes } from "../../../store/scrapes.ts";
import { CRAWL_LIMITS } from "./limits.ts";
import { LOOK_AGAIN_MS, paceAt, type SetWork } from "./visit.ts";

/** A batch may have very many hosts. Each look goes over this many, and the rest wait until those are done. */
const HOSTS_IN_VIEW = 200;

export interface HostPause {
  host: string;
  until: number;
}

export interface DispatchTerms {
  setId: number;
  /** How many pages may be under way now. At 0 the round ends. */
  room(): number;
  /** Scrapes and records the URL. Gives the hosts for which it may have added URLs. */
  take(url: ScrapeUrl): Promise<Iterable<string>>;
  onPause(pause: HostPause | undefined): void;
}

interface HostLine {
  underWay: Set<number>;
  /** Until a page has come, the host's `Crawl-delay` is not known. */
  hasAnswered: boolean;
  mayHaveMore: boolean;
}

/** One round: it goes on until it knows of no more URLs. */
export class Dispatcher {
  readonly #store: StoredScrapes;
  readonly #work: SetWork;
  readonly #terms: DispatchTerms;
  readonly #hosts = new Map<string, HostLine>();
  readonly #underWay = new Set<Promise<void>>();
  #maxDepth = Number.POSITIVE_INFINITY;
  #fault: { error: unknown } | undefined;
  #wake = () => {};

  constructor(store: StoredScrapes, work: SetWork, terms: DispatchTerms) {
    this.#store = store;
    this.#work = work;
    this.#terms = terms;
  }

  /** It leaves nothing under way. @throws what `take` throws, or the signal's reason */
  async run(): Promise<void> {
    const waiting = await this.#store.waitingHosts(this.#terms.setId);
    for (const { host } of waiting) this.#noteNews(host);
    // Where depth counts, a round takes one level. A page would otherwise get the depth of the quickest way to it, not the shortest.
    if (this.#work.plan?.maxDiscoveryDepth !== undefined)
      this.#maxDepth = waiting.reduce((least, { depth }) => Math.min(least, depth), this.#maxDepth);
    try {
      while (this.#hosts.size > 0 && this.#terms.room() > 0 && !this.#fault) await this.#step();
    } finally {
      await Promise.all(this.#underWay);
    }
    if (this.#fault) throw this.#fault.error;
  }

  /** Starts what may start, and waits until a page has ended or a host is due. */
  async #step(): Promise<void> {
    this.#work.signal.throwIfAborted();
    const woken = new Promise<void>((resolve) => {
      this.#wake = resolve;
    });
    let waitMs = LOOK_AGAIN_MS;
    let pause: HostPause | undefined;
    let looked = 0;
    for (const [host, line] of this.#hosts) {
      if (looked++ === HOSTS_IN_VIEW) break;
      const pace = paceAt(host, this.#work);
      if (pace.waitMs > 0 && line.mayHaveMore) waitMs = Math.min(waitMs, pace.waitMs);
      else await this.#startAt(host, line, pace.gapMs > 0 || !line.hasAnswered ? 1 : CRAWL_LIMITS.pagesAtOnceForHost);
      if (pace.waitMs > 0 && pace.pausedUntil > Date.now()) pause ??= { host, until: pace.pausedUntil };
      if (line.mayHaveMore || line.underWay.size > 0) continue;
      this.#hosts.delete(host);
      this.#wake();
    }
    this.#terms.onPause(pause);
    const timer = setTimeout(this.#wake, waitMs);
    await woken;
    clearTimeout(timer);
  }

  async #startAt(host: string, line: HostLine, atOnce: number): Promise<void> {
    while (line.mayHaveMore && line.underWay.size < atOnce && this.#underWay.size < this.#terms.room()) {
      // A page that ends during the query may set this again.
      line.mayHaveMore = false;
      const url = await this.#store.nextUrl(this.#terms.setId, host, [...line.underWay]);
      if (!url || url.depth > this.#maxDepth) return;
      line.mayHaveMore = true;
      line.underWay.add(url.id);
      const page = this.#take(url).finally(() => {
        line.underWay.delete(url.id);
        line.hasAnswered = true;
        this.#underWay.delete(page);
        this.#wake();
      });
      this.#underWay.add(page);
    }
  }

  async #take(url: ScrapeUrl): Promise<void> {
    try {
      for (const host of await this.#terms.take(url)) this.#noteNews(host);
    } catch (error) {
      this.#fault ??= { error };
    }
  }

  #noteNews(host: string): void {
    const line = this.#hosts.get(host) ?? { underWay: new Set(), hasAnswered: false, mayHaveMore: true };
    line.mayHaveMore = true;
    this.#hosts.set(host, line);
  }
}
