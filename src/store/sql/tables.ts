// The tables of both databases. After a change here, run `npm run migration`. Never edit a migration that has landed.
// Times are ISO 8601 in UTC, except those that the scheduler compares, which are milliseconds since 1970.
import { sql } from "drizzle-orm";
import type { JsonObject } from "../../core/article.ts";
import type { CallerRights } from "../../core/caller.ts";
import type { Outcome } from "../../core/outcomes.ts";
import type { Route, RouteExtra } from "../../spider/routing.ts";
import type { RunState } from "../frontier.ts";
import type { RowPageState } from "../rows/listings.ts";
import { QUEUE_STATUSES } from "../site-queue.ts";
import type { ColumnKit } from "../sqlite/column-kit.ts";
import { copyTables } from "./copies/tables.ts";
import { feedTables } from "./feeds/tables.ts";
import { jobTables } from "./jobs/tables.ts";
import { healthTables } from "./overview/tables.ts";
import { scheduleTables } from "./schedules/tables.ts";
import { scrapeTables } from "./scrapes/tables.ts";
import { webhookTables } from "./webhooks/tables.ts";

export type Tables = ReturnType<typeof defineTables>;

/** A table comes after those that it refers to. */
export function defineTables(kit: ColumnKit) {
  const { table, text, integer, flag, json, bytes, rowId, lastingId, commitOrder } = kit;
  const { index, uniqueIndex, primaryKey, indexed, pinpoint, thenById } = kit;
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

  const spiders = table(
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
    (columns) => [uniqueIndex("spiders_by_name").on(columns.project, columns.name)],
  );

  /** Rows are never changed, but for the text of one that follows a file. */
  const spiderVersions = table(
    "spider_versions",
    {
      id: lastingId(),
      spiderId: spiderId(),
      version: integer("version").notNull(),
      definition: json("definition").$type<Record<string, unknown>>().notNull(),
      /** The definition as it was written. It is kept as JSON, since PostgreSQL's text cannot hold every character. */
      text: json("text").$type<string>(),
      /** The rights of the caller who saved it. Null for the operator's. */
      caller: json("caller").$type<CallerRights>(),
      createdAt: text("created_at").notNull(),
    },
    (columns) => [uniqueIndex("spider_versions_by_number").on(columns.spiderId, columns.version)],
  );

  const runs = table(
    "runs",
    {
      id: lastingId(),
      spiderId: spiderId(),
      versionId: integer("version_id").notNull(),
      /** A JSON list. Only a run with the same start URLs takes over what this one left waiting. */
      startUrls: text("start_urls").notNull(),
      overrides: json("overrides").$type<Record<string, unknown>>().notNull(),
      state: text("state").$type<RunState>().notNull(),
      stopReason: text("stop_reason"),
      startedAt: text("started_at").notNull(),
      finishedAt: text("finished_at"),
      /** The run's changes up to this `seq` need not be written to the day's JSONL. */
      journaledSeq: integer("journaled_seq").notNull().default(0),
      /** The rows that it stored or found unchanged, and the pages that gave them. `run_counts` counts only pages. */
      rowCount: integer("row_count").notNull().default(0),
      rowPageCount: integer("row_page_count").notNull().default(0),
    },
    (columns) => [index("runs_by_spider").on(columns.spiderId, ...thenById(columns.id))],
  );

  const runCounts = table(
    "run_counts",
    {
      runId: runId(),
      outcome: text("outcome").$type<Outcome>().notNull(),
      /** The `source` of stored pages, else the reason's code. */
      detail: text("detail").notNull(),
      count: integer("count").notNull(),
    },
    (columns) => [primaryKey({ columns: [columns.runId, columns.outcome, columns.detail] })],
  );

  /** The requests that runs have yet to finish. */
  const frontier = table(
    "frontier",
    {
      id: rowId(),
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
      via: json("via").$type<number[]>().notNull().default(sql`'[]'`),
      extra: json("extra").$type<RouteExtra>(),
      /** The listing pages in a row before it that had nothing new. */
      quiet: integer("quiet").notNull().default(0),
    },
    (columns) => [
      uniqueIndex("frontier_by_url").on(...pinpoint(columns.runId, columns.urlId)),
      index("frontier_by_turn").on(
        columns.runId,
        columns.host,
        columns.state,
        sql`priority desc`,
        ...thenById(columns.id),
      ),
    ],
  );

  /** Every URL that a spider has met, and what last came of it. */
  const urls = table(
    "urls",
    {
      id: rowId(),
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
      /** The first run that fetched it, or otherwise gave it an outcome. */
      firstRunId: integer("first_run_id"),
      /** The fingerprint of the spider that fetched it last. */
      fetchedUnder: text("fetched_under"),
      /** The rule and callback that it was fetched with, for fetching it again without a link. */
      route: json("route").$type<Route>(),
      /** Fetches in a row that gave nothing, the 404s among them, and when to try again. */
      failures: integer("failures").notNull().default(0),
      notFound: integer("not_found").notNull().default(0),
      dueAt: integer("due_at"),
      /** Present if a 304 may stand for its last fetch. For a page that leads on: its links, as gzipped JSON. */
      links: bytes("links"),
    },
    (columns) => [
      uniqueIndex("urls_by_key").on(columns.spiderId, indexed(columns.key)),
      index("urls_to_retry").on(columns.spiderId, columns.dueAt).where(sql`due_at is not null`),
      // It does not begin with the spider, or PostgreSQL might take it for finding a new spider's URLs by key.
      index("urls_by_outcome").on(columns.outcome, columns.spiderId, columns.reason, ...thenById(columns.id)),
    ],
  );

  /** What each sitemap and feed listed when it was last read. */
  const sitemapEntries = table(
    "sitemap_entries",
    {
      sitemapId: integer("sitemap_id")
        .notNull()
        .references(() => urls.id, { onDelete: "cascade" }),
      urlId: integer("url_id").notNull(),
      listedDate: text("listed_date"),
      /** An entry that has left its sitemap is kept if its URL has an item, as evidence that the page is gone. */
      hasLeft: flag("has_left").default(false),
      /** The run that saw it arrive, change its date or leave. */
      runId: integer("run_id").notNull(),
    },
    (columns) => [
      primaryKey({ columns: [columns.sitemapId, columns.urlId] }),
      index("sitemap_entries_by_url").on(columns.urlId),
    ],
  );

  /** What crawls have learned of a site's session ids and endless chains of pages. `note` is JSON. */
  const trapNotes = table(
    "trap_notes",
    { id: rowId(), spiderId: spiderId(), key: text("key").notNull(), note: text("note").notNull() },
    (columns) => [uniqueIndex("trap_notes_by_key").on(columns.spiderId, indexed(columns.key))],
  );

  const hosts = table("hosts", {
    host: text("host").primaryKey(),
    /** From `Retry-After`, which binds later crawls too. */
    pausedUntil: integer("paused_until").notNull(),
  });

  /** Pages as they were fetched, kept apart from the items so that they can be pruned. */
  const snapshots = table(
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
      body: bytes("body").notNull(),
      /** The browser's HTML, in UTF-8. */
      rendered: bytes("rendered"),
      /** JSON: the AJAX replies and the listing row's data that the item was made with. */
      extras: bytes("extras"),
    },
    (columns) => [
      index("snapshots_by_url").on(...pinpoint(columns.spiderId, columns.urlId)),
      index("snapshots_by_age").on(columns.spiderId, columns.createdAt),
    ],
  );

  const items = table(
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
      metadata: json("metadata").$type<JsonObject>().notNull(),
      /** The key of its canonical URL, if that is another. It may follow the long columns, since its index has it. */
      canonicalKey: text("canonical_key"),
      /** For a removed item: the URL of the item that has taken its place. */
      movedTo: text("moved_to"),
    },
    (columns) => [
      uniqueIndex("items_by_key").on(...pinpoint(columns.spiderId, indexed(columns.key))),
      index("items_by_age").on(columns.spiderId, columns.scrapedAt, ...thenById(columns.id)),
      index("items_by_canonical")
        .on(...pinpoint(columns.spiderId, indexed(columns.canonicalKey)))
        .where(sql`canonical_key is not null`),
      index("items_by_run").on(columns.runId, columns.scrapedAt, ...thenById(columns.id)),
    ],
  );

  /** The pages that each item came from. A row's are in `row_sightings`. */
  const itemPages = table(
    "item_pages",
    {
      itemId: itemId(),
      position: integer("position").notNull(),
      urlId: integer("url_id").notNull(),
      /** What the item's values came from, which a later, rejected fetch does not replace. */
      snapshotId: integer("snapshot_id"),
    },
    (columns) => [primaryKey({ columns: [columns.itemId, columns.position] })],
  );

  const urlId = () =>
    integer("url_id")
      .notNull()
      .references(() => urls.id, { onDelete: "cascade" });

  /** The pages of callbacks with `rows`, and how far each could be read. */
  const rowPages = table(
    "row_pages",
    {
      urlId: urlId().primaryKey(),
      spiderId: spiderId(),
      callback: text("callback").notNull(),
      /** The last run that met it, what that run found, and in words what was wrong. */
      runId: integer("run_id").notNull(),
      state: text("state").$type<RowPageState>().notNull(),
      problem: text("problem"),
      /** The last run that read its rows, and the page as it was then, which a later, rejected fetch does not replace. */
      readRunId: integer("read_run_id"),
      snapshotId: integer("snapshot_id"),
      /** The last run that asked for it once more, before taking rows for removed. */
      recheckRunId: integer("recheck_run_id"),
    },
    (columns) => [index("row_pages_by_spider").on(columns.spiderId)],
  );

  /** Which pages show which rows. A sighting outlasts its row's leaving until the row is seen elsewhere. */
  const rowSightings = table(
    "row_sightings",
    {
      urlId: urlId(),
      itemId: itemId(),
      /** The last run in which the page showed the row. */
      runId: integer("run_id").notNull(),
      /** The ids of the rows before and after it on the page. */
      previousId: integer("previous_id"),
      nextId: integer("next_id"),
      /** Whether the page showed the item's values, and the hash of other values that it showed under the same key. */
      showsItem: flag("shows_item"),
      rivalHash: text("rival_hash"),
    },
    (columns) => [
      primaryKey({ columns: [columns.urlId, columns.itemId] }),
      index("row_sightings_by_item").on(columns.itemId),
    ],
  );

  /** The change feed: a row each time that an item is new, changed or removed. */
  const changes = table(
    "changes",
    {
      seq: commitOrder("seq"),
      spiderId: spiderId(),
      itemId: itemId(),
      runId: integer("run_id"),
      change: text("change", { enum: ["new", "changed", "removed"] }).notNull(),
      at: text("at").notNull(),
      /** The item's values before this change, as JSON. */
      previous: text("previous"),
      /** The names of the fields that made it a change. Older rows have only `previous`. */
      fields: json("fields").$type<string[]>(),
    },
    (columns) => [
      index("changes_by_item").on(columns.itemId),
      index("changes_by_run").on(columns.runId, columns.change),
      index("changes_by_spider").on(columns.spiderId, ...thenById(columns.seq)),
    ],
  );

  /** How far each reader of a spider's changes has come. */
  const feedCursors = table(
    "feed_cursors",
    {
      spiderId: spiderId(),
      reader: text("reader").notNull(),
      seq: integer("seq").notNull(),
      /** What the reader has begun and not finished, in its own terms. */
      pending: json("pending").$type<JsonObject>(),
    },
    (columns) => [primaryKey({ columns: [columns.spiderId, columns.reader] })],
  );

  /**
   * The MinHash sketch of each item that has enough text. The full-text index is only in the migrations, since drizzle
   * cannot describe it.
   */
  const itemSketches = table(
    "item_sketches",
    {
      itemId: itemId().primaryKey(),
      /** The item that had nearly this text first. */
      duplicateOf: integer("duplicate_of").references(() => items.id, { onDelete: "set null" }),
      minimums: bytes("minimums").notNull(),
    },
    (columns) => [index("item_sketches_by_original").on(columns.duplicateOf)],
  );

  /** For each band of a sketch, the first items that had it. A row whose item has since changed or gone is harmless. */
  const itemBands = table(
    "item_bands",
    { spiderId: spiderId(), band: integer("band").notNull(), itemId: integer("item_id").notNull() },
    (columns) => [primaryKey({ columns: [columns.spiderId, columns.band, columns.itemId] })],
  );

  /** Sites that wait for a spider to be written. */
  const crawlQueue = table(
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
    (columns) => [
      index("crawl_queue_by_url").on(columns.project_name, indexed(columns.website_url)),
      index("crawl_queue_by_status").on(columns.project_name, columns.status),
    ],
  );

  const parts = { kit, spiders, runs, items };
  return {
    spiders,
    spiderVersions,
    runs,
    runCounts,
    frontier,
    urls,
    sitemapEntries,
    trapNotes,
    hosts,
    snapshots,
    items,
    itemPages,
    rowPages,
    rowSightings,
    changes,
    feedCursors,
    itemSketches,
    itemBands,
    crawlQueue,
    ...jobTables(parts),
    ...scheduleTables(parts),
    ...webhookTables(parts),
    ...feedTables(parts),
    ...scrapeTables(parts),
    ...healthTables(parts),
    ...copyTables(parts),
  };
}
