// What the database holds, a page at a time, for those who browse it. No call holds the event loop for long.
import type { CallerRights } from "../core/caller.ts";
import { type Count, OUTCOMES, type Outcome, type ReasonCode } from "../core/outcomes.ts";
import type { RunState } from "./frontier.ts";
import type { JobHead } from "./jobs.ts";
import type { MissedPages } from "./ledger.ts";
import type { RunEffects } from "./run-effects.ts";
import type { ScheduleKind } from "./schedules.ts";

export const URL_STATES = [...OUTCOMES, "queued"] as const;

type OfSpider = { id: number };

export interface RunSummary {
  id: number;
  /** The version of the spider that it began with. */
  version: number;
  state: RunState;
  stopReason: string | null;
  startUrls: string[];
  startedAt: string;
  finishedAt: string | null;
  counts: Count[];
  /** The items that it stored or found unchanged, each row among them. */
  items: number;
}

export interface SpiderSummary {
  project: string;
  name: string;
  active: boolean;
  version: number;
  createdAt: string;
  updatedAt: string;
  sourceUrl: string | null;
  items: number;
  lastRun: RunSummary | undefined;
}

export interface SpiderQuery {
  project: string;
  /** Only this one. */
  id?: number | undefined;
  /** A part of the name, in any letter case. */
  nameHas?: string | undefined;
  active?: boolean | undefined;
  afterName?: string | undefined;
  limit: number;
}

/** What a run gave, in a few numbers. */
export interface RunYield extends Pick<RunSummary, "id" | "state" | "stopReason" | "startedAt" | "items"> {
  /** The pages that it did not fetch, since they had given an item before or were too old. */
  knownPages: number;
  /** Its pages that failed, were rejected or were read only in part. */
  lost: MissedPages | null;
  /** Whether it began at the same pages as the spider's newest run. */
  hasLatestStarts: boolean;
}

/** A spider keeps its last check of each kind. One of `records` made no request. */
export interface CheckVerdict {
  kind: "site" | "records";
  /** The version of the spider that was checked. */
  version: number;
  checkedAt: string;
  diagnosis: string;
  /** The first finding, in words. */
  finding: string | null;
}

/** All that is known of how a spider fares. */
export interface SpiderStanding extends Pick<SpiderSummary, "name" | "active" | "version" | "updatedAt"> {
  id: number;
  lastRun: RunSummary | undefined;
  /** The one before `lastRun`, while that is running. */
  lastEndedRun: RunSummary | undefined;
  /** Newest first. */
  yields: RunYield[];
  checks: CheckVerdict[];
  /** The schedules that could start nothing when they last came due. */
  failedFirings: { kind: ScheduleKind; dueAt: number; message: string }[];
  /** Its newest crawl job, if that failed. Such a job may have begun no run. */
  failedJob: Pick<JobHead, "id" | "error" | "endedAt"> | undefined;
}

export interface VersionRecord {
  version: number;
  createdAt: string;
  definition: Record<string, unknown>;
  /** The rights of the caller who saved it. Null for the operator's. */
  caller: CallerRights | null;
}

/** For lists that begin with the newest. */
export interface Backwards {
  before?: number | undefined;
  limit: number;
}

export interface UrlEnd {
  outcome: Outcome | "queued";
  reason: ReasonCode | null;
}

export interface UrlQuery {
  outcome?: UrlEnd["outcome"] | undefined;
  reason?: ReasonCode | undefined;
  afterId?: number | undefined;
  limit: number;
}

export interface UrlSummary extends UrlEnd {
  id: number;
  url: string;
  message: string | null;
  status: number | null;
  foundOn: string | null;
  redirectTo: string | null;
  depth: number;
  firstSeenAt: string;
  fetchedAt: string | null;
  itemId: number | null;
}

export interface Overview {
  /** Those that have a spider, by name. */
  projects(query: { afterName?: string | undefined; limit: number }): Promise<{ name: string; spiders: number }[]>;
  /** By name. */
  spiders(query: SpiderQuery): Promise<SpiderSummary[]>;
  /** By name, each with the yields of its latest `runs` runs. The number of queries grows with each hundred spiders. */
  standings(query: Pick<SpiderQuery, "project" | "id" | "nameHas"> & { runs: number }): Promise<SpiderStanding[]>;
  /** For each spider's id, the yields of its latest `runs` runs, newest first, and the address of its site. */
  outlines(ids: number[], runs: number): Promise<Map<number, { yields: RunYield[]; siteUrl: string | null }>>;
  recordCheck(spider: OfSpider, verdict: CheckVerdict, report: unknown): Promise<void>;
  checkReport(spider: OfSpider, kind: CheckVerdict["kind"]): Promise<unknown>;
  /** `before` is a version's number. */
  versions(spider: OfSpider, query: Backwards): Promise<VersionRecord[]>;
  /** `before` is a run's id. */
  runs(spider: OfSpider, query: Backwards): Promise<RunSummary[]>;
  runEffects(runId: number): Promise<RunEffects>;
  /** In the order in which they were first met. */
  urls(spider: OfSpider, query: UrlQuery): Promise<UrlSummary[]>;
  urlCounts(spider: OfSpider): Promise<(UrlEnd & { count: number })[]>;
  /** The URLs of its `limit` newest kept pages, newest first, and then those of its `limit` oldest. */
  keptUrls(spider: OfSpider, limit: number): Promise<{ id: number; rule: number | null; outcome: string }[]>;
}
