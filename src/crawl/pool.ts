// Runs tasks on Crawlee's pool. Its crawlers add retries, timeouts and storage, which are ours, at a tenth of a crawl's time.
import type * as Crawlee from "@crawlee/core";
import { lazyPackage } from "../core/lazy.ts";

// It is CommonJS, which `import` would first scan for its exports.
const { AutoscaledPool, Configuration, EventManager, Log, LogLevel } = lazyPackage<typeof Crawlee>("@crawlee/core")();

export interface TaskSource {
  hasTask(): boolean;
  /** Must not throw. There may be no task after all. */
  runTask(): Promise<void>;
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

export function createPool(source: TaskSource, concurrency: number): Pool {
  const configuration = new Configuration({ persistStorage: false, purgeOnStart: false, memoryMbytes: 4096 });
  configuration.useEventManager(new QuietEvents(configuration));
  let [isRunning, isWaking] = [false, false];
  const pool = new AutoscaledPool(
    {
      runTaskFunction: source.runTask,
      isTaskReadyFunction: async () => source.hasTask(),
      isFinishedFunction: async () => source.isFinished(),
      minConcurrency: concurrency,
      maxConcurrency: concurrency,
      desiredConcurrency: concurrency,
      log: new Log({ level: LogLevel.OFF }),
    },
    configuration,
  );
  return {
    async run() {
      isRunning = true;
      await pool.run().finally(() => {
        isRunning = false;
      });
    },
    wake() {
      if (isWaking || !isRunning) return;
      isWaking = true;
      setImmediate(() => {
        isWaking = false;
      });
      void pool.notify();
    },
  };
}
