// A process's right to write for a shard. BullMQ decides who has it; the epoch shuts out whoever had it before.
import { setTimeout as sleep } from "node:timers/promises";
import { and, eq, exists, not, type SQL, sql } from "drizzle-orm";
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

export const claimsOf = (crawlId: number, shard: number) =>
  and(eq(fleetClaims.crawlId, crawlId), eq(fleetClaims.shard, shard));
export const rowOf = (crawlId: number, shard: number) =>
  and(eq(fleetShards.crawlId, crawlId), eq(fleetShards.shard, shard));
export const leaseLost = () =>
  new ScrapaiError("lease_lost", "this shard's lease ran out, and its work has gone to another worker.");

export class ShardLease {
  readonly seat: Seat;
  readonly crawl: typeof fleetCrawls.$inferSelect;
  readonly epoch: number;
  /** The shard's row, unless its epoch has moved on. */
  readonly ownRow: SQL | undefined;
  /** A condition for any statement. */
  readonly isCurrent: SQL;
  /** Counts the tries that have failed. Any of them may have been committed, with only its answer lost. */
  failures = 0;
  readonly #connection: PostgresConnection;
  readonly #standing;
  readonly #turns = pLimit(1);

  static async take(connection: PostgresConnection, seat: Seat): Promise<ShardLease> {
    const { pg, read, write } = connection;
    const { crawlId, shard, worker } = seat;
    const [crawl] = await read(() => pg.select().from(fleetCrawls).where(eq(fleetCrawls.id, crawlId)));
    if (!crawl) throw leaseLost();
    const fresh = { worker, pages: 0, joinedAt: serverNow, seenAt: serverNow };
    const claim = async () => {
      await putBack(connection, crawl.spiderId, claimsOf(crawlId, shard));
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
    this.epoch = epoch;
    this.ownRow = and(rowOf(seat.crawlId, seat.shard), eq(fleetShards.epoch, epoch));
    this.isCurrent = exists(connection.pg.select({ shard: fleetShards.shard }).from(fleetShards).where(this.ownRow));
    this.#connection = connection;
    const { progress, ending, timeoutMs, joinedAt } = fleetCrawls;
    this.#standing = connection.pg
      .select({
        progress,
        ending,
        isOverdue: sql<boolean>`${timeoutMs} > 0 and ${serverNow} - ${joinedAt} > ${timeoutMs}`,
      })
      .from(fleetCrawls)
      .innerJoin(fleetShards, this.ownRow)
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
          if (shutOut.length > 0) await putBack(this.#connection, this.crawl.spiderId, claimsOf(crawlId, shard));
        }),
    }));
  }

  /** One statement. @throws `lease_lost` */
  async standing(): Promise<CrawlStanding> {
    const [standing] = await this.#standing.execute();
    if (!standing) throw leaseLost();
    return standing;
  }

  /**
   * The spider's transaction, which runs only while the shard is still this process's, and again if the connection breaks.
   * `opening` is a statement that travels with that check, and is undone if the check fails.
   */
  write<T, Opened = undefined>(
    operation: (standing: CrawlStanding, opened: Opened) => PromiseLike<T>,
    opening?: () => Promise<Opened>,
  ): Promise<T> {
    const { write, together } = this.#connection;
    const fenced = async () => {
      const [standing, opened] = await together([() => this.standing(), () => opening?.()]);
      return operation(standing, opened as Opened);
    };
    const attempt = () => write(this.crawl.spiderId, fenced, { idleMs: this.seat.leaseMs });
    return this.#turns(() => this.throughOutage(attempt));
  }

  /** Tries again while the database is down, unless the seat's signal fires or the outage goes on for too long. */
  async throughOutage<T>(attempt: () => Promise<T>): Promise<T> {
    const giveUpAt = Date.now() + MAX_OUTAGE_MS;
    for (;;) {
      try {
        return await attempt();
      } catch (error) {
        this.failures++;
        if (codeOf(error) !== "database_unavailable" || this.seat.signal.aborted || Date.now() > giveUpAt) throw error;
      }
      await sleep(RECONNECT_MS);
    }
  }
}
