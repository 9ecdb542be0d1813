import { type GarbledItems, NO_GARBLED_ITEMS, withGarbledItem } from "../../core/garbled.ts";
import { type LostPages, NO_LOST_PAGES, withLostResult } from "../../core/left-out.ts";
import { OUTCOMES, type Outcome, type ReasonCode, type ReasonData } from "../../core/outcomes.ts";
import type { Effects, ItemChange, RequestResult } from "../../store/frontier.ts";
import { countsAsPage } from "../../store/run-progress.ts";

export interface CrawlProgress {
  /** URLs that were requested and came to an end. */
  pages: number;
  /** Pages that gave an item, whether new, changed or unchanged. */
  items: number;
  queued: number;
  failed: number;
  seconds: number;
}

export interface ReasonCount {
  outcome: Outcome;
  reason: ReasonCode;
  count: number;
  /** One of the URLs, and what was said of it. */
  url: string;
  message: string | null;
}

export interface CrawlCounts extends CrawlProgress {
  outcomes: Record<Outcome, number>;
  /** Items by the extractor that won. */
  sources: Record<string, number>;
  changes: Record<ItemChange | "removed", number>;
  /** Most frequent first within each outcome. */
  reasons: ReasonCount[];
  /** The hosts that went down and stayed down, each with the number of its requests that are left for the next crawl. */
  hosts_down: Record<string, number>;
  /** The stored pages whose items lack much of their text. */
  lost_much: LostPages;
  /** The stored pages whose items hold replacement characters. */
  garbled: GarbledItems;
}

/** The number of URLs that met one end, with one of them as an example. */
type Detail = Effects["counts"][number] & { data: ReasonData | undefined };

/** What one invocation of a crawl has done. */
export class Tally {
  pages = 0;
  removed = 0;
  readonly outcomes = Object.fromEntries(OUTCOMES.map((outcome) => [outcome, 0])) as Record<Outcome, number>;
  #queued: number;
  #lost = NO_LOST_PAGES;
  #garbled = NO_GARBLED_ITEMS;
  readonly #startedAt = performance.now();
  readonly #changes = { new: 0, changed: 0, unchanged: 0 };
  readonly #hostsDown = new Map<string, number>();
  readonly #details = new Map<string, Detail>();

  constructor(queued: number) {
    this.#queued = queued;
  }

  add({ counts, queuedDelta, item }: Effects, result?: RequestResult): void {
    if (countsAsPage(result)) this.pages++;
    if (item) this.#changes[item]++;
    if (item && result) this.#lost = withLostResult(this.#lost, result);
    if (item) this.#garbled = withGarbledItem(this.#garbled, result?.item);
    this.#queued += queuedDelta;
    for (const entry of counts) {
      // The other entries are of the page's links.
      const isOwn = entry.detail === result?.reason?.code && entry.message === result.reason.message;
      this.#count({ ...entry, data: isOwn ? result.reason?.data : undefined });
    }
  }

  /** The data of the reason that `counts` gives as its example. */
  dataOf({ outcome, reason }: ReasonCount): ReasonData | undefined {
    return this.#details.get(`${outcome} ${reason}`)?.data;
  }

  #count(entry: Detail): void {
    if (entry.detail === "host_down" && entry.count > 0) this.#noteHostDown(entry.url);
    const key = `${entry.outcome} ${entry.detail}`;
    const earlier = this.#details.get(key);
    // A refusal that is taken back may have been counted before the run was resumed.
    const change = Math.max(entry.count, -(earlier?.count ?? 0));
    this.outcomes[entry.outcome] += change;
    const losesExample = change < 0 && earlier?.url === entry.url;
    if (earlier?.count && !losesExample) earlier.count += change;
    else this.#details.set(key, { ...entry, count: (earlier?.count ?? 0) + change });
  }

  #noteHostDown(url: string): void {
    const { host } = new URL(url);
    this.#hostsDown.set(host, (this.#hostsDown.get(host) ?? 0) + 1);
  }

  get progress(): CrawlProgress {
    const seconds = Math.round(performance.now() - this.#startedAt) / 1000;
    return {
      pages: this.pages,
      items: this.outcomes.stored,
      queued: this.#queued,
      failed: this.outcomes.failed,
      seconds,
    };
  }

  get counts(): CrawlCounts {
    const details = [...this.#details.values()]
      .filter(({ count, detail }) => count > 0 && detail !== "")
      .sort((a, b) => OUTCOMES.indexOf(a.outcome) - OUTCOMES.indexOf(b.outcome) || b.count - a.count);
    return {
      ...this.progress,
      outcomes: { ...this.outcomes },
      sources: Object.fromEntries(
        details.filter(({ outcome }) => outcome === "stored").map(({ detail, count }) => [detail, count]),
      ),
      changes: { ...this.#changes, removed: this.removed },
      reasons: details
        .filter(({ outcome }) => outcome !== "stored")
        .map(({ outcome, detail, count, url, message }) => ({
          outcome,
          reason: detail as ReasonCode,
          count,
          url,
          message: message ?? null,
        })),
      hosts_down: Object.fromEntries(this.#hostsDown),
      lost_much: this.#lost,
      garbled: this.#garbled,
    };
  }
}
