// What the scrapes of one site share: its robots.txt and its open connections. Neither ever sees a caller's headers or cookies.
import { setMaxListeners } from "node:events";
import QuickLRU from "quick-lru";
import type { CallerRights } from "../../core/caller.ts";
import type { Log } from "../../core/log.ts";
import { Fetcher } from "../../crawl/visit/fetcher.ts";
import { Gatekeeper } from "../../crawl/visit/gatekeeper.ts";
import { PauseKeeper } from "../../crawl/visit/pause-keeper.ts";
import { DOCUMENT_SETTINGS } from "../../extract/document/document.ts";
import { Scope } from "../../spider/scope.ts";
import { buildSpider, type Spider } from "../../spider/spider.ts";
import { machineFor } from "../runtime/machine.ts";
import { followStoredPauses, storePause } from "../runtime/pause-record.ts";
import type { Resource, Runtime } from "../runtime/runtime.ts";

export interface Site {
  fetcher: Fetcher;
  gatekeeper: Gatekeeper;
  pauses: PauseKeeper;
}

/** Up to twice as many are kept. A forgotten site's idle connections close by themselves. */
const KEPT_SITES = 250;
/** Other processes' pauses are read from the database at most this often. */
const PAUSES_FRESH_MS = 1000;
const ROBOTS_TIMEOUT_SECONDS = 30;

/** Auto-throttle spaces the pages of one crawl, and a scrape has one page. Somebody waits for it, so one retry must do. */
const SETTINGS = { ...DOCUMENT_SETTINGS, AUTOTHROTTLE_ENABLED: false, RETRY_TIMES: 1 };

/** A scrape is a caller's in any runtime, so naming a private host never opens it. */
const NO_RIGHTS: CallerRights = { privateHosts: [], ownPorts: [] };
/** A crawl that another server was asked for keeps that server's rights, so one runtime may meet a few sets. */
const KEPT_RIGHTS = 8;

/** The sites as they are reached under one set of rights. A connection that stands is not checked again. */
export class ReachedSites {
  readonly #runtime: Runtime;
  readonly #spider: Spider;
  readonly #closing: AbortSignal;
  readonly #byOrigin = new QuickLRU<string, Site>({ maxSize: KEPT_SITES });

  constructor(runtime: Runtime, caller: CallerRights, closing: AbortSignal) {
    this.#runtime = runtime;
    this.#spider = buildSpider({}, { settings: SETTINGS, caller });
    this.#closing = closing;
  }

  /** The spider for requests that begin at this URL. Only its host gets the spider's headers. */
  spiderAt(url: string, settings: Partial<Spider["settings"]>): Spider {
    return { ...this.#spider, scope: new Scope([url], []), settings: { ...this.#spider.settings, ...settings } };
  }

  of(origin: string, log: Log): Site {
    const site = this.#byOrigin.get(origin) ?? this.#open(origin, log);
    this.#byOrigin.set(origin, site);
    return site;
  }

  async close(): Promise<void> {
    await Promise.all(Array.from(this.#byOrigin.values(), ({ fetcher }) => fetcher.close()));
  }

  #open(origin: string, log: Log): Site {
    const spider = this.spiderAt(origin, { COOKIES_ENABLED: false, DOWNLOAD_TIMEOUT: ROBOTS_TIMEOUT_SECONDS });
    const fetcher = new Fetcher(spider, machineFor(this.#runtime, spider), log);
    const store = (host: string, until: number) => storePause(this.#runtime, log, host, until);
    const pauses = new PauseKeeper(fetcher.net.throttles, store, log);
    const gatekeeper = new Gatekeeper({ spider, fetcher, pauses, signal: this.#closing, log });
    return { fetcher, gatekeeper, pauses };
  }
}

class Sites {
  /** For reading pages, so that each thread builds one spider for all scrapes. */
  readonly spider = buildSpider({}, { settings: SETTINGS, caller: NO_RIGHTS });
  readonly #runtime: Runtime;
  readonly #byRights = new QuickLRU<string, ReachedSites>({ maxSize: KEPT_RIGHTS });
  /** Several scrapes may wait for one reading of robots.txt, so no single one's signal may end it. */
  readonly #closing = new AbortController();
  #pauses = { readAt: 0, reading: Promise.resolve() };

  constructor(runtime: Runtime) {
    this.#runtime = runtime;
    setMaxListeners(0, this.#closing.signal);
  }

  reachedBy(caller: CallerRights = NO_RIGHTS): ReachedSites {
    const key = JSON.stringify([caller.privateHosts, caller.ownPorts]);
    const sites = this.#byRights.get(key) ?? new ReachedSites(this.#runtime, caller, this.#closing.signal);
    this.#byRights.set(key, sites);
    return sites;
  }

  followPauses(log: Log): Promise<void> {
    if (Date.now() - this.#pauses.readAt > PAUSES_FRESH_MS)
      this.#pauses = { readAt: Date.now(), reading: followStoredPauses(this.#runtime, log) };
    return this.#pauses.reading;
  }

  async close(): Promise<void> {
    this.#closing.abort();
    await Promise.all(Array.from(this.#byRights.values(), (sites) => sites.close()));
  }
}

export const SITES: Resource<Sites> = { open: (runtime) => new Sites(runtime), close: (sites) => sites.close() };
