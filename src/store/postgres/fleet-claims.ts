// Takes claims away from shards. Call these inside the spider's transaction.
import { inArray, type SQL, sql } from "drizzle-orm";
import type { PostgresConnection } from "./connection.ts";
import { delayHost } from "./fleet-hosts.ts";
import { fleetClaims, fleetShards, serverNow } from "./fleet-schema.ts";
import { CLAIMING } from "./locks.ts";

/** A working shard is heard from several times a second. */
export const SILENCE_MS = 2000;

export const isHeardFrom = sql<boolean>`${fleetShards.seenAt} > ${serverNow} - ${SILENCE_MS}`;

/**
 * Waits for the spider's claims that are being made, and holds up new ones until the commit. So no claim slips past
 * a new epoch or the crawl's end.
 */
export async function suspendClaiming({ session }: PostgresConnection, spiderId: number): Promise<void> {
  await session.all(`select pg_advisory_xact_lock(${CLAIMING}, $1)`, spiderId);
}

/** Starts the delay of each host that one of these claims held, now that they are gone, and gives their requests' ids. */
export async function afterDropping(
  connection: PostgresConnection,
  dropped: (typeof fleetClaims.$inferSelect)[],
): Promise<number[]> {
  for (const { host, holdMs } of dropped) if (holdMs !== null) await delayHost(connection, host, holdMs);
  return dropped.map(({ requestId }) => requestId);
}

/** Forgets the claims, and gives their requests' ids. */
export async function dropClaims(connection: PostgresConnection, which: SQL | undefined): Promise<number[]> {
  return afterDropping(connection, await connection.pg.delete(fleetClaims).where(which).returning());
}

/** Forgets the claims, and lets their requests wait for a shard again. */
export async function putBack(connection: PostgresConnection, spiderId: number, which: SQL | undefined): Promise<void> {
  const { frontier } = connection.tables;
  await suspendClaiming(connection, spiderId);
  const ids = await dropClaims(connection, which);
  if (ids.length > 0) await connection.db.update(frontier).set({ state: "waiting" }).where(inArray(frontier.id, ids));
}
