// The frontier of one shard, in a crawl that several processes share.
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
import { type Absences, noAbsences } from "../sql/run/removals.ts";
import { RunWriter } from "../sql/run/run-writer.ts";
import { answeredPage } from "./answered-page.ts";
import type { PostgresConnection } from "./connection.ts";
import { endCrawl } from "./end-crawl.ts";
import { delayHost, dropClaims, type HostStanding, hostStanding, putBack } from "./fleet-claims.ts";
import { fleetClaims, fleetCrawls, fleetShards, serverNow } from "./fleet-schema.ts";
import { type CrawlStanding, claimsOf, rowOf, type ShardLease } from "./shard-lease.ts";

/** How soon a host that others are using is looked at again. */
const BUSY_HOST_MS = 50;

/** How many more requests this shard may have under way at the host. */
function roomAt({ active, own, holds, shards }: HostStanding, maxActive: number): number {
  if (holds > 0) return 0;
  // Without a share of its own, the first shard would keep every slot of a host.
  const share = Math.ceil(maxActive / Math.max(1, shards));
  return Math.min(maxActive - active, share - own);
}

/** How long this shard must wait before it asks again. 0 if it may claim now. */
function blockedFor(waitMs: number, pauseMs: number, room: number): number {
  // A long pause is not waited out. Its requests are claimed, to be put off until a later crawl.
  const shortPauseMs = pauseMs > MAX_RETRY_AFTER_MS ? 0 : pauseMs;
  return Math.max(waitMs, shortPauseMs, room > 0 ? 0 : BUSY_HOST_MS);
}

export class SharedFrontier implements ShardFrontier {
  readonly runId: number;
  readonly resumed: boolean;
  readonly limits: RunLimits;
  /** These two maps stay empty, since a shard learns of hosts and pauses through `poll` and `claim`. */
  readonly waiting = new Map<string, number>();
  readonly pauses = new Map<string, number>();
  progress = noProgress();
  readonly sharing = {
    pass: this.pass.bind(this),
    poll: this.#poll.bind(this),
    answeredPage: this.#answeredPage.bind(this),
  };
  readonly #connection: PostgresConnection;
  readonly #seat: Seat;
  readonly #rules: RunRules;
  readonly #lease: ShardLease;
  /** The ids of the requests that this process knows it has claimed. */
  readonly #held = new Set<number>();
  #writer: RunWriter;
  /** A commit whose answer was lost may have claimed requests that this process never heard of. The next poll frees them. */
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
    return this.#write(async ({ ending }) => (ending ? { requests: [] } : this.#claim(wish)), {
      // If a crash undoes a claim, its request is simply made again.
      isDispensable: true,
      onCommit: ({ requests }) => {
        for (const { id } of requests) this.#held.add(id);
      },
    });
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

  async #claim({ host, count, holdMs, maxActive }: ClaimWish): Promise<Claim> {
    const { crawlId, shard } = this.#seat;
    const standing = await hostStanding(this.#connection, host, crawlId, shard);
    const now = Date.now();
    const pauseMs = (standing.pausedUntil ?? 0) - now;
    if (pauseMs > MAX_PAUSE_MS) await capPauses(this.#connection);
    const room = roomAt(standing, maxActive);
    const blockedMs = blockedFor(standing.waitMs, pauseMs, room);
    if (blockedMs > 0) return { requests: [], nextAt: now + blockedMs };
    const claim = await this.#writer.claim(host, now, Math.min(count, room));
    const claimant = { crawlId, shard, host, holdMs: holdMs && Math.ceil(holdMs) };
    const rows = claim.requests.map(({ id }) => ({ requestId: id, ...claimant }));
    await this.#connection.insertAll(fleetClaims as never, rows);
    return { ...claim, pausedUntil: standing.pausedUntil ?? undefined };
  }

  pass({ id }: QueuedRequest, host: string, waitMs: number): Promise<void> {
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
    const { crawlId, shard } = this.#seat;
    const poll = async (standing: CrawlStanding) => {
      if (standing.ending) return { hosts: [], isOver: true };
      await this.#connection.pg.update(fleetShards).set({ seenAt: serverNow }).where(rowOf(crawlId, shard));
      if (this.#hadOutage) await this.#putBackUnknownClaims();
      const hosts = await this.#waitingHosts();
      return { hosts, isOver: await this.#endIfOver(standing, hosts) };
    };
    const onCommit = () => {
      this.#hadOutage = false;
    };
    return this.#write(poll, { onCommit });
  }

  #putBackUnknownClaims(): Promise<void> {
    const { crawlId, shard } = this.#seat;
    return putBack(this.#connection, and(claimsOf(crawlId, shard), notInArray(fleetClaims.requestId, [...this.#held])));
  }

  /** It takes one step through the index for each host, however many requests the host has. */
  async #waitingHosts(): Promise<string[]> {
    const next = "select host from frontier where run_id = $1 and state = 'waiting'";
    const rows = await this.#connection.session.all<{ host: string }>(
      `with recursive found as (
        (${next} order by host limit 1)
        union all select (${next} and host > found.host order by host limit 1) from found where host is not null
      ) select host from found where host is not null`,
      this.runId,
    );
    return rows.map(({ host }) => host);
  }

  /** Ends the crawl if no request is waiting or claimed, or if its time is up, and says whether it did. */
  async #endIfOver({ isOverdue, progress }: CrawlStanding, waitingHosts: string[]): Promise<boolean> {
    const { crawlId, shard } = this.#seat;
    const countClaims = () => this.#connection.pg.$count(fleetClaims, eq(fleetClaims.crawlId, crawlId));
    const isDrained = waitingHosts.length === 0 && (await countClaims()) === 0;
    if (!isDrained && !isOverdue) return false;
    const reason = isDrained ? whyDrained(progress) : "timeout";
    const error = reason === "host_down" ? leftForHostDown(progress.hostDown ?? 0) : undefined;
    await endCrawl(this.#connection, crawlId, { reason, shard, error });
    return true;
  }

  /** The crawl's absences with those that the last batch noted. Undefined if it noted none. */
  async #mergedAbsences(): Promise<Absences | undefined> {
    const noted = this.#writer.recorder.absences;
    if (!noted.hasStartFailed && noted.missing.length === 0) return undefined;
    const [crawl] = await this.#connection.pg
      .select({ absences: fleetCrawls.absences })
      .from(fleetCrawls)
      .where(eq(fleetCrawls.id, this.#seat.crawlId));
    const earlier = crawl?.absences ?? noAbsences();
    return {
      missing: [...earlier.missing, ...noted.missing],
      hasStartFailed: earlier.hasStartFailed || noted.hasStartFailed,
    };
  }

  async #saveProgress(progress: RunProgress, newPages: number): Promise<void> {
    const { pg } = this.#connection;
    const { crawlId, shard } = this.#seat;
    const absences = await this.#mergedAbsences();
    await pg
      .update(fleetCrawls)
      .set({ progress, ...(absences && { absences }) })
      .where(eq(fleetCrawls.id, crawlId));
    await pg
      .update(fleetShards)
      .set({ pages: sql`${fleetShards.pages} + ${newPages}`, seenAt: serverNow })
      .where(rowOf(crawlId, shard));
  }

  #write<T>(
    operation: (standing: CrawlStanding) => PromiseLike<T>,
    { onCommit, isDispensable = false }: { onCommit?(result: T): void; isDispensable?: boolean } = {},
  ): Promise<T> {
    return this.#lease.write(operation, {
      isDispensable,
      onCommit: (result, { progress }) => {
        this.progress = progress;
        onCommit?.(result);
      },
      onFailure: () => {
        // The old writer remembers links that the rollback has forgotten.
        this.#writer = new RunWriter(this.#connection, this.#rules, this.runId);
        this.#hadOutage = true;
      },
    });
  }
}
