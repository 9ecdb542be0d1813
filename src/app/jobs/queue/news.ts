// Tells the rest of this process at once what has become of a job. Other processes find out by asking the database.
import { EventEmitter } from "node:events";
import type { JobState } from "../../../store/jobs.ts";
import type { Resource, Runtime } from "../../runtime/runtime.ts";

/** What a server counts in its metrics. */
export type JobFigures =
  | { event: "ended"; kind: string; state: JobState; seconds: number }
  | { event: "crawled"; project: string; spider: string; pages: number; items: number; failed: number };

/** The runner listens to this. Every other event is named by its job's id. */
export const WORK = "work";
export const FIGURES = "figures";

const JOB_NEWS: Resource<EventEmitter> = { open: () => new EventEmitter().setMaxListeners(0) };

export const newsOf = (runtime: Runtime) => runtime.use(JOB_NEWS);

/** Remembers news that comes while its listener is busy, so that none falls between a reading and the next wait. */
export class NewsWatch {
  readonly #news: EventEmitter;
  readonly #topic: string;
  #hasNews = false;
  #wake: (() => void) | undefined;

  constructor(runtime: Runtime, topic: string) {
    this.#news = newsOf(runtime).on(topic, this.#hear);
    this.#topic = topic;
  }

  /** Resolves when there is news, when the signal fires, or after `ms`. */
  async next(ms: number, signal?: AbortSignal): Promise<void> {
    if (!this.#hasNews && !signal?.aborted) {
      const timer = setTimeout(this.#hear, ms);
      signal?.addEventListener("abort", this.#hear);
      await new Promise<void>((resolve) => {
        this.#wake = resolve;
      });
      clearTimeout(timer);
      signal?.removeEventListener("abort", this.#hear);
    }
    this.#hasNews = false;
  }

  close(): void {
    this.#news.off(this.#topic, this.#hear);
  }

  readonly #hear = () => {
    this.#hasNews = true;
    this.#wake?.();
  };
}
