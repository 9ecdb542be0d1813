// Crawls that several processes share. The queue of jobs and their leases are BullMQ's; this is the state that they work on.
import type { Frontier, RunEnd, RunPlan, RunProgress, Sharing, StopReason } from "./frontier.ts";

/** The configuration of a `pg` client, with the password and with the TLS settings that the server took. */
export type DriverSettings = Readonly<Record<string, unknown>>;

/** How a submitted crawl ended. */
export interface CrawlEnding extends RunEnd {
  reason: StopReason | null;
  /** The shard that is to do what follows a crawl, such as writing the day's JSONL. */
  shard: number;
  error?: string | undefined;
}

/** One submission of a crawl. A run that is resumed is submitted anew. */
export interface FleetCrawl {
  id: number;
  spiderId: number;
  runId: number;
  resumed: boolean;
  shards: number;
  /** Whatever its workers need to know. */
  orders: unknown;
  progress: RunProgress;
  ending: CrawlEnding | null;
  isWrappedUp: boolean;
}

/** A worker's place in a submitted crawl. */
export interface Seat {
  crawlId: number;
  shard: number;
  worker: string;
  /** A transaction that stands still for this long is ended by the server. */
  leaseMs: number;
  /** Ends the waiting for a database that is down. */
  signal: AbortSignal;
}

/** Its methods wait out a restart of the database. They throw `lease_lost` once the shard has been taken from it. */
export interface ShardFrontier extends Frontier {
  readonly sharing: Sharing;
  /** Other shards that hold requests and have gone silent. `revoke` frees those, and shuts the shard's holder out. */
  silentShards(): Promise<{ shard: number; revoke(): Promise<void> }[]>;
}

export interface ActiveShard {
  runId: number;
  shard: number;
  worker: string;
  pages: number;
  seconds: number;
}

export interface Fleet {
  /** How the store connected, so that the queue of jobs can connect in the same way. */
  driverSettings: DriverSettings;
  /** Starts a run or resumes one, for shards to join. Fails if the spider is being crawled. */
  submit(plan: RunPlan, terms: { shards: number; timeoutSeconds: number; orders: unknown }): Promise<FleetCrawl>;
  find(crawlId: number): Promise<FleetCrawl | undefined>;
  /** The spider's submitted crawl that has not ended, if it has one. */
  openCrawlOf(spider: { id: number }): Promise<FleetCrawl | undefined>;
  /**
   * Takes the shard from whoever had it, and puts their requests back. The shard claims through the connection of `claimer`,
   * which many shards may use, so that its claims do not wait behind its own writes.
   */
  join(seat: Seat, claimer?: Fleet): Promise<ShardFrontier>;
  /** Does nothing to a crawl that has ended. */
  stop(crawlId: number, reason: StopReason, more?: { shard: number; error: string }): Promise<void>;
  /** Records that what follows the crawl has been done, or has failed with this error. */
  markWrappedUp(crawlId: number, error: string | undefined): Promise<void>;
  activeShards(): Promise<ActiveShard[]>;
}
