// Has a crawl that is no shard, such as one in a terminal, share each host's delays and pauses with all others on the database.
import type { Claim, ClaimWish, Frontier } from "../frontier.ts";
import type { PostgresConnection } from "./connection.ts";
import { BUSY_HOST_MS, capPauseOf, delayHost, type HostStanding, hostStanding, lockHost } from "./fleet-hosts.ts";
import { SERVER_NOW } from "./fleet-schema.ts";
import { inOneTrip } from "./one-trip.ts";

/** Nobody takes over from a crawl that is killed or suspended, so its holds lapse unless it renews them. */
const HOLD_LASTS_MS = 15_000;
const RENEW_EVERY_MS = HOLD_LASTS_MS / 3;

interface Look extends HostStanding {
  hasWaiting: boolean;
  isHeld: boolean;
  /** A submitted crawl has requests for the host. */
  isShared: boolean;
}

const [HOST, NOW, SPIDER_ID, RUN_ID, WANTS_HOLD] = [
  "$1::text",
  "$2::bigint",
  "$3::bigint",
  "$4::bigint",
  "$5::boolean",
];

/** If every worker has died, nobody frees their claims. */
const IS_HELD_BY_SHARD = `exists (select from fleet_claims join fleet_shards using (crawl_id, shard)
  where host = ${HOST} and hold_ms is not null and seen_at > ${SERVER_NOW} - ${HOLD_LASTS_MS})`;

/** It takes the hold if that is wanted, and if a request may go. One in the spider's own name is a killed crawl's. */
const LOOK = `with look as materialized (
    select "waitMs", "pausedUntil", coalesce("heldBy" != ${SPIDER_ID}, false) or ${IS_HELD_BY_SHARD} as "isHeld",
      exists (select from frontier where run_id = ${RUN_ID} and host = ${HOST} and state = 'waiting') as "hasWaiting",
      exists (select from fleet_crawls where ending is null
        and (select true from frontier where run_id = fleet_crawls.run_id and host = ${HOST} limit 1)) as "isShared"
    from (${hostStanding(HOST, NOW)}) standing
  ), held as (
    update fleet_hosts set held_by = ${SPIDER_ID}, held_until = ${SERVER_NOW} + ${HOLD_LASTS_MS}
    where host = ${HOST} and ${WANTS_HOLD} and (select "hasWaiting" and "waitMs" = 0 and not "isHeld" from look)
  )
  select * from look`;

const RENEW = `update fleet_hosts set held_until = ${SERVER_NOW} + ${HOLD_LASTS_MS} where host = $1 and held_by = $2`;
const RELEASE = "update fleet_hosts set held_by = null where host = $1 and held_by = $2";

function nextTry({ hasWaiting, waitMs }: Look): number | undefined {
  return hasWaiting ? Date.now() + (waitMs || BUSY_HOST_MS) : undefined;
}

/** Its requests under way are not counted, since that would take two more writes for each. */
export function pacedFrontier(connection: PostgresConnection, spiderId: number, sole: Frontier): Frontier {
  const { session } = connection;
  /** The hosts that it holds, each with the timer that renews the hold. */
  const holds = new Map<string, NodeJS.Timeout>();

  async function lookAt(host: string, wantsHold: boolean): Promise<Look> {
    const [, [look]] = await inOneTrip(connection, [
      () => wantsHold && lockHost(connection, host),
      () => session.all<Look>(LOOK, host, Date.now(), spiderId, sole.runId, wantsHold),
    ]);
    return look as Look;
  }

  function keepHold(host: string): void {
    // Whatever fails here fails the crawl's own writes too, and is reported there.
    const renew = () => inOneTrip(connection, [() => session.all(RENEW, host, spiderId)]).catch(() => {});
    holds.set(host, setInterval(renew, RENEW_EVERY_MS).unref());
  }

  async function release(host: string, waitMs: number): Promise<void> {
    clearInterval(holds.get(host));
    holds.delete(host);
    await inOneTrip(connection, [
      () => session.all(RELEASE, host, spiderId),
      () => waitMs > 0 && delayHost(connection, host, waitMs),
    ]);
  }

  async function claim(wish: ClaimWish): Promise<Claim> {
    const { host, count, maxActive } = wish;
    const wantsHold = wish.holdMs !== undefined;
    if (holds.has(host)) return { requests: [], nextAt: Date.now() + BUSY_HOST_MS };
    const look = await lookAt(host, wantsHold);
    const mayGo = look.hasWaiting && look.waitMs === 0 && !look.isHeld;
    if (!mayGo) return { requests: [], nextAt: nextTry(look) };
    if (wantsHold) keepHold(host);
    await capPauseOf(connection, look);
    // Requests that are claimed ahead would be sent without another look.
    const claimed = await sole.claim({ ...wish, count: look.isShared ? Math.min(count, maxActive) : count });
    if (wantsHold && claimed.requests.length === 0) await release(host, 0);
    return { ...claimed, pausedUntil: look.pausedUntil ?? undefined };
  }

  return {
    ...sole,
    claim,
    pass: (_request, host, waitMs) => release(host, waitMs),
    async close(reason) {
      await Promise.allSettled([...holds.keys()].map((host) => release(host, 0)));
      return sole.close(reason);
    },
  };
}
