// Events in the webhooks' lines. They are written by whichever process they happen in, and sent by a server.
import { and, asc, count, eq, gt, isNull, lt, max, or } from "drizzle-orm";
import type { WebhookEvent } from "../../webhooks.ts";
import type { Connection } from "../connection.ts";

export interface EventSpider {
  id: number;
  project: string;
  name: string;
}

export async function lastSeq({ db, tables: { changes } }: Connection): Promise<number> {
  const [last] = await db.select({ seq: max(changes.seq) }).from(changes);
  return Math.max(0, last?.seq ?? 0);
}

/** The ids of the webhooks that want this event. A paused one does. */
export async function listenersTo(
  { db, tables: { webhooks } }: Connection,
  spider: EventSpider,
  type: WebhookEvent["type"],
): Promise<number[]> {
  const following = await db
    .select({ id: webhooks.id, events: webhooks.events })
    .from(webhooks)
    .where(and(eq(webhooks.project, spider.project), or(isNull(webhooks.spider), eq(webhooks.spider, spider.name))));
  return following.filter(({ events }) => events.includes(type)).map(({ id }) => id);
}

/** Call it after the transaction's own changes, so that the event comes after them. */
export async function addEvent(
  connection: Connection,
  webhookIds: readonly number[],
  spiderId: number,
  event: WebhookEvent,
): Promise<void> {
  const { db, tables } = connection;
  const { changes, webhookEvents } = tables;
  // On PostgreSQL a change has a negative `seq` until its commit, and only its own transaction sees that.
  const [own] = await db.select({ count: count() }).from(changes).where(lt(changes.seq, 0));
  const place = { spiderId, afterSeq: await lastSeq(connection), unnumbered: own?.count ?? 0 };
  await db.insert(webhookEvents).values(webhookIds.map((webhookId) => ({ webhookId, ...place, ...event })));
}

export const isWaitingFor = ({ tables: { webhookEvents } }: Connection, webhookId: number) =>
  and(eq(webhookEvents.webhookId, webhookId), eq(webhookEvents.isSent, false));

/** Moves an event behind the changes that were committed with it. A spider's writers take turns, so they are its next. */
export async function placeEvent(
  { db, tables: { changes, webhookEvents } }: Connection,
  { id, spiderId, afterSeq, unnumbered }: Record<"id" | "spiderId" | "afterSeq" | "unnumbered", number>,
): Promise<void> {
  const [last] = await db
    .select({ seq: changes.seq })
    .from(changes)
    .where(and(eq(changes.spiderId, spiderId), gt(changes.seq, afterSeq)))
    .orderBy(asc(changes.seq))
    .limit(1)
    .offset(unnumbered - 1);
  await db
    .update(webhookEvents)
    .set({ afterSeq: last?.seq ?? afterSeq, unnumbered: 0 })
    .where(eq(webhookEvents.id, id));
}
