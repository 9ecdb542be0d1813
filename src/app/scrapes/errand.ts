// One scrape or map, from its place in the queue to its timeout.
import { ScrapaiError } from "../../core/errors.ts";
import type { Log } from "../../core/log.ts";
import { Line } from "../../net/line.ts";
import { untilAborted } from "../../net/waiting.ts";
import type { Resource, Runtime } from "../runtime/runtime.ts";
import type { Context } from "../runtime/use-case.ts";
import { SCRAPE_LIMITS } from "./limits.ts";

export interface Errand {
  readonly runtime: Runtime;
  readonly log: Log;
  /** Fires when the caller leaves, or the time is up. */
  readonly signal: AbortSignal;
  /** When the time is up, in milliseconds since 1970. */
  readonly deadline: number;
  /** What it is doing, for the message of a timeout, such as "fetching the page". */
  activity: string;
}

/** @throws ScrapaiError `too_slow`, which says what the time went on */
export async function withinTimeout<T>(
  runtime: Runtime,
  timeoutMs: number,
  { signal: outer, log }: Pick<Context, "signal" | "log">,
  work: (errand: Errand) => Promise<T>,
): Promise<T> {
  outer.throwIfAborted();
  const stop = new AbortController();
  const errand = { runtime, log, signal: stop.signal, deadline: Date.now() + timeoutMs, activity: "starting" };
  const tooSlow = () =>
    new ScrapaiError("too_slow", `The timeout of ${timeoutMs / 1000} s passed while ${errand.activity}.`);
  const timer = setTimeout(() => stop.abort(tooSlow()), timeoutMs);
  const leave = () => stop.abort(outer.reason);
  outer.addEventListener("abort", leave);
  try {
    // Some waits, such as for a browser to start, do not end at a signal.
    return await untilAborted(work(errand), stop.signal);
  } finally {
    clearTimeout(timer);
    outer.removeEventListener("abort", leave);
  }
}

async function inLine<T>(line: Line, limit: number, signal: AbortSignal, work: () => Promise<T>): Promise<T> {
  await line.enter(limit, signal);
  try {
    return await work();
  } finally {
    line.leave();
  }
}

class ErrandQueue {
  #size = 0;
  readonly #all = new Line();
  readonly #byHost = new Map<string, Line>();

  async run<T>(host: string, errand: Errand, work: () => Promise<T>): Promise<T> {
    const { inAll, atOnce, atOnceForHost } = SCRAPE_LIMITS;
    if (this.#size >= inAll)
      throw new ScrapaiError("busy", `${inAll} scrapes are under way or waiting. Try again shortly.`);
    const ofHost = this.#byHost.get(host) ?? new Line();
    this.#byHost.set(host, ofHost);
    this.#size++;
    errand.activity = `waiting for earlier scrapes of ${host}`;
    try {
      return await inLine(ofHost, atOnceForHost, errand.signal, () => {
        errand.activity = "waiting for earlier scrapes";
        return inLine(this.#all, atOnce, errand.signal, work);
      });
    } finally {
      this.#size--;
      if (ofHost.isEmpty && this.#byHost.get(host) === ofHost) this.#byHost.delete(host);
    }
  }
}

const QUEUE: Resource<ErrandQueue> = { open: () => new ErrandQueue() };

/** Does the work once it has a place. @throws ScrapaiError `busy` at once if too many wait */
export function inTurn<T>(errand: Errand, url: string, work: () => Promise<T>): Promise<T> {
  return errand.runtime.use(QUEUE).run(new URL(url).host, errand, work);
}
