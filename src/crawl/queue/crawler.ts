// Crawlee's BasicCrawler, without the defaults that are wrong for a crawl whose state is in our own database.
import { EventEmitter } from "node:events";
import type * as Crawlee from "@crawlee/basic";
import { lazyPackage } from "../../core/lazy.ts";

// It is CommonJS, which `import` would first scan for its exports.
const { BasicCrawler, Configuration, EventManager, Log, LogLevel } = lazyPackage<typeof Crawlee>("@crawlee/basic")();

/** What the crawler calls of its request queue. None of these may throw. */
export interface CrawlerQueue<Request> {
  /** Whether no request is ready now. */
  isEmpty(): Promise<boolean>;
  /** Asked only while no request is under way. */
  isFinished(): Promise<boolean>;
  fetchNextRequest(): Promise<Request | null>;
  markRequestHandled(request: Request): Promise<void>;
}

export interface CrawlerOptions<Request> {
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

export class Crawler<Request> extends BasicCrawler {
  readonly #options: CrawlerOptions<Request>;
  #isWaking = false;

  constructor(options: CrawlerOptions<Request>) {
    const { requestQueue, concurrency } = options;
    super(
      {
        // Crawlee insists on this method, and calls it only for `enqueueLinks`. Our links are recorded with their page.
        requestQueue: Object.assign(requestQueue, { addRequest: undefined }) as unknown as Crawlee.RequestProvider,
        useSessionPool: false,
        minConcurrency: concurrency,
        maxConcurrency: concurrency,
        log: new Log({ level: LogLevel.OFF }),
      },
      new FixedConfiguration(),
    );
    this.#options = options;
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

  /** Says that a request may be ready. An idle crawler otherwise looks only twice a second. */
  wake(): void {
    if (this.#isWaking) return;
    this.#isWaking = true;
    setImmediate(() => {
      this.#isWaking = false;
    });
    this.autoscaledPool?.notify();
  }

  /**
   * One request's way, without Crawlee's delays, retries and timeouts. The scheduler and the frontier see to the first two,
   * and each request and page has a time limit of its own. Crawlee's timeouts would repeat a call that is only slow, and
   * they live in an `AsyncLocalStorage`, which before Node 24 slows every promise of the process.
   */
  protected override async _runTaskFunction(): Promise<void> {
    const { requestQueue, requestHandler } = this.#options;
    const request = await requestQueue.fetchNextRequest();
    if (!request) return;
    await requestHandler(request);
    await requestQueue.markRequestHandled(request);
  }
}
