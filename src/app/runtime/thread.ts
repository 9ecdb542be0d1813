// Runs a lower layer's function in a worker thread, so that long parsing leaves the event loop free and can be stopped.
import { availableParallelism } from "node:os";
import { serialize } from "node:v8";
import { MessageChannel } from "node:worker_threads";
import pLimit, { type LimitFunction } from "p-limit";
import type { Piscina } from "piscina";
import { unlessAborted } from "../../core/abort.ts";
import { now } from "../../core/clock.ts";
import { codeOf, messageOf, ScrapaiError } from "../../core/errors.ts";
import { packageFile } from "../../core/package-files.ts";
import { pluginModules } from "../../core/plugins.ts";
import { threadPriority } from "../../core/thread-priority.ts";
import { isAsBuilt, type Spider } from "../../spider/spider.ts";
import type { Resource, Runtime } from "./runtime.ts";
import { answerCalls, type CallService, servicesThrough, unpackEnding } from "./thread-port.ts";
import { loadTask, type Task, type TaskName } from "./thread-tasks.ts";
import type { ThreadOrder } from "./thread-worker.ts";

/** A task mostly waits for its site's replies, so even a small machine runs several at once. */
const MIN_THREADS = 4;
const MAX_THREADS = 16;
const THREAD_COUNT = Math.min(Math.max(availableParallelism(), MIN_THREADS), MAX_THREADS);
const THREAD_HEAP_MB = 2048;
/** A thread takes about half a second to load, which the next task is spared if it comes within this time. */
const IDLE_MS = 30_000;

type Method<Result> = (...args: never[]) => Result;

/** A function that gives a plain value would give a promise in a thread, so it must give a promise or nothing. */
type Asynchronous<Service, Result> =
  Result extends Promise<unknown> ? Service : undefined extends Result ? Service : never;

/** Refuses the services that would not work from another thread, such as an object with a plain property. */
type CallableFromThread<Service> =
  Service extends Method<infer Result>
    ? Asynchronous<Service, Result>
    : object & { [Name in keyof Service]: CallableFromThread<Service[Name]> };

export interface TaskCall<Name extends TaskName> {
  /** Plain data, except that `input.spider` may be a Spider, which a thread builds again from its recipe. */
  input: Parameters<Task<Name>>[0];
  /** Functions, and objects with methods, that stay on the main thread. They take and give plain data. */
  services?: CallableFromThread<Parameters<Task<Name>>[1]>;
  signal: AbortSignal;
  /** Whether it may stay on this thread. Default: the runtime's `mayBlock`. */
  mayBlock?: boolean;
}

/** @throws ScrapaiError `interrupted` */
export function throwIfInterrupted(signal: AbortSignal): void {
  if (signal.aborted) throw new ScrapaiError("interrupted", "the work was interrupted, and nothing of it is kept.");
}

/** For a spider of which `canCross` holds. */
function plainSpider({ name, recipe, root, plugins }: Spider): ThreadOrder["spider"] {
  return { name, recipe, root, plugins: pluginModules(plugins) ?? [] };
}

function threadFailure(error: unknown): ScrapaiError {
  if (codeOf(error) === "ERR_WORKER_OUT_OF_MEMORY")
    return new ScrapaiError("out_of_memory", "the work took all of its thread's memory. Try it with fewer pages.");
  return new ScrapaiError("thread_failed", `the work's thread ended early: ${messageOf(error)}`, { cause: error });
}

export class TaskThreads {
  readonly #count: number;
  /** Not Piscina's own queue, which stands still once its last thread has died. */
  readonly #turns: LimitFunction;
  readonly #heapMb: number;
  readonly #givesWay: boolean;
  #pool: Promise<Piscina> | undefined;

  constructor({ count = THREAD_COUNT, heapMb = THREAD_HEAP_MB, givesWay = false } = {}) {
    this.#count = count;
    this.#turns = pLimit(count);
    this.#heapMb = heapMb;
    this.#givesWay = givesWay;
  }

  /** An abort ends the thread. */
  run(name: TaskName, { spider, ...plain }: { spider?: Spider }, callService: CallService, signal: AbortSignal) {
    const input = serialize(plain);
    return this.#turns(async () => {
      this.#pool ??= this.#createPool();
      const pool = await this.#pool;
      const { port1: ownPort, port2: port } = new MessageChannel();
      answerCalls(ownPort, callService);
      const order: ThreadOrder = { name, input, spider: spider && plainSpider(spider), now: now(), port };
      const ending = await pool
        .run(order, { transferList: [port] as never, signal })
        .catch((error) => Promise.reject(threadFailure(error)))
        .finally(() => ownPort.close());
      return unpackEnding(ending);
    });
  }

  async close(): Promise<void> {
    await (await this.#pool)?.destroy();
  }

  async #createPool(): Promise<Piscina> {
    const { Piscina } = await import("piscina");
    const pool = new Piscina({
      filename: packageFile("dist/app/runtime/thread-worker.js"),
      minThreads: 0,
      maxThreads: this.#count,
      idleTimeout: IDLE_MS,
      resourceLimits: { maxOldGenerationSizeMb: this.#heapMb, maxYoungGenerationSizeMb: 48, stackSizeMb: 4 },
      recordTiming: false,
      ...threadPriority(this.#givesWay),
    });
    // The task of a thread that dies is rejected with the same error.
    pool.on("error", () => {});
    return pool;
  }
}

export const TASK_THREADS: Resource<TaskThreads> = {
  open: ({ caller }) => new TaskThreads({ givesWay: caller !== undefined }),
  close: (threads) => threads.close(),
};

/** A thread could not build a spider that was altered after it was built, nor load a plugin that was given as an object. */
export function canCross({ spider }: { spider?: Spider }): boolean {
  return !spider || (isAsBuilt(spider) && pluginModules(spider.plugins) !== undefined);
}

/** No service is called after an abort, so an abandoned task changes nothing. */
function callerOf(services: unknown, signal: AbortSignal): CallService {
  return (path, args) => {
    throwIfInterrupted(signal);
    const owner = path.slice(0, -1).reduce((object, name) => Reflect.get(object, name), services as object);
    return Reflect.apply(Reflect.get(owner, path.at(-1) as string), owner, args);
  };
}

/**
 * Runs the task of that name in `thread-tasks.ts`. It stays on this thread if it may block, or if another
 * thread could not build its spider.
 * @throws what the task throws, with the same class and data; or a ScrapaiError `interrupted`, as soon as `signal` fires
 */
export async function inThread<Name extends TaskName>(
  runtime: Runtime,
  name: Name,
  { input, services, signal, mayBlock = runtime.mayBlock }: TaskCall<Name>,
): Promise<Awaited<ReturnType<Task<Name>>>> {
  const callService = callerOf(services, signal);
  const staysHere = mayBlock || !canCross(input as object);
  async function run() {
    if (staysHere) return (await loadTask(name))(input, servicesThrough(callService), signal);
    return runtime.use(TASK_THREADS).run(name, input as object, callService, signal);
  }
  throwIfInterrupted(signal);
  const result = await unlessAborted(run(), signal).finally(() => throwIfInterrupted(signal));
  return result as Awaited<ReturnType<Task<Name>>>;
}
