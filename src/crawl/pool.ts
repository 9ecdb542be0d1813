// Runs tasks on Crawlee's pool. Retries, timing and storage are ours, so Crawlee's own are switched off.
import { BasicCrawler } from "@crawlee/basic";
import { Configuration, EventManager, Log, LogLevel, Request, type RequestProvider } from "@crawlee/core";

export interface Task {
  url: string;
  /** Must not throw: Crawlee would run it again. */
  run(): Promise<void>;
}

export interface TaskSource {
  hasTask(): boolean;
  /** Must not throw. */
  nextTask(): Promise<Task | undefined>;
  /** Asked only while no task runs. */
  isFinished(): boolean;
}

export interface Pool {
  run(): Promise<void>;
  /** An idle pool otherwise looks for work only twice a second. */
  wake(): void;
}

/** Crawlee's default samples memory with `ps`, which slim containers lack. */
class QuietEvents extends EventManager {}

/** Crawlee retries a handler that passes this without cancelling it, so it must never be reached. */
const HANDLER_TIMEOUT_SECONDS = 1_000_000;

function isolatedConfiguration(): Configuration {
  const configuration = new Configuration({ persistStorage: false, purgeOnStart: false, memoryMbytes: 4096 });
  configuration.useEventManager(new QuietEvents(configuration));
  return configuration;
}

export function createPool(source: TaskSource, concurrency: number): Pool {
  const tasks = new WeakMap<Request, Task>();
  let serial = 0;
  let listenersBefore: NodeJS.SignalsListener[] | undefined;
  // Crawlee adds a SIGINT listener as it starts, which would pause the pool and keep a host program from ending.
  const dropCrawleesListener = () => {
    for (const listener of process.listeners("SIGINT")) {
      if (listener.name === "sigintHandler" && !listenersBefore?.includes(listener)) process.off("SIGINT", listener);
    }
    listenersBefore = undefined;
  };
  const requestQueue: Partial<RequestProvider> = {
    addRequest: () => Promise.reject(new Error("requests are added through the frontier")),
    async isEmpty() {
      if (listenersBefore) dropCrawleesListener();
      return !source.hasTask();
    },
    isFinished: async () => source.isFinished(),
    async fetchNextRequest() {
      const task = await source.nextTask();
      if (!task) return null;
      const id = String(++serial);
      const request = new Request({ url: task.url, uniqueKey: id, id });
      tasks.set(request, task);
      return request as never;
    },
    markRequestHandled: async () => null,
    reclaimRequest: async () => null,
    handledCount: async () => 0,
    getTotalCount: () => serial,
    getPendingCount: () => 0,
  };
  const crawler = new BasicCrawler(
    {
      requestQueue: requestQueue as RequestProvider,
      requestHandler: async ({ request }) => tasks.get(request)?.run(),
      requestHandlerTimeoutSecs: HANDLER_TIMEOUT_SECONDS,
      maxRequestRetries: 0,
      useSessionPool: false,
      minConcurrency: concurrency,
      maxConcurrency: concurrency,
      autoscaledPoolOptions: { desiredConcurrency: concurrency },
      statisticsOptions: { persistenceOptions: { enable: false } },
      log: new Log({ level: LogLevel.OFF }),
    },
    isolatedConfiguration(),
  );
  return {
    async run() {
      listenersBefore = process.listeners("SIGINT");
      await crawler.run();
    },
    wake: () => void crawler.autoscaledPool?.notify(),
  };
}
