// Firecrawl's crawls and batches. Each is a "set" of URLs to scrape, with the documents and failures that they gave.
// `app/scrapes/crawls/` does the work, and `app/jobs/scrapes/` runs it as a job.
import type { CallerRights } from "../core/caller.ts";

export const SCRAPE_SET_KINDS = ["crawl", "batch"] as const;
export const SCRAPE_SET_STATES = ["scraping", "completed", "failed", "cancelled"] as const;
export const SCRAPE_EVENTS = ["started", "page", "completed", "failed"] as const;
export type ScrapeSetKind = (typeof SCRAPE_SET_KINDS)[number];
export type ScrapeSetState = (typeof SCRAPE_SET_STATES)[number];
export type ScrapeEvent = (typeof SCRAPE_EVENTS)[number];

/** For how long a set is kept after its end. */
export const KEEP_SCRAPES_MS = 24 * 3_600_000;

export interface ScrapeWebhook {
  url: string;
  headers: Record<string, string>;
  metadata: Record<string, unknown>;
  events: ScrapeEvent[];
}

export interface NewScrapeSet {
  uuid: string;
  kind: ScrapeSetKind;
  /** The job that does the work. A batch that is added to after its end gets another. */
  jobId: string;
  /** Null for the operator. */
  caller: CallerRights | null;
  maxDocuments: number;
  maxUrls: number;
  maxConcurrency: number;
  /** Sentences for the caller. */
  warnings: string[];
  webhook: ScrapeWebhook | null;
  /** Which links a crawl follows. Null for a batch. */
  plan: Record<string, unknown> | null;
}

export interface ScrapeSet extends NewScrapeSet {
  id: number;
  state: ScrapeSetState;
  /** Why it has failed. */
  error: string | null;
  /** Where a crawl's start page was found, once it has been. */
  landedUrl: string | null;
  urls: number;
  /** The URLs that are waiting or under way. */
  waiting: number;
  documents: number;
  failures: number;
  /** Of its documents. */
  bytes: number;
  createdAt: string;
  /** Null until it has ended. */
  expiresAt: number | null;
  /** When its webhook's next message may be tried. Null if there is none. */
  sendAt: number | null;
  /** How often that message has failed. */
  sendFailures: number;
  /** Why a message last failed. */
  sendError: string | null;
  /** The messages that were given up. */
  lostMessages: number;
}

/** An operation that is given this does nothing once the set has ended, or has gone to another job. */
export type SeenSet = Pick<ScrapeSet, "id" | "jobId">;

export interface NewScrapeUrl {
  url: string;
  host: string;
  /** A set takes one URL of each key. A batch's have none. */
  key: string | null;
  depth: number;
}

export interface ScrapeUrl extends NewScrapeUrl {
  id: number;
  orderId: number;
}

/** One request of a caller: the start of a set, or an addition to a batch. Its options are for its own URLs. */
export interface ScrapeOrder {
  idempotencyKey: string | null;
  options: Record<string, unknown>;
  urls: readonly NewScrapeUrl[];
}

export interface ScrapeFault {
  code: string;
  message: string;
}

export interface ScrapeFailure extends ScrapeFault {
  /** It rises with each failure. */
  id: number;
  url: string;
  at: string;
}

export interface StoredDocument {
  scrapeId: string;
  json: string;
}

export interface ScrapedUrl {
  /** Absent for a page that was read only for its links. */
  document?: StoredDocument | undefined;
  /** Where its redirects ended. The document is dropped if a URL with that key has given one. */
  landed?: NewScrapeUrl | undefined;
  isStart?: boolean;
}

export interface ScrapeEnding {
  state: Exclude<ScrapeSetState, "scraping">;
  error?: string | undefined;
}

export interface ScrapeMessage {
  id: number;
  /** The same on each try. */
  messageId: string;
  event: ScrapeEvent;
  error: string | null;
  document: StoredDocument | undefined;
}

/** `retryAt` keeps the message first in line. Without it, one with an error is given up. */
export interface SendResult {
  error: string | null;
  retryAt?: number | undefined;
}

export type OrderRefusal = "repeated_key" | "too_many_sets" | "too_many_urls" | "cancelled" | "gone";

export interface ScrapeSending {
  /** The sets whose next message may be tried now. */
  due(limit: number): Promise<number[]>;
  /** Gives the set's next message if it is due, and keeps every other sender from the set until that time. */
  claim(setId: number, until: number): Promise<{ set: ScrapeSet; message: ScrapeMessage } | undefined>;
  /** These two take the set as `claim` gave it, and do nothing if that claim has run out and another was made. */
  release(set: ScrapeSet): Promise<void>;
  record(set: ScrapeSet, message: ScrapeMessage, result: SendResult): Promise<void>;
}

export interface StoredScrapes {
  add(set: NewScrapeSet, order: ScrapeOrder, maxOpen: number): Promise<ScrapeSet | OrderRefusal>;
  /** A batch that has ended goes on, under `nextJobId`. */
  append(setId: number, order: ScrapeOrder, nextJobId: string, maxOpen: number): Promise<ScrapeSet | OrderRefusal>;
  /** One that has expired is not found, even before it is deleted. */
  find(uuid: string): Promise<ScrapeSet | undefined>;
  /** Those that have not ended, oldest first. */
  open(): Promise<Pick<ScrapeSet, "uuid" | "kind" | "jobId">[]>;
  /** Of all sets' documents. */
  storedBytes(): Promise<number>;

  optionsOf(orderId: number): Promise<ScrapeOrder["options"] | undefined>;
  /** Each with the least depth of its waiting URLs. */
  waitingHosts(setId: number): Promise<{ host: string; depth: number }[]>;
  /** The host's oldest waiting URL of the least depth, other than those with these ids. */
  nextUrl(setId: number, host: string, except: readonly number[]): Promise<ScrapeUrl | undefined>;
  /** Adds those whose keys are new. Gives whether `maxUrls` left room for them all. */
  addUrls(set: SeenSet, orderId: number, urls: readonly NewScrapeUrl[]): Promise<boolean>;
  /** These two count a URL only once, whoever reports it. They give the set as it then is, unless it is no longer as seen. */
  recordPage(set: SeenSet, url: ScrapeUrl, page: ScrapedUrl): Promise<ScrapeSet | undefined>;
  recordFailure(set: SeenSet, url: ScrapeUrl, fault: ScrapeFault): Promise<ScrapeSet | undefined>;
  /** Adds those that it does not have. */
  warn(set: SeenSet, sentences: readonly string[]): Promise<void>;
  /** `decide` is given the set within the transaction, and may give nothing to let it go on. Gives the set as it then is. */
  end(set: SeenSet, decide: (set: ScrapeSet) => ScrapeEnding | undefined): Promise<ScrapeSet | undefined>;

  /** In the order in which they were stored, from `skip` to before `end`. Only the first may pass `maxBytes`. */
  documents(setId: number, range: { skip: number; end: number; maxBytes: number }): AsyncIterable<StoredDocument>;
  failures(setId: number, afterId: number, limit: number): Promise<ScrapeFailure[]>;
  /** Deletes a small part of what has expired. Gives whether there was any. */
  removeSomeExpired(): Promise<boolean>;
  sending: ScrapeSending;
}
