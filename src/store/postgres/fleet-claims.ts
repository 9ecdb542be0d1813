// Who has which request, and when a host may next be asked. Call these inside the spider's transaction.
import { and, count, eq, inArray, type SQL, sql } from "drizzle-orm";
import type { PostgresConnection } from "./connection.ts";
import { fleetClaims, fleetHosts, fleetShards, serverNow } from "./fleet-schema.ts";

/** A working shard is heard from several times a second. */
const SILENCE_MS = 2000;

export const isHeardFrom = sql<boolean>`${fleetShards.seenAt} > ${serverNow} - ${SILENCE_MS}`;

export async function delayHost({ pg }: PostgresConnection, host: string, waitMs: number): Promise<void> {
  const nextAt = sql`greatest(${fleetHosts.nextAt}, ${serverNow} + ${Math.ceil(waitMs) + 1})`;
  await pg.update(fleetHosts).set({ nextAt }).where(eq(fleetHosts.host, host));
}

/** Gives the ids of the requests. */
export async function dropClaims(connection: PostgresConnection, which: SQL | undefined): Promise<number[]> {
  const dropped = await connection.pg.delete(fleetClaims).where(which).returning();
  for (const { host, holdMs } of dropped) if (holdMs !== null) await delayHost(connection, host, holdMs);
  return dropped.map(({ requestId }) => requestId);
}

export async function putBack(connection: PostgresConnection, which: SQL | undefined): Promise<void> {
  const { frontier } = connection.tables;
  const ids = await dropClaims(connection, which);
  if (ids.length > 0) await connection.db.update(frontier).set({ state: "waiting" }).where(inArray(frontier.id, ids));
}

/** Locks the host until the commit, against other spiders' shards too. */
export async function hostStanding({ pg, tables }: PostgresConnection, host: string, crawlId: number, shard: number) {
  const [turn] = await pg
    .insert(fleetHosts)
    .values({ host, nextAt: 0 })
    .onConflictDoUpdate({ target: fleetHosts.host, set: { host } })
    .returning({ waitMs: sql<number>`${fleetHosts.nextAt} - ${serverNow}` });
  const working = pg
    .select({ count: count() })
    .from(fleetShards)
    .where(and(eq(fleetShards.crawlId, crawlId), isHeardFrom));
  const [claims] = await pg
    .select({
      active: count(),
      own: sql<number>`count(*) filter (where ${fleetClaims.crawlId} = ${crawlId} and ${fleetClaims.shard} = ${shard})`,
      holds: count(fleetClaims.holdMs),
      shards: sql<number>`${working}`,
      pausedUntil: sql<number | null>`(select paused_until from ${tables.hosts} paused where paused.host = ${host})`,
    })
    .from(fleetClaims)
    .where(eq(fleetClaims.host, host));
  return { ...(claims as NonNullable<typeof claims>), waitMs: turn?.waitMs ?? 0 };
}
