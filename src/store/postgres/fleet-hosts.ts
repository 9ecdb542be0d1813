// When a host may next be asked, by a shard or by a crawl that has its spider to itself.
import { MAX_PAUSE_MS, MAX_RETRY_AFTER_MS } from "../../core/limits.ts";
import { capPauses } from "../sql/host-pauses.ts";
import type { PostgresConnection } from "./connection.ts";
import { SERVER_NOW } from "./fleet-schema.ts";

/** How soon a host that others are using is looked at again. */
export const BUSY_HOST_MS = 50;

/** A row of `hostStanding`. */
export interface HostStanding {
  /** How long until its delay and its pause are over. */
  waitMs: number;
  pausedUntil: number | null;
}

/** Keeps the host from everyone else's claims until the commit. What they did before shows only in the next statement. */
export function lockHost({ session }: PostgresConnection, host: string): Promise<unknown> {
  return session.all(
    "insert into fleet_hosts (host, next_at) values ($1, 0) on conflict (host) do update set next_at = 0 where false",
    host,
  );
}

/**
 * A select of one row. `host` and `now` are placeholders, and `now` is by the asker's clock, as pauses are. `heldBy` is the
 * spider whose crawl holds the host without being a shard.
 * A long pause is not waited out. Its requests are claimed, to be put off until a later crawl.
 */
export function hostStanding(host: string, now: string): string {
  const shortPauseMs = `case when paused_until - ${now} <= ${MAX_RETRY_AFTER_MS} then paused_until - ${now} end`;
  return `select greatest(0, next_at - ${SERVER_NOW}, ${shortPauseMs}) as "waitMs", paused_until as "pausedUntil",
      case when held_until > ${SERVER_NOW} then held_by end as "heldBy"
    from (select) one left join fleet_hosts on fleet_hosts.host = ${host} left join hosts on hosts.host = ${host}`;
}

export function delayHost({ session }: PostgresConnection, host: string, waitMs: number): Promise<unknown> {
  const delay = `update fleet_hosts set next_at = greatest(next_at, ${SERVER_NOW} + $2::bigint) where host = $1`;
  return session.all(delay, host, Math.ceil(waitMs) + 1);
}

/** Earlier releases stored pauses of any length. Call it outside a transaction. */
export async function capPauseOf(connection: PostgresConnection, { pausedUntil }: HostStanding): Promise<void> {
  if ((pausedUntil ?? 0) > Date.now() + MAX_PAUSE_MS) await connection.write(undefined, () => capPauses(connection));
}
