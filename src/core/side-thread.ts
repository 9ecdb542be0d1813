// One thread for calls that cannot be cut into short steps, and would hold up a server's other requests.
import pLimit from "p-limit";
import type { Piscina } from "piscina";
import { ScrapaiError } from "./errors.ts";
import { packageFile } from "./package-files.ts";
import { threadPriority } from "./thread-priority.ts";

const MAX_WAITING_CALLS = 200;
const IDLE_MS = 60_000;

type Exports = Record<string, (input: never) => unknown>;

/** The thread starts with the first call, and ends when it has been idle for a while. */
export class SideThread<Module extends Exports> {
  readonly #file: string;
  /** Not Piscina's own queue, which stands still once its last thread has died. */
  readonly #turns = pLimit(1);
  #pool: Promise<Piscina> | undefined;
  #isClosed = false;

  /** `file` is the module's path in the package. Its functions take and give plain data. */
  constructor(file: string) {
    this.#file = packageFile(file);
  }

  /** An abort ends the thread. @throws ScrapaiError `busy` */
  async call<Name extends keyof Module & string>(
    name: Name,
    input: Parameters<Module[Name]>[0],
    signal?: AbortSignal,
  ): Promise<Awaited<ReturnType<Module[Name]>>> {
    if (this.#turns.pendingCount >= MAX_WAITING_CALLS)
      throw new ScrapaiError("busy", "Too many such requests are under way. Try again shortly.");
    return this.#turns(async () => {
      signal?.throwIfAborted();
      if (this.#isClosed) throw new ScrapaiError("closed", "scrapai has been closed. Open it again.");
      this.#pool ??= this.#createPool();
      const pool = await this.#pool;
      return pool.run(input, { name, signal: signal ?? null }).catch((error) => {
        throw signal?.aborted ? signal.reason : error;
      });
    });
  }

  /** Waits for the call that is running. */
  close(): Promise<void> {
    this.#isClosed = true;
    return this.#turns(async () => (await this.#pool)?.destroy());
  }

  async #createPool(): Promise<Piscina> {
    const { Piscina } = await import("piscina");
    const threads = { minThreads: 0, maxThreads: 1, idleTimeout: IDLE_MS };
    const pool = new Piscina({ filename: this.#file, ...threads, ...threadPriority(true), recordTiming: false });
    // The call of a thread that dies is rejected with the same error.
    pool.on("error", () => {});
    return pool;
  }
}
