// One shard's view of a run. Shards write in turn, so the frontier's logic is the same as for a crawl on its own.
import { setTimeout as sleep } from "node:timers/promises";
import { and, eq, exists, inArray, not, notInArray, sql } from "drizzle-orm";
import { codeOf, ScrapaiError } from "../../core/errors.ts";
import { MAX_RETRY_AFTER_MS } from "../../core/limits.ts";
import { Slots } from "../../core/slots.ts";
import type { Ending, Seat, ShardFrontier } from "../fleet.ts";
import type {
  Claim,
  ClaimWish,
  Effects,
  QueuedRequest,
  RunEnd,
  RunLimits,
  RunProgress,
  RunRules,
  Visited,
} from "../frontier.ts";
import { limitReached, noProgress } from "../run-progress.ts";
import { pauseHost } from "../sql/host-pauses.ts";
import { noAbsences } from "../sql/result-recorder.ts";
import { RunWriter } from "../sql/run-writer.ts";
import type { PostgresConnection } from "./connection.ts";
import { delayHost, dropClaims, hostStanding, isHeardFrom, putBack } from "./fleet-claims.ts";
import { fleetClaims, fleetCrawls, fleetShards, serverNow } from "./fleet-schema.ts";

/** How soon a host that others are using is looked at again. */
const BUSY_HOST_MS = 50;
const RECONNECT_MS = 500;
const MAX_OUTAGE_MS = 5 * 60_000;

/** Inside the spider's transaction. Requests that were claimed stay so, and the next run takes them up. */
export async function endCrawl(
  connection: PostgresConnection,
  id: number,
  how: Omit<Ending, keyof RunEnd>,
): Promise<void> {
  const [crawl] = await connection.pg.select().from(fleetCrawls).where(eq(fleetCrawls.id, id));
  if (!crawl || crawl.ending) return;
  const writer = new RunWriter(connection, crawl.rules, crawl.runId);
  writer.recorder.absences = crawl.absences;
  const ending = { ...(await writer.end(how.reason, crawl.progress)), ...how };
  await connection.pg.update(fleetCrawls).set({ ending }).where(eq(fleetCrawls.id, id));
  await dropClaims(connection, eq(fleetClaims.crawlId, id));
}

const claimsOf = (crawlId: number, shard: number) =>
  and(eq(fleetClaims.crawlId, crawlId), eq(fleetClaims.shard, shard));
const rowOf = (crawlId: number, shard: number) => and(eq(fleetShards.crawlId, crawlId), eq(fleetShards.shard, shard));
const leaseLost = () =>
  new ScrapaiError("lease_lost", "this shard's lease ran out, and its work has gone to another worker.");

export class SharedFrontier implements ShardFrontier {
  readonly runId: number;
  readonly resumed: boolean;
  readonly limits: RunLimits;
  /** Both are learned through `poll` and `claim`. */
  readonly waiting = new Map<string, number>();
  readonly pauses = new Map<string, number>();
  progress = noProgress();
  readonly sharing = { pass: this.#pass.bind(this), poll: this.#poll.bind(this) };
  readonly #connection: PostgresConnection;
  readonly #seat: Seat;
  readonly #rules: RunRules;
  readonly #turns = new Slots(1);
  readonly #held = new Set<number>();
  #writer: RunWriter;
  #epoch = 0;
  /** A commit whose answer was lost may have claimed requests that this process never heard of. */
  #hadOutage = false;

  static async join(connection: PostgresConnection, seat: Seat): Promise<SharedFrontier> {
    const { pg, read, write } = connection;
    const { crawlId, shard, worker } = seat;
    const [crawl] = await read(() => pg.select().from(fleetCrawls).where(eq(fleetCrawls.id, crawlId)));
    if (!crawl) throw leaseLost();
    const frontier = new SharedFrontier(connection, seat, crawl);
    const fresh = { worker, pages: 0, joinedAt: serverNow, seenAt: serverNow };
    const take = async () => {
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
    frontier.#epoch = (await write(crawl.spiderId, take, seat.leaseMs))[0]?.epoch ?? 0;
    return frontier;
  }

  private constructor(
    connection: PostgresConnection,
    seat: Seat,
    { rules, runId, resumed }: typeof fleetCrawls.$inferSelect,
  ) {
    this.runId = runId;
    this.resumed = resumed;
    this.limits = rules.limits;
    this.#connection = connection;
    this.#seat = seat;
    this.#rules = rules;
    this.#writer = new RunWriter(connection, rules, runId);
  }

  claim(wish: ClaimWish): Promise<Claim> {
    const { crawlId, shard } = this.#seat;
    const { host, holdMs, maxActive } = wish;
    return this.#write(
      async ({ ending }): Promise<Claim> => {
        if (ending) return { requests: [] };
        const { waitMs, active, own, holds, shards, pausedUntil } = await hostStanding(
          this.#connection,
          host,
          crawlId,
          shard,
        );
        const [now, pauseMs] = [Date.now(), (pausedUntil ?? 0) - Date.now()];
        // Without a share of its own, the first shard would keep every slot of a host.
        const room = holds > 0 ? 0 : Math.min(maxActive - active, Math.ceil(maxActive / Math.max(1, shards)) - own);
        const blockedMs = Math.max(waitMs, pauseMs > MAX_RETRY_AFTER_MS ? 0 : pauseMs, room > 0 ? 0 : BUSY_HOST_MS);
        if (blockedMs > 0) return { requests: [], nextAt: now + blockedMs };
        const claim = await this.#writer.claim(host, now, Math.min(wish.count, room));
        const rows = claim.requests.map(({ id }) => ({
          requestId: id,
          crawlId,
          shard,
          host,
          holdMs: holdMs && Math.ceil(holdMs),
        }));
        if (rows.length > 0) await this.#connection.pg.insert(fleetClaims).values(rows);
        return { ...claim, pausedUntil: pausedUntil ?? undefined };
      },
      ({ requests }) => {
        for (const { id } of requests) this.#held.add(id);
      },
    );
  }

  record(batch: readonly Visited[]): Promise<(Effects | undefined)[]> {
    const { crawlId, shard } = this.#seat;
    const ids = batch.map(({ request }) => request.id);
    return this.#write(
      async ({ progress }) => {
        // A claim is gone if the crawl has ended, or if this is the second try of a commit that did go through.
        const own = await dropClaims(
          this.#connection,
          and(claimsOf(crawlId, shard), inArray(fleetClaims.requestId, ids)),
        );
        const valid = batch.filter(({ request }) => own.includes(request.id));
        if (valid.length === 0) return [];
        const pagesBefore = progress.pages;
        this.#writer.recorder.absences = noAbsences();
        const effects = await this.#writer.record(valid, progress);
        await this.#saveProgress(progress, progress.pages - pagesBefore);
        const reason = limitReached(this.limits, progress);
        if (reason) await endCrawl(this.#connection, crawlId, { reason, shard });
        return batch.map((visited) => effects[valid.indexOf(visited)]);
      },
      () => {
        for (const id of ids) this.#held.delete(id);
      },
    );
  }

  pauseHost(host: string, until: number): Promise<void> {
    return this.#write(() => pauseHost(this.#connection, host, until));
  }

  /** If the crawl goes on, this hands the shard's requests back. */
  close(): Promise<RunEnd> {
    const { crawlId, shard } = this.#seat;
    return this.#write(async ({ ending }) => {
      await putBack(this.#connection, claimsOf(crawlId, shard));
      await this.#connection.pg.update(fleetShards).set({ seenAt: 0 }).where(rowOf(crawlId, shard));
      return ending ?? { state: "interrupted", removed: 0 };
    });
  }

  async silentShards(): ReturnType<ShardFrontier["silentShards"]> {
    const { pg } = this.#connection;
    const { crawlId } = this.#seat;
    const claims = pg
      .select()
      .from(fleetClaims)
      .where(and(eq(fleetClaims.crawlId, crawlId), eq(fleetClaims.shard, fleetShards.shard)));
    const silent = await this.#write(() =>
      pg
        .select()
        .from(fleetShards)
        .where(and(eq(fleetShards.crawlId, crawlId), not(isHeardFrom), exists(claims))),
    );
    return silent.map(({ shard, epoch }) => ({
      shard,
      revoke: () =>
        this.#write(async () => {
          const shutOut = await pg
            .update(fleetShards)
            .set({ epoch: epoch + 1 })
            .where(and(rowOf(crawlId, shard), eq(fleetShards.epoch, epoch)))
            .returning();
          if (shutOut.length > 0) await putBack(this.#connection, claimsOf(crawlId, shard));
        }),
    }));
  }

  #pass({ id }: QueuedRequest, host: string, waitMs: number): Promise<void> {
    return this.#write(async () => {
      await delayHost(this.#connection, host, waitMs);
      await this.#connection.pg.update(fleetClaims).set({ holdMs: null }).where(eq(fleetClaims.requestId, id));
    });
  }

  #poll(): Promise<{ hosts: string[]; isOver: boolean }> {
    const { pg, session } = this.#connection;
    const { crawlId, shard } = this.#seat;
    return this.#write(async ({ ending, isOverdue }) => {
      if (ending) return { hosts: [], isOver: true };
      await pg.update(fleetShards).set({ seenAt: serverNow }).where(rowOf(crawlId, shard));
      if (this.#hadOutage)
        await putBack(
          this.#connection,
          and(claimsOf(crawlId, shard), notInArray(fleetClaims.requestId, [...this.#held])),
        );
      // One step through the index for each host, however many requests it has.
      const next = "select host from frontier where run_id = $1 and state = 'waiting'";
      const rows = await session.all<{ host: string }>(
        `with recursive found as (
          (${next} order by host limit 1)
          union all select (${next} and host > found.host order by host limit 1) from found where host is not null
        ) select host from found where host is not null`,
        this.runId,
      );
      const isDone = rows.length === 0 && (await pg.$count(fleetClaims, eq(fleetClaims.crawlId, crawlId))) === 0;
      if (isDone || isOverdue) await endCrawl(this.#connection, crawlId, { reason: isDone ? null : "timeout", shard });
      return { hosts: rows.map(({ host }) => host), isOver: isDone || isOverdue };
    });
  }

  async #saveProgress(progress: RunProgress, pages: number): Promise<void> {
    const { pg } = this.#connection;
    const { crawlId, shard } = this.#seat;
    const [ofCrawl, noted] = [eq(fleetCrawls.id, crawlId), this.#writer.recorder.absences];
    const [earlier] =
      noted.hasStartFailed || noted.missing.length > 0
        ? await pg.select({ absences: fleetCrawls.absences }).from(fleetCrawls).where(ofCrawl)
        : [];
    const absences = earlier && {
      missing: [...earlier.absences.missing, ...noted.missing],
      hasStartFailed: earlier.absences.hasStartFailed || noted.hasStartFailed,
    };
    await pg
      .update(fleetCrawls)
      .set({ progress, ...(absences && { absences }) })
      .where(ofCrawl);
    await pg
      .update(fleetShards)
      .set({ pages: sql`${fleetShards.pages} + ${pages}`, seenAt: serverNow })
      .where(rowOf(crawlId, shard));
  }

  async #standing() {
    const { crawlId, shard } = this.#seat;
    const { progress, ending, timeoutMs, joinedAt } = fleetCrawls;
    const [standing] = await this.#connection.pg
      .select({
        progress,
        ending,
        isOverdue: sql<boolean>`${timeoutMs} > 0 and ${serverNow} - ${joinedAt} > ${timeoutMs}`,
      })
      .from(fleetCrawls)
      .innerJoin(fleetShards, and(rowOf(crawlId, shard), eq(fleetShards.epoch, this.#epoch)))
      .where(eq(fleetCrawls.id, crawlId));
    if (!standing) throw leaseLost();
    return standing;
  }

  /** A transaction that runs only while the shard is still this process's, and again if the connection breaks. */
  #write<T>(
    operation: (standing: { progress: RunProgress; ending: Ending | null; isOverdue: boolean }) => PromiseLike<T>,
    onCommit?: (result: T) => void,
  ): Promise<T> {
    const { leaseMs, signal } = this.#seat;
    const fenced = async () => {
      const standing = await this.#standing();
      return { result: await operation(standing), progress: standing.progress };
    };
    return this.#turns.run(async () => {
      for (const giveUpAt = Date.now() + MAX_OUTAGE_MS; ; await sleep(RECONNECT_MS)) {
        try {
          const { result, progress } = await this.#connection.write(this.#rules.spider.id, fenced, leaseMs);
          this.progress = progress;
          onCommit?.(result);
          return result;
        } catch (error) {
          // It remembers links that the rollback has forgotten.
          this.#writer = new RunWriter(this.#connection, this.#rules, this.runId);
          this.#hadOutage = true;
          if (codeOf(error) !== "database_unavailable" || signal.aborted || Date.now() > giveUpAt) throw error;
        }
      }
    });
  }
}
