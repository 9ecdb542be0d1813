// Webhooks, and how far each has come in its line: the change feed, with the webhook's events set between the changes.
import type { JsonObject } from "../core/article.ts";
import type { ItemChangeRecord } from "../core/item.ts";

/** What a webhook can ask for. Each is the `type` of a message. */
export const WEBHOOK_EVENTS = ["items.changed", "crawl.finished", "health.failed"] as const;

export type WebhookEventType = (typeof WEBHOOK_EVENTS)[number];

export interface WebhookAttempt {
  at: string;
  message_id: string;
  type: WebhookEventType;
  /** The cursor before the message. */
  after: number;
  status: number | null;
  error: string | null;
  reply: string | null;
  ms: number;
}

export interface WebhookSettings {
  project: string;
  /** A name, so that the webhook outlasts a spider that is deleted and saved again. Null for the whole project. */
  spider: string | null;
  url: string;
  headers: Record<string, string>;
  events: WebhookEventType[];
  changeKinds: ItemChangeRecord["change"][];
  maxBytes: number;
  secret: string;
  /** The `seq` up to which every change has been delivered, or was not wanted. */
  cursor: number;
}

export interface Webhook extends WebhookSettings {
  id: number;
  oldSecret: string | null;
  oldSecretUntil: number;
  isPaused: boolean;
  /** Rises with each edit, which tells the sender that what it has read is stale. */
  revision: number;
  /** Those in a row. */
  failures: number;
  failingSince: string | null;
  nextTryAt: number;
  /** Newest first. */
  attempts: WebhookAttempt[];
  createdAt: string;
}

export type WebhookEdit = {
  [Key in "url" | "headers" | "maxBytes" | "isPaused"]?: Webhook[Key] | undefined;
};

/** Something that happened to a spider, other than a change to an item. */
export interface WebhookEvent {
  type: Exclude<WebhookEventType, "items.changed">;
  at: string;
  data: JsonObject;
}

/** One change, with its item as that change left it. An item that is too large for a message has only its id. */
export type WebhookChange = Omit<ItemChangeRecord, "item"> & { at: string } & (
    | { item: ItemChangeRecord["item"]; too_large: false }
    | { item: { id: number }; too_large: true }
  );

/** What is next in a webhook's line. Once it is delivered, the cursor stands at `through`. */
export type NextInLine = { through: number } & (
  | { event: WebhookEvent & { id: number } }
  | { event?: undefined; changes: WebhookChange[] }
);

/** It is kept until it is delivered, so that every try has the same id and the same bytes. */
export interface OutgoingMessage {
  messageId: string;
  type: WebhookEventType;
  through: number;
  eventId: number | null;
  body: string;
}

export interface WebhookSending {
  /** The ids of the webhooks that may have something to send now. */
  due(now: number): Promise<number[]>;
  /** Undefined while another sender has the webhook. The lock goes with its process, and needs a connection of its own. */
  lock(id: number): Promise<(() => Promise<void>) | undefined>;
  outgoing(webhook: Webhook): Promise<OutgoingMessage | undefined>;
  /** Undefined if nothing waits up to that `seq`. A stretch of the feed may have no change that the webhook wants. */
  nextInLine(webhook: Webhook, upTo: number): Promise<NextInLine | undefined>;
  /** These two do nothing if the webhook has been edited since it was read. The first then gives false. */
  setOutgoing(webhook: Webhook, message: OutgoingMessage): Promise<boolean>;
  passOver(webhook: Webhook, through: number): Promise<void>;
  recordDelivery(webhook: Webhook, attempt: WebhookAttempt): Promise<void>;
  recordFailure(webhook: Webhook, attempt: WebhookAttempt, nextTryAt: number): Promise<void>;
}

export interface StoredWebhooks extends WebhookSending {
  /** Undefined if the database has `most` webhooks already. */
  add(settings: WebhookSettings, most: number): Promise<Webhook | undefined>;
  find(id: number): Promise<Webhook | undefined>;
  /** Oldest first. Without a project, those of all. */
  list(query: { project?: string | undefined; afterId?: number | undefined; limit: number }): Promise<Webhook[]>;
  /** These three end the wait for a retry, and give undefined if the webhook is gone. */
  edit(id: number, edit: WebhookEdit): Promise<Webhook | undefined>;
  rotateSecret(id: number, secret: string, oldSecretUntil: number): Promise<Webhook | undefined>;
  moveCursor(id: number, seq: number): Promise<Webhook | undefined>;
  remove(id: number): Promise<void>;
  /** The changes and events that are yet to be delivered. A long line is not counted to its end. */
  countWaiting(webhook: Webhook): Promise<{ count: number; isExact: boolean }>;
  /** The `seq` of the database's latest change. No later change will have a lower one. */
  lastSeq(): Promise<number>;
  /** Puts the event in the line of each webhook that wants it. With none, it writes nothing. */
  announce(spider: { id: number; project: string; name: string }, event: WebhookEvent): Promise<void>;
}
