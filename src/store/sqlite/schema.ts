// After a change here, run `npm run migration`. Never edit a migration that has landed.
// Times are ISO 8601 in UTC, except those that the scheduler compares, which are milliseconds since 1970.
import { sql } from "drizzle-orm";
import { blob, index, integer, primaryKey, sqliteTable, text, uniqueIndex } from "drizzle-orm/sqlite-core";
import type { JsonObject } from "../../core/article.ts";
import type { Outcome } from "../../core/outcomes.ts";
import type { Route, RouteExtra } from "../../spider/routing.ts";
import { QUEUE_STATUSES } from "../site-queue.ts";
import type { RunState } from "../store.ts";

/** Ids that users see are never used twice. */
const lastingId = () => integer("id").primaryKey({ autoIncrement: true });
const flag = (name: string) => integer(name, { mode: "boolean" }).notNull();
const spiderId = () =>
  integer("spider_id")
    .notNull()
    .references(() => spiders.id, { onDelete: "cascade" });
const runId = () =>
  integer("run_id")
    .notNull()
    .references(() => runs.id, { onDelete: "cascade" });
const itemId = () =>
  integer("item_id")
    .notNull()
    .references(() => items.id, { onDelete: "cascade" });

export const spiders = sqliteTable(
  "spiders",
  {
    id: lastingId(),
    project: text("project").notNull(),
    name: text("name").notNull(),
    active: flag("active").default(true),
    /** The number of the version in use. */
    version: integer("version").notNull(),
    file: text("file"),
    createdAt: text("created_at").notNull(),
    updatedAt: text("updated_at").notNull(),
  },
  (table) => [uniqueIndex("spiders_by_name").on(table.project, table.name)],
);

/** Rows are never changed. */
export const spiderVersions = sqliteTable(
  "spider_versions",
  {
    id: lastingId(),
    spiderId: spiderId(),
    version: integer("version").notNull(),
    definition: text("definition", { mode: "json" }).$type<Record<string, unknown>>().notNull(),
    createdAt: text("created_at").notNull(),
  },
  (table) => [uniqueIndex("spider_versions_by_number").on(table.spiderId, table.version)],
);

export const runs = sqliteTable(
  "runs",
  {
    id: lastingId(),
    spiderId: spiderId(),
    versionId: integer("version_id").notNull(),
    /** A JSON list. Only a run with the same start URLs takes over what this one left waiting. */
    startUrls: text("start_urls").notNull(),
    overrides: text("overrides", { mode: "json" }).$type<Record<string, unknown>>().notNull(),
    state: text("state").$type<RunState>().notNull(),
    stopReason: text("stop_reason"),
    startedAt: text("started_at").notNull(),
    finishedAt: text("finished_at"),
    /** Its changes up to this one are in the day's JSONL. */
    journaledSeq: integer("journaled_seq").notNull().default(0),
  },
  (table) => [index("runs_by_spider").on(table.spiderId)],
);

export const runCounts = sqliteTable(
  "run_counts",
  {
    runId: runId(),
    outcome: text("outcome").$type<Outcome>().notNull(),
    /** The `source` of stored pages, else the reason's code. */
    detail: text("detail").notNull(),
    count: integer("count").notNull(),
  },
  (table) => [primaryKey({ columns: [table.runId, table.outcome, table.detail] })],
);

export const frontier = sqliteTable(
  "frontier",
  {
    id: integer("id").primaryKey(),
    runId: runId(),
    urlId: integer("url_id").notNull(),
    url: text("url").notNull(),
    host: text("host").notNull(),
    /** `deferred` is left for the next run. */
    state: text("state", { enum: ["waiting", "claimed", "deferred"] }).notNull(),
    priority: integer("priority").notNull(),
    attempts: integer("attempts").notNull().default(0),
    notBefore: integer("not_before").notNull().default(0),
    depth: integer("depth").notNull(),
    /** The version of the spider that chose `rule`, `callback` and `follow`. */
    versionId: integer("version_id").notNull(),
    rule: integer("rule"),
    callback: text("callback"),
    follow: flag("follow"),
    via: text("via", { mode: "json" }).$type<number[]>().notNull().default([]),
    extra: text("extra", { mode: "json" }).$type<RouteExtra>(),
    /** The listing pages in a row before it that had nothing new. */
    quiet: integer("quiet").notNull().default(0),
  },
  (table) => [
    uniqueIndex("frontier_by_url").on(table.runId, table.urlId),
    index("frontier_by_turn").on(table.runId, table.host, table.state, sql`priority desc`),
  ],
);

/** Every URL that a spider has met, and what last came of it. */
export const urls = sqliteTable(
  "urls",
  {
    id: integer("id").primaryKey(),
    spiderId: spiderId(),
    key: text("key").notNull(),
    url: text("url").notNull(),
    foundOn: text("found_on"),
    rule: integer("rule"),
    depth: integer("depth").notNull(),
    /** The date that a feed or a sitemap gave it. */
    listedDate: text("listed_date"),
    firstSeenAt: text("first_seen_at").notNull(),
    /** The last run that met it, and the last that queued it or knew it already. */
    seenRunId: integer("seen_run_id").notNull(),
    takenRunId: integer("taken_run_id"),
    outcome: text("outcome").$type<Outcome | "queued">().notNull(),
    reason: text("reason"),
    message: text("message"),
    fetchedAt: text("fetched_at"),
    status: integer("status"),
    etag: text("etag"),
    lastModified: text("last_modified"),
    redirectTo: text("redirect_to"),
    /** Tries in its last fetch. */
    attempts: integer("attempts").notNull().default(0),
    /** Each extractor's attempt, as JSON. */
    extraction: text("extraction"),
    snapshotId: integer("snapshot_id"),
    itemId: integer("item_id"),
    /** Whether `DELTAFETCH_ENABLED` skips it. */
    known: flag("known").default(false),
    inSitemap: flag("in_sitemap").default(false),
    /** The run in which it first came to an end. */
    firstRunId: integer("first_run_id"),
    /** The fingerprint of the spider that fetched it last, and what that one did with it. */
    fetchedUnder: text("fetched_under"),
    route: text("route", { mode: "json" }).$type<Route>(),
    /** Fetches in a row that gave nothing, the 404s among them, and when to try again. */
    failures: integer("failures").notNull().default(0),
    notFound: integer("not_found").notNull().default(0),
    dueAt: integer("due_at"),
    /** Present if a 304 may stand for its last fetch. For a page that leads on: its links, as gzipped JSON. */
    links: blob("links", { mode: "buffer" }),
  },
  (table) => [
    uniqueIndex("urls_by_key").on(table.spiderId, table.key),
    index("urls_to_retry").on(table.spiderId, table.dueAt).where(sql`due_at is not null`),
  ],
);

export const hosts = sqliteTable("hosts", {
  host: text("host").primaryKey(),
  /** From `Retry-After`, which binds later crawls too. */
  pausedUntil: integer("paused_until").notNull(),
});

export const snapshots = sqliteTable(
  "snapshots",
  {
    id: lastingId(),
    spiderId: spiderId(),
    urlId: integer("url_id").notNull(),
    url: text("url").notNull(),
    createdAt: text("created_at").notNull(),
    pinned: flag("pinned"),
    charset: text("charset"),
    /** How the blobs are compressed. */
    codec: text("codec", { enum: ["gzip"] }).notNull(),
    /** The bytes as fetched. */
    body: blob("body", { mode: "buffer" }).notNull(),
    /** The browser's HTML, in UTF-8. */
    rendered: blob("rendered", { mode: "buffer" }),
    /** JSON: the AJAX replies and the listing row's data that the item was made with. */
    extras: blob("extras", { mode: "buffer" }),
  },
  (table) => [
    index("snapshots_by_url").on(table.spiderId, table.urlId),
    index("snapshots_by_age").on(table.spiderId, table.createdAt),
  ],
);

export const items = sqliteTable(
  "items",
  {
    id: lastingId(),
    spiderId: spiderId(),
    key: text("key").notNull(),
    url: text("url").notNull(),
    source: text("source").notNull(),
    hash: text("hash").notNull(),
    /** The last run that stored it or found it unchanged. */
    runId: integer("run_id"),
    scrapedAt: text("scraped_at").notNull(),
    extractedAt: text("extracted_at").notNull(),
    removedAt: text("removed_at"),
    /** As precise as the page gave it, with the page's offset. */
    publishedDate: text("published_date"),
    publishedUtc: text("published_utc"),
    title: text("title"),
    author: text("author"),
    // The long columns come last, so that reading the others never walks their overflow pages.
    content: text("content"),
    metadata: text("metadata", { mode: "json" }).$type<JsonObject>().notNull(),
    /** The key of its canonical URL, if that is another. It is read through its index. */
    canonicalKey: text("canonical_key"),
  },
  (table) => [
    uniqueIndex("items_by_key").on(table.spiderId, table.key),
    index("items_by_age").on(table.spiderId, table.scrapedAt),
    index("items_by_canonical").on(table.spiderId, table.canonicalKey).where(sql`canonical_key is not null`),
    index("items_by_run").on(table.runId, table.scrapedAt),
  ],
);

export const itemPages = sqliteTable(
  "item_pages",
  {
    itemId: itemId(),
    position: integer("position").notNull(),
    urlId: integer("url_id").notNull(),
    /** What the item's values came from, which a later, rejected fetch does not replace. */
    snapshotId: integer("snapshot_id"),
  },
  (table) => [primaryKey({ columns: [table.itemId, table.position] })],
);

export const changes = sqliteTable(
  "changes",
  {
    seq: integer("seq").primaryKey({ autoIncrement: true }),
    spiderId: spiderId(),
    itemId: itemId(),
    runId: integer("run_id"),
    change: text("change", { enum: ["new", "changed", "removed"] }).notNull(),
    at: text("at").notNull(),
    /** The item's values before this change, as JSON. */
    previous: text("previous"),
  },
  (table) => [index("changes_by_item").on(table.itemId), index("changes_by_spider").on(table.spiderId)],
);

/** For items with enough text. The full-text index, `items_search`, is kept by triggers that drizzle cannot describe. */
export const itemSketches = sqliteTable(
  "item_sketches",
  {
    itemId: itemId().primaryKey(),
    /** The item that had nearly this text first. */
    duplicateOf: integer("duplicate_of").references(() => items.id, { onDelete: "set null" }),
    minimums: blob("minimums", { mode: "buffer" }).notNull(),
  },
  (table) => [index("item_sketches_by_original").on(table.duplicateOf)],
);

/** For each band of a sketch, the first items that had it. A row whose item has since changed or gone is harmless. */
export const itemBands = sqliteTable(
  "item_bands",
  { spiderId: spiderId(), band: integer("band").notNull(), itemId: integer("item_id").notNull() },
  (table) => [primaryKey({ columns: [table.spiderId, table.band, table.itemId] })],
);

/** Sites that wait for a spider to be written. */
export const crawlQueue = sqliteTable(
  "crawl_queue",
  {
    id: lastingId(),
    project_name: text("project_name").notNull(),
    website_url: text("website_url").notNull(),
    custom_instruction: text("custom_instruction"),
    status: text("status", { enum: QUEUE_STATUSES }).notNull().default("pending"),
    priority: integer("priority").notNull(),
    processing_by: text("processing_by"),
    locked_at: text("locked_at"),
    error_message: text("error_message"),
    retry_count: integer("retry_count").notNull().default(0),
    created_at: text("created_at").notNull(),
    updated_at: text("updated_at").notNull(),
    completed_at: text("completed_at"),
  },
  (table) => [
    index("crawl_queue_by_url").on(table.project_name, table.website_url),
    index("crawl_queue_by_status").on(table.project_name, table.status),
  ],
);
