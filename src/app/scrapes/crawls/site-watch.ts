// Tells a page that is broken from a site that has stopped serving the crawl, by asking for the start page again.
import { isSuccess } from "../../../net/reply.ts";
import type { ScrapeOptions } from "../schemas.ts";
import { type SetWork, type Visit, visit } from "./visit.ts";

const DEAD_LINK_STATUSES = [404, 410];
const UNANSWERED_CODES = ["network", "tls", "timeout", "robots_unavailable", "render_timeout", "render_failed"];

/** Whether every page would fare like this if the site were down, or had shut the crawler out. */
export function mayBeOutage({ page, fault }: Visit): boolean {
  return page
    ? !isSuccess(page.status) && !DEAD_LINK_STATUSES.includes(page.status)
    : UNANSWERED_CODES.includes(fault.code);
}

/** `back` means that the start page came only on a retry, so the pages that failed meanwhile deserve another chance. */
type SiteState = "up" | "back" | "down";

export class SiteWatch {
  readonly #startUrl: string;
  readonly #work: SetWork;
  #look: Promise<SiteState> | undefined;

  constructor(startUrl: string, work: SetWork) {
    this.#startUrl = startUrl;
    this.#work = work;
  }

  /** Pages that fail together share one look. @throws only the signal's reason */
  state(options: ScrapeOptions): Promise<SiteState> {
    this.#look ??= this.#lookAtStart(options).finally(() => {
      this.#look = undefined;
    });
    return this.#look;
  }

  async #lookAtStart(options: ScrapeOptions): Promise<SiteState> {
    const visited = await visit(this.#startUrl, options, undefined, this.#work);
    if (mayBeOutage(visited)) return "down";
    return visited.wasRetried ? "back" : "up";
  }
}
