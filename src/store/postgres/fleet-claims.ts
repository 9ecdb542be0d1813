// Who has which request, and when a host may next be asked. Call these inside the spider's transaction.
import { eq, inArray, type SQL, sql } from "drizzle-orm";
import type { PostgresConnection } from "./connection.ts";
import { fleetClaims, fleetHosts, fleetShards, SERVER_NOW, serverNow } from "./fleet-schema.ts";

/** A working shard is heard from several times a second. */
const SILENCE_MS = 2000;

export const isHeardFrom = sql<boolean>`${fleetShards.seenAt} > ${serverNow} - ${SILENCE_MS}`;

export async function delayHost({ pg }: PostgresConnection, host: string, waitMs: number): Promise<void> {
  const nextAt = sql`greatest(${fleetHosts.nextAt}, ${serverNow} + ${Math.ceil(waitMs) + 1})`;
  await pg.update(fleetHosts).set({ nextAt }).where(eq(fleetHosts.host, host));
}

/** Forgets the claims, starts the delay of each host that one of them held, and gives their requests' ids. */
export async function dropClaims(connection: PostgresConnection, which: SQL | undefined): Promise<number[]> {
  const dropped = await connection.pg.delete(fleetClaims).where(which).returning();
  for (const { host, holdMs } of dropped) if (holdMs !== null) await delayHost(connection, host, holdMs);
  return dropped.map(({ requestId }) => requestId);
}

/** Forgets the claims, and lets their requests wait for a shard again. */
export async function putBack(connection: PostgresConnection, which: SQL | undefined): Promise<void> {
  const { frontier } = connection.tables;
  const ids = await dropClaims(connection, which);
  if (ids.length > 0) await connection.db.update(frontier).set({ state: "waiting" }).where(inArray(frontier.id, ids));
}

export interface HostStanding {
  /** How long until the host's delay is over. */
  waitMs: number;
  /** The claims at the host, whichever crawl has them. */
  active: number;
  /** How many of those are this shard's. */
  own: number;
  /** How many of those keep everyone else from claiming at the host. */
  holds: number;
  /** The shards of this crawl that are at work. */
  shards: number;
  pausedUntil: number | null;
}

/** Locks the host until the commit, against other spiders' shards too. This runs for every request, so it is plain SQL. */
export async function hostStanding(
  { session }: PostgresConnection,
  host: string,
  crawlId: number,
  shard: number,
): Promise<HostStanding> {
  await session.all(
    "insert into fleet_hosts values ($1, 0) on conflict (host) do update set next_at = 0 where false",
    host,
  );
  const [standing] = await session.all<HostStanding>(
    `select count(*) as active, count(*) filter (where crawl_id = $2 and shard = $3) as own, count(hold_ms) as holds,
      (select next_at - ${SERVER_NOW} from fleet_hosts where host = $1) as "waitMs",
      (select count(*) from fleet_shards where crawl_id = $2 and seen_at > ${SERVER_NOW} - ${SILENCE_MS}) as shards,
      (select paused_until from hosts where host = $1) as "pausedUntil"
    from fleet_claims where host = $1`,
    host,
    crawlId,
    shard,
  );
  return standing as HostStanding;
}
