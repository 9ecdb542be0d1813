// What a crawl tells the store, and gets from it.
import type { Attempt } from "../core/article.ts";
import type { ItemValues, RowItem } from "../core/item.ts";
import type { LeftOut } from "../core/left-out.ts";
import type { Count, Outcome, Reason } from "../core/outcomes.ts";
import type { Route } from "../spider/routing.ts";
import type { ItemDigest } from "./item-values.ts";
import type { PackedSnapshot } from "./snapshot.ts";

export interface Target {
  url: string;
  /** From `urlKey`. */
  key: string;
}

/** 0 means no limit. */
export interface RunLimits {
  items: number;
  pages: number;
}

/** What holds throughout a run. It is plain data, which the shards of one share. */
export interface RunRules {
  spider: { id: number; versionId: number; name: string };
  limits: RunLimits;
  starts: (Target & { route: Route })[];
  /** The spider's fingerprint. A URL that was fetched under another one is fetched again at once, and unconditionally. */
  fingerprint: string;
  /** Whether links that gave an item in an earlier run are skipped. */
  skipKnown: boolean;
  /** Whether what earlier runs found may spare requests: by conditional ones, by `lastmod`, and by waiting to retry. */
  trustsHistory: boolean;
  /** Paging ends after this many listings in a row with nothing new. 0 means no limit. */
  stopAfterKnownPages: number;
  /** Absent in a fleet's crawl that an earlier release submitted. */
  escapesTraps?: boolean;
  /** From `WATCH_FIELDS`. */
  watchedFields?: readonly string[] | undefined;
  /** The callbacks with `rows`, whose pages every run reads. */
  rowCallbacks?: readonly string[] | undefined;
  /**
   * Whether the start URLs are the spider's `own`, are `given` because it has none, or lie `elsewhere` than its own.
   * Only the first is sure to be where its listings begin.
   */
  startsFrom?: "own" | "given" | "elsewhere" | undefined;
  /** The job whose crawl this is. Its ledger is written with each step. */
  jobId?: string | undefined;
}

export interface RunPlan extends RunRules {
  /** Fetched in every run, like start pages, but not again when a run is resumed. */
  generated: Iterable<Target & { route: Route }>;
  /** Settings given for this run alone, kept for the record. */
  overrides: Record<string, unknown>;
  /** Whether to add the retries and revisits that are due, which a crawl of some other URLs does not. */
  takesDue: boolean;
  /** The ages at which an item's page is fetched again, in milliseconds. */
  revisitAges: readonly number[];
  revisitEvery?: number | undefined;
  /** Fetch every item's page again. */
  refresh: boolean;
  /** Forget which links gave items, and drop what earlier runs left waiting. */
  reset: boolean;
  /**
   * Only for a crawl of an archive, which shows the site as it once was, and so removes nothing. `unlinked` gives the archive's
   * pages, which are added once, when no request is left.
   */
  archive?: { unlinked(): FoundLink[] } | undefined;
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
} & ({ route: Route; refusal?: undefined } | RefusedLink);

interface RefusedLink {
  route?: undefined;
  refusal: Reason;
  /** The callback that would have read it, if a limit or `nofollow` refused it after a rule had taken it. */
  callback?: string | null | undefined;
}

export interface RequestResult {
  outcome: Outcome;
  reason?: Reason | undefined;
  /** Absent if no reply came. */
  reply?: { status: number; etag: string | undefined; lastModified: string | undefined };
  /** For a page from an archive: when it was fetched, in milliseconds since 1970. */
  archivedAt?: number | undefined;
  /** Where a redirect that was not followed leads. */
  refusedRedirect?: string;
  extraction?: Attempt[];
  item?: ItemValues | undefined;
  /** In the place of `item`, from a callback with `rows`. Two may have one key. Empty if the page is known to have none. */
  rowItems?: RowItem[] | undefined;
  /** The page has rows, or a next page, that could not be read. `reason` says why. */
  isPartial?: boolean | undefined;
  /** Why the item lacks some of its later pages, or of the replies to its AJAX calls. */
  gap?: Reason | undefined;
  /** The keys of the rows that a plugin dropped. The page still has them, so they are not removed. */
  droppedKeys?: string[] | undefined;
  /** What the item's text lacks of its page. A project's fields may leave that out of the item itself. */
  leftOut?: LeftOut | undefined;
  /** The item's hash and sketch, if a thread has worked them out already. */
  digest?: ItemDigest | undefined;
  snapshot?: PackedSnapshot | undefined;
  links?: readonly FoundLink[];
  /** The fault is not this URL's own, so every next run tries the request again. */
  tryNextRun?: boolean;
  /** The fault may pass: the next run tries again, and after that the waits grow. */
  mayPass?: boolean;
  /** Its reply alone gave this result, so a later 304 may stand for it. */
  isReusable?: boolean;
  /** It is a feed or a news sitemap, which drops its oldest entries as new ones come. */
  listsLatestOnly?: boolean;
  /** The item's page asks for a password, outside its menus and sidebars. */
  asksForPassword?: boolean | undefined;
  /** The key of the item's canonical URL, if that is another on its site. */
  canonicalKey?: string | undefined;
  /** A hash of the page's text, if the page may be part of a trap. */
  textPrint?: string | undefined;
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
  /** Whether that item counts towards the limit. */
  isCounted?: boolean;
  /** The items that it has marked as removed. */
  removed?: number;
  /** For a page whose rows were read. */
  rows?: RowEffects;
}

export interface RowEffects {
  /** The rows that the run had not seen before, all of which count towards the limit. */
  changes: Record<ItemChange, number>;
  /** The rows that equal another of this page, or of a page that the run has read. */
  repeated: number;
  /** Why some of the page's rows, or its next page, gave no item. */
  faults: Reason[];
}

/** Rows that a run did not see, and did not mark as removed, because their listing was not read to its end. */
export interface UnconfirmedRows {
  count: number;
  /** One of the pages that could not be read, and why. */
  url: string;
  message: string;
}

export type Step =
  | { next: "complete"; result: RequestResult }
  | { next: "redirect"; status: number; target: Target; route: Route }
  /** `isExcused` if the host was down, which uses up none of the request's tries. */
  | { next: "retry"; notBefore: number; reason: Reason; isExcused?: boolean };

export interface Visited {
  request: QueuedRequest;
  step: Step;
}

export interface ClaimWish {
  host: string;
  now: number;
  count: number;
  /** The most that the host may have under way, whoever sends them. */
  maxActive: number;
  /** If set, nobody else may claim at the host until `pass` is called, or else until this long after the request is recorded. */
  holdMs: number | undefined;
}

export interface Claim {
  requests: QueuedRequest[];
  /** Without requests: when to ask again, if the host has any waiting. */
  nextAt?: number | undefined;
  /** The end of a pause that the host asked another process for. */
  pausedUntil?: number | undefined;
}

export type StopReason = "item_limit" | "page_limit" | "timeout" | "host_down" | "signal" | "error" | "cancelled";

/** `stopped` is by a limit or by a host that stayed down, after which the next run starts afresh; `interrupted` is resumed. */
export type RunState = "running" | "finished" | "stopped" | "interrupted" | "failed";

/** What counts towards the limits, and towards the run's state. */
export interface RunProgress {
  items: number;
  pages: number;
  /** Pages that came with a 2xx or a 304. */
  successes: number;
  skipped: number;
  /** The requests that were left for the next run because their host stayed down. */
  hostDown?: number;
}

export interface RunEnd {
  /** `failed` if no page could be fetched. */
  state: Exclude<RunState, "running">;
  /** The items that it found removed. */
  removed: number;
  unconfirmed?: UnconfirmedRows | undefined;
}

/** An origin's robots.txt, which is empty if the origin has none, or else why it could not be read. */
export interface RobotsCopy {
  file: Buffer | null;
  failure: Reason | null;
}

/** Where a crawl's shards leave robots.txt for one another. A key stands for an origin, and for who asked it. */
export interface RobotsShelf {
  find(key: string): Promise<(RobotsCopy & { ageMs: number }) | undefined>;
  put(key: string, copy: RobotsCopy): Promise<void>;
  dropFailure(key: string): Promise<void>;
}

/** What only a frontier that several processes share needs. */
export interface Sharing {
  /** Absent if the crawl has one shard. */
  readonly robots?: RobotsShelf | undefined;
  /** The hosts that have a waiting request. It is over when nobody has any left, or the run has been stopped. */
  poll(): Promise<{ hosts: string[]; isOver: boolean }>;
  /** A page that the host has served in this run, to whichever process. */
  answeredPage?(host: string): Promise<string | undefined>;
}

/** One run's waiting requests. Hosts are `URL.host`; times are in milliseconds since 1970. */
export interface Frontier {
  readonly runId: number;
  readonly resumed: boolean;
  /** The requests that were waiting when it was opened, by host. */
  readonly waiting: ReadonlyMap<string, number>;
  /** Hosts that had asked to be left alone, and until when. */
  readonly pauses: ReadonlyMap<string, number>;
  readonly limits: RunLimits;
  readonly progress: RunProgress;
  readonly sharing?: Sharing;
  /** Takes the host's next requests that are due. */
  claim(wish: ClaimWish): Promise<Claim>;
  /** Ends a claim's hold on the host, whose next request may go after `waitMs`. Absent if no other process is told of holds. */
  pass?(request: QueuedRequest, host: string, waitMs: number): Promise<void>;
  /** Stores the items, adds the links and marks the requests done, in order until a limit is reached. The rest stay claimed. */
  record(batch: readonly Visited[]): Promise<(Effects | undefined)[]>;
  pauseHost(host: string, until: number): Promise<void>;
  /** Records how the run ended, and frees the spider even if that fails. */
  close(reason: StopReason | null): Promise<RunEnd>;
}
