// A `next` that finds nothing looks like a listing of one page. Only the user can tell the two apart, so they are told.
import type { Log } from "../../core/log.ts";
import { callbackNamed } from "../../spider/callbacks.ts";
import type { Spider } from "../../spider/spider.ts";
import type { QueuedRequest, RequestResult } from "../../store/frontier.ts";

export class PagingWatch {
  readonly #spider: Spider;
  readonly #log: Log;
  /** The callbacks whose `next` has worked, or has been remarked on. */
  readonly #settled = new Set<string>();

  constructor(spider: Spider, log: Log) {
    this.#spider = spider;
    this.#log = log;
  }

  note({ url, callback, extra }: QueuedRequest, { outcome, reason, links = [] }: RequestResult): void {
    if (callback === null || this.#settled.has(callback) || !callbackNamed(callback, this.#spider)?.next) return;
    const hasRows = reason === undefined && (outcome === "stored" || outcome === "followed");
    if (!hasRows) return;
    this.#settled.add(callback);
    const hasWorked = extra?.paging || [...links].some(({ route }) => route?.extra?.source === "next");
    if (!hasWorked)
      this.#log(
        "warning",
        `${url}: callbacks.${callback}.next found nothing, so this page is taken for the whole listing`,
      );
  }
}
