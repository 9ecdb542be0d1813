// Crawlee's BasicCrawler, without the defaults that are wrong for a crawl whose state is in our own database.
import { AsyncResource } from "node:async_hooks";
import { EventEmitter } from "node:events";
import type * as Crawlee from "@crawlee/basic";
import { lazyPackage } from "../../core/lazy.ts";
import { MAX_TIMER_MS } from "../../core/limits.ts";

// It is CommonJS, which `import` would first scan for its exports.
const { BasicCrawler, Configuration, EventManager, Log, LogLevel } = lazyPackage<typeof Crawlee>("@crawlee/basic")();

/** What BasicCrawler reads of a request. Crawlee's own class would check and parse each URL once more. */
export interface CrawlerRequest {
  /** Unique among the requests that are under way. */
  id: string;
  url: string;
  retryCount: 0;
}

/** What BasicCrawler calls of its request queue. None of these may throw. */
export interface CrawlerQueue<Request extends CrawlerRequest> {
  /** Whether no request is ready now. */
  isEmpty(): Promise<boolean>;
  /** Asked only while no request is under way. */
  isFinished(): Promise<boolean>;
  fetchNextRequest(): Promise<Request | null>;
  markRequestHandled(request: Request): Promise<void>;
}

export interface CrawlerOptions<Request extends CrawlerRequest> {
  requestQueue: CrawlerQueue<Request>;
  /** It must not throw, since retries are the frontier's business. */
  requestHandler(request: Request): Promise<void>;
  concurrency: number;
}

/** The default one samples memory with `ps`, which slim containers lack. */
class QuietEvents extends EventManager {}

const SETTINGS: Crawlee.ConfigurationOptions = { persistStorage: false, purgeOnStart: false, memoryMbytes: 4096 };

/** The default one obeys `crawlee.json` and `CRAWLEE_*` variables, which are meant for the user's own crawlers. */
class FixedConfiguration extends Configuration {
  constructor() {
    // Crawlee's constructor raises this limit for the whole process.
    const { defaultMaxListeners } = EventEmitter;
    super();
    EventEmitter.defaultMaxListeners = defaultMaxListeners;
    this.useEventManager(new QuietEvents(this));
  }

  override get<Key extends keyof Crawlee.ConfigurationOptions, Value>(key: Key, defaultValue?: Value): Value {
    return (SETTINGS[key] ?? defaultValue ?? Configuration.DEFAULTS[key]) as Value;
  }

  protected override buildOptions(): void {
    this.options = new Map();
  }
}

export class Crawler<Request extends CrawlerRequest> extends BasicCrawler {
  #isWaking = false;

  constructor({ requestQueue, requestHandler, concurrency }: CrawlerOptions<Request>) {
    super(
      {
        // Crawlee insists on this method, and calls it only for `enqueueLinks`. Our links are recorded with their page.
        requestQueue: Object.assign(requestQueue, { addRequest: undefined }) as unknown as Crawlee.RequestProvider,
        requestHandler: ({ request }) => requestHandler(request as unknown as Request),
        // A handler that timed out would not be stopped. Each request and each page has a limit of its own.
        requestHandlerTimeoutSecs: Math.floor(MAX_TIMER_MS / 1000),
        maxRequestRetries: 0,
        useSessionPool: false,
        minConcurrency: concurrency,
        maxConcurrency: concurrency,
        log: new Log({ level: LogLevel.OFF }),
      },
      new FixedConfiguration(),
    );
  }

  /** Instead of `run`, which takes over Ctrl-C for the whole process, opens storages, and leaves a timer behind. */
  async runUntilFinished(): Promise<void> {
    await this._init();
    try {
      await this.autoscaledPool?.run();
    } finally {
      await this.teardown();
    }
  }

  /**
   * Says that a request may be ready. An idle crawler otherwise looks only twice a second.
   * It is bound to the context in which the crawler was made. Crawlee keeps each request's timeout in the asynchronous context,
   * linked to the one around it, so requests that woke one another would form a chain that is never freed.
   */
  readonly wake = AsyncResource.bind(() => {
    if (this.#isWaking) return;
    this.#isWaking = true;
    setImmediate(() => {
      this.#isWaking = false;
    });
    this.autoscaledPool?.notify();
  });

  /** The scheduler keeps each host's delay. */
  protected override delayRequest(): boolean {
    return false;
  }

  /** A claim or a write that is only slow must not be made a second time. */
  protected override _timeoutAndRetry<T>(call: () => Promise<T>): Promise<T> {
    return call();
  }
}
