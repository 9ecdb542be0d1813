import { and, asc, count, eq, gt, gte, lt, notInArray, sql } from "drizzle-orm";
import type { SQLiteUpdateSetSource } from "drizzle-orm/sqlite-core";
import { nowInIso } from "../../../core/clock.ts";
import type { StoredWebhooks } from "../../webhooks.ts";
import type { Connection } from "../connection.ts";
import { countChanges } from "./changes.ts";
import { addEvent, isWaitingFor, lastSeq, listenersTo, placeEvent } from "./events.ts";
import { NOT_FAILING, webhookSending } from "./sending.ts";

/** The events before that change no longer wait. */
async function skipEvents(connection: Connection, webhookId: number, seq: number): Promise<void> {
  const { db, tables } = connection;
  const { webhookEvents: events } = tables;
  const isWaiting = isWaitingFor(connection, webhookId);
  const unplaced = await db
    .select()
    .from(events)
    .where(and(isWaiting, gt(events.unnumbered, 0)));
  for (const event of unplaced) await placeEvent(connection, event);
  await db
    .update(events)
    .set({ isSent: true })
    .where(and(isWaiting, lt(events.afterSeq, seq)));
}

/** The events after that change wait again. */
async function replayEvents({ db, tables: { webhookEvents: events } }: Connection, webhookId: number, seq: number) {
  await db
    .update(events)
    .set({ isSent: false })
    .where(and(eq(events.webhookId, webhookId), eq(events.isSent, true), gte(events.afterSeq, seq)));
}

export function storedWebhooks(connection: Connection): StoredWebhooks {
  const { db, tables, read, write } = connection;
  const { webhookEvents, webhookMessages, webhooks } = tables;
  const find = async (id: number) => (await db.select().from(webhooks).where(eq(webhooks.id, id)))[0];
  const dropOutgoing = (id: number) => db.delete(webhookMessages).where(eq(webhookMessages.webhookId, id));

  async function revise(id: number, values: SQLiteUpdateSetSource<typeof webhooks>) {
    const [revised] = await db
      .update(webhooks)
      .set({ ...values, nextTryAt: 0, revision: sql`${webhooks.revision} + 1` })
      .where(eq(webhooks.id, id))
      .returning();
    return revised;
  }

  return {
    ...webhookSending(connection),
    add: (settings, most) =>
      write(undefined, async () => {
        const [all] = await db.select({ count: count() }).from(webhooks);
        if ((all?.count ?? 0) >= most) return undefined;
        return (
          await db
            .insert(webhooks)
            .values({ ...settings, attempts: [], createdAt: nowInIso() })
            .returning()
        )[0];
      }),
    find: (id) => read(() => find(id)),
    list: ({ project, afterId = 0, limit }) =>
      read(() =>
        db
          .select()
          .from(webhooks)
          .where(and(project === undefined ? undefined : eq(webhooks.project, project), gt(webhooks.id, afterId)))
          .orderBy(asc(webhooks.id))
          .limit(limit),
      ),
    edit: (id, edit) =>
      write(undefined, async () => {
        // The message that is under way may be the one that was too large.
        const isResized = edit.maxBytes !== undefined && edit.maxBytes !== (await find(id))?.maxBytes;
        if (isResized) await dropOutgoing(id);
        return revise(id, edit);
      }),
    rotateSecret: (id, secret, oldSecretUntil) =>
      write(undefined, () => revise(id, { secret, oldSecret: sql`${webhooks.secret}`, oldSecretUntil })),
    moveCursor: (id, cursor) =>
      write(undefined, async () => {
        const isSkip = cursor > ((await find(id))?.cursor ?? 0);
        await (isSkip ? skipEvents : replayEvents)(connection, id, cursor);
        await dropOutgoing(id);
        return revise(id, { cursor, ...NOT_FAILING });
      }),
    remove: (id) =>
      write(undefined, async () => {
        await db.delete(webhooks).where(eq(webhooks.id, id));
        // This also takes an event that was added while an earlier webhook was being deleted.
        await db
          .delete(webhookEvents)
          .where(notInArray(webhookEvents.webhookId, db.select({ id: webhooks.id }).from(webhooks)));
      }),
    countWaiting: (webhook) =>
      read(async () => {
        const changes = await countChanges(connection, webhook);
        const [events] = await db
          .select({ count: count() })
          .from(webhookEvents)
          .where(isWaitingFor(connection, webhook.id));
        return { ...changes, count: changes.count + (events?.count ?? 0) };
      }),
    lastSeq: () => read(() => lastSeq(connection)),
    async announce(spider, event) {
      const listeners = await read(() => listenersTo(connection, spider, event.type));
      if (listeners.length > 0) await write(undefined, () => addEvent(connection, listeners, spider.id, event));
    },
  };
}
