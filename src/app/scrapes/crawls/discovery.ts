// Adds to a crawl the URLs that its pages link to, and those that its site's sitemaps list.
import { setImmediate as letEventLoopTurn } from "node:timers/promises";
import QuickLRU from "quick-lru";
import { codeOf } from "../../../core/errors.ts";
import { webUrl } from "../../../core/urls.ts";
import { SiteMap } from "../../../extract/document/site-map.ts";
import type { NewScrapeUrl, ScrapeSet, ScrapeUrl, StoredScrapes } from "../../../store/scrapes.ts";
import { withinTimeout } from "../errand.ts";
import { SCRAPE_LIMITS } from "../limits.ts";
import { withRequests } from "../requests.ts";
import type { ScrapeOptions } from "../schemas.ts";
import { walkSitemaps } from "../sitemap-walk.ts";
import { type CrawlScope, crawlUrlOf, isOtherFile } from "./crawl-scope.ts";
import { CRAWL_LIMITS } from "./limits.ts";
import { type FetchedPage, type SetWork, settingsAt } from "./visit.ts";

/** Links are judged on the main thread, so other work has its turn after this long, and after this many for the database. */
const SLICE_MS = 10;
const URLS_IN_A_WRITE = 500;
/** Menus repeat the same links on every page. */
const REMEMBERED_LINKS = 5000;

const SLOW_PATTERN = "Some URLs were left out, since a pattern took too long on them. Remove its nested repeats.";

export class Discovery {
  readonly scope: CrawlScope;
  readonly #set: ScrapeSet;
  readonly #store: StoredScrapes;
  readonly #work: SetWork;
  readonly #judged = new QuickLRU<string, true>({ maxSize: REMEMBERED_LINKS });
  readonly #warned = new Set<string>();

  constructor(scope: CrawlScope, set: ScrapeSet, store: StoredScrapes, work: SetWork) {
    this.scope = scope;
    this.#set = set;
    this.#store = store;
    this.#work = work;
  }

  /** Gives the hosts that may have new URLs. */
  async addLinks({ url, leads = [] }: FetchedPage, from: ScrapeUrl): Promise<Set<string>> {
    const { sitemap, maxDiscoveryDepth = Number.POSITIVE_INFINITY } = this.scope.plan;
    const isFollowed = sitemap !== "only" && from.depth < maxDiscoveryDepth;
    return this.#add(isFollowed && this.scope.isOnSite(new URL(url)) ? leads : [], from.depth + 1, from.orderId);
  }

  async addSitemaps(start: URL, orderId: number, options: ScrapeOptions): Promise<void> {
    const { sites, folders, plan } = this.scope;
    // Patterns choose among all that the sitemaps list.
    const hasPatterns = plan.includePaths.length + plan.excludePaths.length > 0;
    const limit = hasPatterns ? CRAWL_LIMITS.maxUrls : this.#set.maxUrls;
    const terms = { includeSubdomains: plan.allowSubdomains, ignoreQueryParameters: false, searchWords: [] };
    const bounds = { sites, folders, limit, ...terms };
    const map = new SiteMap(limit);
    const gaps: string[] = [];
    try {
      const { failures, wasCutShort } = await withinTimeout(
        this.#work.runtime,
        SCRAPE_LIMITS.maxTimeoutMs,
        this.#work,
        (errand) =>
          withRequests(errand, start.href, settingsAt(start, options, this.#work), (requests) =>
            walkSitemaps(start, { errand, requests, bounds, map }),
          ),
      );
      if (failures[0])
        gaps.push(`${failures.length} of the site's sitemaps failed, the first at ${failures[0].message}.`);
      if (wasCutShort) gaps.push(`Only ${SCRAPE_LIMITS.maxMapSitemaps} of the site's sitemaps were read.`);
    } catch (error) {
      if (codeOf(error) !== "too_slow") throw error;
      gaps.push(`The sitemaps were not all read. ${(error as Error).message}`);
    }
    if (map.isOverLimit) gaps.push(`Only the first ${limit} URLs of the sitemaps were considered.`);
    if (gaps.length > 0) await this.#warn(`Pages may be missing. ${gaps.join(" ")}`);
    await this.#add(
      map.links.map(({ url }) => url),
      0,
      orderId,
    );
  }

  async #add(links: readonly string[], depth: number, orderId: number): Promise<Set<string>> {
    const hosts = new Set<string>();
    const taken: NewScrapeUrl[] = [];
    let sliceEnd = performance.now() + SLICE_MS;
    for (const link of links) {
      const url = await this.#ifNewAndWanted(link);
      if (url) {
        taken.push(crawlUrlOf(url, depth, this.scope.plan));
        hosts.add(url.host);
      }
      if (taken.length === URLS_IN_A_WRITE && !(await this.#save(taken.splice(0), orderId))) break;
      if (performance.now() < sliceEnd) continue;
      await letEventLoopTurn();
      this.#work.signal.throwIfAborted();
      sliceEnd = performance.now() + SLICE_MS;
    }
    if (taken.length > 0) await this.#save(taken, orderId);
    return hosts;
  }

  async #ifNewAndWanted(link: string): Promise<URL | undefined> {
    if (this.#judged.has(link)) return undefined;
    this.#judged.set(link, true);
    const url = webUrl(link);
    if (!url || isOtherFile(url)) return undefined;
    const refusal = this.scope.whyLeftOut(url);
    if (refusal?.code === "regex_timeout") await this.#warn(SLOW_PATTERN);
    return refusal ? undefined : url;
  }

  /** Gives whether there was room for them all. */
  async #save(urls: readonly NewScrapeUrl[], orderId: number): Promise<boolean> {
    const hadRoom = await this.#store.addUrls(this.#set, orderId, urls);
    if (!hadRoom) await this.#warn(`Only the first ${this.#set.maxUrls} URLs that were found were considered.`);
    return hadRoom;
  }

  async #warn(sentence: string): Promise<void> {
    if (this.#warned.has(sentence)) return;
    this.#warned.add(sentence);
    await this.#store.warn(this.#set, [sentence]);
  }
}
