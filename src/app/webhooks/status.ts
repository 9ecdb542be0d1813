// A webhook as callers see it. Its secret and its headers' values are never part of that.
import { z } from "zod";
import type { Store } from "../../store/store.ts";
import { WEBHOOK_EVENTS, type Webhook, type WebhookAttempt } from "../../store/webhooks.ts";
import { itemChangeSchema } from "../runtime/item-schemas.ts";

export const eventsSchema = z.array(z.enum(WEBHOOK_EVENTS));
export const changeKindsSchema = z.array(itemChangeSchema.shape.change);

export const postResultSchema = z.object({
  message_id: z.string().describe("The webhook-id header."),
  status: z.int().nullable().describe("The receiver's HTTP status. Null if no reply came."),
  error: z.string().nullable().describe("Null if the receiver took the message."),
  reply: z.string().nullable().describe("The start of a refusal's body."),
  ms: z.int(),
});

const attemptSchema = postResultSchema
  .extend({
    at: z.string(),
    type: z.enum(WEBHOOK_EVENTS),
    after: z.int().describe("The cursor before this message. A replay from it includes this message's content."),
  })
  .meta({ id: "WebhookAttempt" }) satisfies z.ZodType<WebhookAttempt>;

export const webhookSchema = z
  .object({
    id: z.int(),
    project: z.string(),
    spider: z.string().nullable().describe("Null for every spider of the project."),
    url: z.string(),
    header_names: z.array(z.string()),
    events: eventsSchema,
    changes: changeKindsSchema,
    max_bytes: z.int(),
    created_at: z.string(),
    state: z.enum(["active", "failing", "paused"]).describe("A failing webhook is still being tried."),
    last_seq: z.int().describe("Its cursor: the seq up to which its changes have been delivered."),
    waiting: z.int().describe("The changes and events that are yet to be delivered."),
    waiting_is_exact: z.boolean().describe("False if the line is too long to count, so that more may wait."),
    failures: z.int().describe("The failed tries in a row."),
    failing_since: z.string().nullable(),
    last_error: z.string().nullable().describe("Null unless it is failing."),
    next_try_at: z.string().nullable().describe("Null unless it waits for a retry."),
    attempts: z.array(attemptSchema).describe("The latest, newest first."),
  })
  .meta({ id: "Webhook" });

export type WebhookStatus = z.output<typeof webhookSchema>;

function stateOf({ isPaused, failures }: Webhook): WebhookStatus["state"] {
  if (isPaused) return "paused";
  return failures > 0 ? "failing" : "active";
}

export async function statusOf(webhook: Webhook, store: Store): Promise<WebhookStatus> {
  const { id, project, spider, url, events, cursor, failures, attempts, nextTryAt } = webhook;
  const waiting = await store.webhooks.countWaiting(webhook);
  return {
    id,
    project,
    spider,
    url,
    header_names: Object.keys(webhook.headers),
    events,
    changes: webhook.changeKinds,
    max_bytes: webhook.maxBytes,
    created_at: webhook.createdAt,
    state: stateOf(webhook),
    last_seq: cursor,
    waiting: waiting.count,
    waiting_is_exact: waiting.isExact,
    failures,
    failing_since: webhook.failingSince,
    last_error: failures > 0 ? (attempts[0]?.error ?? null) : null,
    next_try_at: nextTryAt > 0 ? new Date(nextTryAt).toISOString() : null,
    attempts,
  };
}
