// The sender's side of the store: what is due, what is next in line, and what came of a try.
import { and, asc, eq, exists, gt, lt, lte, sql } from "drizzle-orm";
import { DAY_MS, now } from "../../../core/clock.ts";
import { codeOf } from "../../../core/errors.ts";
import type { NextInLine, Webhook, WebhookAttempt, WebhookSending } from "../../webhooks.ts";
import type { Connection } from "../connection.ts";
import { nextChanges } from "./changes.ts";
import { isWaitingFor, lastSeq, placeEvent } from "./events.ts";

const KEPT_ATTEMPTS = 20;
/** How long an event that has been sent can still be replayed. */
const KEPT_EVENTS_MS = 30 * DAY_MS;

export const NOT_FAILING = { failures: 0, failingSince: null, nextTryAt: 0 };

async function dueWebhooks(connection: Connection, time: number): Promise<number[]> {
  const { db, tables } = connection;
  const { changes, spiders, webhookEvents, webhookMessages, webhooks } = tables;
  const one = { one: sql`1` };
  const waitingEvents = db
    .select(one)
    .from(webhookEvents)
    .where(and(eq(webhookEvents.webhookId, webhooks.id), eq(webhookEvents.isSent, false)));
  const changesOfSpider = db
    .select(one)
    .from(changes)
    .where(and(eq(changes.spiderId, spiders.id), gt(changes.seq, webhooks.cursor)));
  const ready = await db
    .select({
      id: webhooks.id,
      spider: webhooks.spider,
      events: webhooks.events,
      cursor: webhooks.cursor,
      outgoing: webhookMessages.messageId,
      hasEvents: exists(waitingEvents).mapWith(Boolean),
      hasSpiderChanged: exists(changesOfSpider).mapWith(Boolean),
    })
    .from(webhooks)
    .leftJoin(webhookMessages, eq(webhookMessages.webhookId, webhooks.id))
    .leftJoin(spiders, and(eq(spiders.project, webhooks.project), eq(spiders.name, webhooks.spider)))
    .where(and(eq(webhooks.isPaused, false), lte(webhooks.nextTryAt, time)));
  if (ready.length === 0) return [];
  const last = await lastSeq(connection);
  const mayHaveChanges = ({ events, spider, cursor, hasSpiderChanged }: (typeof ready)[number]) =>
    events.includes("items.changed") && (spider === null ? cursor < last : hasSpiderChanged);
  return ready.filter((row) => row.outgoing !== null || row.hasEvents || mayHaveChanges(row)).map(({ id }) => id);
}

async function firstEvent(connection: Connection, webhookId: number) {
  const { db, tables, read, write } = connection;
  const { webhookEvents } = tables;
  for (;;) {
    const [event] = await read(() =>
      db
        .select()
        .from(webhookEvents)
        .where(isWaitingFor(connection, webhookId))
        .orderBy(asc(webhookEvents.afterSeq), asc(webhookEvents.id))
        .limit(1),
    );
    if (!event?.unnumbered) return event;
    await write(undefined, () => placeEvent(connection, event));
  }
}

async function nextInLine(connection: Connection, webhook: Webhook, upTo: number): Promise<NextInLine | undefined> {
  const { cursor } = webhook;
  const event = await firstEvent(connection, webhook.id);
  const changesEnd = Math.min(upTo, event?.afterSeq ?? upTo);
  if (webhook.events.includes("items.changed") && cursor < changesEnd)
    return connection.read(() => nextChanges(connection, webhook, changesEnd));
  const isEventDue = event && event.afterSeq <= Math.max(upTo, cursor);
  return isEventDue ? { event, through: Math.max(cursor, event.afterSeq) } : undefined;
}

export function webhookSending(connection: Connection): WebhookSending {
  const { db, tables, read, write } = connection;
  const { webhookEvents, webhookMessages, webhooks } = tables;
  const isUnedited = ({ id, revision }: Webhook) => and(eq(webhooks.id, id), eq(webhooks.revision, revision));
  const update = (id: number, values: Partial<Webhook>) => db.update(webhooks).set(values).where(eq(webhooks.id, id));
  /** Only the holder of the webhook's lock adds attempts, so those that it has read are still the latest. */
  const withAttempt = ({ attempts }: Webhook, attempt: WebhookAttempt) =>
    [attempt, ...attempts].slice(0, KEPT_ATTEMPTS);
  const isOutgoing = ({ id }: Webhook, { message_id }: WebhookAttempt) =>
    and(eq(webhookMessages.webhookId, id), eq(webhookMessages.messageId, message_id));

  async function markSent(eventId: number): Promise<void> {
    await db.update(webhookEvents).set({ isSent: true }).where(eq(webhookEvents.id, eventId));
    const oldest = new Date(now() - KEPT_EVENTS_MS).toISOString();
    await db.delete(webhookEvents).where(and(eq(webhookEvents.isSent, true), lt(webhookEvents.at, oldest)));
  }

  return {
    due: (time) => read(() => dueWebhooks(connection, time)),
    // The lock is of the same kind as a spider's, and no spider has a negative id.
    lock: (id) =>
      connection.lockSpider({ id: -id, name: `webhook ${id}` }).catch((error) => {
        if (codeOf(error) !== "already_running") throw error;
        return undefined;
      }),
    outgoing: async ({ id }) =>
      (await read(() => db.select().from(webhookMessages).where(eq(webhookMessages.webhookId, id))))[0],
    nextInLine: (webhook, upTo) => nextInLine(connection, webhook, upTo),

    setOutgoing: (webhook, message) =>
      write(undefined, async () => {
        const [unedited] = await db.select({ id: webhooks.id }).from(webhooks).where(isUnedited(webhook));
        if (unedited) await db.insert(webhookMessages).values({ webhookId: webhook.id, ...message });
        return unedited !== undefined;
      }),

    async passOver(webhook, cursor) {
      await write(undefined, () =>
        db
          .update(webhooks)
          .set({ cursor, ...NOT_FAILING })
          .where(isUnedited(webhook)),
      );
    },

    recordDelivery: (webhook, attempt) =>
      write(undefined, async () => {
        // A replay has taken the message away if it came meanwhile, and then the cursor stays where the replay put it.
        const [delivered] = await db
          .delete(webhookMessages)
          .where(isOutgoing(webhook, attempt))
          .returning({ through: webhookMessages.through, eventId: webhookMessages.eventId });
        const attempts = withAttempt(webhook, attempt);
        await update(webhook.id, { attempts, ...NOT_FAILING, ...(delivered && { cursor: delivered.through }) });
        if (delivered?.eventId) await markSent(delivered.eventId);
      }),

    recordFailure: (webhook, attempt, nextTryAt) =>
      write(undefined, async () => {
        await update(webhook.id, { attempts: withAttempt(webhook, attempt) });
        // An edit may have mended the fault, so the next try then comes at once.
        const failing = { failures: webhook.failures + 1, failingSince: webhook.failingSince ?? attempt.at, nextTryAt };
        await db.update(webhooks).set(failing).where(isUnedited(webhook));
      }),
  };
}
