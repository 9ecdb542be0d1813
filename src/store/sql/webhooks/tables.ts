import type { JsonObject } from "../../../core/article.ts";
import type { Webhook, WebhookEvent, WebhookEventType } from "../../webhooks.ts";
import type { TableParts } from "../table-parts.ts";

/** `store/webhooks.ts` explains the columns that are not explained here. */
export function webhookTables({ kit }: TableParts) {
  const { table, text, integer, flag, json, lastingId, index, thenById } = kit;

  const webhooks = table("webhooks", {
    id: lastingId(),
    project: text("project").notNull(),
    spider: text("spider"),
    url: text("url").notNull(),
    events: json("events").$type<Webhook["events"]>().notNull(),
    changeKinds: json("change_kinds").$type<Webhook["changeKinds"]>().notNull(),
    maxBytes: integer("max_bytes").notNull(),
    secret: text("secret").notNull(),
    oldSecret: text("old_secret"),
    oldSecretUntil: integer("old_secret_until").notNull().default(0),
    isPaused: flag("is_paused").default(false),
    revision: integer("revision").notNull().default(0),
    cursor: integer("cursor").notNull(),
    failures: integer("failures").notNull().default(0),
    failingSince: text("failing_since"),
    nextTryAt: integer("next_try_at").notNull().default(0),
    createdAt: text("created_at").notNull(),
    headers: json("headers").$type<Webhook["headers"]>().notNull(),
    attempts: json("attempts").$type<Webhook["attempts"]>().notNull(),
  });

  /**
   * Each event, once for each webhook that wants it. It has no foreign keys: a crawl's end must not fail because a
   * webhook is deleted at that moment, and the event outlasts its spider.
   */
  const webhookEvents = table(
    "webhook_events",
    {
      id: lastingId(),
      webhookId: integer("webhook_id").notNull(),
      spiderId: integer("spider_id").notNull(),
      /** A flag and not a cursor, since PostgreSQL may commit a lower id after a higher one. */
      isSent: flag("is_sent").default(false),
      /** The event comes after this change, and after this many more of its spider, which had no `seq` yet. */
      afterSeq: integer("after_seq").notNull(),
      unnumbered: integer("unnumbered").notNull(),
      type: text("type").$type<WebhookEvent["type"]>().notNull(),
      at: text("at").notNull(),
      data: json("data").$type<JsonObject>().notNull(),
    },
    (columns) => [
      index("webhook_events_in_line").on(columns.webhookId, columns.isSent, columns.afterSeq, ...thenById(columns.id)),
      index("webhook_events_by_age").on(columns.isSent, columns.at),
    ],
  );

  /** The one message that each webhook is trying to deliver. */
  const webhookMessages = table("webhook_messages", {
    webhookId: integer("webhook_id")
      .primaryKey()
      .references(() => webhooks.id, { onDelete: "cascade" }),
    messageId: text("message_id").notNull(),
    type: text("type").$type<WebhookEventType>().notNull(),
    through: integer("through").notNull(),
    eventId: integer("event_id"),
    body: text("body").notNull(),
  });

  return { webhooks, webhookEvents, webhookMessages };
}
