import { sql } from "drizzle-orm";
import type { CallerRights } from "../../../core/caller.ts";
import type { ScrapeEvent, ScrapeSetKind, ScrapeSetState, ScrapeWebhook } from "../../scrapes.ts";
import type { TableParts } from "../table-parts.ts";

/** `store/scrapes.ts` explains the columns that are not explained here. */
export function scrapeTables({ kit }: TableParts) {
  const { table, text, integer, json, lastingId, rowId, index, uniqueIndex, primaryKey, thenById } = kit;
  const counter = (name: string) => integer(name).notNull().default(0);

  const scrapeSets = table(
    "scrape_sets",
    {
      id: lastingId(),
      uuid: text("uuid").notNull().unique(),
      kind: text("kind").$type<ScrapeSetKind>().notNull(),
      state: text("state").$type<ScrapeSetState>().notNull(),
      jobId: text("job_uuid").notNull(),
      maxDocuments: integer("max_documents").notNull(),
      maxUrls: integer("max_urls").notNull(),
      maxConcurrency: integer("max_concurrency").notNull(),
      urls: counter("urls"),
      waiting: counter("waiting"),
      documents: counter("documents"),
      failures: counter("failures"),
      bytes: counter("bytes"),
      createdAt: text("created_at").notNull(),
      expiresAt: integer("expires_at"),
      sendAt: integer("send_at"),
      sendFailures: counter("send_failures"),
      lostMessages: counter("lost_messages"),
      sendError: text("send_error"),
      error: text("error"),
      landedUrl: text("landed_url"),
      caller: json("caller").$type<CallerRights>(),
      warnings: json("warnings").$type<string[]>().notNull(),
      webhook: json("webhook").$type<ScrapeWebhook>(),
      plan: json("plan").$type<Record<string, unknown>>(),
    },
    (columns) => [
      // With `bytes`, the index alone gives their sum.
      index("scrape_sets_by_expiry").on(columns.expiresAt, columns.bytes),
      index("scrape_sets_to_send").on(columns.sendAt).where(sql`send_at is not null`),
    ],
  );

  const setId = () =>
    integer("set_id")
      .notNull()
      .references(() => scrapeSets.id, { onDelete: "cascade" });

  const scrapeOrders = table(
    "scrape_orders",
    {
      id: rowId(),
      setId: setId(),
      idempotencyKey: text("idempotency_key"),
      options: json("options").$type<Record<string, unknown>>().notNull(),
    },
    (columns) => [
      index("scrape_orders_by_set").on(columns.setId),
      uniqueIndex("scrape_orders_by_key").on(columns.idempotencyKey),
    ],
  );

  const scrapeUrls = table(
    "scrape_urls",
    {
      id: rowId(),
      setId: setId(),
      orderId: integer("order_id").notNull(),
      state: text("state").$type<"waiting" | "done" | "failed">().notNull(),
      host: text("host").notNull(),
      depth: integer("depth").notNull(),
      key: text("key"),
      url: text("url").notNull(),
    },
    ({ id, setId, state, host, depth, key }) => [
      index("scrape_urls_in_line").on(setId, state, host, depth, ...thenById(id)),
      uniqueIndex("scrape_urls_by_key").on(key, setId),
    ],
  );

  const scrapeDocuments = table(
    "scrape_documents",
    {
      setId: setId(),
      /** It counts from 0 within the set, without gaps. */
      position: integer("position").notNull(),
      bytes: integer("bytes").notNull(),
      scrapeId: text("scrape_id").notNull(),
      json: text("json").notNull(),
    },
    (columns) => [primaryKey({ columns: [columns.setId, columns.position] })],
  );

  const scrapeFailures = table(
    "scrape_failures",
    {
      id: lastingId(),
      setId: setId(),
      at: text("at").notNull(),
      code: text("code").notNull(),
      url: text("url").notNull(),
      message: text("message").notNull(),
    },
    (columns) => [index("scrape_failures_by_set").on(columns.setId, ...thenById(columns.id))],
  );

  /** What the sets' webhooks are yet to be sent. */
  const scrapeMessages = table(
    "scrape_messages",
    {
      id: lastingId(),
      setId: setId(),
      messageId: text("message_id").notNull(),
      event: text("event").$type<ScrapeEvent>().notNull(),
      /** Of its document, if it has one. */
      position: integer("position"),
      error: text("error"),
    },
    (columns) => [index("scrape_messages_by_set").on(columns.setId, ...thenById(columns.id))],
  );

  return { scrapeSets, scrapeOrders, scrapeUrls, scrapeDocuments, scrapeFailures, scrapeMessages };
}
