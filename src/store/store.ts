// What the rest of the program may ask of a database. Each method is one whole operation, and one transaction.
import type { Attempt } from "../core/article.ts";
import type { CallerRights } from "../core/caller.ts";
import type { Item, ItemChangeRecord, ItemValues } from "../core/item.ts";
import type { Count, Outcome, ReasonCode } from "../core/outcomes.ts";
import type { StoredCopies } from "./copies.ts";
import type { StoredFeeds } from "./feeds.ts";
import type { Fleet } from "./fleet.ts";
import type { Frontier, RunPlan, RunState } from "./frontier.ts";
import type { ItemSearch } from "./item-search.ts";
import type { StoredJobs } from "./jobs.ts";
import type { JournalCursor } from "./journal.ts";
import type { KeptRows } from "./kept-rows.ts";
import type { Overview } from "./overview.ts";
import type { HostPauses } from "./pauses.ts";
import type { StoredSchedules } from "./schedules.ts";
import type { StoredScrapes } from "./scrapes.ts";
import type { SiteQueue } from "./site-queue.ts";
import type { KeptSnapshot, PackedSnapshot } from "./snapshot.ts";
import type { SaveTerms } from "./spider-saving.ts";
import type { StoredWebhooks } from "./webhooks.ts";

/** A PostgreSQL server. */
export interface ServerAddress {
  url: string;
  /** The variables that psql would read, such as `PGPASSWORD`, `PGSSLMODE` and `HOME`. */
  env: Readonly<Record<string, string | undefined>>;
  /** The folder from which the relative paths of certificates count. */
  root: string;
}

/** A SQLite file, or a PostgreSQL server. */
export type DatabaseAddress = { path: string; url?: undefined } | ServerAddress;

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
  /** The definition as its author wrote it, with comments. Any caller may read it. Null if it was not kept. */
  text?: string | null;
  /** The rights of the caller who saved this version. Null for the operator's. */
  caller: CallerRights | null;
  /** The file that it was last imported from. */
  file: string | null;
}

export interface SavedSpider {
  spider: StoredSpider;
  change: "created" | "updated" | "unchanged";
}

/** Where an item stands among its spider's, by age. */
export type ItemPlace = Pick<Item, "id" | "scraped_at">;

export interface ItemQuery {
  id?: number | undefined;
  /** Only these items. Give a batch at a time. */
  ids?: readonly number[] | undefined;
  /** Substrings, in any letter case. `text` is looked for in the title and the content. */
  url?: string | undefined;
  title?: string | undefined;
  text?: string | undefined;
  /** Only what this run stored or found unchanged. */
  runId?: number | undefined;
  /** Only the items with this id or a lower one. */
  lastId?: number | undefined;
  /** Words for the full-text index. The items then come best first, each with a snippet. */
  search?: string | undefined;
  /** Leave out the items whose text is nearly another's. */
  dedupe?: boolean | undefined;
  /** The ids of items to leave out. */
  without?: ReadonlySet<number> | undefined;
  skipRemoved?: boolean | undefined;
  /** Leave out the rows of callbacks with `rows`. */
  skipRows?: boolean | undefined;
  /** In the order in which they were first stored, which for rows is their listing's. A search keeps its own order. */
  oldestFirst?: boolean | undefined;
  /** Only the items that follow this one, in the order of age that is asked for. */
  after?: ItemPlace | undefined;
  /** Aborting it makes the reading throw its reason, also while no item matches. */
  signal?: AbortSignal | undefined;
  offset?: number | undefined;
  limit?: number | undefined;
  includeHtml?: boolean | undefined;
  /** With `includeHtml`: the charset of kept pages that declare none. */
  defaultCharset?: string | undefined;
}

export interface CopyQuery {
  /** The share of their three-word runs that two texts must have in common. */
  threshold: number;
  /** An item whose page is gone is then nobody's original. */
  skipRemoved?: boolean | undefined;
  /** Aborting it makes the search throw its reason. */
  signal?: AbortSignal | undefined;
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

/** The kept page that an item's values came from. */
export interface PageOfItem {
  snapshotId: number;
  /** The item is a row, and the page may have others. */
  hasRows: boolean;
  /** The body of the POST that the page answered. */
  form: string | undefined;
}

export interface RunRecord {
  id: number;
  state: RunState;
  stopReason: string | null;
  startUrls: string[];
  startedAt: string;
  finishedAt: string | null;
  counts: Count[];
  /** The items that it stored or found unchanged, each row among them. */
  items: number;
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
  /** The page's latest snapshot, and then the one that the item came from, if that is another. */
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
  /** `urlIds`: only these URLs' pages. */
  batches(urlIds?: readonly number[]): AsyncGenerator<KeptForRewrite[]>;
  save(results: readonly Rewritten[]): Promise<void>;
  close(): Promise<void>;
}

export interface ItemVersion {
  seq: number;
  change: ItemChangeRecord["change"];
  at: string;
  values: ItemValues;
}

export interface HistoryQuery {
  spiderIds: ReadonlySet<number>;
  change?: ItemVersion["change"] | undefined;
  beforeSeq?: number | undefined;
  signal: AbortSignal;
}

export interface HistoryEntry extends ItemVersion {
  spiderId: number;
  /** As it is now. */
  item: Item;
  /** The values that this change replaced, if it replaced any. */
  earlier: ItemValues | undefined;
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

export interface SelectedRows {
  columns: string[];
  rows: AsyncIterable<(string | number | null)[]>;
}

/** The database as tables, for the `db` commands. SQL that is wrong or not allowed throws a ConfigError. */
export interface Inspector {
  /** The file's path or the server's address, without any secret. */
  location: string;
  revision(): Promise<string>;
  bytes(): Promise<number>;
  /** Each table's size includes its indexes. */
  bytesByTable(): Promise<{ table: string; bytes: number }[]>;
  tables(): Promise<string[]>;
  rowCount(table: string): Promise<number>;
  columns(table: string): Promise<{ name: string; type: string; nullable: boolean }[]>;
  writes(sql: string): Promise<boolean>;
  select(sql: string, onResult: (result: SelectedRows) => Promise<void>): Promise<void>;
  /** Returns the number of rows changed. */
  change(sql: string): Promise<number>;
}

export interface Store {
  queue: SiteQueue;
  pauses: HostPauses;
  overview: Overview;
  jobs: StoredJobs;
  schedules: StoredSchedules;
  webhooks: StoredWebhooks;
  feeds: StoredFeeds;
  copies: StoredCopies;
  scrapes: StoredScrapes;
  inspector: Inspector;
  /** Undefined on SQLite. */
  fleet: Fleet | undefined;
  describeSpider(
    spider: StoredSpider,
    facts: Partial<Pick<StoredSpider, "active" | "createdAt" | "updatedAt">>,
  ): Promise<void>;
  /** Newest first. `live` leaves out the crawls of archives. */
  latestRuns(spider: StoredSpider, limit: number, only?: "live"): Promise<RunRecord[]>;
  /** Call it at the end of that run. It waits while another process has the spider's journal open. */
  openJournal(spider: StoredSpider, runId: number): Promise<JournalCursor>;
  /** Returns how many of the items were not here yet. */
  importItems(spider: StoredSpider, items: readonly ImportedItem[]): Promise<number>;
  /** Creates the spider, or gives it a new version if the definition or the rights differ. Its items stay. */
  saveSpider(
    project: string,
    name: string,
    definition: Record<string, unknown>,
    file: string | null,
    terms?: SaveTerms,
  ): Promise<SavedSpider>;
  findSpider(project: string, name: string): Promise<StoredSpider | undefined>;
  listSpiders(project?: string): Promise<StoredSpider[]>;
  deleteSpider(spider: StoredSpider): Promise<void>;
  /** Gives an id up to which every item of the spider has been committed. */
  lastItemId(spider: StoredSpider): Promise<number>;
  countItems(spider: StoredSpider): Promise<number>;
  /** Newest first, read a batch at a time. */
  readItems(spider: StoredSpider, query: ItemQuery): AsyncGenerator<Item>;
  /** The item of any spider with this id, if the filters let it through. */
  findItem(id: number, filters?: ItemQuery): Promise<{ item: Item; spiderId: number } | undefined>;
  /** @throws ConfigError if there is no word to look for */
  search(words: string): ItemSearch;
  spiderNames(project: string): Promise<Pick<StoredSpider, "id" | "name">[]>;
  /** The ids of the items whose text is nearly an earlier one's. */
  nearCopies(spider: StoredSpider, query: CopyQuery): Promise<Set<number>>;
  /** Oldest first, read a batch at a time. */
  keptPages(spider: StoredSpider): AsyncGenerator<KeptPage>;
  /** Undefined if none was kept. */
  keptPageOf(itemId: number): Promise<PageOfItem | undefined>;
  /** Its stored rows, by the pages that show them. */
  keptRows(spider: StoredSpider): KeptRows;
  /** What the chain saw of a page. Undefined if a crawl has replaced it meanwhile. */
  keptSnapshot(snapshotId: number): Promise<KeptSnapshot | undefined>;
  findUrl(spider: StoredSpider, key: string): Promise<UrlRecord | undefined>;
  /** Oldest first. */
  itemVersions(itemId: number): Promise<ItemVersion[]>;
  /** Newest first, read one at a time. */
  readVersions(itemId: number, beforeSeq?: number): AsyncGenerator<ItemVersion>;
  /** The versions of all these spiders' items, newest first. */
  readHistory(query: HistoryQuery): AsyncGenerator<HistoryEntry>;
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
  /** Until the signal fires, a thread moves SQLite's write-ahead log into the file, which spares the commits that. */
  keepLogShort(signal: AbortSignal): Promise<void>;
  /** Gives the room of whatever has been deleted back to the system. */
  returnSpace(): Promise<void>;
  /** Oldest first. */
  spiderVersions(
    spider: StoredSpider,
  ): Promise<Pick<StoredSpider, "version" | "createdAt" | "definition" | "caller">[]>;
  /** Keeps crawls of the spider out until the result is called. Fails if it is being crawled. */
  lockSpider(spider: StoredSpider): Promise<() => Promise<void>>;
  /** Unless it only reads, it fails if the spider is being crawled, and keeps crawls out until it is closed. */
  openRewriter(spider: StoredSpider, options: { readOnly: boolean }): Promise<Rewriter>;
  /**
   * Starts a run or resumes one, and queues its start pages. Fails if the spider is being crawled already. A caller that
   * holds the spider's lock hands it over as `heldLock`.
   */
  openRun(plan: RunPlan, heldLock?: () => Promise<void>): Promise<Frontier>;
  /** Copies another of our databases into this one, which must be empty, with its ids. Gives the rows by table. */
  copyFrom(source: DatabaseAddress, options: { skipItems?: boolean | undefined }): Promise<Record<string, number>>;
  close(): Promise<void>;
}
