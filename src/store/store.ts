// What the rest of the program may ask of a database. Each method is one whole operation, and one transaction.
import type { Attempt } from "../core/article.ts";
import type { Item, ItemChangeRecord, ItemValues } from "../core/item.ts";
import type { Count, Outcome, Reason, ReasonCode } from "../core/outcomes.ts";
import type { Route } from "../spider/routing.ts";
import type { SiteQueue } from "./site-queue.ts";
import type { KeptSnapshot, PackedSnapshot } from "./snapshot.ts";

export interface StoredSpider {
  id: number;
  project: string;
  name: string;
  active: boolean;
  createdAt: string;
  updatedAt: string;
  versionId: number;
  version: number;
  definition: Record<string, unknown>;
  /** The file that it was last imported from. */
  file: string | null;
}

export interface SavedSpider {
  spider: StoredSpider;
  change: "created" | "updated" | "unchanged";
}

export interface ItemQuery {
  id?: number | undefined;
  /** Substrings, in any letter case. `text` is looked for in the title and the content. */
  url?: string | undefined;
  title?: string | undefined;
  text?: string | undefined;
  /** Only what this run stored or found unchanged. */
  runId?: number | undefined;
  /** With `runId`: only what that run added or changed since `markJournaled`. */
  unjournaled?: boolean | undefined;
  /** Only the items with this id or a lower one. */
  lastId?: number | undefined;
  /** Words for the full-text index. The items then come best first, each with a snippet. */
  search?: string | undefined;
  /** Leave out the items whose text is nearly another's. */
  dedupe?: boolean | undefined;
  skipRemoved?: boolean | undefined;
  offset?: number | undefined;
  limit?: number | undefined;
  includeHtml?: boolean | undefined;
}

/** A URL whose latest fetch was kept. */
export interface KeptPage {
  snapshotId: number;
  url: string;
  outcome: Outcome;
  reason: string | null;
  /** Its item, which may come from an earlier fetch, with the item's `source` and its content's length. */
  itemId: number | null;
  source: string | null;
  chars: number;
}

export interface RunRecord {
  id: number;
  state: RunState;
  stopReason: string | null;
  startUrls: string[];
  startedAt: string;
  finishedAt: string | null;
  counts: Count[];
  queued: number;
}

/** What last came of a URL. */
export interface UrlRecord {
  id: number;
  url: string;
  foundOn: string | null;
  firstSeenAt: string;
  depth: number;
  listedDate: string | null;
  /** The spider's version in the last run that met it, to which `rule` refers. */
  version: number | null;
  rule: number | null;
  outcome: Outcome | "queued";
  reason: ReasonCode | null;
  message: string | null;
  fetchedAt: string | null;
  status: number | null;
  attempts: number;
  redirectTo: string | null;
  extraction: Attempt[];
  snapshotId: number | null;
  itemId: number | null;
}

export interface KeptForRewrite {
  urlId: number;
  key: string;
  rule: number | null;
  item: ItemValues | undefined;
  /** The latest, and then the one that the item came from, if that is another. */
  snapshots: KeptSnapshot[];
}

export interface Rewritten {
  page: KeptForRewrite;
  snapshotId: number;
  item: ItemValues;
  attempts: Attempt[] | undefined;
}

/** Makes items from kept pages, outside any run. */
export interface Rewriter {
  batches(): AsyncGenerator<KeptForRewrite[]>;
  save(results: readonly Rewritten[]): Promise<void>;
  close(): void;
}

export interface ItemVersion {
  seq: number;
  change: ItemChangeRecord["change"];
  at: string;
  values: ItemValues;
}

/** Kept pages, and their compressed size. */
export interface Pruned {
  pages: number;
  bytes: number;
}

export interface ImportedItem {
  key: string;
  item: ItemValues;
  scrapedAt: string;
  snapshot?: PackedSnapshot | undefined;
}

/** The database as tables, for the `db` commands. SQL that is wrong or not allowed throws a ConfigError. */
export interface Inspector {
  /** Safe to show. */
  location: string;
  revision(): Promise<string>;
  bytes(): Promise<number>;
  /** With their indexes. */
  bytesByTable(): Promise<{ table: string; bytes: number }[]>;
  tables(): Promise<string[]>;
  rowCount(table: string): Promise<number>;
  columns(table: string): Promise<{ name: string; type: string; nullable: boolean }[]>;
  writes(sql: string): Promise<boolean>;
  select(sql: string): { columns: string[]; rows: AsyncIterable<(string | number | null)[]> };
  /** Returns the number of rows changed. */
  change(sql: string): Promise<number>;
}

export interface Store {
  queue: SiteQueue;
  inspector: Inspector;
  describeSpider(
    spider: StoredSpider,
    facts: Partial<Pick<StoredSpider, "active" | "createdAt" | "updatedAt">>,
  ): Promise<void>;
  /** Newest first. */
  latestRuns(spider: StoredSpider, limit: number): Promise<RunRecord[]>;
  markJournaled(runId: number): Promise<void>;
  /** Returns how many were not here yet. */
  importItems(spider: StoredSpider, items: readonly ImportedItem[]): Promise<number>;
  /** Creates the spider, or gives it a new version if the definition differs. Its items stay. */
  saveSpider(
    project: string,
    name: string,
    definition: Record<string, unknown>,
    file: string | null,
  ): Promise<SavedSpider>;
  findSpider(project: string, name: string): Promise<StoredSpider | undefined>;
  listSpiders(project?: string): Promise<StoredSpider[]>;
  deleteSpider(spider: StoredSpider): Promise<void>;
  lastItemId(): Promise<number>;
  countItems(spider: StoredSpider): Promise<number>;
  /** Newest first, read a batch at a time. */
  readItems(spider: StoredSpider, query: ItemQuery): AsyncGenerator<Item>;
  /** Oldest first, read a batch at a time. */
  keptPages(spider: StoredSpider): AsyncGenerator<KeptPage>;
  /** What the chain saw. Nothing if a crawl has replaced it meanwhile. */
  keptSnapshot(snapshotId: number): Promise<KeptSnapshot | undefined>;
  findUrl(spider: StoredSpider, key: string): Promise<UrlRecord | undefined>;
  /** Oldest first. */
  itemVersions(itemId: number): Promise<ItemVersion[]>;
  /** A batch of the changes after `from`, each item at its latest only. An item that was new after `since` is called new. */
  changesAfter(
    project: string,
    spider: StoredSpider | undefined,
    since: number,
    from: number,
  ): Promise<ItemChangeRecord[]>;
  /** The URLs that its sitemaps and feeds have listed, by what came of them. */
  sitemapCounts(
    spider: StoredSpider,
  ): Promise<{ outcome: string; reason: string | null; hasItem: boolean; count: number; url: string }[]>;
  keptBytes(spider: StoredSpider): Promise<Pruned>;
  /** Removes the kept pages from before that time, but for pinned ones and the newest items', and returns their space. */
  pruneSnapshots(spider: StoredSpider, before: string): Promise<Pruned>;
  /** Oldest first. */
  spiderVersions(
    spider: StoredSpider,
  ): Promise<{ version: number; createdAt: string; definition: Record<string, unknown> }[]>;
  /** Unless it only reads, it fails if the spider is being crawled, and keeps crawls out until it is closed. */
  openRewriter(spider: StoredSpider, options: { readOnly: boolean }): Promise<Rewriter>;
  /** Starts a run or resumes one, and queues its start pages. Fails if the spider is being crawled already. */
  openRun(plan: RunPlan): Promise<Frontier>;
  close(): Promise<void>;
}

export interface Target {
  url: string;
  /** From `urlKey`. */
  key: string;
}

export interface RunPlan {
  spider: StoredSpider;
  starts: (Target & { route: Route })[];
  /** Fetched in every run, like start pages, but not again when a run is resumed. */
  generated: Iterable<Target & { route: Route }>;
  /** Settings given for this run alone, kept for the record. */
  overrides: Record<string, unknown>;
  /** What was fetched under another is fetched again at once, and whole. */
  fingerprint: string;
  skipKnown: boolean;
  /** Whether what earlier runs found may spare requests: by conditional ones, by `lastmod`, and by waiting to retry. */
  trustsHistory: boolean;
  /** Whether to add the retries and revisits that are due, which a crawl of some other URLs does not. */
  takesDue: boolean;
  /** In milliseconds. */
  revisitAges: readonly number[];
  /** Fetch every item's page again. */
  refresh: boolean;
  /** 0 means no limit. */
  stopAfterKnownPages: number;
  /** Forget which links gave items, and drop what earlier runs left waiting. */
  reset: boolean;
}

export interface QueuedRequest extends Route {
  id: number;
  urlId: number;
  url: string;
  depth: number;
  /** Tries that have failed so far. */
  attempts: number;
  /** The URLs that redirected here, as ids in the URL history. */
  via: number[];
  /** Whether an older version of the spider chose its route. */
  isStale: boolean;
  /** The listing pages in a row before it that had nothing new. */
  quiet: number;
  /** The headers that make it conditional. */
  conditions?: Record<string, string> | undefined;
}

export type FoundLink = Target & {
  /** Default: one more than its page's. */
  depth?: number;
  listedDate?: string | undefined;
} & ({ route: Route; refusal?: undefined } | { route?: undefined; refusal: Reason });

export interface RequestResult {
  outcome: Outcome;
  reason?: Reason | undefined;
  /** Absent if no reply came. */
  reply?: { status: number; etag: string | undefined; lastModified: string | undefined };
  /** Where a redirect that was not followed leads. */
  refusedRedirect?: string;
  extraction?: Attempt[];
  item?: ItemValues | undefined;
  snapshot?: PackedSnapshot | undefined;
  links?: Iterable<FoundLink>;
  /** The fault is not this URL's own, so every next run tries the request again. */
  tryNextRun?: boolean;
  /** The fault may pass: the next run tries again, and after that the waits grow. */
  mayPass?: boolean;
  /** Its reply alone gave this result, so a later 304 may stand for it. */
  isReusable?: boolean;
  /** The key of the item's canonical URL, if that is another on its site. */
  canonicalKey?: string | undefined;
  /** The later pages that the item was joined from. */
  parts?: Target[] | undefined;
}

export type ItemChange = "new" | "changed" | "unchanged";

/** What an operation changed, so that the runner never has to count rows. */
export interface Effects {
  /** Each with one URL and its reason as an example. A count is negative when a refused link is taken after all. */
  counts: (Count & { url: string; message: string | undefined })[];
  queuedDelta: number;
  /** Hosts that gained a waiting request. */
  hosts: Set<string>;
  item?: ItemChange;
}

export type Claim = { request: QueuedRequest } | { request?: undefined; nextAt: number | undefined };

/** `stopped` is by a limit, after which the next run starts afresh; `interrupted` is resumed. */
export type RunState = "running" | "finished" | "stopped" | "interrupted" | "failed";

/** One run's waiting requests. Hosts are `URL.host`; times are in milliseconds since 1970. */
export interface Frontier {
  readonly runId: number;
  readonly resumed: boolean;
  /** The requests that were waiting when it was opened, by host. */
  readonly waiting: ReadonlyMap<string, number>;
  /** Hosts that had asked to be left alone, and until when. */
  readonly pauses: ReadonlyMap<string, number>;
  /** Takes the host's next request that is due, or tells when one will be. */
  claim(host: string, now: number): Promise<Claim>;
  /** Puts a claimed request back. */
  release(request: QueuedRequest, retry?: { notBefore: number; reason: Reason }): Promise<void>;
  /** Moves the request on to the URL that it redirects to, unless that one needs no fetching. */
  redirect(request: QueuedRequest, status: number, target: Target, route: Route): Promise<Effects>;
  /** Stores the item, adds the links and marks the request done. */
  complete(request: QueuedRequest, result: RequestResult): Promise<Effects>;
  pauseHost(host: string, until: number): Promise<void>;
  /** Records how the run ended, and frees the spider even if that fails. Gives the number of items that it found removed. */
  close(state: Exclude<RunState, "running">, stopReason: string | null): Promise<number>;
}
