// The tables that only PostgreSQL has. Times are milliseconds since 1970 by the server's clock, which all workers share.
import { sql } from "drizzle-orm";
import { boolean, index, pgTable, primaryKey, text, uniqueIndex } from "drizzle-orm/pg-core";
import type { Reason } from "../../core/outcomes.ts";
import type { CrawlEnding } from "../fleet.ts";
import type { RunProgress, RunRules } from "../frontier.ts";
import type { Absences } from "../sql/run/removals.ts";
import { bytes, identity, integer, json } from "./column-kit.ts";
import { tables } from "./schema.ts";

export const SERVER_NOW = "(extract(epoch from clock_timestamp()) * 1000)::bigint";
export const serverNow = sql<number>`${sql.raw(SERVER_NOW)}`;

const crawlId = () =>
  integer("crawl_id")
    .notNull()
    .references(() => fleetCrawls.id, { onDelete: "cascade" });

export const fleetCrawls = pgTable(
  "fleet_crawls",
  {
    id: identity(),
    spiderId: integer("spider_id")
      .notNull()
      .references(() => tables.spiders.id as never, { onDelete: "cascade" }),
    runId: integer("run_id").notNull(),
    resumed: boolean("resumed").notNull(),
    shards: integer("shards").notNull(),
    /** 0 means none. It counts from when the first shard joins. */
    timeoutMs: integer("timeout_ms").notNull(),
    joinedAt: integer("joined_at"),
    progress: json("progress").$type<RunProgress>().notNull(),
    ending: json("ending").$type<CrawlEnding>(),
    isWrappedUp: boolean("is_wrapped_up").notNull().default(false),
    absences: json("absences").$type<Absences>().notNull(),
    rules: json("rules").$type<RunRules>().notNull(),
    orders: json("orders").notNull(),
    /** An earlier release submitted it. That one's workers may have shards, and expect claims to take the spider's lock. */
    claimsInTurn: boolean("claims_in_turn").notNull().default(true),
  },
  (columns) => [uniqueIndex("fleet_crawls_open").on(columns.spiderId).where(sql`ending is null`)],
);

export const fleetShards = pgTable(
  "fleet_shards",
  {
    crawlId: crawlId(),
    shard: integer("shard").notNull(),
    /** Rises whenever the shard changes hands. A write under an older one is refused. */
    epoch: integer("epoch").notNull(),
    worker: text("worker").notNull(),
    pages: integer("pages").notNull(),
    joinedAt: integer("joined_at").notNull(),
    seenAt: integer("seen_at").notNull(),
  },
  (columns) => [primaryKey({ columns: [columns.crawlId, columns.shard] })],
);

/** Which shard has each claimed request. */
export const fleetClaims = pgTable(
  "fleet_claims",
  {
    requestId: integer("request_id").primaryKey(),
    crawlId: crawlId(),
    shard: integer("shard").notNull(),
    host: text("host").notNull(),
    /** While it is set, nobody else may claim at the host, nor for this long after the claim has gone. */
    holdMs: integer("hold_ms"),
  },
  (columns) => [index("fleet_claims_by_host").on(columns.host)],
);

export const fleetHosts = pgTable("fleet_hosts", {
  host: text("host").primaryKey(),
  nextAt: integer("next_at").notNull(),
  /** The spider whose crawl, which is no shard, keeps everyone else from claiming at the host until `heldUntil`. */
  heldBy: integer("held_by"),
  heldUntil: integer("held_until"),
});

/** What a crawl's shards got when they asked for robots.txt. */
export const fleetRobots = pgTable(
  "fleet_robots",
  {
    crawlId: crawlId(),
    key: text("key").notNull(),
    file: bytes("file"),
    failure: json("failure").$type<Reason>(),
    fetchedAt: integer("fetched_at").notNull(),
  },
  (columns) => [primaryKey({ columns: [columns.crawlId, columns.key] })],
);
