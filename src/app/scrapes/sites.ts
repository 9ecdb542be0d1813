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

class Sites {
  readonly spider: Spider;
  readonly #runtime: Runtime;
  readonly #byOrigin = new QuickLRU<string, Site>({ maxSize: KEPT_SITES });
  /** Several scrapes may wait for one reading of robots.txt, so no single one's signal may end it. */
  readonly #closing = new AbortController();
  #pauses = { readAt: 0, reading: Promise.resolve() };

  constructor(runtime: Runtime) {
    this.spider = buildSpider({}, { settings: SETTINGS, caller: runtime.caller ?? NO_RIGHTS });
    this.#runtime = runtime;
    setMaxListeners(0, this.#closing.signal);
  }

  /** The spider for requests that begin at this URL. Only its host gets the spider's headers. */
  spiderAt(url: string, settings: Partial<Spider["settings"]>): Spider {
    return { ...this.spider, scope: new Scope([url], []), settings: { ...this.spider.settings, ...settings } };
  }

  fetcherFor(spider: Spider, log: Log): Fetcher {
    return new Fetcher(spider, machineFor(this.#runtime, spider), log);
  }

  of(origin: string, log: Log): Site {
    const site = this.#byOrigin.get(origin) ?? this.#open(origin, log);
    this.#byOrigin.set(origin, site);
    return site;
  }

  followPauses(log: Log): Promise<void> {
    if (Date.now() - this.#pauses.readAt > PAUSES_FRESH_MS)
      this.#pauses = { readAt: Date.now(), reading: followStoredPauses(this.#runtime, log) };
    return this.#pauses.reading;
  }

  async close(): Promise<void> {
    this.#closing.abort();
    await Promise.all(Array.from(this.#byOrigin.values(), ({ fetcher }) => fetcher.close()));
  }

  #open(origin: string, log: Log): Site {
    const spider = this.spiderAt(origin, { COOKIES_ENABLED: false, DOWNLOAD_TIMEOUT: ROBOTS_TIMEOUT_SECONDS });
    const fetcher = this.fetcherFor(spider, log);
    const store = (host: string, until: number) => storePause(this.#runtime, log, host, until);
    const pauses = new PauseKeeper(fetcher.net.throttles, store, log);
    const gatekeeper = new Gatekeeper({ spider, fetcher, pauses, signal: this.#closing.signal, log });
    return { fetcher, gatekeeper, pauses };
  }
}

export const SITES: Resource<Sites> = { open: (runtime) => new Sites(runtime), close: (sites) => sites.close() };
