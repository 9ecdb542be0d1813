// Works on one crawl or batch until it ends. All that it has done is in the database, so after a crash it is simply run again.
import { randomUUID } from "node:crypto";
import { setMaxListeners } from "node:events";
import QuickLRU from "quick-lru";
import { isSuccess, statusReason } from "../../../net/reply.ts";
import type { ScrapeEnding, ScrapeFailure, ScrapeSet, ScrapeUrl, StoredScrapes } from "../../../store/scrapes.ts";
import type { Runtime } from "../../runtime/runtime.ts";
import type { Context } from "../../runtime/use-case.ts";
import type { ScrapeOptions } from "../schemas.ts";
import { CrawlScope, crawlUrlOf } from "./crawl-scope.ts";
import { Discovery } from "./discovery.ts";
import { Dispatcher, type HostPause } from "./dispatcher.ts";
import { CRAWL_LIMITS, inMebibytes } from "./limits.ts";
import { type CrawlPlan, planOf } from "./plan.ts";
import { mayBeOutage, SiteWatch } from "./site-watch.ts";
import { type FetchedPage, type SetWork, type Visit, visit } from "./visit.ts";

export interface SetContext extends Context<ScrapeSet> {
  onPause(pause: HostPause | undefined): void;
}

const REMEMBERED_ORDERS = 100;

const failed = (error: string): ScrapeEnding => ({ state: "failed", error });

const storedDocument = ({ leads: _leads, ...document }: FetchedPage) => ({
  scrapeId: randomUUID(),
  json: JSON.stringify(document),
});

/** A batch gives the site's error page as a scrape does. To a crawl, a broken link is no page of the site. */
function withoutErrorPage(visited: Visit): Visit {
  return visited.page && !isSuccess(visited.page.status) ? { fault: statusReason(visited.page.status) } : visited;
}

class SetRun {
  readonly #store: StoredScrapes;
  readonly #work: SetWork;
  readonly #context: SetContext;
  /** As it was when the run began. Its `jobId` is the run's right to write. */
  readonly #seen: ScrapeSet;
  readonly #options = new QuickLRU<number, ScrapeOptions>({ maxSize: REMEMBERED_ORDERS });
  /** Undefined once the set has been cancelled. */
  #latest: ScrapeSet | undefined;
  #discovery: Discovery | undefined;
  #othersBytes = 0;
  #siteWatch: SiteWatch | undefined;
  /** The crawl's own site is down, or has asked for a pause that is too long to wait for. */
  #whySiteClosed: string | undefined;

  constructor(runtime: Runtime, store: StoredScrapes, set: ScrapeSet, context: SetContext) {
    this.#store = store;
    this.#work = { runtime, signal: context.signal, log: context.log, plan: planOf(set) };
    this.#context = context;
    this.#seen = set;
    this.#latest = set;
  }

  async run(): Promise<ScrapeSet | undefined> {
    const { plan, signal } = this.#work;
    const { id: setId, jobId, landedUrl, bytes } = this.#seen;
    // Every page under way listens to it.
    setMaxListeners(0, signal);
    this.#othersBytes = (await this.#store.storedBytes()) - bytes;
    if (plan && landedUrl !== null) this.#discoverFrom(plan, landedUrl);
    else if (plan) await this.#takeStart(plan);
    const terms = {
      setId,
      room: () => this.#room(),
      take: (url: ScrapeUrl) => this.#take(url),
      onPause: this.#context.onPause,
    };
    for (;;) {
      signal.throwIfAborted();
      const firstFailure = (await this.#store.failures(setId, 0, 1))[0];
      // This is decided within the transaction, since URLs may be added to a batch at any moment.
      this.#latest = await this.#store.end(this.#seen, (set) => this.#endingOf(set, firstFailure));
      if (this.#latest?.state !== "scraping" || this.#latest.jobId !== jobId) return this.#latest;
      await new Dispatcher(this.#store, this.#work, terms).run();
    }
  }

  #whyFull({ bytes }: ScrapeSet): string | undefined {
    const { maxBytes, maxBytesInAll } = CRAWL_LIMITS;
    if (bytes >= maxBytes) return `its documents passed ${inMebibytes(maxBytes)}`;
    const areAllFull = bytes + this.#othersBytes >= maxBytesInAll;
    return areAllFull ? `the documents of all crawls and batches passed ${inMebibytes(maxBytesInAll)}` : undefined;
  }

  #endingOf(set: ScrapeSet, firstFailure: ScrapeFailure | undefined): ScrapeEnding | undefined {
    const cause = firstFailure ? ` ${firstFailure.url}: ${firstFailure.message.replace(/\.$/, "")}.` : "";
    if (set.kind === "crawl" && set.landedUrl === null) return failed(`The start page failed.${cause}`);
    if (this.#whySiteClosed) return failed(`It was cut short, since ${this.#whySiteClosed}.`);
    const hasMoreToDo = set.waiting > 0 && set.documents < set.maxDocuments;
    if (!hasMoreToDo) return set.documents > 0 ? { state: "completed" } : failed(`No page gave a document.${cause}`);
    const whyFull = this.#whyFull(set);
    return whyFull ? failed(`It was cut short, since ${whyFull}.`) : undefined;
  }

  /** No more pages are started than could still be stored, so that none is fetched in vain. */
  #room(): number {
    const set = this.#latest;
    if (!set || this.#whySiteClosed || this.#whyFull(set)) return 0;
    return Math.min(set.maxConcurrency, set.maxDocuments - set.documents);
  }

  #discoverFrom(plan: CrawlPlan, landedUrl: string): Discovery {
    this.#siteWatch = new SiteWatch(landedUrl, this.#work);
    this.#discovery = new Discovery(new CrawlScope(plan, landedUrl), this.#seen, this.#store, this.#work);
    return this.#discovery;
  }

  async #optionsFor({ orderId }: ScrapeUrl): Promise<ScrapeOptions> {
    const options = this.#options.get(orderId) ?? ((await this.#store.optionsOf(orderId)) as ScrapeOptions);
    this.#options.set(orderId, options);
    return options;
  }

  #note(set: ScrapeSet | undefined): void {
    this.#latest = set;
    if (set) this.#context.onProgress(set);
  }

  /** The start page's redirects go where they like, and say where the site is. It is recorded last, so that a crash repeats it all. */
  async #takeStart(plan: CrawlPlan): Promise<void> {
    const store = this.#store;
    const start = await store.nextUrl(this.#seen.id, new URL(plan.url).host, []);
    if (!start || this.#seen.failures > 0) return;
    const options = await this.#optionsFor(start);
    const { page, fault } = withoutErrorPage(await visit(start.url, options, undefined, this.#work));
    if (fault) return this.#note(await store.recordFailure(this.#seen, start, fault));
    const landed = new URL(page.url);
    const discovery = this.#discoverFrom(plan, page.url);
    const refusal = discovery.scope.whyLeftOut(landed);
    if (refusal) await store.warn(this.#seen, [`The start page ${refusal.message}, so only its links were used.`]);
    const isAllThatIsWanted = !refusal && this.#seen.maxDocuments === 1;
    if (plan.sitemap !== "skip" && !isAllThatIsWanted) await discovery.addSitemaps(landed, start.orderId, options);
    await discovery.addLinks(page, start);
    const document = refusal ? undefined : storedDocument(page);
    this.#note(
      await store.recordPage(this.#seen, start, { document, landed: crawlUrlOf(landed, 0, plan), isStart: true }),
    );
  }

  /** Gives nothing if the whole site is down. The URL then stays among those that wait, since the fault is not its own. */
  async #visitUnlessDown(url: ScrapeUrl, scope: CrawlScope | undefined): Promise<Visit | undefined> {
    const options = await this.#optionsFor(url);
    const visited = await visit(url.url, options, scope, this.#work);
    if (!scope?.isOnSite(new URL(url.url)) || !mayBeOutage(visited)) return visited;
    const state = this.#whySiteClosed ? "down" : await this.#siteWatch?.state(options);
    if (state === "up") return visited;
    if (state === "back") return visit(url.url, options, scope, this.#work);
    const cause = withoutErrorPage(visited).fault?.message.replace(/\.$/, "");
    this.#whySiteClosed ??= `the site stopped serving its pages, even the start page. ${url.url}: ${cause}`;
    return undefined;
  }

  /** A page's links are stored before the page, so that a crash between the two loses none. */
  async #take(url: ScrapeUrl): Promise<Iterable<string>> {
    const discovery = this.#discovery;
    const scope = discovery?.scope;
    const visited = await this.#visitUnlessDown(url, scope);
    if (!visited) return [];
    const { page, fault } = scope ? withoutErrorPage(visited) : visited;
    if (fault) {
      if (fault.code === "rate_limited" && scope?.isOnSite(new URL(url.url))) this.#whySiteClosed = fault.message;
      this.#note(await this.#store.recordFailure(this.#seen, url, fault));
      return [];
    }
    const hosts = (await discovery?.addLinks(page, url)) ?? [];
    const landed = scope && crawlUrlOf(new URL(page.url), url.depth, scope.plan);
    this.#note(await this.#store.recordPage(this.#seen, url, { document: storedDocument(page), landed }));
    return hosts;
  }
}

/** Gives the set once it has ended, or has gone to another job. @throws the signal's reason, or the database's failure */
export async function runSet(runtime: Runtime, set: ScrapeSet, context: SetContext): Promise<ScrapeSet | undefined> {
  return new SetRun(runtime, (await runtime.store()).scrapes, set, context).run();
}
