import { and, eq, notInArray, sql } from "drizzle-orm";
import { MAX_PAUSE_MS, MAX_RETRY_AFTER_MS } from "../../core/limits.ts";
import type { Seat, ShardFrontier } from "../fleet.ts";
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
import { leftForHostDown, limitReached, noProgress, whyDrained } from "../run-progress.ts";
import { capPauses, pauseHost } from "../sql/host-pauses.ts";
import { noAbsences } from "../sql/removals.ts";
import { RunWriter } from "../sql/run-writer.ts";
import { answeredPage } from "./answered-page.ts";
import type { PostgresConnection } from "./connection.ts";
import { endCrawl } from "./end-crawl.ts";
import { delayHost, dropClaims, hostStanding, putBack } from "./fleet-claims.ts";
import { fleetClaims, fleetCrawls, fleetShards, serverNow } from "./fleet-schema.ts";
import { claimsOf, rowOf, type ShardLease, type Standing } from "./shard-lease.ts";

/** How soon a host that others are using is looked at again. */
const BUSY_HOST_MS = 50;

export class SharedFrontier implements ShardFrontier {
  readonly runId: number;
  readonly resumed: boolean;
  readonly limits: RunLimits;
  /** Both are learned through `poll` and `claim`. */
  readonly waiting = new Map<string, number>();
  readonly pauses = new Map<string, number>();
  progress = noProgress();
  readonly sharing = {
    pass: this.#pass.bind(this),
    poll: this.#poll.bind(this),
    answeredPage: this.#answeredPage.bind(this),
  };
  readonly #connection: PostgresConnection;
  readonly #seat: Seat;
  readonly #rules: RunRules;
  readonly #lease: ShardLease;
  readonly #held = new Set<number>();
  #writer: RunWriter;
  /** A commit whose answer was lost may have claimed requests that this process never heard of. */
  #hadOutage = false;

  constructor(connection: PostgresConnection, lease: ShardLease) {
    const { rules, runId, resumed } = lease.crawl;
    this.#lease = lease;
    this.runId = runId;
    this.resumed = resumed;
    this.limits = rules.limits;
    this.#connection = connection;
    this.#seat = lease.seat;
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
        if (pauseMs > MAX_PAUSE_MS) await capPauses(this.#connection);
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
        await this.#connection.insertAll(fleetClaims as never, rows);
        return { ...claim, pausedUntil: pausedUntil ?? undefined };
      },
      {
        // If a crash undoes a claim, its request is simply made again.
        isDispensable: true,
        onCommit: ({ requests }) => {
          for (const { id } of requests) this.#held.add(id);
        },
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
          and(claimsOf(crawlId, shard), this.#connection.dialect.numberIn(fleetClaims.requestId, sql.param(ids))),
        );
        const unused = new Set(own);
        // A claim that a crash undid may have been made again, so one request can be here twice.
        const valid = batch.filter(({ request }) => unused.delete(request.id));
        if (valid.length === 0) return [];
        const pagesBefore = progress.pages;
        this.#writer.recorder.absences = noAbsences();
        const effects = await this.#writer.record(valid, progress);
        await this.#saveProgress(progress, progress.pages - pagesBefore);
        const reason = limitReached(this.limits, progress);
        if (reason) await endCrawl(this.#connection, crawlId, { reason, shard });
        return batch.map((visited) => effects[valid.indexOf(visited)]);
      },
      {
        onCommit: () => {
          for (const id of ids) this.#held.delete(id);
        },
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

  silentShards(): ReturnType<ShardFrontier["silentShards"]> {
    return this.#lease.silentShards();
  }

  #pass({ id }: QueuedRequest, host: string, waitMs: number): Promise<void> {
    return this.#write(
      async () => {
        await delayHost(this.#connection, host, waitMs);
        await this.#connection.pg.update(fleetClaims).set({ holdMs: null }).where(eq(fleetClaims.requestId, id));
      },
      { isDispensable: true },
    );
  }

  #answeredPage(host: string): Promise<string | undefined> {
    return this.#write(async ({ progress }) =>
      progress.successes === 0 ? undefined : answeredPage(this.#connection, this.#rules.spider.id, this.runId, host),
    );
  }

  #poll(): Promise<{ hosts: string[]; isOver: boolean }> {
    const { pg, session } = this.#connection;
    const { crawlId, shard } = this.#seat;
    return this.#write(async ({ ending, isOverdue, progress }) => {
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
      const reason = isDone ? whyDrained(progress) : "timeout";
      const error = reason === "host_down" ? leftForHostDown(progress.hostDown ?? 0) : undefined;
      if (isDone || isOverdue) await endCrawl(this.#connection, crawlId, { reason, shard, error });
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

  #write<T>(
    operation: (standing: Standing) => PromiseLike<T>,
    { onCommit, isDispensable = false }: { onCommit?(result: T): void; isDispensable?: boolean } = {},
  ): Promise<T> {
    return this.#lease.write(operation, {
      isDispensable,
      onCommit: (result, { progress }) => {
        this.progress = progress;
        onCommit?.(result);
      },
      onFailure: () => {
        // It remembers links that the rollback has forgotten.
        this.#writer = new RunWriter(this.#connection, this.#rules, this.runId);
        this.#hadOutage = true;
      },
    });
  }
}
