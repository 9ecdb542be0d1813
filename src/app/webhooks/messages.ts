// Makes a webhook's messages, and posts them.
import { now } from "../../core/clock.ts";
import { wellFormedJson } from "../../core/well-formed.ts";
import type { PostResult } from "../../net/webhooks/post.ts";
import { newMessageId } from "../../net/webhooks/signature.ts";
import type { NextInLine, OutgoingMessage, Webhook, WebhookChange } from "../../store/webhooks.ts";
import { postWebhook } from "../runtime/receivers.ts";
import type { Runtime } from "../runtime/runtime.ts";
import { jsonWithoutServerPaths } from "../runtime/server-paths.ts";

const CONTENT_TOO_LARGE = 413;

/** `data` is JSON already, since a batch is measured as it is written. */
export function bodyOf({ id, project }: Webhook, type: string, timestamp: string, data: string): string {
  const head = JSON.stringify({ type, timestamp, webhook: id, project });
  return wellFormedJson(`${head.slice(0, -1)},"data":${data}}`);
}

/** A change that would not fit even alone goes without its item's values, so that it never blocks the line. */
function changeAsJson(change: WebhookChange, room: number): string {
  const whole = JSON.stringify(change);
  if (Buffer.byteLength(whole) <= room) return whole;
  return JSON.stringify({ ...change, previous_values: undefined, item: { id: change.item.id }, too_large: true });
}

/** As many of the changes as fit into the webhook's `maxBytes`. There is at least one. */
export function changesMessage(webhook: Webhook, changes: readonly WebhookChange[], through: number): OutgoingMessage {
  const type = "items.changed";
  const bodyWith = (last: WebhookChange, parts: string[]) => bodyOf(webhook, type, last.at, `{"changes":[${parts}]}`);
  const room = webhook.maxBytes - Buffer.byteLength(bodyWith(changes[0] as WebhookChange, []));
  const parts: string[] = [];
  let bytes = 0;
  for (const change of changes) {
    const part = changeAsJson(change, room);
    bytes += Buffer.byteLength(part) + (parts.length > 0 ? ",".length : 0);
    if (parts.length > 0 && bytes > room) break;
    parts.push(part);
  }
  const last = changes[parts.length - 1] as WebhookChange;
  const end = parts.length === changes.length ? through : last.seq;
  return { messageId: newMessageId(), type, through: end, eventId: null, body: bodyWith(last, parts) };
}

/** Undefined for a stretch of the feed that has nothing for the webhook. */
export function messageFor(runtime: Runtime, webhook: Webhook, next: NextInLine): OutgoingMessage | undefined {
  const { through } = next;
  if (!next.event) return next.changes.length > 0 ? changesMessage(webhook, next.changes, through) : undefined;
  const { id, type, at, data } = next.event;
  const json = jsonWithoutServerPaths(data, runtime);
  return { messageId: newMessageId(), type, through, eventId: id, body: bodyOf(webhook, type, at, json) };
}

export async function postTo(
  runtime: Runtime,
  { url, headers, secret, oldSecret, oldSecretUntil }: Webhook,
  { messageId, body }: Pick<OutgoingMessage, "messageId" | "body">,
  signal: AbortSignal,
): Promise<PostResult> {
  const secrets = oldSecret !== null && now() < oldSecretUntil ? [secret, oldSecret] : [secret];
  const result = await postWebhook(runtime, { url, headers, secrets, id: messageId, body }, signal);
  if (result.status !== CONTENT_TOO_LARGE) return result;
  return { ...result, error: `${result.error}: raise the receiver's limit, or lower the webhook's max_bytes` };
}
