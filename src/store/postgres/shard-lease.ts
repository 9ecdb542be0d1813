// A process's right to write for a shard. BullMQ decides who has it; the epoch shuts out whoever had it before.
import { setTimeout as sleep } from "node:timers/promises";
import { and, eq, exists, not, sql } from "drizzle-orm";
import pLimit from "p-limit";
import { codeOf, ScrapaiError } from "../../core/errors.ts";
import type { CrawlEnding, Seat, ShardFrontier } from "../fleet.ts";
import type { RunProgress } from "../frontier.ts";
import type { PostgresConnection } from "./connection.ts";
import { isHeardFrom, putBack } from "./fleet-claims.ts";
import { fleetClaims, fleetCrawls, fleetShards, serverNow } from "./fleet-schema.ts";

const RECONNECT_MS = 500;
const MAX_OUTAGE_MS = 5 * 60_000;

/** How the crawl stands when a transaction begins. */
export interface CrawlStanding {
  progress: RunProgress;
  ending: CrawlEnding | null;
  isOverdue: boolean;
}

export interface WriteHooks<T> {
  /** As in `WriteTerms`. */
  isDispensable: boolean;
  onCommit(result: T, standing: CrawlStanding): void;
  /** Called after each try that fails. */
  onFailure(): void;
}

export const claimsOf = (crawlId: number, shard: number) =>
  and(eq(fleetClaims.crawlId, crawlId), eq(fleetClaims.shard, shard));
export const rowOf = (crawlId: number, shard: number) =>
  and(eq(fleetShards.crawlId, crawlId), eq(fleetShards.shard, shard));
const leaseLost = () =>
  new ScrapaiError("lease_lost", "this shard's lease ran out, and its work has gone to another worker.");

/** Tries again while the database is down, unless the signal fires or the outage goes on for too long. */
async function throughOutage<T>(attempt: () => Promise<T>, onFailure: () => void, signal: AbortSignal): Promise<T> {
  const giveUpAt = Date.now() + MAX_OUTAGE_MS;
  for (;;) {
    try {
      return await attempt();
    } catch (error) {
      onFailure();
      if (codeOf(error) !== "database_unavailable" || signal.aborted || Date.now() > giveUpAt) throw error;
    }
    await sleep(RECONNECT_MS);
  }
}

export class ShardLease {
  readonly seat: Seat;
  readonly crawl: typeof fleetCrawls.$inferSelect;
  readonly #connection: PostgresConnection;
  /** This query finds no row once the shard's epoch has moved on. */
  readonly #standing;
  readonly #turns = pLimit(1);

  static async take(connection: PostgresConnection, seat: Seat): Promise<ShardLease> {
    const { pg, read, write } = connection;
    const { crawlId, shard, worker } = seat;
    const [crawl] = await read(() => pg.select().from(fleetCrawls).where(eq(fleetCrawls.id, crawlId)));
    if (!crawl) throw leaseLost();
    const fresh = { worker, pages: 0, joinedAt: serverNow, seenAt: serverNow };
    const claim = async () => {
      await putBack(connection, claimsOf(crawlId, shard));
      await pg
        .update(fleetCrawls)
        .set({ joinedAt: sql`coalesce(${fleetCrawls.joinedAt}, ${serverNow})` })
        .where(eq(fleetCrawls.id, crawlId));
      return pg
        .insert(fleetShards)
        .values({ crawlId, shard, epoch: 1, ...fresh })
        .onConflictDoUpdate({
          target: [fleetShards.crawlId, fleetShards.shard],
          set: { epoch: sql`${fleetShards.epoch} + 1`, ...fresh },
        })
        .returning();
    };
    const [taken] = await write(crawl.spiderId, claim, { idleMs: seat.leaseMs });
    return new ShardLease(connection, seat, crawl, taken?.epoch ?? 0);
  }

  private constructor(connection: PostgresConnection, seat: Seat, crawl: ShardLease["crawl"], epoch: number) {
    this.seat = seat;
    this.crawl = crawl;
    this.#connection = connection;
    const { progress, ending, timeoutMs, joinedAt } = fleetCrawls;
    this.#standing = connection.pg
      .select({
        progress,
        ending,
        isOverdue: sql<boolean>`${timeoutMs} > 0 and ${serverNow} - ${joinedAt} > ${timeoutMs}`,
      })
      .from(fleetCrawls)
      .innerJoin(fleetShards, and(rowOf(seat.crawlId, seat.shard), eq(fleetShards.epoch, epoch)))
      .where(eq(fleetCrawls.id, seat.crawlId))
      .prepare("");
  }

  async silentShards(): ReturnType<ShardFrontier["silentShards"]> {
    const { pg, read } = this.#connection;
    const { crawlId } = this.seat;
    const claims = pg
      .select()
      .from(fleetClaims)
      .where(and(eq(fleetClaims.crawlId, crawlId), eq(fleetClaims.shard, fleetShards.shard)));
    const silent = await read(() =>
      pg
        .select()
        .from(fleetShards)
        .where(and(eq(fleetShards.crawlId, crawlId), not(isHeardFrom), exists(claims))),
    );
    return silent.map(({ shard, epoch }) => ({
      shard,
      revoke: () =>
        this.write(async () => {
          const shutOut = await pg
            .update(fleetShards)
            .set({ epoch: epoch + 1 })
            .where(and(rowOf(crawlId, shard), eq(fleetShards.epoch, epoch)))
            .returning();
          if (shutOut.length > 0) await putBack(this.#connection, claimsOf(crawlId, shard));
        }),
    }));
  }

  /** A transaction that runs only while the shard is still this process's, and again if the connection breaks. */
  write<T>(operation: (standing: CrawlStanding) => PromiseLike<T>, hooks?: WriteHooks<T>): Promise<T> {
    const { leaseMs, signal } = this.seat;
    const fenced = async () => {
      const [standing] = await this.#standing.execute();
      if (!standing) throw leaseLost();
      return { result: await operation(standing), standing };
    };
    const attempt = async () => {
      const terms = { idleMs: leaseMs, isDispensable: hooks?.isDispensable };
      const { result, standing } = await this.#connection.write(this.crawl.spiderId, fenced, terms);
      hooks?.onCommit(result, standing);
      return result;
    };
    return this.#turns(() => throughOutage(attempt, () => hooks?.onFailure(), signal));
  }
}
