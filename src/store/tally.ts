import { type GarbledItems, NO_GARBLED_ITEMS, withGarbledItem } from "../core/garbled.ts";
import { type LostPages, NO_LOST_PAGES, withLostResult } from "../core/left-out.ts";
import { OUTCOMES, type Outcome, type Reason, type ReasonCode, type ReasonData } from "../core/outcomes.ts";
import { BlankFields } from "./blank-fields.ts";
import type { Effects, ItemChange, RequestResult, RowEffects, UnconfirmedRows } from "./frontier.ts";
import { countsAsPage, rowsIn } from "./run-progress.ts";

export interface CrawlProgress {
  /** URLs that were requested and came to an end. */
  pages: number;
  /** Whether new, changed or unchanged. Each row is one. */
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
  /** Most frequent first within each outcome. Under `stored` are the pages of which some rows gave no item. */
  reasons: ReasonCount[];
  /** The hosts that went down and stayed down, each with the number of its requests that are left for the next crawl. */
  hosts_down: Record<string, number>;
  /** The stored pages whose items lack much of their text. */
  lost_much: LostPages;
  /** The stored pages whose items hold replacement characters. */
  garbled: GarbledItems;
  /** These two are present only if there are any. Repeated rows equal another in every field. */
  repeated_rows?: number;
  unconfirmed_rows?: UnconfirmedRows;
}

/** The number of URLs that met one end, with one of them as an example. */
type Detail = Effects["counts"][number] & { data: ReasonData | undefined };

/** A tally as JSON. It is stored, so it only ever gains keys. */
export interface SavedTally {
  pages: number;
  removed: number;
  unconfirmed: UnconfirmedRows | undefined;
  outcomes: Record<Outcome, number>;
  queued: number;
  repeated: number;
  lost: LostPages;
  garbled: GarbledItems;
  changes: Record<ItemChange, number>;
  hostsDown: [string, number][];
  sources: [string, number][];
  details: [string, Detail][];
  filledFields: BlankFields["saved"];
}

/** What one invocation of a crawl has done, or all those of one job. */
export class Tally {
  pages = 0;
  removed = 0;
  unconfirmed: UnconfirmedRows | undefined;
  readonly outcomes = Object.fromEntries(OUTCOMES.map((outcome) => [outcome, 0])) as Record<Outcome, number>;
  readonly blankFields = new BlankFields();
  #queued: number;
  #repeated = 0;
  #lost = NO_LOST_PAGES;
  #garbled = NO_GARBLED_ITEMS;
  readonly #startedAt = performance.now();
  readonly #changes = { new: 0, changed: 0, unchanged: 0 };
  readonly #hostsDown = new Map<string, number>();
  readonly #sources = new Map<string, number>();
  readonly #details = new Map<string, Detail>();

  constructor(queued: number) {
    this.#queued = queued;
  }

  static from(saved: SavedTally): Tally {
    const tally = new Tally(saved.queued);
    tally.pages = saved.pages;
    tally.removed = saved.removed;
    tally.unconfirmed = saved.unconfirmed;
    tally.#repeated = saved.repeated;
    tally.#lost = saved.lost;
    tally.#garbled = saved.garbled;
    Object.assign(tally.outcomes, saved.outcomes);
    Object.assign(tally.#changes, saved.changes);
    for (const [host, count] of saved.hostsDown) tally.#hostsDown.set(host, count);
    for (const [source, count] of saved.sources) tally.#sources.set(source, count);
    for (const [key, detail] of saved.details) tally.#details.set(key, detail);
    tally.blankFields.restore(saved.filledFields);
    return tally;
  }

  get saved(): SavedTally {
    return {
      pages: this.pages,
      removed: this.removed,
      unconfirmed: this.unconfirmed,
      outcomes: this.outcomes,
      queued: this.#queued,
      repeated: this.#repeated,
      lost: this.#lost,
      garbled: this.#garbled,
      changes: this.#changes,
      hostsDown: [...this.#hostsDown],
      sources: [...this.#sources],
      details: [...this.#details],
      filledFields: this.blankFields.saved,
    };
  }

  add(effects: Effects, url: string, result?: RequestResult): void {
    const { counts, queuedDelta, item, rows, removed = 0 } = effects;
    this.removed += removed;
    if (rows && result) this.#addRows(rows, url, result);
    if (countsAsPage(result)) this.pages++;
    if (item && result) this.#addItem(item, result);
    this.#queued += queuedDelta;
    for (const entry of counts) {
      // The other entries are of the page's links.
      const isOwn = entry.detail === result?.reason?.code && entry.message === result.reason.message;
      if (entry.outcome === "stored") this.#countStored(entry.detail, effects);
      else this.#count({ ...entry, data: isOwn ? result.reason?.data : undefined });
    }
  }

  /** The data of the reason that `counts` gives as its example. */
  dataOf({ outcome, reason }: ReasonCount): ReasonData | undefined {
    return this.#details.get(`${outcome} ${reason}`)?.data;
  }

  #countStored(source: string, effects: Effects): void {
    const items = effects.rows ? rowsIn(effects) : 1;
    this.outcomes.stored++;
    if (items > 0) this.#sources.set(source, (this.#sources.get(source) ?? 0) + items);
  }

  #addItem(change: ItemChange, result: RequestResult): void {
    this.#changes[change]++;
    this.#lost = withLostResult(this.#lost, result);
    this.#garbled = withGarbledItem(this.#garbled, result.item);
  }

  #addRows({ changes, repeated, faults }: RowEffects, url: string, { outcome, rowItems = [] }: RequestResult): void {
    // A listing's end may show as a page that repeats the last, which is only followed.
    if (outcome === "stored") this.#repeated += repeated;
    this.#changes.new += changes.new;
    this.#changes.changed += changes.changed;
    this.#changes.unchanged += changes.unchanged;
    this.blankFields.note(rowItems);
    this.#garbled = rowItems.reduce((garbled, { item }) => withGarbledItem(garbled, item), this.#garbled);
    // Any other outcome is counted with its reason already.
    if (outcome === "stored") for (const fault of faults) this.#countFault(fault, url);
  }

  #countFault({ code: detail, message, data }: Reason, url: string): void {
    const key = `stored ${detail}`;
    const earlier = this.#details.get(key);
    if (earlier) earlier.count++;
    else this.#details.set(key, { outcome: "stored", detail, count: 1, url, message, data });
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
      items: this.#changes.new + this.#changes.changed + this.#changes.unchanged,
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
      sources: Object.fromEntries([...this.#sources].sort(([, a], [, b]) => b - a)),
      changes: { ...this.#changes, removed: this.removed },
      reasons: details.map(({ outcome, detail, count, url, message }) => ({
        outcome,
        reason: detail as ReasonCode,
        count,
        url,
        message: message ?? null,
      })),
      hosts_down: Object.fromEntries(this.#hostsDown),
      lost_much: this.#lost,
      garbled: this.#garbled,
      ...(this.#repeated > 0 && { repeated_rows: this.#repeated }),
      ...(this.unconfirmed && { unconfirmed_rows: this.unconfirmed }),
    };
  }
}
